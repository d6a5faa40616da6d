package main

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
	"github.com/claimdesk/claimdesk/core/op"
)

// Toolbox returns each row as a text of its own.
var toolboxReplies = dialect{"result.content.0.text|@fromstr", "result.content.0.text|@fromstr", 1}

// Searches have a source of their own that plans each call afresh, since a rare term and a common one need different indexes.
// The host in queryParams, which is the throwaway server's socket, replaces the one that the format requires.
var toolboxConfig = template.Must(template.New("").Parse(`
{{define "source"}}{kind: postgres, host: unused.invalid, port: "5432", user: postgres, password: unused, database: {{.Database}},
    queryParams: {host: "{{.Socket}}", pool_max_conns: "16", jit: "off"{{end}}
{{define "firm"}}{name: firm, type: string, description: The firm, authServices: [{name: bench, field: sub}]}{{end}}
sources:
  plain: {{template "source" .}}}}
  replanned: {{template "source" .}}, plan_cache_mode: force_custom_plan}}
authServices:
  bench: {kind: generic, audience: bench, authorizationServer: "{{.Issuer}}"}
tools:
  get_claim:
    kind: postgres-sql
    source: plain
    description: One claim
    parameters: [{{template "firm"}}, {name: claim, type: string, description: Its id}]
    statement: SELECT {{.Claim}} FROM claims WHERE firm_id = $1 AND id = $2
  list_claims:
    kind: postgres-sql
    source: plain
    description: The newest claims
    parameters: [{{template "firm"}}]
    statement: SELECT {{.Row}} FROM claim_rows WHERE firm_id = $1 ORDER BY updated_at DESC, id DESC LIMIT 25
  search_claims:
    kind: postgres-sql
    source: replanned
    description: The newest claims that match
    parameters: [{{template "firm"}}, {name: query, type: string, description: A word}]
    statement: SELECT {{.Row}} FROM claim_rows WHERE firm_id = $1 AND search_text LIKE '%' || $2 || '%' ORDER BY updated_at DESC, id DESC LIMIT 25
  add_claim_note:
    kind: postgres-sql
    source: plain
    description: Adds a note
    parameters: [{{template "firm"}}, {name: claim, type: string, description: Its id}, {name: body, type: string, description: The note}]
    statement: >-
      INSERT INTO notes (firm_id, id, version, created_at, updated_at, claim_id, claim_number, body, author)
      SELECT firm_id, gen_random_uuid(), '1', now(), now(), id, claim_number, $3, '{{.Author}}'
      FROM claims WHERE firm_id = $1 AND id = $2 RETURNING {{.Note}}
`))

func startToolbox(ctx context.Context, setup *field) (side, error) {
	w := setup.home
	// The package's own command is a Node script around this, whose memory is not the one to report.
	programs, _ := filepath.Glob(peerTools + "/toolbox/node_modules/@toolbox-sdk/server-*/bin/toolbox") // the pattern is well formed
	if len(programs) == 0 {
		return side{}, errors.New("MCP Toolbox is not installed: run make bench-peers")
	}
	database, err := loadToolbox(ctx, setup)
	if err != nil {
		return side{}, fmt.Errorf("load Toolbox's database: %w", err)
	}
	issuer, token, err := newIssuer(w.owner.Firm.ID)
	if err != nil {
		return side{}, err
	}
	w.release = append(w.release, func() error { issuer.Close(); return nil })

	shown := func(table int) string { return quoted(setup.tables[table].names()[len(unseenColumns):]) }
	var config bytes.Buffer
	path := filepath.Join(setup.dir, "toolbox.yaml")
	if err := errors.Join(toolboxConfig.Execute(&config, struct{ Database, Socket, Issuer, Claim, Row, Note, Author string }{
		database.Database, database.Host, issuer.URL, shown(claimsTable), shown(rowsTable), shown(notesTable), w.author(),
	}), os.WriteFile(path, config.Bytes(), 0o600)); err != nil {
		return side{}, err
	}
	server, err := w.runToolbox(ctx, programs[0], path)
	if err != nil {
		return side{}, err
	}
	server.database = setup.postgres
	return side{server: server, ask: func(q question) (call, error) {
		tool, input, _ := q.operation()
		if q.job == listJob {
			tool = "list_claims"
		} else if q.query != "" {
			input["query"] = op.Quote(q.term())
		}
		request, err := toolRequest(ctx, server.url+"/mcp", tool, input, "bench_token", token)
		return toolboxReplies.checked(request, q), err
	}}, nil
}

// author is the measured bot, as a note names it.
func (w *world) author() string {
	return fmt.Sprintf(`{"kind":%q,"id":%q,"name":%q}`, w.bot.Kind, w.bot.ID, w.bot.Name)
}

// runToolbox chooses the port itself and waits for it to open, since Toolbox does not say where it listens.
func (w *world) runToolbox(ctx context.Context, program, config string) (*process, error) {
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	cmd := exec.CommandContext(ctx, program, "--config", config, "--address", "127.0.0.1", "--port", strings.TrimPrefix(address, "127.0.0.1:"), //nolint:gosec // the installed peer
		"--allowed-hosts", "127.0.0.1", "--allowed-origins", "http://"+address, "--disable-version-check", "--disable-reload", "--log-level", "WARN")
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := errors.Join(free.Close(), cmd.Start()); err != nil {
		return nil, err
	}
	server := &process{cmd: cmd, url: "http://" + address}
	w.release = append(w.release, server.stop)
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			return server, connection.Close()
		}
		if ctx.Err() != nil || time.Since(began) > 30*time.Second {
			return nil, fmt.Errorf("MCP Toolbox did not start: %w", err)
		}
	}
}

func loadToolbox(ctx context.Context, setup *field) (_ *pgx.ConnConfig, err error) {
	url, _, err := pgtemp.NewDatabase(ctx, setup.postgres.URL) // it goes with the server
	if err != nil {
		return nil, err
	}
	db, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close(ctx)) }()
	for _, t := range setup.tables {
		var columns []string
		for _, c := range t.Columns {
			columns = append(columns, fmt.Sprintf("%q %s", c.Name, map[bool]string{false: "text", true: "json"}[c.JSON]))
		}
		if _, err := db.Exec(ctx, fmt.Sprintf("CREATE TABLE %s (%s)", t.Name, strings.Join(columns, ", "))); err != nil {
			return nil, err
		}
		source := pgx.CopyFromSlice(len(t.records), func(n int) ([]any, error) { return t.values(n), nil })
		if _, err := db.CopyFrom(ctx, pgx.Identifier{t.Name}, t.names(), source); err != nil {
			return nil, err
		}
	}
	for _, statement := range []string{
		"SET maintenance_work_mem = '256MB'",
		"CREATE EXTENSION pg_trgm",
		"ALTER TABLE claims ADD PRIMARY KEY (id)",
		"ALTER TABLE notes ADD PRIMARY KEY (id)",
		"CREATE INDEX ON notes (claim_id, created_at)",
		"CREATE INDEX ON claim_rows (firm_id, updated_at, id)",
		"CREATE INDEX ON claim_rows USING gin (search_text gin_trgm_ops)",
		// The usual sample of 100 can miss a name that 3% of claims have, and so take it for rare.
		"ALTER TABLE claim_rows ALTER search_text SET STATISTICS 250",
		"VACUUM ANALYZE",
		"CHECKPOINT",
	} {
		if _, err := db.Exec(ctx, statement); err != nil {
			return nil, fmt.Errorf("%s: %w", statement, err)
		}
	}
	return db.Config(), nil
}

// newIssuer serves an OpenID key on loopback, and signs the token from which Toolbox takes the firm.
func newIssuer(firm string) (_ *httptest.Server, token string, _ error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, "", err
	}
	encode := base64.RawURLEncoding.EncodeToString
	// One document serves as both the description and the key set.
	issuer := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, in *http.Request) {
		fmt.Fprintf(out, `{"issuer":%q,"jwks_uri":%[1]q,"keys":[{"kty":"RSA","alg":"RS256","kid":"1","e":"AQAB","n":%q}]}`, "http://"+in.Host, encode(key.N.Bytes())) //nolint:gosec // JSON, for the peer on loopback
	}))
	token = encode([]byte(`{"alg":"RS256","kid":"1"}`)) + "." +
		encode(fmt.Appendf(nil, `{"iss":%q,"aud":"bench","sub":%q,"exp":%d}`, issuer.URL, firm, time.Now().Add(day).Unix()))
	digest := sha256.Sum256([]byte(token))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	return issuer, token + "." + encode(signature), err
}
