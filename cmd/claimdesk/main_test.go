package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "claimdesk-binary-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "claimdesk")
	build := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-w", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as make builds it
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// machine runs the built binary with some settings in its environment.
type machine struct {
	t   *testing.T
	env []string
}

func (m machine) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), binary, args...)
	cmd.Env, cmd.Dir = m.env, m.t.TempDir()
	return cmd
}

func (m machine) run(stdin string, args ...string) gjson.Result {
	m.t.Helper()
	cmd := m.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), os.Stderr
	output, err := cmd.Output()
	if err != nil || !json.Valid(output) {
		m.t.Fatalf("%v: %v: %s", args, err, output)
	}
	return gjson.ParseBytes(output)
}

func (m machine) fails(want string, args ...string) {
	m.t.Helper()
	var stdout, stderr strings.Builder
	cmd := m.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err == nil || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
		m.t.Errorf("%v: want a failure about %q, got %v: %s%s", args, want, err, &stdout, &stderr)
	}
}

// start runs a server and returns what it printed up to the line that holds last.
func (m machine) start(last string, args ...string) (url, banner string, stop func()) {
	m.t.Helper()
	cmd := m.command(append(args, "--addr", "127.0.0.1:0")...)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		m.t.Fatal(err)
	}
	for lines := bufio.NewScanner(out); !strings.Contains(banner, last); banner += lines.Text() + "\n" {
		if !lines.Scan() {
			m.t.Fatalf("%v ended after printing %q", args, banner)
		}
	}
	return regexp.MustCompile(`http://[\d.:]+`).FindString(banner), banner, func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); err != nil {
			m.t.Errorf("stopping: %v", err)
		}
	}
}

type bearer string

func (key bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(request)
}

// agent connects the official MCP client and returns a way to call tools that must succeed.
func agent(t *testing.T, url, key string) func(tool, arguments string, values ...any) gjson.Result {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: url + "/api/mcp", HTTPClient: &http.Client{Transport: bearer(key)}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return func(tool, arguments string, values ...any) gjson.Result {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := result.Content[0].(*mcp.TextContent)
		if result.IsError || result.StructuredContent == nil {
			t.Fatalf("%s: %s", tool, text.Text)
		}
		return gjson.Parse(text.Text)
	}
}

func fetch(t *testing.T, url string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestAnAgentWorksAClaimAndItSurvivesARestart(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		m := machine{t, []string{"CLAIMDESK_DATA=" + filepath.Join(t.TempDir(), "data")}}
		if database == apptest.Postgres {
			url, drop, err := pgtemp.NewDatabase(t.Context(), os.Getenv(pgtemp.URLVariable))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = drop() })
			m.env = append(m.env, "CLAIMDESK_DATABASE_URL="+url)
		}
		url, _, stop := m.start("Claimdesk is at", "serve", "--mail-outbox")
		if health := fetch(t, url+"/healthz"); health != "ok\n" {
			t.Errorf("healthz says %q", health)
		}
		firm := m.run("correct horse\n", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "Owner@example.com")
		owner := func(operation, input string) gjson.Result {
			return m.run(input, "admin", "call", "--as", "owner@example.com", operation, "-")
		}
		key := owner("create_bot", `{"name":"Paperwork","preset":"full_access"}`).Get("key").Str

		call := agent(t, url, key)
		ago := func(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }
		claim := call("create_claim", `{"policyholder_first_name":"José","policyholder_last_name":"Muñoz","loss_state":"FL","date_of_loss":%q,
			"carrier_name":%q,"pa_fee_percent":20,"contract_emergency":false,"contract_signed_at":%q,"idempotency_key":"open"}`,
			ago(40), call("search_carriers", `{"query":"edison"}`).Get("data.0.name").Str, ago(30)).Get("claim_number").Str
		call("upload_document", `{"claim":%q,"file_name":"Contract.txt","mime_type":"text/plain","document_type":"representation_agreement","content_base64":"U2lnbmVkLg=="}`, claim)
		call("add_claim_note", `{"claim":%q,"body":"Opened from the contract."}`, claim)
		call("create_task", `{"claim":%q,"title":"Ask for the policy"}`, claim)
		request := call("request_payment_record", `{"claim":%q,"total_amount":"37687.31","check_number":"1041","check_date":%q,
			"allocations":[{"payee_type":"client","amount":"37687.31"}]}`, claim, ago(3)).Get("id").Str
		if checks := call("get_claim_financials", `{"claim":%q}`, claim).Get("checks.#").Int(); checks != 0 {
			t.Errorf("%d checks before anyone approved", checks)
		}
		// The admin command has none of the server's flags, yet knows its address and that it can send mail.
		mail := call("request_claim_email", `{"claim":%q,"to":"desk@carrier.example","subject":"Notice","body":"We represent the insured."}`, claim)
		if sent := owner("approve_request", fmt.Sprintf(`{"request_id":%q}`, mail.Get("id").Str)); sent.Get("status").Str != "approved" || sent.Get("url").Str != mail.Get("url").Str {
			t.Errorf("the email request became %s", sent)
		}
		approve := fmt.Sprintf(`{"request_id":%q}`, request)
		owner("approve_request", approve)
		m.fails("conflict: This request has been decided", "admin", "call", "--as", "owner@example.com", "approve_request", approve)
		stop()

		url, _, stop = m.start("Claimdesk is at", "serve")
		defer stop()
		call = agent(t, url, key)
		document := call("list_claim_documents", `{"claim":%q}`, claim).Get("data.0.id").Str
		for want, got := range map[string]string{
			firm.Get("id").Str:          call("whoami", `{}`).Get("firm.id").Str,
			"888-683-7971":              call("get_claim", `{"claim":%q}`, claim).Get("carrier.claims_phone").Str,
			"approved":                  call("get_approval_request", `{"request_id":%q}`, request).Get("status").Str,
			"7537.46":                   call("get_claim_financials", `{"claim":%q}`, claim).Get("fee.earned").Raw,
			"Opened from the contract.": call("list_claim_notes", `{"claim":%q}`, claim).Get("data.0.body").Str,
			`["Ask for the policy"]`:    call("list_tasks", `{"claim":%q,"status":["open"]}`, claim).Get("data.#.title").Raw,
			"Signed.":                   fetch(t, call("get_document_download_url", `{"document_id":%q}`, document).Get("url").Str),
			`["cli","Paperwork"]`:       owner("list_audit_entries", "").Get(`data.#(operation=="record_payment").[via,requested_by.name]`).Raw,
		} {
			if got != want {
				t.Errorf("after the restart: got %q, want %q", got, want)
			}
		}
	})
}

func TestTheDemoKeepsToItsOwnData(t *testing.T) {
	t.Parallel()
	sample, firms := filepath.Join(t.TempDir(), "Ana's demo"), t.TempDir()
	m := machine{t, []string{"CLAIMDESK_DATABASE_URL=not a database", "CLAIMDESK_BLOB_URL=not a bucket"}}
	policy := filepath.Join(t.TempDir(), "policy.csv")
	if err := os.WriteFile(policy, []byte("p, *, role:bot, *, *, list_tasks, *, deny\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	url, banner, stop := m.start("export", "demo", "--data", sample, "--policy", policy)
	pointed := regexp.MustCompile(`export .*`).FindString(banner) + "; " + binary
	line := regexp.MustCompile(`curl .*`).FindString(banner)
	key := regexp.MustCompile(`ccb_\w+`).FindString(banner)
	for want, line := range map[string]string{
		"claim_number":            line,
		`"subscription":"active"`: pointed + " admin list-firms",
		"policy does not let you": pointed + " list_tasks 2>&1 || true",
		"Harborlight": `curl -s ` + url + `/api/mcp -H "Authorization: Bearer ` + key + `" -H "Content-Type: application/json" ` +
			`-H "Accept: application/json, text/event-stream" -d '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami","arguments":{}}}'`,
	} {
		if output, err := exec.CommandContext(t.Context(), "sh", "-c", line).Output(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v: %s", line, err, output)
		}
	}
	stop()
	_, again, stop := m.start("curl", "demo", "--data", sample)
	stop()
	if !strings.Contains(again, key) {
		t.Errorf("the second start shows another key:\n%s", again)
	}

	m.env = []string{}
	m.fails("sample data", "serve", "--addr", "127.0.0.1:0", "--data", sample)
	m.fails("no Claimdesk data", "admin", "list-firms", "--data", firms)
	m.run("correct horse", "admin", "create-firm", "--data", firms, "--name", "Gulfside", "--owner-email", "owner@example.com")
	m.fails("real data", "demo", "--addr", "127.0.0.1:0", "--data", firms)
}
