package web_test

import (
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestTodaySaysWhyAClaimIsStuck(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	f.NewClaim(args{
		"policyholder_last_name": "Okafor", "loss_state": "FL", "date_of_loss": "2026-12-01", "contract_signed_at": "2027-01-11",
		"tasks": []args{{"title": "Ask for the policy", "due_at": "2027-02-10"}}, "key_dates": []args{{"title": "Mediation", "scheduled_at": "2027-02-09T10:00:00"}},
	})
	f.Clock.Advance(20 * 24 * time.Hour)
	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/")
	b.Sees("Send the contract to the carrier", "Ask for the policy", "Mediation", "quiet for 20 days", "Needs: the loss address, with its street and state; the carrier.")
	b.Inspect("today-stuck")
	b.Click("Mine")
	b.Lacks("Okafor")
}
