package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestAnOldDocumentCanBePickedAndOutlastsARefusal(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(nil)
	upload := func(name string) string {
		return f.Bot.Do("upload_document", args{"claim": claim, "file_name": name, "mime_type": "text/plain", "content_base64": []byte(name)}).ID()
	}
	const name = "<b>Roofer's bill.txt"
	old := upload(name)
	for i := range 50 {
		upload(fmt.Sprintf("Photo %d.txt", i))
	}

	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/claims/" + claim + "/email")
	b.Click("Write an email")
	b.Lacks(name)
	b.Fill("To", "desk@carrier.example", "Message", "Attached.", "Copies", "nobody", "Photo 7.txt", "true", "Attach: find by name", "roofer")
	b.Sees(name, "Photo 7.txt")
	b.Lacks("Photo 8.txt")
	b.Do(chromedp.SendKeys("dialog[open] [data-find]", "\r"))
	b.Fill(name, "true")
	b.Click("Send")
	b.Sees("Nothing was saved", name+"\nPhoto 7.txt\nPhoto 49.txt")
	b.Inspect("picker")
	b.Fill("Copies", "")
	b.Click("Send")
	f.Owner.Do("list_claim_emails", args{"claim": claim}).
		Want("data.#", "1", "data.0.subject", "Claim CC-202701-0001", "data.0.attachments.#", "2", "data.0.attachments.0.document_id", old, "data.0.attachments.1.file_name", "Photo 7.txt")

	b.Go("/claims/" + claim + "/financials")
	b.Click("Record a cost")
	b.Fill("Vendor", "Roofer", "Amount", "350", "Receipt: find by name", "bill")
	b.Sees(name)
	b.Fill("document_id", name)
	b.Click("Record a cost")
	f.Owner.Do("get_claim_financials", args{"claim": claim}).Want("cost_items.0.document_id", old)
}
