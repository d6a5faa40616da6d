package documents_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

func photo(t *testing.T, width, height int) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func wantPicture(t *testing.T, data string, width, height int) {
	t.Helper()
	config, kind, err := image.DecodeConfig(strings.NewReader(data))
	if err != nil || kind != "jpeg" || config.Width != width || config.Height != height {
		t.Errorf("got a %d × %d %s (%v), want a %d × %d jpeg", config.Width, config.Height, kind, err, width, height)
	}
}

func unbase64(t *testing.T, text string) string {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEachDocumentSaysHowReadingWent(t *testing.T) {
	sound, picture := samples.PDF("Declarations", ""), photo(t, 60, 40)
	cases := []struct {
		name, mimeType                 string
		content                        []byte
		status, pages, damaged, reason string
	}{
		{"policy.pdf", "application/pdf", sound, "read", "2", "false", "1 of 2"},
		{"scan.pdf", "application/pdf", samples.PDF(""), "without_text", "1", "false", "scans"},
		{"mislabelled.jpg", "image/jpeg", sound, "read", "2", "false", ""},
		{"cut.pdf", "application/pdf", sound[:60], "failed", "0", "true", "damaged"},
		{"login.pdf", "application/pdf", []byte("<html>Sign in</html>"), "failed", "0", "true", "something else"},
		{"long.pdf", "application/pdf", samples.PDF(make([]string, 2001)...), "failed", "0", "false", "2000 pages"},
		{"roof.png", "image/png", picture, "without_text", "1", "false", "picture"},
		{"cut.png", "image/png", picture[:len(picture)-30], "failed", "0", "true", "damaged"},
		{"utf16.txt", "text/plain; charset=utf-16", []byte("\xff\xfeJ\x00o\x00s\x00\xe9\x00"), "read", "1", "false", ""},
		{"latin1.txt", "text/plain", []byte("Jos\xe9 \x00Reyes"), "read", "1", "false", "not in UTF-8"},
		{"blank.txt", "text/plain", []byte("\r\n"), "without_text", "0", "false", "blank"},
		{"sketch.esx", "application/zip", []byte("PK\x03\x04\x00\x00"), "without_text", "0", "false", "downloaded"},
	}
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f)
		ids := make([]string, len(cases))
		for i, c := range cases {
			ids[i] = f.Bot.Do("upload_document", file(claim, c.name, c.mimeType, c.content)).ID()
		}
		f.Settle(t)
		for i, c := range cases {
			read := f.Bot.Do("read_document", ref(ids[i])).
				Want("reading.status", c.status, "reading.pages", c.pages, "reading.damaged", c.damaged, "pages.#", c.pages)
			if reason := read.Str("reading.reason"); !strings.Contains(reason, c.reason) {
				t.Errorf("%s: the reason %q does not mention %q", c.name, reason, c.reason)
			}
			if download(t, f, ids[i]).Body != string(c.content) {
				t.Errorf("%s did not download as it was sent", c.name)
			}
		}
	})
}

func TestScansAndPhotosComeAsImages(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f)
		pdf := f.Bot.Do("upload_document", file(claim, "a.pdf", "application/pdf", samples.PDF("Cover\nletter", "", "", "", "", "End"))).ID()
		roof := f.Bot.Do("upload_document", file(claim, "b.png", "image/png", photo(t, 2000, 100))).ID()
		text := f.Bot.Do("upload_document", file(claim, "c.txt", "text/plain", []byte("Notes"))).ID()
		f.Settle(t)

		first := f.Bot.Do("read_document", ref(pdf)).
			Want("pages.0.text", "Cover\nletter", "pages.#.page", "[1,2,3,4]", "pages.#(image==true)#.page", "[2,3,4]", "images.#", "3", "next_page", "5")
		wantPicture(t, unbase64(t, first.Str("images.0.data")), 1212, 1568)
		f.Bot.Do("read_document", Args{"document_id": pdf, "page": 6}).Want("pages.#.text", `["End"]`, "images", "[]", "next_page", "null")
		f.Bot.Do("read_document", Args{"document_id": pdf, "page": 6, "as_images": true}).Want("pages.0.text", "End", "images.#", "1")
		f.Bot.Do("read_document", Args{"document_id": text, "as_images": true}).Want("pages.0.text", "Notes", "images", "[]")
		f.Bot.Refused("read_document", Args{"document_id": pdf, "page": 7}, core.BadRequest, "page", "1 to 6")

		seen := f.Bot.RPC("tools/call", `{"name":"read_document","arguments":{"document_id":"`+roof+`"}}`).
			Want("result.content.1.type", "image", "result.content.1.mimeType", "image/jpeg")
		wantPicture(t, unbase64(t, seen.Str("result.content.1.data")), 1568, 78)

		thumbnail := func(id string) string {
			return follow(t, f, http.MethodGet, f.Owner.Do("get_document_thumbnail_url", ref(id)).Str("url"), nil).Body
		}
		wantPicture(t, thumbnail(pdf), 371, 480)
		wantPicture(t, thumbnail(roof), 480, 24)
		f.Owner.Refused("get_document_thumbnail_url", ref(text), core.NotFound, "thumbnail")
		if err := os.Remove(blobPath(f, claim, roof)); err != nil {
			t.Fatal(err)
		}
		wantPicture(t, thumbnail(roof), 480, 24) // kept, so not drawn again
	})
}

func TestLongTextIsReadInPartsAndNothingIsLost(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("Line %d: replace drywall, señor", i))
	}
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		id := f.Bot.Do("upload_document", file(newClaim(f), "a.txt", "text/plain", []byte(strings.Join(lines, "\r\n")))).ID()
		f.Settle(t)
		var got []string
		for page := int64(1); page != 0; {
			reply := f.Bot.Do("read_document", Args{"document_id": id, "page": page})
			if len(reply.Body) > 35_000 {
				t.Errorf("a reply has %d bytes", len(reply.Body))
			}
			for _, text := range reply.Get("pages.#.text").Array() {
				got = append(got, strings.Split(text.Str, "\n")...)
			}
			page = reply.Get("next_page").Int()
		}
		if !slices.Equal(got, lines) {
			t.Errorf("read %d lines that differ from the %d sent", len(got), len(lines))
		}
	})
}

func TestADamagedDocumentSatisfiesNoChecklist(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(samples.Scene{Team: f.NewTeam("Coast"), Member: f.Owner.ID, Today: core.DateOf(apptest.Start)}.ClaimArgs())
		put := func(documentType string, content []byte) string {
			args := file(claim, "a.pdf", "application/pdf", content)
			args["document_type"] = documentType
			return f.Bot.Do("upload_document", args).ID()
		}
		move, sound := Args{"claim": claim, "status": "carrier_contacted"}, samples.PDF("Signed")
		put("letter_of_representation", sound)
		put("representation_agreement", []byte("not a PDF"))
		put("representation_agreement", sound[:80])
		f.Owner.Do("delete_document", ref(put("representation_agreement", sound)))
		misfiled := put("other", sound)
		f.Settle(t)
		f.Bot.Refused("change_claim_status", move, core.StageBlocked).Want("error.missing.#", "1")

		f.Owner.Do("update_document", Args{"document_id": misfiled, "changes": Args{"document_type": "representation_agreement"}})
		f.Bot.Do("change_claim_status", move).Want("status", "carrier_contacted")
	})
}

func aStorageFaultIsRetriedAndNeverCalledDamage(t *testing.T, f *apptest.Firm) {
	claim, picture := newClaim(f), photo(t, 60, 40)
	id := f.Bot.Do("upload_document", file(claim, "a.png", "image/png", []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"))).ID()
	f.Settle(t)
	if err := os.Remove(blobPath(f, claim, id)); err != nil {
		t.Fatal(err)
	}
	f.Owner.Do("retry_document_reading", ref(id))
	f.Settle(t)
	f.Bot.Do("read_document", ref(id)).Want("reading.status", "queued", "pages", "[]")
	for range 7 {
		f.Clock.Advance(24 * time.Hour)
		f.Settle(t)
	}
	f.Owner.Do("get_document", ref(id)).Want("reading.status", "failed", "reading.damaged", "false")

	if err := os.WriteFile(blobPath(f, claim, id), picture, 0o600); err != nil {
		t.Fatal(err)
	}
	f.Owner.Do("retry_document_reading", ref(id))
	f.Settle(t)
	f.Bot.Do("read_document", ref(id)).Want("reading.status", "without_text", "images.#", "1")
	f.Owner.Refused("retry_document_reading", ref(id), core.Conflict)
}

func TestSearch(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		coast := f.NewTeam("Coast")
		ours, theirs := f.NewClaim(Args{"policyholder_last_name": "Muñoz", "assigned_to_team_id": coast}), newClaim(f)
		put := func(firm *apptest.Firm, claim, text string) string {
			defer firm.Settle(t)
			return firm.Bot.Do("upload_document", file(claim, "a.txt", "text/plain", []byte(text))).ID()
		}
		letter := put(f, ours, "Roofing report for José Muñoz\fPolicy EDH-0042 pays $12,500.00 to O'Neal, 239-555-0142\fThe roof leaks")
		other := put(f, theirs, "New roof")
		stranger := f.NewFirm(t)
		put(stranger, newClaim(stranger), "A roof at another firm")

		for query, pages := range map[string]string{
			"munoz JOSE": "[1]", "roof": "[1,3]", "roofing": "[1]", "12500": "[2]", "$12,500.00": "[2]", "125": "[]", "edh0042": "[2]",
			"oneal": "[2]", "(239) 555-0142": "[2]", "2395550142": "[2]", "roof policy": "[]", `"roof*" OR 'x':* & NEAR(%_\`: "[]", "0": "[]",
		} {
			f.Bot.Do("search_documents", Args{"query": query, "claim": ours}).Want("data.#.page", pages)
		}
		f.Bot.MCP().Do("search_documents", Args{"query": "leak"}).
			Want("data.0.claim_id", ours, "data.0.document_id", letter, "data.0.file_name", "a.txt", "data.0.snippet", "The roof leaks")
		f.Bot.Refused("search_documents", Args{"query": "%%"}, core.BadRequest, "words")
		f.Bot.Refused("search_documents", Args{"query": "roof", "cursor": "x"}, core.BadRequest, "cursor")

		sweep := func(bot *apptest.Caller, want ...string) {
			t.Helper()
			var got []string
			for args := (Args{"query": "roof", "limit": 1}); args["cursor"] != ""; {
				reply := bot.Do("search_documents", args)
				got = append(got, reply.Str("data.0.document_id")+":"+reply.Str("data.0.page"))
				args["cursor"] = reply.Str("next_cursor")
			}
			if !slices.Equal(got, want) {
				t.Errorf("found %v, want %v", got, want)
			}
		}
		sweep(f.Bot, other+":1", letter+":1", letter+":3")
		sweep(f.NewBot(Args{"team_ids": []string{coast}}), letter+":1", letter+":3")
		second := f.Bot.Do("search_documents", Args{"query": "roof", "limit": 1, "page": 2}).Want("total", "3", "data.#.page", "[1]", "data.0.document_id", letter)
		f.Bot.Do("search_documents", Args{"query": "roof", "cursor": second.Str("prev_cursor")}).Want("data.#.document_id", `["`+other+`"]`)
		f.Bot.Do("search_documents", Args{"query": "roof", "cursor": second.Str("next_cursor")}).Want("data.#.page", "[3]")
		f.Bot.Do("search_documents", Args{"query": "roof", "sort": "-page"}).Want("data.#.page", "[3,1,1]", "data.0.snippet", "The roof leaks")
		f.Bot.Do("search_documents", Args{"query": "roof", "filters": Args{"page_gt": 1}}).Want("data.#.page", "[3]")
		f.Owner.Do("delete_document", ref(letter))
		sweep(f.Bot, other+":1")
		f.Owner.Do("restore_document", ref(letter))
		sweep(f.Bot, other+":1", letter+":1", letter+":3")
	})
}

// On PostgreSQL a common word is found among the latest pages, and the rest by the index.
func TestSearchMissesNoPageWhereAWordThinsOut(t *testing.T) {
	var pages []string
	var want []int64
	for n := int64(1); n <= 120; n++ {
		text := "Drywall"
		if n <= 7 || n%50 == 0 {
			text, want = "Roofing", append(want, n)
		}
		pages = append(pages, text)
	}
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		f.Bot.Do("upload_document", file(newClaim(f), "a.txt", "text/plain", []byte(strings.Join(pages, "\f"))))
		f.Settle(t)
		var got []int64
		for args := (Args{"query": "roof", "limit": 2}); args["cursor"] != ""; {
			reply := f.Bot.Do("search_documents", args)
			for _, page := range reply.Get("data.#.page").Array() {
				got = append(got, page.Int())
			}
			args["cursor"] = reply.Str("next_cursor")
		}
		if !slices.Equal(got, want) {
			t.Errorf("found pages %v, want %v", got, want)
		}
	})
}

func TestAPDFThatIsCutShortIsDamagedEvenBeforeItIsRead(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, sound := newClaim(f), samples.PDF("Signed")
		put := func(content []byte, damaged string) string {
			return f.Bot.Do("upload_document", file(claim, "a.pdf", "application/pdf", content)).Want("reading.status", "queued", "reading.damaged", damaged).ID()
		}
		put(sound, "false")
		put(sound[:80], "true")
		padded := put(append(sound, make([]byte, 2000)...), "true")
		f.Settle(t)
		f.Owner.Do("get_document", ref(padded)).Want("reading.status", "read", "reading.damaged", "false")
	})
}
