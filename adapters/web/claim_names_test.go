package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestRowsAboutAClaimNameItsPolicyholder(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim, nameless := estimatedClaim(f), f.NewClaim(nil)
		for _, id := range []string{claim, nameless} {
			f.Bot.Do("create_task", args{"claim": id, "title": "Call back", "due_at": "2027-01-16"})
		}
		f.Bot.Do("add_claim_note", args{"claim": claim, "body": "The tarp has held."})
		f.Bot.Do("request_payment_record", wholeCheck(claim, 700, args{}))
		f.Owner.Do("record_payment", wholeCheck(claim, 1000, args{"check_date": "2027-01-08"}))
		upload := func(name string) args {
			return args{"document_id": f.Bot.Do("upload_document", args{"claim": claim, "file_name": name, "mime_type": "text/plain", "content_base64": []byte(name)}).ID()}
		}
		kept := upload("Kept.txt")
		f.Owner.Do("delete_document", upload("Gone.txt"))
		lender := f.Owner.Do("create_contact", args{"company": "Gulf Mortgage"}).ID()
		f.Bot.Do("add_claim_party", args{"claim": claim, "contact_id": lender, "role": "mortgagee"})

		const name = "Dana Reyes · CC-202701-0001"
		client := webtest.NewClient(t, f.Server, f.Owner)
		for path, texts := range map[string][]string{
			"/":                          {"Call back Tomorrow · Dana Reyes", "Call back Tomorrow · CC-202701-0002", "$700.00 Dana Reyes"},
			"/tasks":                     {"Call back " + name, "Call back CC-202701-0002"},
			"/tasks?show=done":           {name},
			"/approvals":                 {"$700.00 " + name},
			"/search?q=tarp":             {name},
			"/money?list=fees":           {name},
			"/contacts/" + lender:        {name},
			"/settings/documents":        {name},
			"/settings/audit":            {"Added a note " + name, "Created a task CC-202701-0002", "Contact added for a claim"},
			"/settings/bots/" + f.Bot.ID: {"Added a note " + name},
			fmt.Sprint("/documents/", kept["document_id"]): {name},
		} {
			answers(t, client.Get(path), http.StatusOK, texts...)
		}
	})
}
