package documents

import (
	"context"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const downloadLifetime = 15 * time.Minute

var getDownloadURL = op.Spec{
	Name: "get_document_download_url", Title: "Get a download link",
	Description: "A link to the original file. It needs no key and lasts 15 minutes.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Get("/documents/{document_id}/download"),
}

func (m *Module) downloadURL(ctx context.Context, in documentRef) (Link, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return Link{}, err
	}
	return m.link(ctx, DownloadPath, document.ID, core.Now(ctx).Add(downloadLifetime)), nil
}

// Download is a file to send. The caller closes Content.
type Download struct {
	FileName string
	MimeType string
	// ETag names the bytes, which never change.
	ETag    string
	Content io.ReadSeekCloser
}

// Download follows a download link.
func (m *Module) Download(ctx context.Context, token string) (Download, error) {
	document, err := m.linked(ctx, DownloadPath, token, &getDownloadURL)
	if err != nil {
		return Download{}, err
	}
	content, err := m.Open(ctx, document)
	return Download{FileName: document.FileName, MimeType: document.MimeType, ETag: document.SHA256, Content: content}, err
}

// linked returns a link's document, if its issuer could make the link again now.
func (m *Module) linked(ctx context.Context, path, token string, spec *op.Spec) (document ports.Document, err error) {
	g, err := m.redeem(ctx, path, token)
	if err != nil {
		return document, err
	}
	err = m.Runner.Read(ctx, g.issuer, spec, func(ctx context.Context) (err error) {
		document, err = m.Store.Get(ctx, g.subjectID)
		return err
	})
	return document, err
}
