package backuptest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestARestoreGivesTheSameAnswers(t *testing.T) {
	source := apptest.NewServer(t, apptest.SQLite, settings(t))
	p := populate(t, source)
	first := p.answers(t, source)
	busy := newLoad(t, source)
	backup := busy.during(t, source)
	// Some answers are about the asking itself, or the moment, and differ on one server too.
	second := p.answers(t, source)
	same := func(t *testing.T, server *apptest.Server) {
		t.Helper()
		compared := 0
		for i, answer := range p.answers(t, server) {
			if first[i] != second[i] || slices.Contains(ofTheServer, p.Reads[i].Operation) || strings.HasPrefix(first[i], `{"error"`) {
				continue
			}
			if compared++; answer != first[i] {
				t.Errorf("%s was\n%.1500s\nand is\n%.1500s", p.Reads[i].Operation, first[i], answer)
			}
		}
		if compared < len(p.Reads)*8/10 {
			t.Errorf("only %d of %d answers could be compared", compared, len(p.Reads))
		}
		busy.check(t, server)
	}

	// Every table is also compared directly, with no server to change it.
	filled := restore(t, withTables(t, apptest.SQLite), backup)
	if !slices.Equal(rowsOf(inspect(t, filled), p.Claim), rowsOf(inspect(t, source.Config), p.Claim)) {
		t.Error("the rows of a claim differ from the first server's")
	}
	fillEmptyTables(inspect(t, filled))
	filledBackup := backUp(t, filled)

	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		there := serve(t, restore(t, empty(t, database), backup))
		same(t, there)
		if database == apptest.Postgres {
			back := serve(t, restore(t, withTables(t, apptest.SQLite), busy.during(t, there)))
			same(t, back)
			p.checkWaysIn(t, back)
		}
		p.checkWaysIn(t, there)

		after := restore(t, empty(t, database), filledBackup)
		if database == apptest.Postgres {
			after = restore(t, withTables(t, apptest.SQLite), backUp(t, after))
		}
		from, to := inspect(t, filled), inspect(t, after)
		for _, table := range tablesOf(from) {
			was, is := from.rows(table, "TRUE"), to.rows(table, "TRUE")
			if len(was) == 0 || !slices.Equal(was, is) {
				t.Errorf("%s had %d rows and has %d, or they differ:\n%.600s\n%.600s", table, len(was), len(is), fmt.Sprint(was), fmt.Sprint(is))
			}
		}
	})
}

// ofTheServer are reads whose answers a backup or restore itself changes.
var ofTheServer = []string{"get_backup_status"}

// notCopied are the only tables that a restore may make afresh. A new table is copied, or is added here with its reason.
var notCopied = regexp.MustCompile(`^(sqlite_.*|goose_db_version|river_.*` + // River's jobs are queued again through River
	`|search_keys|search_backlog` + // filled by triggers
	`|backup_events)$`) // the old server's own

func tablesOf(s sqlite) []string {
	return slices.DeleteFunc(s.texts("SELECT name FROM pragma_table_list WHERE type = 'table' ORDER BY name"), notCopied.MatchString)
}

// rows returns stored values exactly, but for JSON kept as bytes, which is the same as text.
func (s sqlite) rows(table, condition string) []string {
	columns := s.texts(`SELECT iif(type = 'TEXT', 'quote(CAST("' || name || '" AS TEXT))', 'quote("' || name || '")') FROM pragma_table_info('%s')`, table)
	return s.texts("SELECT %s FROM %s WHERE %s ORDER BY 1", strings.Join(columns, " || ' ' || "), table, condition)
}

func rowsOf(s sqlite, claim string) (rows []string) {
	for _, table := range tablesOf(s) {
		if len(s.texts("SELECT name FROM pragma_table_info('%s') WHERE name = 'claim_id'", table)) > 0 {
			rows = append(rows, s.rows(table, "claim_id = '"+claim+"'")...)
		}
	}
	return rows
}

// fillEmptyTables gives a row to each table that no operation has, parents first.
func fillEmptyTables(s sqlite) {
	madeUp := map[string]string{
		"BOOLEAN": "1", "INTEGER": "1", "BIGINT": "9007199254740993", "REAL": "0.5", "DATE": "'2026-02-28'",
		"DATETIME": "'2026-02-28 23:59:59.123456+00:00'", "BYTEA": "x'00ff'", "TEXT": "'é'", "TEXTID": "'id'",
	}
	var fill func(table string)
	fill = func(table string) {
		if len(s.texts("SELECT 1 FROM %s LIMIT 1", table)) > 0 {
			return
		}
		var values []string
		for _, described := range s.texts("SELECT name || ' ' || type FROM pragma_table_info('%s')", table) {
			column, sqlType, _ := strings.Cut(described, " ")
			value := madeUp[sqlType]
			for _, target := range s.texts(`SELECT "table" || ' ' || "to" FROM pragma_foreign_key_list('%s') WHERE "from" = '%s' ORDER BY id DESC`, table, column) {
				parent, key, _ := strings.Cut(target, " ")
				fill(parent)
				order := "1"
				if len(s.texts("SELECT name FROM pragma_table_info('%s') WHERE name = 'firm_id'", parent)) > 0 {
					order = "firm_id, 1" // the first firm is the one that has everything
				}
				value = fmt.Sprintf("(SELECT %s FROM %s ORDER BY %s LIMIT 1)", key, parent, order)
			}
			values = append(values, value)
		}
		s.exec("INSERT INTO %s VALUES (%s)", table, strings.Join(values, ", "))
	}
	for _, table := range tablesOf(s) {
		fill(table)
	}
}

// load is another firm, which uploads documents while backups are taken.
type load struct {
	key, claim string
	// acknowledged is how many uploads had been answered when the first backup began.
	acknowledged int64
}

func newLoad(t *testing.T, server *apptest.Server) *load {
	f := server.NewFirm(t)
	return &load{key: f.Bot.Key, claim: f.NewClaim(nil)}
}

func (l *load) during(t *testing.T, server *apptest.Server) (backup string) {
	t.Helper()
	bot, started := server.BotWith(t, l.key), make(chan struct{})
	var writers sync.WaitGroup
	var uploads atomic.Int64
	var done atomic.Bool
	for range 3 {
		writers.Go(func() {
			for n := 0; !done.Load() && n < 15; n++ {
				name := core.NewID()
				bot.Try("upload_document", args{"claim": l.claim, "file_name": name, "mime_type": "text/plain", "content_base64": []byte(name)}).Want("file_name", name)
				if uploads.Add(1) == 3 {
					close(started)
				}
			}
		})
	}
	<-started
	if l.acknowledged == 0 {
		l.acknowledged = uploads.Load()
	}
	defer writers.Wait()
	defer done.Store(true)
	backup = filepath.Join(t.TempDir(), "backup.zip")
	_, err := app.Backup(t.Context(), server.Config, backup)
	must(t, err)
	return backup
}

// check wants each upload whole or absent: its row, its audit entry, its bytes, and the job that reads it.
func (l *load) check(t *testing.T, server *apptest.Server) {
	t.Helper()
	server.Settle(t)
	bot, all := server.BotWith(t, l.key), args{"claim": l.claim, "limit": 100}
	documents := bot.Do("list_claim_documents", all).Get("data").Array()
	audited := 0
	for page := (args{"claim": l.claim, "limit": 100}); page["cursor"] != ""; {
		reply := bot.Do("list_claim_activity", page)
		audited, page["cursor"] = audited+len(reply.Get(`data.#(operation=="upload_document")#`).Array()), reply.Str("next_cursor")
	}
	if int64(len(documents)) < l.acknowledged || audited != len(documents) {
		t.Errorf("%d uploads were acknowledged, %d are there and %d are audited", l.acknowledged, len(documents), audited)
	}
	for _, document := range documents {
		name := document.Get("file_name").Str
		if text := bot.Do("read_document", args{"document_id": document.Get("id").Str}); !strings.Contains(text.Get("pages").Raw, name) {
			t.Errorf("%s reads %.300s", name, text.Body)
		}
	}
}
