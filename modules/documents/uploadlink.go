package documents

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	uploadLifetime = time.Hour
	// maxLinkFiles is room for an inspection's photos, and a bound on what a leaked link can add.
	maxLinkFiles = 500
)

// UploadLink is leave to add files to one claim for a while. The row holds nothing that would make the link.
type UploadLink struct {
	core.Record
	ports.OnClaim
	DocumentType ports.DocumentType
	ExpiresAt    time.Time
	Files        int `audit:"-"`
}

var createUploadLink = op.Spec{
	Name: "create_upload_link", Title: "Make an upload link",
	Description: "A one-hour link for adding files of up to 200 MB to a claim. A person opens it and drops them in, or a program PUTs to url + file name.",
	Kind:        op.Write, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Create("/claims/{claim}/upload-links"),
}

type uploadLinkInput struct {
	ports.ClaimRef
	DocumentType ports.DocumentType `json:"document_type" is:"default=other"`
}

type uploadLinkOutput struct {
	Link
	ports.OnClaim
	DocumentType ports.DocumentType `json:"document_type"`
	MaxBytes     int                `json:"max_bytes"`
}

func (m *Module) createUploadLink(ctx context.Context, in uploadLinkInput) (uploadLinkOutput, error) {
	claim, err := m.Claims.Locate(ctx, in.Claim)
	if err != nil {
		return uploadLinkOutput{}, err
	}
	row := UploadLink{OnClaim: claim, DocumentType: in.DocumentType, ExpiresAt: core.Now(ctx).Add(uploadLifetime)}
	if err := m.Store.InsertLink(ctx, &row); err != nil {
		return uploadLinkOutput{}, err
	}
	link := m.link(ctx, UploadPath, row.ID, row.ExpiresAt)
	link.URL += "/" // after which curl -T puts the file's name
	return uploadLinkOutput{Link: link, OnClaim: claim, DocumentType: in.DocumentType, MaxBytes: MaxFileBytes}, nil
}

// Drop is all that an upload link tells whoever holds it.
type Drop struct {
	Firm         string
	ClaimNumber  string
	DocumentType ports.DocumentType
	// ExpiresAt is in the firm's time zone.
	ExpiresAt time.Time
}

// Drop follows an upload link without sending anything.
func (m *Module) Drop(ctx context.Context, token string) (drop Drop, err error) {
	err = m.withUploadLink(ctx, token, func(ctx context.Context, link UploadLink) error {
		drop = Drop{core.ActorOf(ctx).Firm.Name, link.ClaimNumber, link.DocumentType, link.ExpiresAt.In(core.Zone(ctx))}
		return nil
	})
	return drop, err
}

// withUploadLink runs work, outside a transaction, as a link's issuer.
func (m *Module) withUploadLink(ctx context.Context, token string, work func(context.Context, UploadLink) error) error {
	g, err := m.redeem(ctx, UploadPath, token)
	if err != nil {
		return err
	}
	return m.Runner.Read(ctx, g.issuer, &createUploadLink, func(ctx context.Context) error {
		link, err := m.linkWithRoom(ctx, g.subjectID)
		if err != nil {
			return err
		}
		return work(ctx, link)
	})
}

func (m *Module) linkWithRoom(ctx context.Context, id string) (UploadLink, error) {
	link, err := m.Store.Link(ctx, id)
	switch {
	case core.Is(err, core.NotFound):
		return link, errBadLink
	case err == nil && link.Files >= maxLinkFiles:
		return link, core.Errorf(core.Forbidden, "This link has taken %d files, which is its limit. Ask for a new one.", maxLinkFiles)
	}
	return link, err
}

// Delivery is what is said of a file that comes through an upload link. All of it is optional.
type Delivery struct {
	FileName     string             `json:"file_name,omitempty" is:"max=255"`
	MimeType     string             `json:"mime_type,omitempty" is:"max=150"`
	DocumentType ports.DocumentType `json:"document_type,omitempty"`
}

// Receive files what comes through an upload link. The same name, type and bytes sent
// again, as after a lost reply, return the first document with created false.
func (m *Module) Receive(ctx context.Context, token string, said Delivery, content io.Reader) (document ports.Document, created bool, err error) {
	var staged ports.Document
	if err := m.withUploadLink(ctx, token, func(ctx context.Context, link UploadLink) error {
		said, err := op.Check(said)
		if err != nil {
			return err
		}
		staged, err = m.Stage(ctx, ports.NewDocument{
			Claim: link.OnClaim, FileName: said.FileName, MimeType: said.MimeType,
			DocumentType: cmp.Or(said.DocumentType, link.DocumentType), Content: content,
		})
		return err
	}); err != nil {
		return document, false, err
	}

	// A big file takes minutes, in which its issuer may have lost access.
	g, err := m.verify(ctx, UploadPath, token)
	if err != nil {
		return document, false, err
	}
	err = m.Runner.Write(ctx, g.issuer, &uploadDocument, func(ctx context.Context) error {
		link, err := m.linkWithRoom(ctx, g.subjectID)
		if err != nil {
			return err
		}
		link.Files++
		if err := m.Store.UpdateLink(ctx, &link); err != nil {
			return err
		}
		copies, err := m.Store.Copies(ctx, staged)
		if err != nil {
			return err
		}
		if created = len(copies) == 0; !created {
			document = copies[0]
			return nil
		}
		document, err = m.File(ctx, staged)
		return err
	})
	return document, created, err
}
