package reader

import (
	"context"
	"errors"
	"io"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// pdf is an open document in an instance of the engine. Whatever an error leaves open ends with the instance.
type pdf struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func (r *Reader) withPDF(ctx context.Context, file *io.SectionReader, work func(pdf) error) error {
	pool, err := r.engine.start()
	if err != nil {
		return err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	return r.timed(ctx, func(ctx context.Context) error {
		killed := make(chan struct{})
		spare := context.AfterFunc(ctx, func() {
			_ = instance.Kill() // the caller hears of the time-out instead
			close(killed)
		})
		defer func() {
			if spare() {
				_ = instance.Close() // it fails after a trap, and is discarded all the same
			} else {
				<-killed
			}
		}()
		opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
		if err == nil {
			err = work(pdf{instance, opened.Document})
		}
		return r.explain(err)
	})
}

func (r *Reader) explain(err error) error {
	switch _, explained := errors.AsType[*ports.Unreadable](err); {
	case err == nil || explained:
		return err
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return unreadable("The PDF is encrypted and needs a password. Upload a copy without one to have it read.")
	case errors.Is(err, pdferrors.ErrFormat), errors.Is(err, pdferrors.ErrFile), errors.Is(err, pdferrors.ErrPage):
		return damaged("PDF")
	}
	// What is left is a trap in the engine, which is how it runs out of memory.
	return unreadable("The PDF is too complex to read in %d MB of memory. Print it to a new PDF and upload that.", r.limits.PDFMemory>>20)
}

func (p pdf) text() ([]string, error) {
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: p.document})
	switch {
	case err != nil:
		return nil, err
	case count.PageCount <= 0:
		return nil, damaged("PDF")
	case count.PageCount > ports.MaxPages:
		return nil, ports.ErrTooLong
	}
	pages, room := make([]string, count.PageCount), ports.MaxTextBytes
	for i := range pages {
		if pages[i], err = p.pageText(i); err != nil {
			return nil, err
		}
		if room -= len(pages[i]); room < 0 {
			return nil, ports.ErrTooLong
		}
	}
	return pages, nil
}

func (p pdf) pageText(index int) (string, error) {
	page, err := p.flatPage(index)
	if err != nil {
		return "", err
	}
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByReference: &page}})
	if err != nil {
		return "", err
	}
	length, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", err
	}
	found := &responses.FPDFText_GetText{}
	if length.Count > 0 {
		if found, err = p.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: length.Count}); err != nil {
			return "", err
		}
	}
	if _, err := p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}); err != nil {
		return "", err
	}
	_, err = p.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: page})
	return found.Text, err
}

// flatPage loads a page with its form fields merged in. Otherwise the text of a
// filled-in contract or proof of loss would have the questions and none of the answers.
func (p pdf) flatPage(index int) (references.FPDF_PAGE, error) {
	load := &requests.FPDF_LoadPage{Document: p.document, Index: index}
	loaded, err := p.FPDF_LoadPage(load)
	if err != nil {
		return "", err
	}
	flat, err := p.FPDFPage_Flatten(&requests.FPDFPage_Flatten{
		Page: requests.Page{ByReference: &loaded.Page}, Usage: requests.FPDFPage_FlattenUsageNormalDisplay,
	})
	if err != nil || flat.Result != responses.FPDFPage_FlattenResultSuccess {
		return loaded.Page, err
	}
	if _, err := p.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}); err != nil {
		return "", err
	}
	if loaded, err = p.FPDF_LoadPage(load); err != nil {
		return "", err
	}
	return loaded.Page, nil
}

func (p pdf) draw(pages []int, size int) ([]core.Image, error) {
	images := make([]core.Image, len(pages))
	for i, number := range pages {
		drawn, err := p.RenderPageInPixels(&requests.RenderPageInPixels{
			Page:  requests.Page{ByIndex: &requests.PageByIndex{Document: p.document, Index: number - 1}},
			Width: size, Height: size, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
		})
		if err != nil {
			return nil, err
		}
		images[i], err = photo{Image: drawn.Result.RenderedImage}.fit(size)
		drawn.Cleanup()
		if err != nil {
			return nil, err
		}
	}
	return images, nil
}
