package documents_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type Args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

// These move the clock or restart, so they take turns on a server of their own.
func TestOverTime(t *testing.T) {
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		server := apptest.NewServer(t, database, nil)
		for _, scenario := range []struct {
			name string
			play func(*testing.T, *apptest.Firm)
		}{
			{"LinksExpireAndCannotBeAltered", linksExpireAndCannotBeAltered},
			{"AStorageFaultIsRetriedAndNeverCalledDamage", aStorageFaultIsRetriedAndNeverCalledDamage},
			{"OnlyDayOldPendingBytesAreSwept", onlyDayOldPendingBytesAreSwept},
			{"TheWrongDocumentStoreStopsStartUp", theWrongDocumentStoreStopsStartUp},
		} {
			t.Run(scenario.name, func(t *testing.T) { scenario.play(t, server.NewFirm(t)) })
		}
	})
}

func newClaim(f *apptest.Firm) string { return f.NewClaim(Args{"policyholder_last_name": "Reyes"}) }

func file(claim, name, mimeType string, content []byte) Args {
	return Args{"claim": claim, "file_name": name, "mime_type": mimeType, "content_base64": content}
}

func ref(id string) Args { return Args{"document_id": id} }

func blobPath(f *apptest.Firm, claim, id string) string {
	return filepath.Join(f.Config.DataDir, app.DocumentsFolder, f.ID, claim, id)
}

// follow uses a link as a stranger would, with no key. Headers are names and values in turn.
func follow(t *testing.T, f *apptest.Firm, method, url string, body io.Reader, headers ...string) apptest.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	return f.Send(t, request)
}

func download(t *testing.T, f *apptest.Firm, id string, headers ...string) apptest.Reply {
	t.Helper()
	return follow(t, f, http.MethodGet, f.Bot.Do("get_document_download_url", ref(id)).Str("url"), nil, headers...)
}

func TestThreeMiBGoesThroughAndNoMore(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f)
		content := bytes.Repeat([]byte{0, 0xfb, 0xff}, 1<<20)
		for _, bot := range []*apptest.Caller{f.Bot, f.Bot.MCP()} {
			document := bot.Do("upload_document", file(claim, "site.bin", "application/octet-stream", content)).
				Want("size_bytes", "3145728", "sha256", fmt.Sprintf("%x", sha256.Sum256(content)), "document_type", "other", "author.id", bot.ID)
			if download(t, f, document.ID()).Body != string(content) {
				t.Error("the download differs from the upload")
			}
			bot.Refused("upload_document", file(claim, "site.bin", "application/octet-stream", append(content, 1)), core.BadRequest, "content_base64", "3 MiB")
		}
		f.Bot.Refused("upload_document", file(claim, "a.pdf", "pdf", []byte("x")), core.BadRequest, "mime_type")
		f.Bot.Do("list_claim_documents", Args{"claim": claim}).Want("data.#", "2")
	})
}

func TestDeletionNeedsAPersonAndAnOwnerCanUndoIt(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f)
		id := f.Bot.Do("upload_document", file(claim, "notes.txt", "text/plain", []byte("Ceiling stain"))).ID()
		link := f.Bot.Do("get_document_download_url", ref(id)).Str("url")
		first, second := f.Bot.Do("request_document_deletion", ref(id)), f.Bot.Do("request_document_deletion", ref(id))
		f.Bot.Do("list_claim_documents", Args{"claim": claim}).Want("data.0.id", id)

		admin := f.NewMember(Args{"role": "admin"})
		admin.Do("approve_request", Args{"request_id": first.ID()}).Want("status", "approved")
		admin.Do("approve_request", Args{"request_id": second.ID()}).Want("status", "failed")
		f.Bot.Do("list_claim_documents", Args{"claim": claim}).Want("data", "[]")
		f.Bot.Refused("get_document_download_url", ref(id), core.NotFound)
		follow(t, f, http.MethodGet, link, nil).Want("error.code", "not_found")

		admin.Refused("list_deleted_documents", nil, core.Forbidden, "owner")
		admin.Refused("restore_document", ref(id), core.Forbidden, "owner")
		f.Owner.Do("list_deleted_documents", nil).Want("data.#", "1", "data.0.deleted_by.id", admin.ID)
		f.Owner.Do("list_deleted_documents", Args{"claim": newClaim(f)}).Want("data", "[]")
		f.Owner.Do("restore_document", ref(id)).Want("deleted_at", "<absent>")
		f.Owner.Refused("restore_document", ref(id), core.Conflict)
		f.Owner.Do("get_document", ref(id)).Want("deleted_by", "<absent>")
		if got := download(t, f, id).Body; got != "Ceiling stain" {
			t.Errorf("restored content is %q", got)
		}
	})
}
