package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/claimdesk/claimdesk/modules/backups"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/modules/webhooks"
	"github.com/claimdesk/claimdesk/ports"
)

// Restoration is what to fill an empty database with.
type Restoration struct {
	// Schema is the version that the tables were dumped at.
	Schema int64
	// Rows is how many each table has, and Open reads what Snapshot.Dump wrote of it.
	Rows map[string]int64
	Open func(table string) (io.ReadCloser, error)
	// Prepare runs once the database is known to be empty, and Also in the transaction that fills it.
	Prepare func(context.Context) error
	Also    func(context.Context, *sql.Tx) error
	// TakenAt and Now go on record.
	TakenAt, Now time.Time
}

// Held counts what a restore kept from being sent.
type Held struct {
	Emails            int64 `json:"emails"`
	WebhookDeliveries int64 `json:"webhook_deliveries"`
}

// ErrOccupied refuses a restore that would overwrite something.
var ErrOccupied = errors.New("this database is in use by Claimdesk already, and a restore never overwrites: give a new --data folder, or an empty PostgreSQL database")

// Restore builds the schema of the backup's day and fills it, all or nothing. Migrate then brings it up to date.
func (db *DB) Restore(ctx context.Context, r Restoration) (held Held, _ error) {
	err := db.underSchemaLock(ctx, func(provider *goose.Provider) error {
		if _, err := NewSystem(db).FindInstallation(ctx); !errors.Is(err, ErrNotInstalled) {
			return cmp.Or(err, ErrOccupied)
		}
		if err := db.checkNoForeignTables(ctx); err != nil {
			return err
		}
		if current, err := provider.GetDBVersion(ctx); err != nil || current > r.Schema {
			return cmp.Or(err, ErrOccupied)
		}
		if err := r.Prepare(ctx); err != nil {
			return err
		}
		if _, err := provider.UpTo(ctx, r.Schema); err != nil {
			return fmt.Errorf("make the tables: %w", err)
		}
		c, err := db.writer.Conn(ctx)
		if err != nil {
			return err
		}
		defer c.Close()
		return db.portable().unchecked(ctx, c, func(tx *sql.Tx) (err error) {
			if err := db.fill(ctx, tx, r); err != nil {
				return err
			}
			if held, err = hold(ctx, tx); err != nil {
				return err
			}
			// The old server's backups may be nowhere in this one's reach, and must not put off its first.
			if _, err := tx.ExecContext(ctx, "DELETE FROM backup_events"); err != nil {
				return err
			}
			return errors.Join(recordEvent(ctx, tx, backups.Restored, r.Now), recordEvent(ctx, tx, backups.RestoredTo, r.TakenAt), r.Also(ctx, tx))
		})
	})
	return held, err
}

// checkNoForeignTables allows only what an interrupted restore leaves, and what extensions bring. It writes nothing.
func (db *DB) checkNoForeignTables(ctx context.Context) error {
	if db.writer.embedded {
		return nil
	}
	tables, err := texts(ctx, db.reader, `SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE nspname = current_schema() AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT starts_with(relname, 'river_')
		AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e') ORDER BY 1`)
	var version int64
	if slices.Contains(tables, goose.DefaultTablename) {
		version, err = db.SchemaVersion(ctx)
	}
	if err != nil {
		return err
	}
	ours := append(tablesMade(db.dialect.name(), version), goose.DefaultTablename)
	if tables = slices.DeleteFunc(tables, func(name string) bool { return slices.Contains(ours, name) }); len(tables) > 0 {
		return fmt.Errorf("this database has tables that are not Claimdesk's, such as %s: give an empty PostgreSQL database", tables[0])
	}
	return nil
}

func (db *DB) fill(ctx context.Context, tx *sql.Tx, r Restoration) error {
	tables, err := db.schema(ctx, tx)
	if err != nil {
		return err
	}
	for name := range r.Rows {
		if !slices.ContainsFunc(tables, func(t schemaTable) bool { return t.name == name }) {
			return fmt.Errorf("the backup has a table, %s, that this build's schema of version %d lacks", name, r.Schema)
		}
	}
	for _, t := range tables {
		file, err := r.Open(t.name)
		if err != nil {
			return err
		}
		n, err := db.load(ctx, tx, t, file)
		if err == nil && n != r.Rows[t.name] {
			err = fmt.Errorf("found %d rows of %d", n, r.Rows[t.name])
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return fmt.Errorf("restore %s: %w", t.name, err)
		}
	}
	return db.indexPages(ctx, tx)
}

// insertBytes bounds how much of a dump is in memory.
const insertBytes = 4 << 20

func (db *DB) load(ctx context.Context, tx *sql.Tx, t schemaTable, dump io.Reader) (n int64, err error) {
	in := json.NewDecoder(dump)
	var names []string
	if err := in.Decode(&names); err != nil {
		return 0, err
	}
	if !slices.Equal(names, t.columnNames()) {
		return 0, fmt.Errorf("the backup has the columns %v, but this build's schema of that version has %v", names, t.columnNames())
	}
	most := db.portable().rowsPerRestore(t)
	// On PostgreSQL this has thousands of parameters, which most tables never fill.
	prepareFull := sync.OnceValues(func() (*sql.Stmt, error) { return tx.PrepareContext(ctx, db.portable().restoreRows(t, most)) })
	for in.More() {
		var values []any
		rows := 0
		for from := in.InputOffset(); in.More() && rows < most && in.InputOffset()-from < insertBytes; rows++ {
			if values, err = db.appendRow(values, t, in); err != nil {
				return n, fmt.Errorf("row %d: %w", n+int64(rows)+1, err)
			}
		}
		var full *sql.Stmt
		if rows < most {
			_, err = tx.ExecContext(ctx, db.portable().restoreRows(t, rows), values...)
		} else if full, err = prepareFull(); err == nil { //nolint:sqlclosecheck // the transaction closes it
			_, err = full.ExecContext(ctx, values...)
		}
		if n += int64(rows); err != nil {
			return n, err
		}
	}
	return n, nil
}

func (db *DB) appendRow(values []any, t schemaTable, in *json.Decoder) ([]any, error) {
	cells := t.cells()
	row := slices.Clone(cells) // decoding sets an element to nil for a null
	if err := in.Decode(&row); err != nil {
		return nil, err
	}
	if len(row) != len(cells) {
		return nil, fmt.Errorf("it has %d values for %d columns", len(row), len(cells))
	}
	for _, cell := range cells {
		var value any
		if pointer := reflect.ValueOf(cell).Elem(); !pointer.IsNil() {
			value = pointer.Elem().Interface()
		}
		if text, ok := value.(string); ok && !db.writer.embedded {
			value = strings.ReplaceAll(text, "\x00", "\uFFFD") // only SQLite can hold a NUL
		}
		values = append(values, value)
	}
	return values, nil
}

type storedPage struct {
	n, number                         int64
	firmID, claimID, documentID, text string
}

// indexPages fills the one search index that no trigger or column keeps.
func (db *DB) indexPages(ctx context.Context, tx *sql.Tx) error {
	for last := (storedPage{}); ; {
		pages, err := collect(ctx, tx, func(p *storedPage) []any {
			return []any{&p.n, &p.number, &p.firmID, &p.claimID, &p.documentID, &p.text}
		}, `
			SELECT n, number, firm_id, (SELECT claim_id FROM documents d WHERE d.firm_id = p.firm_id AND d.id = p.document_id), document_id, text
			FROM document_pages p WHERE (firm_id, document_id, number) > ($1, $2, $3) ORDER BY firm_id, document_id, number LIMIT 500`,
			last.firmID, last.documentID, last.number)
		if err != nil || len(pages) == 0 {
			return err
		}
		last = pages[len(pages)-1]
		slices.SortFunc(pages, func(a, b storedPage) int { return cmp.Compare(a.n, b.n) }) // FTS5 starts a new segment whenever a rowid goes down
		for _, page := range pages {
			if err := db.portable().indexPage(ctx, tx, page, scopeWords(page.firmID, page.claimID)+documents.IndexWords(page.text)); err != nil {
				return fmt.Errorf("index documents: %w", err)
			}
		}
	}
}

// hold keeps back what was waiting to go, since the old server may have sent it after the backup.
func hold(ctx context.Context, tx *sql.Tx) (held Held, err error) {
	update := func(query string, args ...any) (int64, error) {
		result, err := tx.ExecContext(ctx, query, args...)
		if err != nil {
			return 0, err
		}
		return result.RowsAffected()
	}
	if held.Emails, err = update("UPDATE emails SET status = $1 WHERE status IN ($1, $2)", ports.MailHeld, ports.MailQueued); err != nil {
		return held, err
	}
	held.WebhookDeliveries, err = update(`UPDATE webhook_deliveries SET status = $1, next_attempt_at = NULL
		WHERE status IN ($1, $2, $3) AND (firm_id, webhook_id) IN (SELECT firm_id, id FROM webhooks)`, webhooks.Held, webhooks.Pending, webhooks.Sending)
	return held, err
}
