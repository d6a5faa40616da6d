package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Replies stores the answers to calls that carried an idempotency key.
type Replies struct{}

type replyRow struct {
	Fingerprint  string
	Body         string
	SubjectTable string
	SubjectID    string
	Sources      []op.Source `gorm:"serializer:json"`
}

func oldestReply(h *handle) time.Time { return h.call.Now.Add(-op.ReplyLifetime) }

// FindReply implements op.Replies.
func (Replies) FindReply(ctx context.Context, key string) (*op.Reply, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var row replyRow
	found := h.scoped("replies", wholeFirm).
		Where("actor_id = ? AND idempotency_key = ? AND created_at > ?", h.call.Actor.ID, key, oldestReply(h)).Find(&row)
	if found.Error != nil || found.RowsAffected == 0 {
		return nil, found.Error
	}
	inReach, err := row.inReach(ctx, h)
	return &op.Reply{Key: key, Fingerprint: row.Fingerprint, Body: json.RawMessage(row.Body), Sources: row.Sources, InReach: inReach}, err
}

func (row replyRow) inReach(ctx context.Context, h *handle) (_ bool, err error) {
	if h.call.Scope.Unlimited() {
		return true, nil
	}
	switch row.SubjectTable {
	case claimTable.name:
		_, err = Claims{}.Locate(ctx, row.SubjectID)
	case contactTable.name:
		_, err = Contacts{}.Get(ctx, row.SubjectID)
	case leadTable.name:
		_, err = Leads{}.Get(ctx, row.SubjectID)
	}
	if core.Is(err, core.NotFound) {
		return false, nil
	}
	return err == nil, err
}

// KeepReply implements op.Replies.
func (Replies) KeepReply(ctx context.Context, reply op.Reply) (bool, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return false, err
	}
	subject := h.journal.subject
	sources, err := json.Marshal(reply.Sources)
	if err != nil {
		return false, err
	}
	kept := h.orm.Exec(`INSERT INTO replies (firm_id, actor_id, idempotency_key, fingerprint, body, sources, subject_table, subject_id, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (firm_id, actor_id, idempotency_key) DO UPDATE SET fingerprint = excluded.fingerprint, body = excluded.body,
			sources = excluded.sources, subject_table = excluded.subject_table, subject_id = excluded.subject_id, created_at = excluded.created_at
		WHERE replies.created_at <= ?`,
		h.firmID(), h.call.Actor.ID, reply.Key, reply.Fingerprint, string(reply.Body), string(sources), subject.table, subject.id, h.call.Now, oldestReply(h))
	return kept.RowsAffected == 1, kept.Error
}

// Sweep deletes the firm's expired replies.
func (Replies) Sweep(ctx context.Context) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec("DELETE FROM replies WHERE firm_id = ? AND created_at <= ?", h.firmID(), oldestReply(h)).Error
}
