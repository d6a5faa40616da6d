package documents

import (
	"context"
	"errors"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// What one reply holds at most, besides maxPageBytes of text.
const (
	replyPages  = 40
	replyImages = 3
	// replyImageBytes stays under 1 MB in base64, which some clients refuse.
	replyImageBytes = 700_000
	// imageSize is about the longest side that models take without scaling down.
	imageSize = 1568
)

var readDocument = op.Spec{
	Name: "read_document", Title: "Read a document",
	Description: "A document's text by page; photos and scanned pages come as images. Continue from next_page until it is null.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Get("/documents/{document_id}/pages"),
}

type readInput struct {
	documentRef
	Page     int  `json:"page" is:"min=1,max=2000,default=1" doc:"Page to start at."`
	AsImages bool `json:"as_images" doc:"Also show pages that have text, to see ticks and signatures."`
}

// Excerpt is as much of a document as fits in a reply.
type Excerpt struct {
	DocumentID string `json:"document_id"`
	ports.OnClaim
	FileName string        `json:"file_name"`
	Reading  ports.Reading `json:"reading"`
	Pages    []Page        `json:"pages"`
	NextPage *int          `json:"next_page"`
	Images   []core.Image  `json:"images"`
}

func (m *Module) read(ctx context.Context, in readInput) (Excerpt, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return Excerpt{}, err
	}
	reading := document.Reading
	out := Excerpt{
		DocumentID: document.ID, OnClaim: document.OnClaim, FileName: document.FileName, Reading: reading,
		Pages: []Page{}, Images: []core.Image{},
	}
	if reading.Pages == 0 {
		return out, nil // its reading says why
	}
	if in.Page > reading.Pages {
		return out, core.Invalidf("page", "must be from 1 to %d, this document's last page", reading.Pages)
	}
	pages, err := m.Store.Pages(ctx, document.ID, in.Page, replyPages)
	if err != nil {
		return out, err
	}
	pages, pictured := budget(pages, func(page Page) bool { return drawable(reading) && (in.AsImages || page.Text == "") })
	if len(pictured) > 0 {
		if out.Images, err = m.draw(ctx, document, pictured, imageSize); err != nil {
			return out, err
		}
	}
	size := 0
	for i, image := range out.Images {
		if size += len(image.Data); i > 0 && size > replyImageBytes {
			out.Images, pages = out.Images[:i], pages[:pictured[i]-in.Page]
			break
		}
	}
	out.Pages = pages
	if next := in.Page + len(pages); next <= reading.Pages {
		out.NextPage = &next
	}
	return out, nil
}

// budget returns the pages that fit in a reply, and the numbers of those to draw. The first always fits.
func budget(pages []Page, needsImage func(Page) bool) (fitting []Page, pictured []int) {
	size := 0
	for _, page := range pages {
		size, page.Image = size+len(page.Text), needsImage(page)
		if size > maxPageBytes || (page.Image && len(pictured) == replyImages) {
			break
		}
		if fitting = append(fitting, page); page.Image {
			pictured = append(pictured, page.Number)
		}
	}
	return fitting, pictured
}

func drawable(reading ports.Reading) bool {
	return reading.Status != ports.ReadingFailed && (reading.Format == ports.PDFFormat || reading.Format == ports.ImageFormat)
}

func (m *Module) draw(ctx context.Context, document ports.Document, pages []int, size int) ([]core.Image, error) {
	content, err := m.Open(ctx, document)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	images, err := m.Reader.Draw(ctx, document.Reading.Format, content, pages, size)
	if unreadable, ok := errors.AsType[*ports.Unreadable](err); ok {
		return nil, core.Errorf(core.Conflict, "This could not be drawn, but the file can still be downloaded. %s", unreadable.Reason)
	}
	return images, err
}
