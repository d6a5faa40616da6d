package financials

import (
	"fmt"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// terms are the facts of a claim that its fee depends on.
type terms struct {
	state                  string
	percent                *core.Percent
	emergency              *bool
	signed, loss, notified *core.Date
	limits                 map[ports.Coverage]*core.Money
	livingExpenses         bool
	hurricane              bool
	commercial             bool
}

func termsOf(c ports.Claim, zone *time.Location) terms {
	peril := core.Fold(c.Loss.Type)
	t := terms{
		state: c.Property.State, percent: c.Contract.FeePercent, emergency: c.Contract.Emergency,
		loss: c.Loss.Date, notified: c.Milestones.CarrierNotifiedAt, livingExpenses: c.Contract.LivingExpensesAgreement,
		hurricane:  strings.Contains(peril, "hurricane") || strings.Contains(peril, "tropical"),
		commercial: c.Policy.Type == ports.Commercial,
		limits: map[ports.Coverage]*core.Money{
			ports.Dwelling: c.Policy.DwellingLimit(), ports.OtherStructures: c.Policy.OtherStructuresLimit,
			ports.Contents: c.Policy.ContentsLimit, ports.LivingExpenses: c.Policy.LivingExpensesLimit,
		},
	}
	if c.Contract.SignedAt != nil {
		t.signed = new(c.Contract.SignedAt.Date(zone))
	}
	return t
}

// insured lists the coverages that have a limit, each with the claim's field that holds it.
var insured = []struct {
	coverage ports.Coverage
	field    string
}{
	{ports.Dwelling, "policy_limit"}, {ports.OtherStructures, "other_structures_limit"},
	{ports.Contents, "contents_limit"}, {ports.LivingExpenses, "living_expenses_limit"},
}

const signedField = "contract_signed_at"

// InputChange is a change to something that the fee is figured from.
type InputChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

func (c InputChange) String() string {
	if c.From == c.To {
		return fmt.Sprintf("%s from %s and back", c.Field, c.From)
	}
	return fmt.Sprintf("%s from %s to %s", c.Field, c.From, c.To)
}

// changesTo lists the differences that matter under the law of the later terms.
func (t terms) changesTo(u terms) (changes []InputChange) {
	compare := func(field, from, to string) {
		if from != to {
			changes = append(changes, InputChange{Field: field, From: from, To: to})
		}
	}
	compare("loss_state", stateWords(t.state), stateWords(u.state))
	compare("pa_fee_percent", words(t.percent), words(u.percent))
	compare(signedField, words(t.signed), words(u.signed))
	compare("living_expenses_agreement", words(&t.livingExpenses), words(&u.livingExpenses))
	switch u.state {
	case "FL":
		peril := map[bool]string{true: "a hurricane", false: "another peril"}
		compare("loss_type", peril[t.hurricane], peril[u.hurricane])
		compare("contract_emergency", words(t.emergency), words(u.emergency))
		compare("date_of_loss", words(t.loss), words(u.loss))
		for _, part := range insured {
			compare(part.field, words(t.limits[part.coverage]), words(u.limits[part.coverage]))
		}
	case "TX":
		compare("date_of_loss", words(t.loss), words(u.loss))
		compare("carrier_notified_at", words(t.notified), words(u.notified))
		compare("policy_limit", words(t.limits[ports.Dwelling]), words(u.limits[ports.Dwelling]))
	}
	return changes
}

func words[T any](value *T) string {
	if value == nil {
		return "unknown"
	}
	return fmt.Sprint(*value)
}

func stateWords(code string) string {
	if code == "" {
		return "unknown"
	}
	return core.StateName(code)
}

// timing takes the check's flag when it has one, and otherwise goes by the dates.
func (t terms) timing(c ports.Check) ports.Timing {
	switch {
	case c.BeforePAContract == nil:
		return t.timingByDates(c)
	case *c.BeforePAContract:
		return ports.BeforeContract
	}
	return ports.AfterContract
}

// timingByDates counts a check of the day of signing as after the contract.
func (t terms) timingByDates(c ports.Check) ports.Timing {
	switch {
	case c.Date == nil || t.signed == nil:
		return ports.TimingUnknown
	case c.Date.Before(*t.signed):
		return ports.BeforeContract
	}
	return ports.AfterContract
}

// validConsent reports whether the client's agreement to a cost binds them.
// Florida wants it dated after the contract: Fla. Stat. § 626.854(6)(b).
func (t terms) validConsent(agreed *core.Date) bool {
	return agreed != nil && (t.state != "FL" || (t.signed != nil && agreed.After(*t.signed)))
}
