package audit_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestTheTrailSaysWhoChangedWhatAndHow(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"pa_fee_percent": 10})
		f.Bot.MCP().Do("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": 12.5}})
		f.Bot.Do("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": 12.5}})
		f.Bot.Try("update_claim", args{"claim": claim, "changes": args{"pa_fee_percent": 5, "policyholder_contact_id": "x"}})
		f.Bot.Do("add_claim_note", args{"claim": claim, "body": "The client has a lawyer."})

		f.Owner.Do("list_audit_entries", args{"claim": claim}).Want(
			"data.#.operation", `["add_claim_note","update_claim","create_claim"]`, "data.#.via", `["api","mcp","cli"]`,
			"data.#.actor.kind", `["bot","bot","member"]`, "data.1.actor.id", f.Bot.ID,
			"data.1.changes.0.fields", `[{"field":"pa_fee_percent","old":10,"new":12.5}]`)
		f.Owner.Do("list_audit_entries", args{"actor_id": f.Bot.ID}).Want("data.#", "2")

		f.Bot.Do("list_claim_activity", args{"claim": claim}).Want(`data.0.changes.0.fields.#(field=="body").new`, "The client has a lawyer.")
		f.NewBot(args{"access": args{"claims": "read", "tasks": "read"}}).Do("list_claim_activity", args{"claim": claim}).
			Want("data.#.operation", `["update_claim","create_claim"]`, "omitted_areas", `["notes","documents","email","approvals"]`)
	})
}
