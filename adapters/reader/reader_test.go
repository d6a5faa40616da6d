package reader_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/claimdesk/claimdesk/adapters/reader"
	"github.com/claimdesk/claimdesk/ports"
)

func newReader(t *testing.T, limits reader.Limits) *reader.Reader {
	t.Helper()
	t.Parallel()
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	r := reader.New(filepath.Join(cache, "claimdesk-test"), limits) // shared with apptest, to compile the engine once
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantUnreadable(t *testing.T, err error, word string, damaged bool) {
	t.Helper()
	if u, ok := errors.AsType[*ports.Unreadable](err); !ok || !strings.Contains(u.Reason, word) || u.Damaged != damaged {
		t.Errorf("got %#v, want a reason with %q and damaged %t", err, word, damaged)
	}
}

const font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"

// onePage is a PDF with no cross-reference table, which readers rebuild. Its objects are numbered from 4, the page's content.
func onePage(page, trailer string, objects ...string) io.Reader {
	file := bytes.NewBufferString("%PDF-1.4\n")
	for i, object := range append([]string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R" + font + page + ">>",
	}, objects...) {
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	file.WriteString("trailer\n<</Root 1 0 R" + trailer + ">>\n%%EOF\n")
	return file
}

func stream(entries, content string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func words(text string) string { return "BT/F 12 Tf 5 5 Td(" + text + ")Tj ET" }

func TestTextHasAccentsAndTheAnswersOnAForm(t *testing.T) {
	r := newReader(t, reader.DefaultLimits)
	pages, err := r.Text(t.Context(), ports.PDFFormat, onePage(
		"/Annots[<</Type/Annot/Subtype/Widget/FT/Tx/T(amount)/V(48,250.00)/F 4/Rect[100 600 300 620]/AP<</N 5 0 R>>>>]", "",
		stream("", words(`Jos\351 claims:`)), stream("/Type/XObject/Subtype/Form/BBox[0 0 200 20]"+font, words("48,250.00"))))
	must(t, err)
	if len(pages) != 1 || !strings.Contains(pages[0], "José claims:") || !strings.Contains(pages[0], "48,250.00") {
		t.Errorf("read %q", pages)
	}

	hash := "<" + strings.Repeat("5a", 32) + ">"
	_, err = r.Text(t.Context(), ports.PDFFormat, onePage("", "/Encrypt 5 0 R/ID[<01><01>]",
		stream("", words("Secret")), "<</Filter/Standard/V 1/R 2/P -4/O"+hash+"/U"+hash+">>"))
	wantUnreadable(t, err, "password", false)
}

func TestAPDFThatCostsTooMuchFailsAlone(t *testing.T) {
	var packed bytes.Buffer
	packer, err := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	must(t, err)
	_, err = packer.Write(bytes.Repeat([]byte("q Q "), 16<<20))
	must(t, errors.Join(err, packer.Close()))

	for word, limits := range map[string]reader.Limits{
		"32 MB of memory": {Time: time.Minute, PDFMemory: 32 << 20},
		"longer than":     {Time: 50 * time.Millisecond, PDFMemory: 512 << 20},
	} {
		t.Run(word, func(t *testing.T) {
			r := newReader(t, limits)
			for range 4 { // more than can be open at once, so a slot that is not given back would show
				_, err := r.Text(t.Context(), ports.PDFFormat, onePage("", "", stream("/Filter/FlateDecode", packed.String())))
				wantUnreadable(t, err, word, false)
			}
			if limits.Time == time.Minute {
				_, err := r.Text(t.Context(), ports.PDFFormat, onePage("", "", stream("", words("Fine"))))
				must(t, err)
			}
		})
	}
}

func TestImageFaults(t *testing.T) {
	r := newReader(t, reader.DefaultLimits)
	_, err := r.Text(t.Context(), ports.ImageFormat, strings.NewReader("GIF89a\xff\xff\xff\xff\x00\x00\x00"))
	wantUnreadable(t, err, "65535 × 65535", false)
	_, err = r.Text(t.Context(), ports.ImageFormat, strings.NewReader("GIF89a\x01\x00\x01\x00\x00\x00\x00"))
	wantUnreadable(t, err, "damaged", true)

	outage := errors.New("storage is down")
	if _, err := r.Text(t.Context(), ports.ImageFormat, io.MultiReader(strings.NewReader("GIF89a"), iotest.ErrReader(outage))); !errors.Is(err, outage) {
		t.Errorf("a storage fault came back as %v", err)
	}
}

// darkCorners draws a picture, and names the corners of the result that are dark.
func darkCorners(t *testing.T, r *reader.Reader, file []byte) string {
	t.Helper()
	images, err := r.Draw(t.Context(), ports.ImageFormat, bytes.NewReader(file), []int{1}, 40)
	must(t, err)
	drawn, err := jpeg.Decode(bytes.NewReader(images[0].Data))
	must(t, err)
	size := drawn.Bounds().Size()
	found := fmt.Sprintf("%dx%d", size.X, size.Y)
	for name, at := range map[string]image.Point{"top left": {}, "top right": {X: size.X - 1}, "bottom left": {Y: size.Y - 1}, "bottom right": size.Sub(image.Pt(1, 1))} {
		if red, _, _, _ := drawn.At(at.X, at.Y).RGBA(); red < 0x8000 {
			found += " " + name
		}
	}
	return found
}

func TestAPhotoComesUprightAndOnWhite(t *testing.T) {
	r := newReader(t, reader.DefaultLimits)
	var transparent, plain bytes.Buffer
	picture := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(picture, image.Rect(0, 0, 50, 50), image.NewUniform(color.Black), image.Point{}, draw.Src)
	must(t, png.Encode(&transparent, picture))
	if got := darkCorners(t, r, transparent.Bytes()); got != "40x20 top left" {
		t.Errorf("a transparent picture is %s", got)
	}

	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, 50, 50), image.Black, image.Point{}, draw.Src)
	must(t, jpeg.Encode(&plain, picture, nil))
	for i, want := range []string{
		"40x20 top left", "40x20 top right", "40x20 bottom right", "40x20 bottom left",
		"20x40 top left", "20x40 top right", "20x40 bottom right", "20x40 bottom left",
	} {
		exif := "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
			string(rune(i+1)) + "\x00\x00\x00\x00\x00\x00"
		if got := darkCorners(t, r, append([]byte(exif), plain.Bytes()[2:]...)); got != want {
			t.Errorf("orientation %d is %s, want %s", i+1, got, want)
		}
	}
}
