package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

// Snapshot is every firm's data at one instant. Writers carry on meanwhile.
type Snapshot struct {
	// Schema is the version of the last migration.
	Schema int64
	Tx     *sql.Tx
	tables []schemaTable
}

// Snapshot gives work a view of the database at whatever version it is, and migrates nothing.
func (db *DB) Snapshot(ctx context.Context, work func(*Snapshot) error) error {
	tx, err := db.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return fmt.Errorf("begin snapshot: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // it wrote nothing
	s := &Snapshot{Tx: tx}
	if s.Schema, err = schemaVersion(ctx, tx); err != nil {
		return err
	}
	if err := CheckVersion("database", s.Schema); err != nil { // it may have tables that this build would leave out
		return err
	}
	if s.tables, err = db.schema(ctx, tx); err != nil {
		return err
	}
	return work(s)
}

// Dump gives each table to keep, which calls write with where to put it: a JSON
// array a line, first of the columns' names and then of each row's values.
func (s *Snapshot) Dump(ctx context.Context, keep func(table string, write func(io.Writer) (rows int64, err error)) error) error {
	for _, t := range s.tables {
		if err := keep(t.name, func(w io.Writer) (int64, error) { return s.dump(ctx, t, w) }); err != nil {
			return fmt.Errorf("copy %s: %w", t.name, err)
		}
	}
	return nil
}

func (s *Snapshot) dump(ctx context.Context, t schemaTable, w io.Writer) (n int64, err error) {
	query := "SELECT " + quoted(t.columnNames()...) + " FROM " + quoted(t.name) //nolint:gosec // names from the schema
	if len(t.key) > 0 {
		query += " ORDER BY " + quoted(t.key...)
	}
	rows, err := s.Tx.QueryContext(ctx, query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	if err := out.Encode(t.columnNames()); err != nil {
		return 0, err
	}
	for cells := t.cells(); rows.Next(); n++ {
		if err := rows.Scan(cells...); err != nil {
			return n, err
		}
		if err := out.Encode(cells); err != nil {
			return n, err
		}
	}
	return n, rows.Err()
}

// cells returns a place for each of a row's values, of a type that both databases and JSON agree on.
func (t schemaTable) cells() []any {
	cells := make([]any, len(t.columns))
	for i, column := range t.columns {
		switch column.sqlType {
		case "boolean":
			cells[i] = new(*bool)
		case "smallint", "integer", "bigint":
			cells[i] = new(*int64)
		case "real", "double precision":
			cells[i] = new(*float64)
		case "date":
			cells[i] = new(*core.Date)
		case "datetime", "timestamp with time zone":
			cells[i] = new(*time.Time)
		case "bytea", "blob":
			cells[i] = new(*[]byte)
		default:
			cells[i] = new(*string)
		}
	}
	return cells
}

// DocumentHashes returns the SHA-256 that each document's bytes should have, by their key in the blob store.
func (s *Snapshot) DocumentHashes(ctx context.Context) (map[string]string, error) {
	rows, err := s.Tx.QueryContext(ctx, "SELECT firm_id, claim_id, id, sha256 FROM documents")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	hashes := map[string]string{}
	for rows.Next() {
		var d ports.Document
		if err := rows.Scan(&d.FirmID, &d.ClaimID, &d.ID, &d.SHA256); err != nil {
			return nil, err
		}
		hashes[documents.BlobKey(d)] = d.SHA256
	}
	return hashes, rows.Err()
}
