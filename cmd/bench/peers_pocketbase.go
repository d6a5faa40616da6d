package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

var pocketBaseReplies = dialect{"@this", "items.0", 1}

// startPocketBase runs the program in peers_pocketbase_server.go.
func startPocketBase(ctx context.Context, setup *field) (side, error) {
	w := setup.home
	dir, firm := filepath.Join(setup.dir, "pocketbase"), w.owner.Firm.ID
	tables, err := json.Marshal(setup.tables)
	if err != nil {
		return side{}, err
	}
	server, err := start(ctx, peerTools+"/pocketbase/pocketbase", dir, firm, string(tables))
	if err != nil {
		return side{}, fmt.Errorf("start PocketBase, which make bench-peers builds: %w", err)
	}
	w.release = append(w.release, server.stop)
	if err := loadPocketBase(ctx, filepath.Join(dir, "data.db"), setup.tables); err != nil {
		return side{}, fmt.Errorf("load PocketBase's database: %w", err)
	}
	token, err := os.ReadFile(filepath.Join(dir, "token")) //nolint:gosec // our temporary folder
	numbers := map[string]string{}
	for _, record := range setup.tables[rowsTable].records {
		numbers[strings.Clone(gjson.Get(record.reply, "id").Str)] = strings.Clone(gjson.Get(record.reply, "claim_number").Str)
	}
	records := func(collection string) string { return server.url + "/api/collections/" + collection + "/records" }
	return side{server: server, ask: func(q question) (_ call, err error) {
		var request *http.Request
		switch q.job {
		case getJob:
			request, err = http.NewRequestWithContext(ctx, http.MethodGet, records("claims")+"/"+q.claim, nil)
		case noteJob: // the caller supplies what our server looks up
			request, err = postJSON(ctx, records("notes"), fmt.Appendf(nil, `{"firm_id":%q,"claim_id":%q,"claim_number":%q,"body":%q,"version":1,"author":%s}`,
				firm, q.claim, numbers[q.claim], noteText, w.author()))
		default:
			query := url.Values{"perPage": {"25"}, "skipTotal": {"1"}, "sort": {"-updated_at,-id"}}
			if q.query != "" {
				query.Set("filter", fmt.Sprintf("search_text ~ %q", q.term()))
			}
			request, err = http.NewRequestWithContext(ctx, http.MethodGet, records("claim_rows")+"?"+query.Encode(), nil)
		}
		if err != nil {
			return nil, err
		}
		request.Header.Set("Authorization", string(token))
		return pocketBaseReplies.checked(request, q), nil
	}}, err
}

func loadPocketBase(ctx context.Context, path string, tables []peerTable) (err error) {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=cache_size(-200000)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after the commit
	for _, t := range tables {
		if err := insertRows(ctx, tx, table{t.Name, t.names()}, len(t.records), t.values); err != nil {
			return err
		}
	}
	// PocketBase's filters cannot use a full-text index. The next best is to scan one that carries the text.
	if _, err := tx.ExecContext(ctx, `CREATE INDEX rows_newest ON claim_rows (firm_id, updated_at, id, search_text);
		CREATE INDEX notes_claim ON notes (claim_id, created_at); ANALYZE`); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
