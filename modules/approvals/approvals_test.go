package approvals_test

import (
	"encoding/base64"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func newClaim(f *apptest.Firm, team any) string {
	return f.NewClaim(args{"loss_state": "FL", "pa_fee_percent": 20, "contract_emergency": false, "contract_signed_at": "2026-10-14", "assigned_to_team_id": team})
}

func check(claim, number string) args {
	return args{"claim": claim, "check_number": number, "total_amount": 1000, "allocations": []args{{"payee_type": "client", "amount": 1000}}}
}

func ref(request apptest.Reply) args { return args{"request_id": request.ID()} }

func askToRecord(bot *apptest.Caller, claim, number string) args {
	return ref(bot.Do("request_payment_record", check(claim, number)))
}

func wantChecks(f *apptest.Firm, claim, numbers string) {
	f.Owner.Do("get_claim_financials", args{"claim": claim}).Want("checks.#.check_number", numbers)
}

func TestNothingHappensUntilAPersonApproves(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := newClaim(f, nil)
		filed := f.Bot.Do("request_payment_record", check(claim, "1"))
		filed.Want("status", "pending", "kind", "payment", "url", f.URL+"/approvals/"+filed.ID(), "requested_by.id", f.Bot.ID, "decided_by", "null")
		wantChecks(f, claim, "[]")

		f.Owner.Do("approve_request", args{"request_id": filed.ID(), "check_date": "2026-12-01", "note": "Matches the scan."})
		f.Bot.Do("get_approval_request", ref(filed)).
			Want("status", "approved", "decided_by.id", f.Owner.ID, "note", "Matches the scan.", "result.fee_earned", "200.00", "payload.check_date", "<absent>")
		wantChecks(f, claim, `["1"]`)
		f.Owner.Do("list_audit_entries", args{"claim": claim}).Want(
			`data.#(operation=="record_payment").actor.id`, f.Owner.ID, `data.#(operation=="record_payment").requested_by.id`, f.Bot.ID)
		f.Owner.Refused("reject_request", ref(filed), core.Conflict, "Olive Owner", "approved")
	})
}

func TestOfManyApprovalsAtOnceOneActs(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := newClaim(f, nil)
		request := askToRecord(f.Bot, claim, "1")
		codes := make(chan core.Code, 4)
		var all sync.WaitGroup
		for range cap(codes) {
			all.Go(func() { codes <- f.Owner.Try("approve_request", request).Code() })
		}
		all.Wait()
		close(codes)
		counts := map[core.Code]int{}
		for code := range codes {
			counts[code]++
		}
		if counts[""] != 1 || counts[core.Conflict] != 3 {
			t.Errorf("the answers were %v", counts)
		}
		f.Bot.Do("get_approval_request", request).Want("status", "approved")
		wantChecks(f, claim, `["1"]`)
	})
}

func TestARejectedRequestDoesNothing(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := newClaim(f, nil)
		request := askToRecord(f.Bot, claim, "1")
		f.Owner.Do("reject_request", args{"request_id": request["request_id"], "note": "Wrong claim."})
		f.Bot.Do("get_approval_request", request).Want("status", "rejected", "note", "Wrong claim.", "result", "null")
		f.Owner.Refused("approve_request", request, core.Conflict, "rejected")
		wantChecks(f, claim, "[]")
	})
}

func TestARequestFailsOnlyForItsOwnFaults(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := newClaim(f, nil)
		first, repeat, unnumbered := askToRecord(f.Bot, claim, "1"), askToRecord(f.Bot, claim, "01"), askToRecord(f.Bot, claim, "")
		f.Owner.Refused("approve_request", args{"request_id": first["request_id"], "coverage_lines": []args{{"coverage": "contents", "amount": 5}}}, core.BadRequest, "coverage_lines")
		f.Owner.Do("approve_request", first).Want("status", "approved")

		f.Owner.Do("approve_request", repeat)
		f.Bot.Do("get_approval_request", repeat).Want("status", "failed", "result", "null", `[failure_reason].#(%"*recorded on this claim already*")#|#`, "1")

		f.Owner.Refused("approve_request", unnumbered, core.Conflict).Want("error.missing.#.key", `["confirm_same_amount"]`)
		wantChecks(f, claim, `["1"]`)
		f.Owner.Do("approve_request", args{"request_id": unnumbered["request_id"], "confirm_same_amount": true}).Want("status", "approved")

		email := ref(f.Bot.Do("request_claim_email", args{"claim": claim, "to": "desk@example.com", "subject": "Hello", "body": "Hello"}))
		f.Owner.Refused("approve_request", email, core.Conflict, "No mail server")
		f.Owner.Refused("approve_request", args{"request_id": email["request_id"], "check_date": "2026-12-01"}, core.BadRequest, "only for approving a payment")
		f.Bot.Do("get_approval_request", email).Want("status", "pending")
	})
}

func TestABotSeesAndWithdrawsOnlyItsOwn(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim, other := newClaim(f, nil), f.NewBot(args{"name": "Mail bot", "preset": "full_access"})
		mine, theirs := askToRecord(f.Bot, claim, "1"), askToRecord(other, claim, "2")
		f.Bot.Do("list_approval_requests", nil).Want("data.#.payload.check_number", `["1"]`)
		f.Owner.Do("list_approval_requests", nil).Want("data.#.payload.check_number", `["2","1"]`)
		f.Bot.Refused("get_approval_request", theirs, core.NotFound)
		f.Bot.Refused("cancel_approval_request", theirs, core.NotFound)
		f.Owner.Refused("cancel_approval_request", mine, core.Forbidden, "reject_request")

		f.Bot.Do("cancel_approval_request", mine).Want("status", "cancelled", "decided_by.id", f.Bot.ID)
		f.Owner.Refused("approve_request", mine, core.Conflict, "cancelled")
		f.Owner.Do("list_approval_requests", args{"status": []string{"pending"}}).Want("data.#.payload.check_number", `["2"]`)
	})
}

func TestDisablingABotCancelsWhatItWaitsFor(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim, other := newClaim(f, nil), f.NewBot(args{"name": "Mail bot", "preset": "full_access"})
		f.Owner.Do("approve_request", askToRecord(f.Bot, claim, "1"))
		askToRecord(f.Bot, claim, "2")
		askToRecord(other, claim, "3")
		f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "disabled": true})
		f.Owner.Do("list_approval_requests", nil).Want("data.#.status", `["pending","cancelled","approved"]`, "data.1.note", "The bot was disabled.")
	})
}

func TestAnApproverMustBeAllowedTheAct(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := newClaim(f, f.NewTeam("Gulf"))
		payment := askToRecord(f.Bot, claim, "1")
		document := f.Bot.Do("upload_document", args{
			"claim": claim, "file_name": "notes.txt", "mime_type": "text/plain", "content_base64": base64.StdEncoding.EncodeToString([]byte("Notes")),
		}).ID()
		deletion := ref(f.Bot.Do("request_document_deletion", args{"document_id": document}))

		f.NewMember(args{"all_teams": false, "team_ids": []string{f.NewTeam("Inland")}}).Refused("approve_request", payment, core.NotFound)
		office := f.NewMember(args{"role": "office"})
		office.Refused("approve_request", payment, core.ForbiddenArea, "money")
		f.Bot.Do("get_approval_request", payment).Want("status", "pending")
		wantChecks(f, claim, "[]")

		office.Do("approve_request", deletion).Want("status", "approved", "result.deleted_by.id", office.ID)
		f.Bot.Do("list_claim_documents", args{"claim": claim}).Want("data", "[]")
	})
}
