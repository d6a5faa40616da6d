package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/modules/search"
	"github.com/claimdesk/claimdesk/ports"
)

// Passages and marks have no reach of their own. They are read through the record that they were made from.
const (
	passageTable  = "passages"
	embeddedTable = "embedded_records"
)

func ofRecord(kind ports.RecordType, id string) filter {
	return where("kind = ? AND record_id = ?", kind, id)
}

// joined is the condition that a row of passages or marks, as x, is of a searchable's row, by a model.
func (s searchable) joined() string {
	return fmt.Sprintf("x.firm_id = %s.firm_id AND x.kind = ? AND x.record_id = %[1]s.id AND x.model = ?", s.name)
}

func (Search) Pages(ctx context.Context, documentID string) ([]search.Passage, error) {
	return shortRows[search.Passage](ctx, documentTable, "p.number AS page, p.text",
		join("JOIN document_pages p ON p.firm_id = documents.firm_id AND p.document_id = documents.id"),
		where("documents.id = ? AND reading_status = ?", documentID, ports.ReadingDone), orderBy("p.number"))
}

func (Search) Mark(ctx context.Context, kind ports.RecordType, id string) (mark search.Mark, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped(embeddedTable, wholeFirm, ofRecord(kind, id)).Select("model, version, digest").Find(&mark).Error
	}
	return mark, err
}

func (Search) SavePassages(ctx context.Context, kind ports.RecordType, id, model string, passages []search.Passage) error {
	h, err := writeHandle(ctx)
	for i := 0; i < len(passages) && err == nil; i++ {
		p := passages[i]
		err = h.orm.Exec(`INSERT INTO passages (firm_id, kind, record_id, n, model, page, vector, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT (firm_id, kind, record_id, n) DO UPDATE SET model = excluded.model, page = excluded.page, vector = excluded.vector, text = excluded.text`,
			h.firmID(), kind, id, p.N, model, p.Page, p.Vector, p.Text).Error
	}
	return err
}

func (Search) SaveMark(ctx context.Context, kind ports.RecordType, id string, mark search.Mark, passages int) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	if err := h.orm.Exec("DELETE FROM passages WHERE firm_id = ? AND kind = ? AND record_id = ? AND n >= ?", h.firmID(), kind, id, passages).Error; err != nil {
		return err
	}
	return h.orm.Exec(`INSERT INTO embedded_records (firm_id, kind, record_id, model, version, digest) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (firm_id, kind, record_id) DO UPDATE SET model = excluded.model, version = excluded.version, digest = excluded.digest`,
		h.firmID(), kind, id, mark.Model, mark.Version, mark.Digest).Error
}

func (Search) Behind(ctx context.Context, kind ports.RecordType, model, after string, most int) (ids []string, err error) {
	s := searchables[kind]
	q, err := s.rows(ctx, where(s.name+".id > ?", after), orderBy(s.name+".id"), limit(most),
		where("NOT EXISTS (SELECT 1 FROM embedded_records x WHERE "+s.joined()+" AND x.version = "+s.name+".version)", kind, model))
	if err == nil {
		err = q.Pluck(s.name+".id", &ids).Error
	}
	return ids, err
}

func recordsWithin(ctx context.Context, within search.Within, filters ...filter) (*gorm.DB, error) {
	s := searchables[within.Kind]
	if within.ClaimID != "" {
		filters = append(filters, where(s.claim+" = ?", within.ClaimID))
	}
	return s.rows(ctx, filters...)
}

func (Search) Unseen(ctx context.Context, within search.Within) (bool, error) {
	s := searchables[within.Kind]
	filters := []filter{limit(1), where("NOT EXISTS (SELECT 1 FROM embedded_records x WHERE "+s.joined()+")", within.Kind, within.Model)}
	if within.Kind == ports.DocumentRecord { // the others have no text to wait for
		filters = append(filters, where("reading_status IN ?", []ports.ReadingStatus{ports.ReadingQueued, ports.ReadingDone}))
	}
	q, err := recordsWithin(ctx, within, filters...)
	var ids []string
	if err == nil {
		err = q.Pluck(s.name+".id", &ids).Error
	}
	return len(ids) > 0, err
}

func (Search) Scan(ctx context.Context, within search.Within, visit func(id string, n int, vector []byte)) error {
	q, err := recordsWithin(ctx, within, join("CROSS JOIN passages x"), where(searchables[within.Kind].joined(), within.Kind, within.Model))
	if err != nil {
		return err
	}
	rows, err := q.Select("x.record_id, x.n, x.vector").Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var n int
		var vector sql.RawBytes
		if err := errors.Join(rows.Scan(&id, &n, &vector), ctx.Err()); err != nil {
			return err
		}
		visit(id, n, vector)
	}
	return rows.Err()
}

func (Search) Passage(ctx context.Context, kind ports.RecordType, id string, n int) (passage search.Passage, err error) {
	h, err := readHandle(ctx)
	if err == nil {
		err = h.scoped(passageTable, wholeFirm, ofRecord(kind, id), where("n = ?", n)).Select("n, page, text").Find(&passage).Error
	}
	return passage, err
}
