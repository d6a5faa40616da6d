package store

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// handle is the connection, or transaction, of one piece of work.
type handle struct {
	orm     *gorm.DB
	conn    conn
	dialect dialect
	journal *journal // nil unless writing
	call    *core.Call
}

func (db *DB) handle(ctx context.Context, tx *sql.Tx, j *journal) *handle {
	p := db.reader
	if j != nil {
		p = db.writer
	}
	orm := db.orm.Session(&gorm.Session{NewDB: true, Context: p.context(ctx)})
	c := conn{pool: p, tx: tx, share: p.share(ctx)}
	orm.Statement.ConnPool = c
	return &handle{orm: orm, conn: c, dialect: db.dialect, journal: j}
}

type handleKey struct{}

func withHandle(ctx context.Context, h *handle) context.Context {
	return context.WithValue(ctx, handleKey{}, h)
}

// readHandle returns the context's handle, bound to the context's call.
func readHandle(ctx context.Context) (*handle, error) {
	h, _ := ctx.Value(handleKey{}).(*handle)
	call := core.CallOf(ctx)
	if h == nil || call == nil || call.Actor.Firm.ID == "" {
		return nil, errors.New("the store was used outside an authorised call")
	}
	bound := *h
	bound.call = call
	return &bound, nil
}

func writeHandle(ctx context.Context) (*handle, error) {
	h, err := readHandle(ctx)
	if err == nil && h.journal == nil {
		return nil, errors.New("the store was asked to write during a read")
	}
	return h, err
}

func (h *handle) context() context.Context { return h.orm.Statement.Context }

func (h *handle) firmID() string { return h.call.Actor.Firm.ID }
