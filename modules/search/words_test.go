package search_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func upload(f *apptest.Firm, claim, name, text string) string {
	return f.Owner.Do("upload_document", args{
		"claim": claim, "file_name": name, "mime_type": "text/plain", "content_base64": base64.StdEncoding.EncodeToString([]byte(text)),
	}).ID()
}

func TestSearchRanksEveryKindAndKeepsToAccess(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		gulf, keys := f.NewTeam("Gulf"), f.NewTeam("Keys")
		claim := f.NewClaim(args{"policyholder_first_name": "José", "policyholder_last_name": "Muñoz", "policyholder_phone": "(239) 555-0142", "assigned_to_team_id": gulf})
		street := f.NewClaim(args{"policyholder_last_name": "Hale", "loss_address_line1": "9 Almunozar Rd", "assigned_to_team_id": keys})
		f.Owner.Do("create_lead", args{"first_name": "Rita", "last_name": "Munoz"})
		f.Owner.Do("add_claim_note", args{"claim": street, "body": "One two three four five six seven eight. Referred by Mr. MUÑOZ, 100% sure."})
		named := upload(f, street, "munoz_referral-letter.txt", "Dear sir.\fMr Munoz sent us.")
		upload(f, claim, "report.txt", "The Munoz roof lost shingles.")
		f.Settle(t)
		find := func(bot *apptest.Caller, query string) apptest.Reply { return bot.Do("search", args{"query": query}) }

		find(f.Bot, "munoz").Want(
			"data.#.type", `["claim","contact","lead","document","note","claim","document"]`, "data.0.id", claim, "data.0.url", f.URL+"/claims/"+claim,
			"data.3.id", named, "data.3.page", "2", "data.4.snippet", "… six seven eight. Referred by Mr. MUÑOZ, 100% sure.", "data.4.claim_id", street,
			"data.6.snippet", "The Munoz roof lost shingles.", "truncated", "<absent>")
		find(f.Bot, "239-555-0142").Want("data.#.type", `["claim","contact"]`)
		find(f.Bot, "cc-202701-0002").Want("data.#.id", `["`+street+`"]`)
		find(f.Bot, "letter referral").Want("data.#.id", `["`+named+`"]`)
		find(f.Bot, "100%").Want("data.#.type", `["note"]`)
		find(f.Bot, `mu_oz "`).Want("data", "[]")
		find(f.Bot, "ri").Want("data.#.type", `["lead"]`, "notice", "Notes and file names are searched only for a word of three characters or more.")
		f.Bot.HTTP("GET", "/api/v1/search?q=munoz&types=note&types=lead&limit=1", "").Want("data.#.type", `["lead"]`, "truncated.#.part", `["notes"]`)

		find(f.NewBot(args{"access": args{"notes": "read", "leads": "read"}}), "munoz").
			Want("data.#.type", `["lead","note"]`, "omitted_areas", `["claims","contacts","documents"]`)
		find(f.NewBot(args{"team_ids": []string{gulf}}), "munoz").Want("data.#.title", `["José Muñoz","José Muñoz","Rita Munoz","report.txt"]`)
		find(f.NewFirm(t).Bot, "munoz").Want("data", "[]")

		f.Owner.Do("update_document", args{"document_id": named, "changes": args{"file_name": "thanks.txt"}})
		find(f.Bot, "thanks").Want("data.#", "1")
		f.Owner.Do("delete_document", args{"document_id": named})
		find(f.Bot, "thanks").Want("data", "[]")
	})
}

func TestAnOldExactMatchIsNotLostBehindNewerPartialOnes(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		lee := f.Owner.Do("create_contact", args{"last_name": "Lee"}).ID()
		for i := range 52 {
			f.Owner.Do("create_contact", args{"first_name": "Kathleen", "last_name": fmt.Sprint("Number", i)})
		}
		f.Bot.Do("search", args{"query": "lee"}).Want("data.0.id", lee, "data.#", "20", "truncated.0.see", "search_contacts")
	})
}
