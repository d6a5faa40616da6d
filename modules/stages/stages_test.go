package stages_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

const missingKeys = "error.missing.#.key"

func TestFromIntakeToCloseout(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(nil)
		on := func(input args) args { input["claim"] = claim; return input }
		blocked := func(stage, keys string) {
			t.Helper()
			refusal := f.Bot.Refused("change_claim_status", on(args{"status": stage}), core.StageBlocked).Want(missingKeys, keys)
			for _, operation := range refusal.Get("error.missing.#.operation").Array() {
				if _, err := f.Dispatcher.Catalogue().Find(operation.Str); err != nil {
					t.Errorf("%s is to be fixed with %s, which does not exist", stage, operation)
				}
			}
		}
		move := func(stage, phase string) {
			t.Helper()
			f.Bot.Do("change_claim_status", on(args{"status": stage})).Want("status", stage, "phase", phase)
		}

		blocked("inspection", `["policyholder","loss_address","loss_date","carrier","contract_signed","representation_agreement","letter_of_representation","carrier_claim_number"]`)
		f.Bot.Do("update_claim", on(args{"changes": args{
			"policyholder_last_name": "Reyes", "loss_address_line1": "1 Heron Ct", "loss_state": "FL", "date_of_loss": "2026-11-01",
			"carrier_name": "Harbor Mutual", "contract_signed_at": "2026-11-05", "pa_fee_percent": 10, "carrier_claim_number": "77",
		}}))
		var letter string
		for _, kind := range []string{"representation_agreement", "letter_of_representation"} {
			letter = f.Bot.Do("upload_document", on(args{"file_name": "a.txt", "mime_type": "text/plain", "document_type": kind, "content_base64": []byte(kind)})).ID()
		}
		f.Owner.Do("delete_document", args{"document_id": letter})
		blocked("inspection", `["letter_of_representation"]`)
		f.Owner.Do("restore_document", args{"document_id": letter})
		move("inspection", "investigation")

		blocked("settlement", `["inspection_completed","pa_estimate","estimate_signoff","settlement_reached","settlement_signoff"]`)
		inspection := f.Bot.Do("schedule_inspection", on(args{"inspection_type": "roofer", "scheduled_at": "2027-01-10T09:00:00"}))
		f.Bot.Do("mark_date_done", on(args{"key_date_id": inspection.ID()}))
		f.Owner.Refused("sign_off", on(args{"subject": "estimate"}), core.StageBlocked, "estimate")
		estimate := func(amount string) {
			f.Bot.Do("record_estimate", on(args{"side": "pa", "replacement_cost": amount}))
		}
		estimate("40000")
		f.NewMember(args{"role": "office"}).Refused("sign_off", on(args{"subject": "estimate"}), core.ForbiddenArea)
		f.Owner.Do("sign_off", on(args{"subject": "estimate"}))
		estimate("45000")
		blocked("negotiation", `["estimate_signoff"]`)
		f.Bot.Do("get_stage_checklist", on(args{})).Want("stages.4.items.#.state", `["done","stale"]`, "next_stage", "estimate")
		f.Owner.Do("sign_off", on(args{"subject": "estimate"}))
		move("negotiation", "resolution")

		f.Bot.Do("record_estimate", on(args{"side": "carrier", "replacement_cost": "30000", "recoverable_depreciation": "5000"}))
		check := f.Owner.Do("record_payment", on(args{
			"total_amount": "25000", "check_number": "1", "check_date": "2027-01-05", "allocations": []args{{"payee_type": "client", "amount": "25000"}},
		})).ID()
		f.Bot.Refused("change_claim_status", on(args{"status": "closed", "close_reason": "denied"}), core.Forbidden, "Closeout")
		f.Owner.Do("sign_off", on(args{"subject": "settlement"}))
		move("settlement", "resolution")

		invoice := f.Owner.Do("create_invoice", on(args{})).ID()
		f.Owner.Do("issue_invoice", args{"invoice_id": invoice})
		task := f.Bot.Do("create_task", on(args{"title": "Thank the client"})).ID()
		f.Owner.Refused("close_out_claim", on(args{}), core.StageBlocked).
			Want(missingKeys, `["checks_deposited","invoices_settled","depreciation_recovered","tasks_resolved"]`)
		f.Owner.Refused("waive_checklist_item", on(args{"item": "checks_deposited", "reason": "Soon"}), core.BadRequest, "item")
		f.Owner.Do("deposit_check", args{"check_id": check})
		f.Owner.Do("record_invoice_payment", args{"invoice_id": invoice, "amount": "2500"})
		f.Owner.Do("waive_checklist_item", on(args{"item": "depreciation_recovered", "reason": "The client is not repairing."}))
		f.Bot.Do("update_task_status", args{"task_id": task, "status": "cancelled"})
		f.Owner.Do("close_out_claim", on(args{})).Want("status", "closed", "close_reason", "settled", "phase", "closed")

		f.Bot.Refused("change_claim_status", on(args{"status": "intake"}), core.Forbidden, "person")
		f.Owner.Do("reopen_claim", on(args{"reason": "More damage was found."})).Want("status", "settlement", "closed_at", "null")
		move("intake", "intake")
		f.Owner.Do("void_check", args{"check_id": check, "reason": "Stopped"})
		f.Bot.Refused("change_claim_status", on(args{"status": "canceled", "close_reason": "withdrawn"}), core.Forbidden, "Closeout")
	})
}

func TestClosingAndDryRuns(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"policyholder_last_name": "Reyes", "carrier_name": "Harbor Mutual", "loss_address_line1": "1 Heron Ct", "loss_state": "GA"})
		on := func(input args) args { input["claim"] = claim; return input }
		dry := on(args{"status": "documents", "dry_run": true, "idempotency_key": "k"})

		f.Bot.MCP().Do("change_claim_status", dry).Want("allowed", "false", "code", "stage_blocked", "missing.#.key", `["loss_date","contract_signed"]`, "id", "<absent>")
		f.Owner.Do("set_checklist_item", args{"item": "loss_date", "required": false})
		f.Owner.Do("waive_checklist_item", on(args{"item": "contract_signed", "reason": "Signing tomorrow."})).
			Want("stages.0.items.#.state", `["done","done","off","done","waived"]`, "stages.0.items.4.by.id", f.Owner.ID)
		f.Bot.Do("change_claim_status", dry).Want("allowed", "true", "reason", "null", "missing", "[]")
		f.Bot.Do("get_claim", on(args{})).Want("status", "intake", "version", "1")
		f.Owner.Do("withdraw_checklist_mark", on(args{"item": "contract_signed"})).Want("missing.#.key", `["contract_signed"]`)

		f.Bot.Refused("change_claim_status", on(args{"status": "closed"}), core.BadRequest, "close_reason", "withdrawn")
		f.Bot.Refused("change_claim_status", on(args{"status": "closed", "close_reason": "other"}), core.BadRequest, "note")
		f.Owner.Refused("close_out_claim", on(args{}), core.Conflict, "not settled")
		f.Bot.Do("change_claim_status", on(args{"status": "canceled", "close_reason": "other", "note": "Sold the house.", "idempotency_key": "k"})).
			Want("status", "canceled", "status_note", "Sold the house.", "closed_from", "intake")
		f.Owner.Refused("change_claim_status", on(args{"status": "documents"}), core.StageBlocked).Want(missingKeys, `["contract_signed"]`)
	})
}
