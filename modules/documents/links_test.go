package documents_test

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
)

func wantStatus(t *testing.T, reply apptest.Reply, status int) apptest.Reply {
	t.Helper()
	if reply.Status != status {
		t.Errorf("status is %d, want %d: %.300s", reply.Status, status, reply.Body)
	}
	return reply
}

func TestADownloadNeverRunsOnOurOrigin(t *testing.T) {
	const name = `Muñoz "final"; x=<b>\..\..\50%.html`
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f)
		for declared, want := range map[string][2]string{
			"text/html":       {"attachment", "application/octet-stream"},
			"image/svg+xml":   {"attachment", "application/octet-stream"},
			"text/javascript": {"attachment", "application/octet-stream"},
			"Application/PDF": {"attachment", "application/pdf"},
			"image/png":       {"inline", "image/png"},
		} {
			id := f.Bot.Do("upload_document", file(claim, name, declared, []byte("<script>alert(1)</script>"))).ID()
			reply := wantStatus(t, download(t, f, id, "Range", "bytes=8-12"), http.StatusPartialContent)
			disposition, params, err := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
			if got := [2]string{disposition, reply.Header.Get("Content-Type")}; err != nil || got != want || params["filename"] != name || reply.Body != "alert" {
				t.Errorf("%s came as %v %v (%v): %q", declared, got, params, err, reply.Body)
			}
			if reply.Header.Get("X-Content-Type-Options") != "nosniff" || !strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "sandbox;") {
				t.Errorf("%s is not confined: %v", declared, reply.Header)
			}
		}
	})
}

func TestALinkIsOnlyAsGoodAsItsIssuerIsNow(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		coast, inland := f.NewTeam("Coast"), f.NewTeam("Inland")
		claim := f.NewClaim(Args{"policyholder_last_name": "Reyes", "assigned_to_team_id": coast})
		id := f.Bot.Do("upload_document", file(claim, "a.txt", "text/plain", []byte("Notes"))).ID()
		for _, c := range []struct {
			operation string
			change    Args
		}{
			{"rotate_bot_key", Args{}},
			{"update_bot", Args{"disabled": true}},
			{"update_bot", Args{"team_ids": []string{inland}}},
			{"update_bot", Args{"preset": "custom", "access": Args{"claims": "read", "documents": "off"}}},
			{"update_firm_settings", Args{"mcp_enabled": false}},
		} {
			bot := f.NewBot(Args{"preset": "full_access"}).MCP()
			down, up := bot.Do("get_document_download_url", ref(id)).Str("url"), bot.Do("create_upload_link", Args{"claim": claim}).Str("url")
			wantStatus(t, follow(t, f, http.MethodGet, down, nil), http.StatusOK)
			wantStatus(t, follow(t, f, http.MethodGet, up, nil), http.StatusOK)

			// The change comes while a file is on its way.
			content := io.MultiReader(bytes.NewReader(make([]byte, 8<<20)), readerFunc(func([]byte) (int, error) {
				if c.operation != "update_firm_settings" {
					c.change["bot_id"] = bot.ID
				}
				f.Owner.Try(c.operation, c.change).Want("error", "<absent>")
				return 0, io.EOF
			}))
			wantStatus(t, follow(t, f, http.MethodPut, up+"late.bin", content), http.StatusForbidden)
			wantStatus(t, follow(t, f, http.MethodGet, up, nil), http.StatusForbidden)
			if reply := follow(t, f, http.MethodGet, down, nil); reply.Code() == "" {
				t.Errorf("the download still works after %s %v", c.operation, c.change)
			}
		}
		f.Bot.Do("list_claim_documents", Args{"claim": claim}).Want("data.#", "1")
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func linksExpireAndCannotBeAltered(t *testing.T, f *apptest.Firm) {
	claim := newClaim(f)
	id := f.Bot.Do("upload_document", file(claim, "a.txt", "text/plain", []byte("A"))).ID()
	other := f.Bot.Do("upload_document", file(claim, "b.txt", "text/plain", []byte("B"))).ID()
	down, up := f.Bot.Do("get_document_download_url", ref(id)).Str("url"), f.Bot.Do("create_upload_link", Args{"claim": claim}).Str("url")
	for _, altered := range []string{
		strings.Replace(down, id, other, 1), strings.Replace(down, ".api.", ".web.", 1), down[:len(down)-1],
		strings.Replace(down, documents.DownloadPath, documents.UploadPath, 1), f.URL + documents.DownloadPath + "%00",
	} {
		wantStatus(t, follow(t, f, http.MethodGet, altered, nil), http.StatusForbidden)
	}

	f.Clock.Advance(14 * time.Minute)
	wantStatus(t, follow(t, f, http.MethodGet, down, nil), http.StatusOK)
	f.Clock.Advance(time.Minute)
	follow(t, f, http.MethodGet, down, nil).Want("error.message", "This link has expired. Ask for a new one.")
	wantStatus(t, follow(t, f, http.MethodPut, up+"c.txt", strings.NewReader("C")), http.StatusCreated)
	f.Clock.Advance(45 * time.Minute)
	wantStatus(t, follow(t, f, http.MethodPut, up+"d.txt", strings.NewReader("D")), http.StatusForbidden)
	if page := follow(t, f, http.MethodGet, up, nil, "Accept", "text/html"); !strings.Contains(page.Body, "<p>This link has expired.") {
		t.Errorf("a person is told: %s", page.Body)
	}
}

func TestUploadingThroughALink(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, picture := newClaim(f), photo(t, 8, 8)
		f.Owner.Do("update_firm_settings", Args{"name": "Reed <b>& Co"})
		member := f.NewMember(Args{"role": "office"})
		link := member.Do("create_upload_link", Args{"claim": claim, "document_type": "photo"}).Str("url")
		put := func(suffix string, content []byte, headers ...string) apptest.Reply {
			return follow(t, f, http.MethodPut, link+suffix, bytes.NewReader(content), headers...)
		}

		page := follow(t, f, http.MethodGet, link, nil).Body
		if !strings.Contains(page, "Reed &lt;b&gt;&amp; Co") || !strings.Contains(page, `value="photo" selected`) || strings.Contains(page, "Reyes") {
			t.Errorf("the drop page is: %s", page)
		}

		first := wantStatus(t, put(url.PathEscape("Baño 1.png"), picture), http.StatusCreated).
			Want("claim_id", claim, "file_name", "Baño 1.png", "mime_type", "image/png", "document_type", "photo", "author.id", member.ID)
		wantStatus(t, put("?file_name="+url.QueryEscape("Baño 1.png"), picture), http.StatusOK).Want("id", first.ID())
		put("?document_type=check", picture, "Content-Type", "application/x-www-form-urlencoded").
			Want("file_name", "upload.png", "mime_type", "image/png", "document_type", "check")

		for word, reply := range map[string]apptest.Reply{
			"empty":         put("a.png", nil),
			"document_type": put("a.png?document_type=selfie", picture),
			`"type"`:        put("a.png?type=photo", picture),
			"file_name":     put("a%00.png", picture),
			"255":           put(strings.Repeat("a", 256), picture),
			"curl -T":       put("a.png", picture, "Content-Type", "multipart/form-data; boundary=x"),
		} {
			if reply.Code() != core.BadRequest || !strings.Contains(reply.Str("error.message"), word) {
				t.Errorf("want a refusal that mentions %s, got %s", word, reply.Body)
			}
		}
		f.Bot.Do("list_claim_documents", Args{"claim": claim}).Want("data.#", "2")
	})
}
