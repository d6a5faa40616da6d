// Package samples has a valid call for every operation. The tests that walk the
// whole catalogue and the benchmark both run on them, and fail for an
// operation that has none.
package samples

import (
	"maps"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
)

// Args is a call's input.
type Args = map[string]any

// Scene is the firm that a sample is played in.
type Scene struct {
	// Claim is an open residential claim in Florida, on Team, with a policyholder, an
	// address, a carrier, dates of loss and notice, and a contract at 20%
	// Non-Emergency signed a month ago or more. Other samples may have been played on it.
	Claim  string
	Team   string
	Member string // an adjuster
	Today  core.Date

	// Owner and Bot make a call that must succeed. Bot is the bot that the
	// sample will be sent as, when its operation is open to bots.
	Owner, Bot func(operation string, args Args) gjson.Result
}

// Sample sets up whatever its operation acts on, and returns a call that will
// succeed once, and change something if it is a write. What it acts on belongs
// to the scene's team wherever it can belong to one.
type Sample func(s Scene) Args

var all = map[string]Sample{}

// For returns an operation's sample, or nil.
func For(operation string) Sample { return all[operation] }

// add is called by each module's file.
func add(samples map[string]Sample) {
	maps.Copy(all, samples)
}

// Unique returns text that no other call has.
func Unique() string { return core.NewID()[24:] }

// NewClaim opens a fresh claim like the scene's, for a sample that needs one untouched.
func (s Scene) NewClaim() string { return s.Owner("create_claim", s.ClaimArgs()).Get("id").Str }

// ClaimArgs opens a claim such as Scene.Claim describes.
func (s Scene) ClaimArgs() Args {
	unique := Unique()
	return Args{
		"assigned_to_team_id": s.Team, "assigned_to_user_id": s.Member,
		"policyholder_first_name": "Dana", "policyholder_last_name": "Reyes " + unique, "policyholder_email": unique + "@example.com",
		"loss_address_line1": unique + " Heron Ct", "loss_city": "Cape Coral", "loss_state": "FL", "loss_postal_code": "33904",
		"loss_type": "Water", "date_of_loss": s.Today.AddDays(-45), "carrier_notified_at": s.Today.AddDays(-43),
		"carrier_name": "Edison Insurance Company", "carrier_claim_number": unique, "policy_number": "EDH-" + unique,
		"policy_effective_date": s.Today.AddDays(-200), "policy_limit": "$385,000", "deductible": "$2,500",
		"pa_fee_percent": 20, "contract_emergency": false, "contract_signed_at": s.Today.AddDays(-35),
	}
}

// id makes a call as the owner and returns the id of what it made.
func (s Scene) id(operation string) string {
	return s.Owner(operation, For(operation)(s)).Get("id").Str
}

func nothing(Scene) Args   { return Args{} }
func onClaim(s Scene) Args { return Args{"claim": s.Claim} }
