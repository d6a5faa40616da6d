package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	documentTable    = table[ports.Document]{name: "documents", noun: "document", reach: byClaim, area: core.AreaDocuments}
	uploadLinkTable  = table[documents.UploadLink]{name: "upload_links", noun: "upload link", reach: byClaim}
	pendingBlobTable = table[documents.PendingBlob]{name: "pending_blobs", noun: "upload", reach: wholeFirm, unaudited: true}

	documentIsLive = where("documents.deleted_at IS NULL")
)

// Documents implements documents.Store.
type Documents struct{}

func (Documents) Get(ctx context.Context, id string) (ports.Document, error) {
	return documentTable.get(ctx, id, documentIsLive)
}

func (Documents) GetEvenDeleted(ctx context.Context, id string) (ports.Document, error) {
	return documentTable.get(ctx, id)
}

func (Documents) OfClaim(ctx context.Context, claimID string, page core.PageQuery) (core.Page[ports.Document], error) {
	return documentTable.page(ctx, listing{page: page, order: newestFirst}, where("claim_id = ?", claimID), documentIsLive)
}

func (Documents) Deleted(ctx context.Context, claimID string, page core.PageQuery) (core.Page[ports.Document], error) {
	filters := []filter{where("deleted_at IS NOT NULL")}
	if claimID != "" {
		filters = append(filters, where("claim_id = ?", claimID))
	}
	return documentTable.page(ctx, listing{page: page, order: changedFirst}, filters...)
}

func (Documents) UsableTypes(ctx context.Context, claimID string) ([]ports.DocumentType, error) {
	q, err := documentTable.query(ctx, where("claim_id = ? AND NOT reading_damaged", claimID), documentIsLive)
	if err != nil {
		return nil, err
	}
	types := []ports.DocumentType{}
	err = q.Distinct().Pluck("document_type", &types).Error
	return types, documentTable.wrap(err)
}

func (Documents) Copies(ctx context.Context, of ports.Document) ([]ports.Document, error) {
	return documentTable.list(ctx, where("claim_id = ? AND sha256 = ? AND file_name = ? AND document_type = ?",
		of.ClaimID, of.SHA256, of.FileName, of.DocumentType), documentIsLive)
}

func (Documents) Insert(ctx context.Context, document *ports.Document) error {
	return documentTable.insert(ctx, findable(document))
}

func (Documents) Update(ctx context.Context, document *ports.Document) error {
	return documentTable.update(ctx, findable(document))
}

func (Documents) InsertPending(ctx context.Context, blob *documents.PendingBlob) error {
	return pendingBlobTable.insert(ctx, blob)
}

func (Documents) RemovePending(ctx context.Context, id string) error {
	return pendingBlobTable.remove(ctx, &documents.PendingBlob{ID: id})
}

func (Documents) PendingBefore(ctx context.Context, cutoff time.Time) ([]documents.PendingBlob, error) {
	return pendingBlobTable.list(ctx, where("created_at < ?", cutoff))
}

func (Documents) Link(ctx context.Context, id string) (documents.UploadLink, error) {
	return uploadLinkTable.get(ctx, id)
}

func (Documents) InsertLink(ctx context.Context, link *documents.UploadLink) error {
	return uploadLinkTable.insert(ctx, link)
}

func (Documents) UpdateLink(ctx context.Context, link *documents.UploadLink) error {
	return uploadLinkTable.update(ctx, link)
}

// HasDocuments reports whether any firm has ever filed one.
func (s *System) HasDocuments(ctx context.Context) (has bool, err error) {
	err = s.row(ctx, "SELECT EXISTS (SELECT 1 FROM documents)").Scan(&has)
	return has, err
}

func (Documents) ForgetLinks(ctx context.Context, cutoff time.Time) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec("DELETE FROM upload_links WHERE firm_id = ? AND expires_at < ?", h.firmID(), cutoff).Error
}
