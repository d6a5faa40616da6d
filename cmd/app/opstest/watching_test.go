package opstest

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/server"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
)

func TestLogsAndMetricsNameRoutesAndNoSecretOrPerson(t *testing.T) {
	var log journal
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) {
		var err error
		c.Log, err = server.NewLog(&log, "debug", "json")
		must(t, err)
		c.Server.MetricsAddr = "127.0.0.1:0"
	}).NewFirm(t)
	claim := f.Bot.Do("create_claim", args{"policyholder_last_name": "Zamorano"}).ID()
	f.Bot.MCP().Do("search_claims", args{"query": "Zamorano"})
	document := f.Bot.Do("upload_document", args{"claim": claim, "file_name": "Zamorano.txt", "mime_type": "text/plain", "content_base64": "U2lnbmVkLg=="}).ID()
	link := f.Bot.Do("get_document_download_url", args{"document_id": document}).Str("url")
	get(t, f.Server, link)
	browser := webtest.NewClient(t, f.Server, f.Owner)
	browser.Get("/claims?q=Zamorano")
	browser.Post("/sign-in", url.Values{"email": {f.Owner.Email}, "password": {"Zamorano1"}})
	f.Bot.HTTP("ZAMORANO", "/Zamorano", "", server.IDHeader, "Zamorano")
	f.Config.Log.Error("job failed", "error", errors.New(`550 <`+f.Owner.Email+`> unknown; Get "`+link+`" as `+f.Bot.Key+"; postgres://app:Zamorano@db/claims"))
	id := f.Bot.Refused("get_claim", args{"claim": "CC-9999"}, core.NotFound).Header.Get(server.IDHeader)

	eventually(t, "the last request is logged", func() bool { return id != "" && strings.Contains(log.String(), id) })
	line := gjson.Get(log.String(), `..#(request_id=="`+id+`").[level,method,route,status]`).Raw
	if line != `["INFO","GET","/api/v1/claims/:claim",404]` {
		t.Errorf("the refusal is logged as %s", line)
	}
	mentions(t, log.String(), "/files/download/:token", "550 <[email]> unknown", "postgres://db")

	f.Settle(t)
	f.Owner.Do("create_task", args{"claim": claim, "title": "Call"})
	metrics := get(t, f.Server, "http://"+f.Addr("metrics-addr").String()+"/metrics").Body
	mentions(t, metrics, `claimdesk_operations_total{code="ok",operation="search_claims",via="mcp"} 1`,
		`claimdesk_http_requests_total{method="GET",route="/api/v1/claims/:claim",status="404"} 1`, `route="other",status="404"`,
		`go_sql_open_connections{db_name="sqlite_writer"} 1`, "go_goroutines", `promhttp_metric_handler_errors_total{cause="gathering"} 0`)

	for _, private := range []string{"zamorano", f.Bot.Key, f.Owner.Email, link[strings.LastIndex(link, ".")+1:], claim} {
		if strings.Contains(strings.ToLower(log.String()+metrics), strings.ToLower(private)) {
			t.Errorf("%q is in the log or the metrics:\n%s", private, log.String())
		}
	}
	if public := get(t, f.Server, f.URL+"/metrics"); public.Status != http.StatusNotFound || app.Defaults().Server.MetricsAddr != "" {
		t.Errorf("metrics are on by default, or on the public port (%d)", public.Status)
	}
}

func TestExpiredUploadLinksAreDeleted(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"policyholder_last_name": "Muñoz"})
		old := f.Bot.Do("create_upload_link", args{"claim": claim}).Str("url")
		f.Clock.Advance(26 * time.Hour)
		fresh := f.Bot.Do("create_upload_link", args{"claim": claim}).Str("url")
		f.RunChore(t, "sweep_uploads")
		mentions(t, get(t, f.Server, fresh).Body, "CC-")
		f.Clock.Set(apptest.Start) // the signature is good again, so only the missing row can refuse it
		mentions(t, get(t, f.Server, old).Body, "not valid")
	})
}
