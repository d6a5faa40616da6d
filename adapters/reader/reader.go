// Package reader gets text and pictures out of PDFs and images that anyone may have made.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// maxOpen is how many files are open at once. With the limits on each, it bounds memory.
const maxOpen = 3

// Limits are what one file may cost.
type Limits struct {
	Time time.Duration
	// PDFMemory is in bytes.
	PDFMemory uint32
	Pixels    int
}

// DefaultLimits let a 50-megapixel phone photo through.
var DefaultLimits = Limits{Time: 2 * time.Minute, PDFMemory: 512 << 20, Pixels: 52_000_000}

// Reader implements ports.Reader.
type Reader struct {
	dir    string
	limits Limits
	slots  chan struct{}
	engine *engine
}

// New returns a reader that keeps its compiled PDF engine, and the file in hand, in dir.
// It starts nothing until the first PDF.
func New(dir string, limits Limits) *Reader {
	return &Reader{dir: dir, limits: limits, slots: make(chan struct{}, maxOpen), engine: &engine{dir: dir, memory: limits.PDFMemory}}
}

// Close releases the PDF engine.
func (r *Reader) Close() error { return r.engine.close() }

// Text implements ports.Reader.
func (r *Reader) Text(ctx context.Context, format ports.Format, content io.Reader) (pages []string, err error) {
	err = r.withFile(ctx, content, func(file *io.SectionReader) error {
		if format == ports.PDFFormat {
			return r.withPDF(ctx, file, func(p pdf) (err error) {
				pages, err = p.text()
				return err
			})
		}
		pages = []string{""}
		_, err := r.decode(ctx, file)
		return err
	})
	return pages, err
}

// Draw implements ports.Reader.
func (r *Reader) Draw(ctx context.Context, format ports.Format, content io.Reader, pages []int, size int) (images []core.Image, err error) {
	err = r.withFile(ctx, content, func(file *io.SectionReader) error {
		if format == ports.PDFFormat {
			return r.withPDF(ctx, file, func(p pdf) (err error) {
				images, err = p.draw(pages, size)
				return err
			})
		}
		photo, err := r.decode(ctx, file)
		if err != nil {
			return err
		}
		picture, err := photo.fit(size)
		images = []core.Image{picture}
		return err
	})
	return images, err
}

// withFile works on a local copy. Parsers jump about, which is slow in a
// bucket, and a storage fault half-way must not pass for a damaged file.
func (r *Reader) withFile(ctx context.Context, content io.Reader, work func(*io.SectionReader) error) (err error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(r.dir, "reading-*")
	if err != nil {
		return err
	}
	// Removed at once where the system allows it, so that a crash leaves no copy behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	size, err := io.Copy(file, content)
	if err != nil {
		return err
	}
	return work(io.NewSectionReader(file, 0, size))
}

// timed runs work under the time limit. Running out is the file's fault, unless the caller gave up first.
func (r *Reader) timed(ctx context.Context, work func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, r.limits.Time)
	defer cancel()
	switch err := work(limited); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return unreadable("Reading took longer than the limit of %.0f seconds. Split the file and upload the parts.", r.limits.Time.Seconds())
	default:
		return err
	}
}

func unreadable(format string, args ...any) error {
	return &ports.Unreadable{Reason: fmt.Sprintf(format, args...)}
}

func damaged(kind string) error {
	return &ports.Unreadable{Reason: "The " + kind + " is damaged or incomplete. Upload a good copy.", Damaged: true}
}
