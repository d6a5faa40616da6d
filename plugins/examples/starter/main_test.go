package main

import (
	"testing"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
	"github.com/claimdesk/claimdesk/plugins/plugintest"
)

func TestClaimAge(t *testing.T) {
	host := plugintest.New(t, plugin)
	host.Today = "2027-01-15"
	plugintest.Answer(host, api.GetClaim, func(api.GetClaimInput) (api.ClaimView, error) {
		return api.ClaimView{Loss: api.Loss{Date: new(plugins.Date("2026-12-01"))}}, nil
	})

	got, err := plugintest.Call[output](host, "claim_age", input{Claim: "CC-202612-0001"})
	if err != nil || got.Days != 45 {
		t.Errorf("got %+v and %v, want 45 days", got, err)
	}
}
