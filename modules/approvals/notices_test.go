package approvals_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestApproversGetOneNoticeOfABurst(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.Mail.Outbox = true }, func(t *testing.T, f *apptest.Firm) {
		f.Settle(t)
		gulf := f.NewTeam("Gulf")
		claim := newClaim(f, gulf)
		near := f.NewMember(args{"all_teams": false, "team_ids": []string{gulf}})
		far := f.NewMember(args{"all_teams": false, "team_ids": []string{f.NewTeam("Inland")}})
		office := f.NewMember(args{"role": "office"})
		gone := f.NewMember(nil)
		f.Owner.Do("update_member", args{"user_id": gone.ID, "disabled": true})
		after := func(wait time.Duration) apptest.Reply {
			f.Clock.Advance(wait)
			f.RunChore(t, "notify_approvers")
			f.Settle(t)
			return f.Owner.Do("list_outbox", nil)
		}
		subjectsOf := func(member *apptest.Caller) string { return `data.#(to=="` + member.Email + `")#.subject` }

		for number := range 12 {
			askToRecord(f.Bot, claim, fmt.Sprint(number))
		}
		const burst = `"More than 10 new requests wait for your approval"`
		after(2*time.Minute).Want("data.#", "2", subjectsOf(f.Owner), "["+burst+"]", subjectsOf(near), "["+burst+"]", subjectsOf(far), "[]")

		// Only someone who has heard nothing within the hour hears of these at once.
		email := f.Bot.Do("request_claim_email", args{"claim": claim, "to": "desk@example.com", "subject": "The bot's words", "body": "Hello"})
		f.Owner.Do("reject_request", askToRecord(f.Bot, claim, "99"))
		const one = `"A new request waits for your approval"`
		after(5*time.Minute).Want("data.#", "3", subjectsOf(office), "["+one+"]")
		body := after(time.Hour).Want("data.#", "5", subjectsOf(near), "["+one+","+burst+"]").Str("data.0.body")
		if !strings.Contains(body, email.Str("url")) || strings.Contains(body, "The bot's words") {
			t.Errorf("the notice reads:\n%s", body)
		}
		after(2*time.Hour).Want("data.#", "5")
	})
}
