package reader

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"
	"io"
	"math"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // for image.Decode

	"github.com/claimdesk/claimdesk/core"
)

// photo is a picture as it is stored, and the EXIF orientation that says which way up it goes.
type photo struct {
	image.Image
	orientation uint16
}

// decode reads the size first: a few bytes can claim to be gigabytes of pixels.
func (r *Reader) decode(ctx context.Context, file *io.SectionReader) (p photo, err error) {
	err = r.timed(ctx, func(ctx context.Context) error {
		fromStart := func() io.ReadSeeker { return io.NewSectionReader(stoppable{file, ctx.Err}, 0, file.Size()) }
		config, kind, err := image.DecodeConfig(fromStart())
		if err != nil {
			return explainImage(err)
		}
		if float64(config.Width)*float64(config.Height) > float64(r.limits.Pixels) {
			return unreadable("The image is %d × %d pixels, over the limit of %d megapixels. Upload a smaller copy to have it shown.",
				config.Width, config.Height, r.limits.Pixels/1e6)
		}
		if p.Image, _, err = image.Decode(fromStart()); err != nil {
			if kind == "webp" && config.Width > 0 && isAnimated(fromStart()) {
				return unreadable("An animated WebP cannot be shown. It can be downloaded.")
			}
			return explainImage(err)
		}
		if p.Bounds().Empty() {
			return damaged("image")
		}
		if kind == "jpeg" {
			p.orientation = orientation(fromStart())
		}
		return nil
	})
	return p, err
}

func isAnimated(webp io.ReadSeeker) bool {
	found, err := imagemeta.Decode(imagemeta.Options{R: webp, ImageFormat: imagemeta.WebP, Sources: imagemeta.CONFIG})
	return err == nil && found.ImageConfig.FrameCount > 1
}

func explainImage(err error) error {
	if errors.As(err, new(jpeg.UnsupportedError)) || errors.As(err, new(png.UnsupportedError)) {
		return unreadable("The image uses a rare form of its format. Save it again as an ordinary JPEG or PNG to have it shown.")
	}
	return damaged("image")
}

// stoppable ends a decoder, which takes no context, at its next read.
type stoppable struct {
	io.ReaderAt
	stopped func() error
}

func (s stoppable) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, err
	}
	return s.ReaderAt.ReadAt(p, offset)
}

func orientation(file io.ReadSeeker) (value uint16) {
	// A photo with broken metadata is still a photo.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: file, ImageFormat: imagemeta.JPEG, Sources: imagemeta.EXIF,
		HandleTag: func(tag imagemeta.TagInfo) error {
			if tag.Tag != "Orientation" {
				return nil
			}
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return value
}

// turns maps a stored pixel's (x, y) to (ax+by, cx+dy), for each EXIF orientation.
var turns = map[uint16][4]float64{
	2: {-1, 0, 0, 1}, 3: {-1, 0, 0, -1}, 4: {1, 0, 0, -1}, 5: {0, 1, 1, 0}, 6: {0, -1, 1, 0}, 7: {0, -1, -1, 0}, 8: {0, 1, -1, 0},
}

// fit returns the picture upright, on white, and no longer than size on either side. Its metadata, such as a location, is left behind.
func (p photo) fit(size int) (core.Image, error) {
	picture := p.Image
	// Two cheap steps keep small print legible, without the hundreds of megabytes that a wide kernel takes.
	if bounds := picture.Bounds(); max(bounds.Dx(), bounds.Dy()) > 2*size {
		picture = shrink(picture, 0, 2*size)
	}
	var out bytes.Buffer
	err := jpeg.Encode(&out, shrink(picture, p.orientation, size), &jpeg.Options{Quality: 75})
	return core.Image{MimeType: "image/jpeg", Data: out.Bytes()}, err
}

func shrink(from image.Image, orientation uint16, size int) *image.RGBA {
	turn, turned := turns[orientation]
	if !turned {
		turn = [4]float64{1, 0, 0, 1}
	}
	bounds := from.Bounds()
	w, h := float64(bounds.Dx()), float64(bounds.Dy())
	scale := min(1, float64(size)/max(w, h))
	across, down := max(1, math.Round(w*scale))/w, max(1, math.Round(h*scale))/h
	a, b, c, d := turn[0]*across, turn[1]*down, turn[2]*across, turn[3]*down
	width, height := math.Round(a*w+b*h), math.Round(c*w+d*h) // negative along a side that is flipped

	to := image.NewRGBA(image.Rect(0, 0, int(math.Abs(width)), int(math.Abs(height))))
	draw.Draw(to, to.Rect, image.White, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Transform(to, f64.Aff3{a, b, max(0, -width), c, d, max(0, -height)}, from, bounds, draw.Over, nil)
	return to
}
