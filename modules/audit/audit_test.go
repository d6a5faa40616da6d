package audit_test

import (
	"strings"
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
			Want("data.#.operation", `["update_claim","create_claim"]`, "omitted_areas", `["leads","notes","documents","email","approvals"]`)
	})
}

func TestAChangeToThePolicyholderIsAChangeToTheirClaims(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		first := f.Bot.Do("create_claim", args{"policyholder_last_name": "Reyes", "policyholder_email": "dana@example.com"})
		second := f.Bot.Do("create_claim", args{"policyholder_contact_id": first.Str("policyholder.id")})
		since := args{"updated_since": f.Bot.Do("create_claim", nil).Str("updated_at")}

		f.Bot.Do("update_claim", args{"claim": first.ID(), "changes": args{"policyholder_email": "other@example.com"}}).Want("version", "2")
		f.Bot.Do("search_claims", since).Want("data.#", "2")
		f.Bot.Do("update_contact", args{"contact_id": first.Str("policyholder.id"), "changes": args{"last_name": "Ortega"}})
		for _, claim := range []string{first.ID(), second.ID()} {
			f.NewBot(args{"access": args{"claims": "read"}}).Do("list_claim_activity", args{"claim": claim}).Want(
				"data.0.changes.#.fields", `[[{"field":"last_name","old":"Reyes","new":"Ortega"}]]`,
				"data.1.changes.#.fields", `[[{"field":"email","old":"dana@example.com","new":"other@example.com"}]]`)
		}
	})
}

func TestTheTimelineKeepsARequestedEmailFromThoseWhoCannotReadEmail(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		claim := args{"claim": f.NewClaim(nil)}
		request := f.Bot.Do("request_claim_email", args{"claim": claim["claim"], "to": "private@example.com", "subject": "private", "body": "private"})
		f.Owner.Do("reject_request", args{"request_id": request.ID(), "note": "Too private."})

		for role, shown := range map[string]bool{"office": true, "accounting": false} {
			timeline := f.NewMember(args{"role": role}).Do("list_claim_activity", claim).Want(`data.0.changes.0.fields.#(field=="status").new`, "rejected")
			if strings.Contains(timeline.Body, "private") != shown {
				t.Errorf("%s was shown %s", role, timeline.Body)
			}
		}
	})
}
