package firmplugins_test

import (
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestTheDepreciationExample(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Depreciation, args{"claims": "read", "notes": "write"})
	items := []args{
		{"description": "Roof", "replacement_cost": "$20,000", "labor": 8000, "age_years": "12.5", "useful_life_years": 25},
		{"description": "Carpet", "replacement_cost": 1000.10, "age_years": 15, "useful_life_years": 10},
	}
	model := f.Bot.MCP()
	model.Do("depreciation-calculate", args{"items": items, "deductible": "2500"}).Want(
		"lines.#.depreciation", "[6000.00,800.08]", "actual_cash_value", "14200.02", "first_payment", "11700.02", "holdback", "6800.08")
	model.Refused("depreciation-calculate", args{"items": []args{{"description": "Roof", "replacement_cost": "1.001", "age_years": -1}}}, core.BadRequest,
		"items[0].replacement_cost must be in whole cents", "items[0].age_years must be a number from 0 to 200", "items[0].useful_life_years is required")

	f.Owner.Do("set_plugin_option", args{"name": "depreciation", "option": "depreciate_labor", "value": "true"})
	f.Owner.Do("set_plugin_option", args{"name": "depreciation", "option": "most_depreciation", "value": "60%"})
	model.Refused("depreciation-note_worksheet", args{"claim": f.NewClaim(nil), "items": items}, core.BadRequest, "no deductible").Want("error.fields.0.field", "claim")
	claim := f.NewClaim(args{"deductible": "2%", "policy_limit": "$300,000"})
	noted := model.Do("depreciation-note_worksheet", args{"claim": claim, "items": items}).Want("deductible", "6000.00", "holdback", "10600.06")
	f.Bot.Do("list_claim_notes", args{"claim": claim}).Want("data.0.id", noted.Str("note_id"), "data.0.body", `Depreciation worksheet
Roof: $20,000.00 less $10,000.00 (12.5 of 25 years, on $20,000.00) is $10,000.00
Carpet: $1,000.10 less $600.06 (15 of 10 years, on $1,000.10, held to 60%) is $400.04
Replacement cost $21,000.10, actual cash value $10,400.04, deductible $6,000.00
First payment $4,400.04, holdback $10,600.06`)
}

func TestTheFollowupExample(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Followup, args{"claims": "read", "tasks": "write", "email": "write"})
	f.Owner.Do("set_plugin_option", args{"name": "followup", "option": "grace_days", "value": "2"})
	f.Owner.Do("save_carrier_contact", args{"carrier_name": "Pelican Mutual", "claims_email": "claims@pelican.example"})
	adjuster, leaver := f.NewMember(nil), f.NewMember(nil)
	late := func(claim args, owedBy, due string) string {
		id := f.NewClaim(claim)
		f.Owner.Do("add_deadline", args{"claim": id, "title": "Send the policy", "owed_by": owedBy, "due_at": due})
		return id
	}
	reachable := late(args{"carrier_name": "Pelican Mutual", "carrier_claim_number": "P-77", "assigned_to_user_id": adjuster.ID}, "carrier", "2027-01-05")
	unreachable := late(args{"carrier_name": "Heron Casualty", "assigned_to_user_id": leaver.ID}, "carrier", "2027-01-04")
	late(nil, "carrier", "2027-01-13")
	late(nil, "firm", "2027-01-05")
	f.Owner.Do("update_member", args{"user_id": leaver.ID, "disabled": true})

	model := f.Bot.MCP()
	model.Do("followup-list_late_carriers", nil).Want("data.#.claim_id", `["`+reachable+`","`+unreachable+`"]`, "data.0.deadlines.0.days_late", "10", "next_cursor", "null")
	chased := model.Do("followup-chase_carriers", nil).Want("data.1.request_id", "<absent>")
	f.Bot.Do("get_task", args{"task_id": chased.Str("data.0.task_id")}).Want("assignee_user_id", adjuster.ID, "due_at", "2027-01-21T04:59:59Z")
	f.Bot.Do("get_task", args{"task_id": chased.Str("data.1.task_id")}).Want("assignee_user_id", "null", "due_at", "2027-01-16T04:59:59Z")
	request := f.Bot.Do("get_approval_request", args{"request_id": chased.Str("data.0.request_id")}).
		Want("status", "pending", "payload.to", "claims@pelican.example", "payload.subject", "Past due: claim P-77")
	if body := request.Str("payload.body"); !strings.Contains(body, "- Send the policy, due January 5, 2027") || !strings.HasSuffix(body, "Harborlight Public Adjusters") {
		t.Errorf("the email reads %s", body)
	}

	model.Do("followup-chase_carriers", nil).Want("data.#.outcome", `["Chased already.","Chased already."]`)
	f.Bot.Do("list_approval_requests", nil).Want("data.#", "1")
}
