package authz

import (
	"slices"
	"strings"
	"sync"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// The teams that a question can be about, besides a real one.
const (
	noTeam     = ""
	otherTeams = "*"
)

// MainReads are the operations that stand for reading each area. Answers that span
// areas are asked about as these, so one that is denied cannot be had by way of a timeline.
var MainReads = map[core.Area]string{
	core.AreaClaims: "get_claim", core.AreaContacts: "get_contact", core.AreaLeads: "get_lead", core.AreaTasks: "list_tasks",
	core.AreaNotes: "list_claim_notes", core.AreaDocuments: "list_claim_documents", core.AreaEmail: "list_claim_emails",
	core.AreaCarriers: "search_carriers",
}

type question struct {
	op.Need
	// operation is empty unless a line names it.
	operation string
}

type answer struct {
	scope core.Scope
	err   error
}

// rights implements core.Rights for one standing.
type rights struct {
	policy   *Policy
	standing standing
	// teams are the only ones that can differ from all the others: those that the grant or a line names.
	teams []string
	// operations are those that a line singles out together with a team.
	operations []string
	// member is set for a personal bot.
	member  *rights
	answers sync.Map // question to answer
}

func (p *Policy) newRights(s standing) *rights {
	r := &rights{policy: p, standing: s, teams: strings.Fields(s.teams)}
	for _, line := range p.lines {
		if line.team == wildcard || !slices.Contains([]string{wildcard, s.subject, rolePrefix + s.role}, line.subject) ||
			(line.firm != wildcard && line.firm != s.firm) {
			continue
		}
		r.teams = append(r.teams, line.team)
		if line.operation != wildcard {
			r.operations = append(r.operations, line.operation)
		}
	}
	slices.Sort(r.teams)
	r.teams = slices.Compact(r.teams)
	return r
}

func (r *rights) reach(need op.Need, operation string) (core.Scope, error) {
	q := question{need, r.policy.ifNamed(operation)}
	kept, _ := r.answers.Load(q)
	a, ok := kept.(answer)
	if !ok {
		if a.scope, a.err = r.decide(q); a.err == nil && r.member != nil {
			a.scope, a.err = r.withinMember(q, a.scope)
		}
		r.answers.Store(q, a)
	}
	return a.scope, a.err
}

func (r *rights) decide(q question) (scope core.Scope, err error) {
	allowed, line, err := r.policy.enforce(r.standing, q, noTeam)
	if err != nil {
		return scope, err
	}
	if !allowed {
		return scope, r.refusal(q, line)
	}
	if scope.AllTeams, _, err = r.policy.enforce(r.standing, q, otherTeams); err != nil {
		return scope, err
	}
	for _, team := range r.teams {
		if allowed, _, err = r.policy.enforce(r.standing, q, team); err != nil {
			return core.Scope{}, err
		}
		if allowed != scope.AllTeams {
			scope.TeamIDs = append(scope.TeamIDs, team)
		}
	}
	return scope, nil
}

// refusal tells the caller who could change the answer: an owner, or only the operator.
func (r *rights) refusal(q question, denial *Line) error {
	switch {
	case denial != nil && denial.operation != wildcard:
		return core.Errorf(core.Forbidden, "This server's policy does not let you call %s.", denial.operation)
	case q.Area == "":
		return core.Errorf(core.Forbidden, "This server's policy does not let you do this.")
	case denial != nil:
		return core.AreaDenied(q.Area, q.Level)
	}
	return r.standing.closed(q)
}

// Reach implements core.Rights.
func (r *rights) Reach(area core.Area, level core.Level) (core.Scope, error) {
	var operation string
	if level == core.Read {
		operation = MainReads[area]
	}
	return r.reach(op.Need{Area: area, Level: level}, operation)
}

// Holds implements core.Rights.
func (r *rights) Holds(area core.Area, level core.Level) bool {
	_, err := r.reach(op.Need{Area: area, Level: level}, "")
	return err == nil
}

// Gains implements core.Rights.
func (r *rights) Gains(from, to *string) bool {
	if r.member != nil && r.member.Gains(from, to) {
		return true
	}
	for _, operation := range append([]string{""}, r.operations...) {
		for _, area := range core.Areas {
			for _, level := range []core.Level{core.Read, core.Write} {
				if scope, err := r.reach(op.Need{Area: area, Level: level}, operation); err == nil && scope.Reaches(to) && !scope.Reaches(from) {
					return true
				}
			}
		}
	}
	return false
}
