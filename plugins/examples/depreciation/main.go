// Command depreciation is a Claimdesk plugin that figures actual cash value
// and the holdback, by straight-line depreciation.
package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
)

type settings struct {
	MostDepreciation plugins.Percent `json:"most_depreciation" is:"default=80" doc:"The most that an item still in use can lose, in percent."`
	DepreciateLabor  bool            `json:"depreciate_labor" doc:"Whether labor loses value along with materials. That depends on the state and the policy."`
}

var options plugins.Options[settings]

var plugin = plugins.Plugin{
	Name: "depreciation", Version: "1.0.0", Options: options,
	Description: "Figures actual cash value and the holdback from each item's age and useful life.",
	Tools: []plugins.Tool{
		plugins.NewTool(plugins.Spec{
			Name: "calculate", Title: "Figure depreciation",
			Description: "Depreciates items in a straight line, and returns their actual cash value, the first payment and the holdback. It reads and changes nothing.",
		}, calculate),
		plugins.NewTool(plugins.Spec{
			Name: "note_worksheet", Title: "Put a depreciation worksheet on a claim",
			Description: "Figures depreciation with the claim's own deductible, and adds the worksheet to the claim as a note.",
			Needs:       plugins.Access{plugins.Claims: plugins.Read, plugins.Notes: plugins.Write},
		}, noteWorksheet),
	},
}

func main() { plugins.Serve(plugin) }

type calculateInput struct {
	Items      []item        `json:"items" is:"required"`
	Deductible plugins.Money `json:"deductible" doc:"In dollars."`
}

func calculate(ctx context.Context, in calculateInput) (worksheet, error) {
	return figure(in.Items, in.Deductible, options.Of(ctx))
}

type noteInput struct {
	Claim string `json:"claim" is:"required" doc:"The claim's id or number."`
	Items []item `json:"items" is:"required,max=50"`
}

type noted struct {
	worksheet
	NoteID string `json:"note_id"`
}

func noteWorksheet(ctx context.Context, in noteInput) (out noted, err error) {
	claim, err := api.GetClaim.Call(ctx, api.GetClaimInput{Claim: in.Claim})
	if err != nil {
		return out, err
	}
	if claim.Policy.DeductibleAmount == nil {
		return out, plugins.Invalidf("claim", "has no deductible that reads as dollars: set one with update_claim, or use depreciation-calculate")
	}
	if out.worksheet, err = figure(in.Items, *claim.Policy.DeductibleAmount, options.Of(ctx)); err != nil {
		return out, err
	}
	note, err := api.AddClaimNote.Call(ctx, "worksheet", api.AddClaimNoteInput{Claim: claim.ID, Body: out.text()})
	out.NoteID = note.ID
	return out, err
}

func (w worksheet) text() string {
	lines := []string{"Depreciation worksheet"}
	for _, l := range w.Lines {
		lines = append(lines, fmt.Sprintf("%s: %s less %s (%s) is %s", l.Description, l.ReplacementCost, l.Depreciation, l.Basis, l.ActualCashValue))
	}
	return strings.Join(append(lines,
		fmt.Sprintf("Replacement cost %s, actual cash value %s, deductible %s", w.ReplacementCost, w.ActualCashValue, w.Deductible),
		fmt.Sprintf("First payment %s, holdback %s", w.FirstPayment, w.Holdback)), "\n")
}
