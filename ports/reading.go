package ports

import (
	"context"
	"fmt"
	"io"

	"github.com/claimdesk/claimdesk/core"
)

// Format is how a file is read, going by its content and not by its name.
type Format string

// A file in OtherFormat is stored but not read.
const (
	PDFFormat   Format = "pdf"
	ImageFormat Format = "image"
	TextFormat  Format = "text"
	OtherFormat Format = "other"
)

// Reader opens PDFs and images, within limits of time and memory. An
// *Unreadable error is the file's fault; any other is worth another try.
type Reader interface {
	// Text returns the text of each page. An image is one page with none.
	Text(ctx context.Context, format Format, file io.Reader) ([]string, error)
	// Draw returns pages, counted from 1, as pictures whose longer side is at most size pixels.
	Draw(ctx context.Context, format Format, file io.Reader, pages []int, size int) ([]core.Image, error)
}

// The most that is read of one document. Past either, reading fails.
const (
	MaxPages     = 2000
	MaxTextBytes = 8 << 20
)

// Unreadable says why a file cannot be read, in words for whoever uploaded it.
type Unreadable struct {
	Reason  string
	Damaged bool
}

func (u *Unreadable) Error() string { return u.Reason }

// ErrTooLong is a document past MaxPages or MaxTextBytes.
var ErrTooLong error = &Unreadable{Reason: fmt.Sprintf(
	"The document is over the limit of %d pages or %d MB of text. Split it and upload the parts to have it read.", MaxPages, MaxTextBytes>>20)}
