package backuptest

import (
	"regexp"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

const password = "correct horse battery"

// population is a firm in which every operation has been played, and the ways in to it.
type population struct {
	Owner   string `json:"owner"`
	Member  string `json:"member"`
	Key     string `json:"key"`
	Claim   string `json:"claim"`
	Scan    string `json:"scan"`
	ScanURL string `json:"scan_url"`
	Reads   []read `json:"reads"`
}

// scan is not text, so that a careless copy would spoil it.
var scan = []byte("\x00\xff\xfe\r\n a scan")

func populate(t *testing.T, server *apptest.Server) population {
	t.Helper()
	must(t, samples.Prepare(t.Context(), server.Plugins))
	f := server.NewFirm(t)
	scene := newScene(f)
	p := population{Owner: f.Owner.Email, Member: f.NewMember(args{"password": password}).Email, Key: f.Bot.Key, Claim: scene.Claim}
	for _, changing := range []bool{true, false} { // reads last, so that no change removes what they name
		for _, o := range server.Dispatcher.Catalogue().All() {
			if changing != (o.Kind != op.Read) {
				continue
			}
			r := read{o.Name, samples.For(o.Name)(scene), o.Audience != op.People}
			if changing {
				p.ask(t, server, r).Want("error", "<absent>")
			} else {
				p.Reads = append(p.Reads, r)
			}
		}
	}
	f.Bot.Do("add_claim_note", args{"claim": scene.Claim, "body": "José said “it’s <b>wet</b>” 🌊\n\ttwice \\ \u2028.", "idempotency_key": "once"})
	p.Scan = f.Bot.Do("upload_document", args{"claim": scene.Claim, "file_name": "Scan.bin", "mime_type": "application/octet-stream", "content_base64": scan}).ID()
	p.ScanURL = f.Bot.Do("get_document_download_url", args{"document_id": p.Scan}).Str("url")
	p.Reads = append(p.Reads, read{"search_claims", args{"query": "reyes"}, true}, read{"search_contacts", args{"query": "dana"}, true})
	server.Settle(t)
	return p
}

func (p population) ask(t *testing.T, server *apptest.Server, r read) apptest.Reply {
	t.Helper()
	if r.ByBot {
		return server.BotWith(t, p.Key).Try(r.Operation, r.Args)
	}
	return server.MemberWith(t, p.Owner).Try(r.Operation, r.Args)
}

// fleeting matches what differs from one asking to the next: signed links and when they end.
var fleeting = regexp.MustCompile(`"expires_at":"[^"]*"|"url":"[^"]*/files/[^"]*"`)

func (p population) answers(t *testing.T, server *apptest.Server) (answers []string) {
	t.Helper()
	for _, r := range p.Reads {
		answers = append(answers, fleeting.ReplaceAllString(p.ask(t, server, r).Body, `"fleeting":true`))
	}
	return answers
}

// checkWaysIn tries a password, a link signed by the first server, a retry of one of its calls, and a new claim and page.
func (p population) checkWaysIn(t *testing.T, server *apptest.Server) {
	t.Helper()
	if in, err := server.Accounts.SignIn(t.Context(), accounts.Credentials{Email: p.Member, Password: password}, accounts.Client{Address: "here"}); in.Session == "" {
		t.Errorf("signing in: %v", err)
	}
	bot := server.BotWith(t, p.Key)
	if got := bot.HTTP("GET", p.ScanURL[len(publicURL):], ""); got.Body != string(scan) {
		t.Errorf("the link gave %d %.200q", got.Status, got.Body)
	}
	bot.Refused("add_claim_note", args{"claim": p.Claim, "body": "Another.", "idempotency_key": "once"}, "idempotency_key_reused")
	claim := bot.Do("create_claim", args{"policyholder_last_name": "Quillfeather"}).ID()
	bot.Do("search_claims", args{"query": "quillfeather"}).Want("data.0.id", claim)
	page := bot.Do("upload_document", args{"claim": claim, "file_name": "New.txt", "mime_type": "text/plain", "content_base64": []byte("The plumber found a leak.")})
	server.Settle(t)
	bot.Do("search_documents", args{"query": "plumber leak"}).Want("data.0.document_id", page.ID(), "data.1.claim_id", p.Claim)
}
