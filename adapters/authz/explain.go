package authz

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Ruling is the policy's answer about one thing that an operation needs.
type Ruling struct {
	Area  core.Area  `json:"area,omitempty"`
	Level core.Level `json:"level"`
	// Operation is the one asked about, or the one that it repeats in bulk.
	Operation string `json:"operation"`
	// Team is set where one team's claims are an exception. "*" is every team that has no ruling of its own, and no team.
	Team    string `json:"team,omitempty"`
	Allowed bool   `json:"allowed"`
	Why     string `json:"why"`
	Line    *Line  `json:"line,omitempty"`
}

// Explain returns a ruling on each of an operation's needs, followed by any exceptions for teams.
func (p *Policy) Explain(actor *core.Actor, spec *op.Spec) (rulings []Ruling, _ error) {
	r := p.rightsOf(actor)
	for _, q := range questionsOf(spec) {
		general, err := r.rule(q, noTeam)
		if err != nil {
			return nil, err
		}
		rulings = append(rulings, general)
		if !general.Allowed {
			continue
		}
		others, err := r.rule(q, otherTeams)
		if err != nil {
			return nil, err
		}
		for _, team := range r.teams {
			ruling, err := r.rule(q, team)
			if err != nil {
				return nil, err
			}
			if ruling.Allowed != others.Allowed {
				rulings = append(rulings, ruling)
			}
		}
		if !others.Allowed {
			rulings = append(rulings, others)
		}
	}
	if actor.Holder == nil {
		return rulings, nil
	}
	theirs, err := p.Explain(actor.Holder, spec)
	for _, ruling := range theirs {
		ruling.Why = "for " + actor.Holder.Name + ", whose personal bot it is, " + ruling.Why
		rulings = append(rulings, ruling)
	}
	return rulings, err
}

func (r *rights) rule(q question, team string) (ruling Ruling, err error) {
	ruling = Ruling{Area: q.Area, Level: q.Level, Operation: q.operation, Team: team}
	switch ruling.Allowed, ruling.Line, err = r.policy.enforce(r.standing, q, team); {
	case ruling.Allowed:
		ruling.Why = "this line allows it, and none denies it"
	case ruling.Line != nil:
		ruling.Why = "this line denies it"
	case !r.standing.Covers(string(q.Area), string(q.Level), team):
		ruling.Why = "the firm has not granted it"
	default:
		ruling.Why = "no line allows it"
	}
	return ruling, err
}
