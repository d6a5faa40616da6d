package dates

import (
	"cmp"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Basis is where a deadline comes from.
type Basis struct {
	Rule     string `json:"rule"`
	Citation string `json:"citation" audit:"-"`
	OwedBy   Debtor `json:"owed_by" audit:"-"`
	Kind     Kind   `json:"kind" audit:"-"`
	// Trigger is the claim's field that the count runs from.
	Trigger     string     `json:"trigger" gorm:"column:trigger_field" audit:"-"`
	TriggerDate *core.Date `json:"trigger_date" audit:"-"`
	Arithmetic  string     `json:"arithmetic" audit:"-"`
	Note        string     `json:"note,omitempty" audit:"-"`
}

// Clock identifies one running of a rule: each supplemental notice starts its own.
func (b Basis) Clock() string {
	if b.Trigger == string(supplementalNotice) {
		return b.Rule + " " + b.TriggerDate.String()
	}
	return b.Rule
}

// Figure is the date that one rule gives a claim.
type Figure struct {
	Basis
	Title   string
	DueDate core.Date
	DueAt   time.Time
	// DoneOn is the first day, in time or not, on which a recorded fact did what the rule asks. DoneBy names the fact.
	DoneOn *core.Date
	DoneBy string
}

// Wait is a field that a rule needs, to be figured at all or to be figured exactly.
type Wait struct {
	Rule  string `json:"rule"`
	Field string `json:"field"`
}

// Figuring is all that the rules say of a claim.
type Figuring struct {
	Figures []Figure
	Waiting []Wait
	// Packs names those that apply.
	Packs []string
	// Notice is set when the claim's state has no rules, or is not known.
	Notice string
}

// Figure applies the packs to a claim. The firm's zone stands in where no pack gives the property's.
func (b *RuleBook) Figure(facts Facts, firmZone *time.Location) Figuring {
	var out Figuring
	var zones []*time.Location
	var packs []*pack
	for _, p := range b.packs {
		if p.governs(facts) {
			packs, out.Packs = append(packs, p), append(out.Packs, p.Name)
			for _, z := range p.Zones {
				zones = append(zones, z.Location)
			}
		}
	}
	const notAllClear = " This does not mean that nothing is due: "
	switch {
	case facts.State == "":
		out.Notice = "The claim has no loss_state, so no state's deadlines are figured." + notAllClear + "set it with update_claim."
		out.Waiting = []Wait{{Rule: "*", Field: "loss_state"}}
	case !slices.ContainsFunc(packs, func(p *pack) bool { return p.State != "" }):
		out.Notice = "Claimdesk has no deadline rules for " + core.StateName(facts.State) + "." + notAllClear +
			"check the state's law and the policy, and use add_deadline."
	}
	if len(packs) == 0 {
		return out
	}

	where := localeOf(zones, firmZone)
	dates := facts.dates(where.likeliest)
	for _, p := range packs {
		for i := range p.Rules {
			r := &p.Rules[i]
			if len(r.Policies) == 0 || slices.Contains(r.Policies, policy(cmp.Or(facts.PolicyType, ports.Residential))) {
				(&sum{rule: r, calendar: p.calendar, facts: facts, dates: dates, locale: where, out: &out}).runAll()
			}
		}
	}
	return out
}

func (p *pack) governs(f Facts) bool {
	if p.State != "" {
		return string(p.State) == f.State
	}
	return p.Policy == policy(f.PolicyType) || (f.PolicyType == "" && p.Perils.match(f.LossType))
}

// locale is the time zones that a property may be in.
type locale struct {
	zones     []*time.Location
	likeliest *time.Location
}

func localeOf(zones []*time.Location, firmZone *time.Location) locale {
	switch {
	case len(zones) == 0:
		return locale{[]*time.Location{firmZone}, firmZone}
	case slices.ContainsFunc(zones, func(z *time.Location) bool { return z.String() == firmZone.String() }):
		return locale{zones, firmZone}
	}
	return locale{zones, zones[0]}
}

// earliest returns the first instant at which a day starts, or ends, in any of the zones.
func (l locale) earliest(edge func(*time.Location) time.Time) time.Time {
	return edge(slices.MinFunc(l.zones, func(a, b *time.Location) int { return edge(a).Compare(edge(b)) }))
}
