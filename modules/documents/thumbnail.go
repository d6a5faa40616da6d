package documents

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const thumbnailSize = 480

var errNoThumbnail = core.Errorf(core.NotFound, "This document has no thumbnail: only a PDF or a photo that can be read has one.")

var getThumbnailURL = op.Spec{
	Name: "get_document_thumbnail_url", Title: "Get a thumbnail link",
	Description: "A link to a small picture of a photo, or of a PDF's first page. It lasts 15 minutes.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments),
}

func (m *Module) thumbnailURL(ctx context.Context, in documentRef) (Link, error) {
	document, err := m.Store.Get(ctx, in.DocumentID)
	if err != nil {
		return Link{}, err
	}
	if !drawable(document.Reading) {
		return Link{}, errNoThumbnail
	}
	return m.link(ctx, ThumbnailPath, document.ID, core.Now(ctx).Add(downloadLifetime)), nil
}

// Thumbnail follows a thumbnail link. The picture is drawn once and kept beside the document.
func (m *Module) Thumbnail(ctx context.Context, token string) (Download, error) {
	document, err := m.linked(ctx, ThumbnailPath, token, &getThumbnailURL)
	if err != nil {
		return Download{}, err
	}
	if !drawable(document.Reading) {
		return Download{}, errNoThumbnail
	}
	key := BlobKey(document) + "-thumbnail"
	file := Download{FileName: "thumbnail.jpg", MimeType: "image/jpeg", ETag: document.SHA256 + "-thumbnail"}
	if file.Content, err = m.Blobs.Open(ctx, key); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	images, err := m.draw(ctx, document, []int{1}, thumbnailSize)
	if err != nil {
		return file, err
	}
	if err := m.Blobs.Put(ctx, key, bytes.NewReader(images[0].Data)); err != nil {
		return file, err
	}
	file.Content, err = m.Blobs.Open(ctx, key)
	return file, err
}
