package web_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

// estimatedClaim is a Florida claim at 20%, with both sides' estimates and a check from before the contract.
func estimatedClaim(f *apptest.Firm) string {
	f.Owner.Do("update_firm_settings", args{"address": "200 Bay St, Tampa, FL 33602", "phone": "813-555-0100", "license_number": "W000000"})
	claim := f.NewClaim(args{
		"policyholder_first_name": "Dana", "policyholder_last_name": "Reyes", "loss_address_line1": "418 Heron Ct", "loss_city": "Cape Coral", "loss_state": "FL",
		"loss_type": "Water", "date_of_loss": "2026-09-09", "carrier_name": "Edison Insurance Company", "carrier_claim_number": "77-1203", "policy_number": "EDH-4410",
		"policy_limit": "$385,000", "pa_fee_percent": 20, "contract_emergency": false, "contract_signed_at": "2026-10-14",
	})
	f.Bot.Do("record_estimate", args{"claim": claim, "side": "carrier", "replacement_cost": 21400, "deductible": 2500, "date": "2026-09-28"})
	f.Owner.Do("record_estimate", args{"claim": claim, "side": "pa", "replacement_cost": 68250, "deductible": 2500, "date": "2026-11-02"})
	f.Owner.Do("record_payment", wholeCheck(claim, 8900, args{"check_number": "20417", "check_date": "2026-10-02", "endorsement_status": "deposited"}))
	return claim
}

func wholeCheck(claim string, dollars int, more args) args {
	more["claim"], more["total_amount"], more["allocations"] = claim, dollars, []args{{"payee_type": "client", "amount": dollars}}
	return more
}

func scannedCheck(t *testing.T, f *apptest.Firm, claim string) string {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 900, 380))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(color.RGBA{214, 228, 236, 255}), image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	id := f.Bot.Do("upload_document", args{
		"claim": claim, "file_name": "Check 20988.png", "mime_type": "image/png", "document_type": "check", "content_base64": base64.StdEncoding.EncodeToString(file.Bytes()),
	}).ID()
	f.Settle(t)
	return id
}

func TestMoneyPagesShowEachState(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	c := webtest.NewClient(t, f.Server, f.Owner)
	empty := "/claims/" + f.NewClaim(nil)
	holds(t, c.Get(empty+"/financials"), "None yet", "Record each check")
	holds(t, c.Get(empty+"/financials/fee"), "Not set", "!pa_fee_percent")
	holds(t, c.Get(empty+"/closeout"), "has not settled", "!Close out claim")
	holds(t, c.Get("/money"), "No check is waiting")

	claim := estimatedClaim(f)
	at := "/claims/" + claim + "/financials"
	preview := url.Values{
		"_op": {"record_payment"}, "_key": {"one"}, "_preview": {"1"}, "claim": {claim}, "total_amount": {"10,000"}, "before_pa_contract": {""},
		"allocations.0.payee_type": {"client"}, "allocations.0.amount": {"10000"},
	}
	holds(t, c.Post(at+"/checks/new", preview), "earns no fee yet", "!$2,000.00")
	preview.Set("check_date", "2026-12-01")
	holds(t, c.Post(at+"/checks/new", preview), "$2,000.00", "Use this split")
	f.Owner.Do("get_claim_financials", args{"claim": claim}).Want("checks.#", "1")

	check := f.Owner.Do("record_payment", wholeCheck(claim, 10000, args{"check_date": "2026-12-01", "label": "<script>alert(1)</script>"})).ID()
	f.Bot.Do("record_endorsement_request", args{"check_id": check, "from": "Gulf Mortgage"})
	f.Owner.Do("record_cost", args{"claim": claim, "vendor": "Coastal Engineering", "amount": 450})
	f.Owner.Do("accept_offer", args{"offer_id": f.Bot.Do("record_offer", args{"claim": claim, "kind": "offer", "amount": 18900}).ID()})
	holds(t, c.Get(at), "27% of our estimate", "Paid before the contract.", "626.854", "$1,550.00", "Accepted Jan 15, 2027")
	if page := c.Get(at + "/checks/" + check); strings.Contains(page.Body, "<script>alert") || !strings.Contains(page.Body, "Gulf Mortgage") {
		t.Errorf("the check's page is wrong:\n%s", page.Body)
	}
	if page := c.Get(empty + "/financials/checks/" + check); page.Status != http.StatusNotFound {
		t.Errorf("a check under another claim gives %d", page.Status)
	}
	holds(t, c.Get("/money"), "asked Gulf Mortgage today", "January 2027: $2,000.00", "$2k")
	f.Owner.Do("get_money_summary", nil).Want("pipeline.#.count", "[2,0,0,0,0,0,0]")
	holds(t, c.Get("/money?list=unbilled"), "Dana Reyes")
	holds(t, c.Get("/money?list=fees&month=2027-01"), "+$2,000.00")
	holds(t, c.Get("/claims/"+claim+"/closeout"), "$2,000.00 of fee and costs has not been billed", "2 left", "!Close out claim")

	invoice := f.Owner.Do("create_invoice", args{"claim": claim}).ID()
	f.Owner.Do("issue_invoice", args{"invoice_id": invoice, "issued_at": "2026-12-02"})
	f.Owner.Do("record_invoice_payment", args{"invoice_id": invoice, "amount": 500})
	holds(t, c.Get(at+"/invoices/"+invoice), "Part paid", "$1,500.00", "Void payment", "Write off")
	holds(t, c.Get("/money?list=invoices&age=31"), "14 days overdue")
	holds(t, c.Get("/money?list=invoices&age=61"), "No invoice that old")

	f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": 15}})
	f.Owner.Do("record_cap_exception", args{"claim": claim, "grounds": "commercial_policy", "reason": "A duplex, let."})
	holds(t, c.Get(at+"/fee"), "A bot changed fee percentage from 20% to 15%", "Confirm the fee", "A duplex, let.", "-$500.00")
	f.Owner.Do("void_check", args{"check_id": check, "reason": "Stopped by the carrier."})
	holds(t, c.Get(at+"/checks/"+check), "Stopped by the carrier.", "!Mark deposited")
	holds(t, c.Get(at), "more than it has earned")

	office := webtest.NewClient(t, f.Server, f.NewMember(args{"role": "office"}))
	holds(t, office.Get(at), "Our estimate", "!Record a check", "!Record a cost")
	holds(t, office.Get("/claims/"+claim+"/checklist"), "A completed inspection", "!Waive")
	if page := office.Get("/money"); page.Status != http.StatusForbidden {
		t.Errorf("the office sees Money: %d", page.Status)
	}
}

func TestApprovalPagesSayWhatWillHappen(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t) // with no mail server
	c := webtest.NewClient(t, f.Server, f.Owner)
	holds(t, c.Get("/approvals"), "Nothing is waiting")
	claim := estimatedClaim(f)
	scan := scannedCheck(t, f, claim)
	const approve = `value="approve_request"`

	email := "/approvals/" + f.Bot.Do("request_claim_email", args{
		"claim": claim, "to": "desk@example.com", "cc": []string{"dana@example.com"}, "subject": "Our estimate", "body": "It is attached.", "attachment_ids": []string{scan},
	}).ID()
	holds(t, c.Get(email), "desk@example.com", "dana@example.com", "Check 20988.png", "It is attached.", "No mail server is set up", "!"+approve)
	holds(t, c.Get("/approvals/"+f.Bot.Do("request_document_deletion", args{"document_id": scan}).ID()), "What will be deleted", scan+"/scan", approve)
	if picture := c.Get("/documents/" + scan + "/scan"); picture.Header.Get("Content-Type") != "image/jpeg" {
		t.Errorf("the scan comes as %v", picture.Header)
	}
	f.Owner.Do("delete_document", args{"document_id": scan})
	holds(t, c.Get(email), "A document that has been deleted")

	twin := "/approvals/" + f.Bot.Do("request_payment_record", wholeCheck(claim, 8900, args{"check_date": "2026-12-01"})).ID()
	holds(t, c.Get(twin), "needs your answer", "This is a different check", "!"+approve)
	holds(t, c.Get(twin+"?confirm_same_amount=true"), "earning a fee of $1,780.00", approve)
	holds(t, c.Get(twin+"?confirm_same_amount=true&coverage_lines.0.coverage=living_expenses&coverage_lines.0.amount=8900"), "earning a fee of $0.00")
	holds(t, c.Get(twin+"?check_date=soon"), "cannot be recorded with these answers", "!"+approve)

	late := wholeCheck(claim, 700, args{"check_number": "31"})
	id := f.Bot.Do("request_payment_record", late).ID()
	holds(t, c.Get("/approvals/"+f.Bot.Do("request_payment_record", late).ID()), "looks like the same check")
	f.Owner.Do("record_payment", late)
	holds(t, c.Get("/approvals/"+id), "this check would be refused")
	f.Owner.Do("approve_request", args{"request_id": id})
	holds(t, c.Get("/approvals/"+id+"?decided=1"), "This request failed, so nothing was done", "recorded on this claim already", "!Approved")
	holds(t, c.Get("/approvals?show=history"), "Failed", "!desk@example.com")
}

func TestFromABotsCheckToAClosedClaim(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := estimatedClaim(f)
	at := "/claims/" + claim
	scan := scannedCheck(t, f, claim)
	f.Bot.Do("record_offer", args{"claim": claim, "kind": "offer", "amount": 54900, "date": "2026-12-18", "note": "After the reinspection."})
	email := f.Bot.Do("request_claim_email", args{
		"claim": claim, "to": "lossdrafts@example.com", "cc": []string{"dana@example.com"}, "subject": "Endorsement of check 20988", "attachment_ids": []string{scan},
		"body": "Hello,\n\nPlease endorse the attached check on the Reyes loan and return it to our office.\n\nThank you.",
	}).ID()
	payment := f.Bot.Do("request_payment_record", args{
		"claim": claim, "total_amount": 40000, "check_number": "20988", "label": "Dwelling supplement", "document_id": scan,
		"allocations": []args{{"payee_type": "mortgagee", "payee_name": "Gulf Mortgage", "amount": 32000}, {"payee_type": "pa_firm", "amount": 8000}},
	}).ID()

	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/approvals")
	b.Inspect("approvals")
	b.Leaves(chromedp.KeyEvent("j"))
	b.Sees("needs your answer")
	b.Fill("Date on the check", "2027-01-08")
	b.Click("Apply answers")
	b.Sees("With your answers", "After contract")
	b.Inspect("approval-payment")
	b.Do(chromedp.KeyEvent("a"))
	b.Sees("earning a fee of $8,000.00")
	b.Leaves(chromedp.KeyEvent("\r"))
	b.Sees("Approved the request", "Send an email")
	f.Bot.Do("get_approval_request", args{"request_id": payment}).Want("status", "approved", "result.check_date", "2027-01-08", "result.fee_earned", "8000.00", "result.before_pa_contract", "null")
	b.Inspect("approval-email")
	b.Do(chromedp.KeyEvent("r"))
	b.Fill("Why, for whoever asked", "Not yet")
	b.Click("Reject")
	b.Sees("Nothing is waiting")
	f.Bot.Do("get_approval_request", args{"request_id": email}).Want("status", "rejected", "note", "Not yet")

	b.Go(at + "/financials/checks/new")
	b.Fill("Amount of the check", "6,000", "Check number", "21140", "Date on the check", "2027-01-12", "Endorsement", "Deposited")
	b.Click("Preview the fee")
	b.Sees("$1,200.00", "$9,200.00")
	b.Fill("allocations.0.amount", "1000", "allocations.1.amount", "5000")
	b.Click("Record check")
	b.Sees("Shares give the firm $5,000.00, but it may take at most $1,200.00")
	b.Fill("allocations.0.amount", "6000", "allocations.1.amount", "0")
	b.Click("Preview the fee")
	b.Click("Use this split")
	b.Inspect("check-new")
	b.Click("Record check")
	b.Sees("Check recorded", "$4,800.00")
	b.Click("Correct")
	b.Fill("allocations.0.amount", "0", "allocations.1.amount", "6000", "Reason for the correction", "The client pays us directly.")
	b.Click("Save correction")
	b.Sees("Check corrected")

	b.Click("Financials")
	b.Click("Accept")
	b.Click("Accept")
	b.Inspect("financials")
	b.Click("Terms and history")
	b.Inspect("fee")
	b.Go("/money")
	b.Inspect("money")
	b.Click("Dana Reyes")
	b.Inspect("check")
	b.Click("Mark deposited")
	b.Click("Mark deposited")
	b.Click("Financials")
	b.Click("Draft an invoice")
	b.Click("Draft an invoice")
	b.Click("Issue invoice")
	b.Click("Issue invoice")
	b.Sees("Part paid", "$1,200.00")
	b.Click("Record a payment")
	b.Click("Record a payment")
	b.Inspect("invoice")
	b.Click("File as a PDF")
	b.Sees("Filed Invoice INV-0001")

	b.Go(at + "/checklist")
	b.Click("Sign off", "sign-off on the estimate")
	b.Click("Sign off")
	b.Click("Waive", "A completed inspection")
	b.Fill("Reason", "The carrier settled on photos.")
	b.Click("Waive")
	b.Sees("Signed off by Olive Owner", "The carrier settled on photos.")
	b.Inspect("checklist")
	b.Click("Withdraw", "A completed inspection")
	b.Click("Withdraw")
	b.Lacks("The carrier settled on photos.")
	b.Click("Closeout")
	b.Inspect("closeout")
	b.Click("Write the closing statement")
	b.Sees("Filed Closing statement")
	b.Go(at + "/closeout")
	b.Click("Close out claim")
	b.Click("Close out claim")
	f.Bot.Do("get_claim", args{"claim": claim}).Want("status", "closed")
}
