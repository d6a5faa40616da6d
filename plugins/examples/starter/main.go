// Command starter is a Claimdesk plugin.
package main

import (
	"context"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
)

var plugin = plugins.Plugin{
	Name: "starter", Version: "0.1.0", Description: "Our firm's own tools.",
	Tools: []plugins.Tool{plugins.NewTool(plugins.Spec{
		Name: "claim_age", Title: "Days since the loss", Description: "Counts the days from a claim's date of loss to today.",
		Needs: plugins.Access{plugins.Claims: plugins.Read},
	}, claimAge)},
}

type input struct {
	Claim string `json:"claim" is:"required" doc:"The claim's id or number."`
}

type output struct {
	Days int `json:"days"`
}

func claimAge(ctx context.Context, in input) (output, error) {
	claim, err := api.GetClaim.Call(ctx, api.GetClaimInput{Claim: in.Claim})
	if err != nil {
		return output{}, err
	}
	if claim.Loss.Date == nil {
		return output{}, plugins.Invalidf("claim", "has no date of loss")
	}
	return output{Days: plugins.Today(ctx).Sub(*claim.Loss.Date)}, nil
}

func main() { plugins.Serve(plugin) }
