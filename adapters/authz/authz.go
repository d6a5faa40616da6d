// Package authz asks Casbin who may use which area, in which operation, on which teams.
package authz

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/casbin/casbin/v2"
	"github.com/casbin/casbin/v2/model"
	stringadapter "github.com/casbin/casbin/v2/persist/string-adapter"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// The teams that a question can be about, besides a real one.
const (
	noTeam     = ""
	otherTeams = "*"
)

// Policy implements op.Policy. It never changes once made.
type Policy struct {
	mu       sync.Mutex // guards the enforcer
	enforcer *casbin.Enforcer
	// namedTeams are the teams that policy lines single out.
	namedTeams []string
	// answers holds an *answers per actor id.
	answers sync.Map
}

// answers are the decisions made for one version of an actor. A change to the
// actor changes its version, so none can be stale.
type answers struct {
	version    int64
	operations sync.Map // name to decision
	areas      sync.Map // op.Need to bool
}

type decision struct {
	scope core.Scope
	err   error
}

// New reads a Casbin model and policy.
func New(modelText, policyText string) (*Policy, error) {
	m, err := model.NewModelFromString(modelText)
	if err != nil {
		return nil, fmt.Errorf("read the access model: %w", err)
	}
	enforcer, err := casbin.NewEnforcer(m, stringadapter.NewAdapter(policyText))
	if err != nil {
		return nil, fmt.Errorf("read the access policy: %w", err)
	}
	lines, err := enforcer.GetPolicy()
	p := &Policy{enforcer: enforcer}
	const teamColumn = 5
	for _, line := range lines {
		if team := line[teamColumn]; team != otherTeams {
			p.namedTeams = append(p.namedTeams, team)
		}
	}
	return p, err
}

func (p *Policy) answersFor(actor *core.Actor) *answers {
	kept, _ := p.answers.Load(actor.ID)
	a, _ := kept.(*answers)
	if a == nil || a.version != actor.Version {
		a = &answers{version: actor.Version}
		p.answers.Store(actor.ID, a)
	}
	return a
}

// Authorize implements op.Policy.
func (p *Policy) Authorize(actor *core.Actor, spec *op.Spec) (core.Scope, error) {
	known := &p.answersFor(actor).operations
	kept, _ := known.Load(spec.Name)
	d, ok := kept.(decision)
	if !ok {
		d.scope, d.err = p.decide(actor, spec)
		known.Store(spec.Name, d)
	}
	return d.scope, d.err
}

// Allows implements op.Policy.
func (p *Policy) Allows(actor *core.Actor, area core.Area, level core.Level) bool {
	need, known := op.Need{Area: area, Level: level}, &p.answersFor(actor).areas
	kept, _ := known.Load(need)
	allowed, ok := kept.(bool)
	if !ok {
		allowed, _ = p.enforce(actor, need, "", noTeam) // an error refuses
		known.Store(need, allowed)
	}
	return allowed
}

func (p *Policy) decide(actor *core.Actor, spec *op.Spec) (core.Scope, error) {
	needs := spec.Needs()
	if len(needs) == 0 {
		needs = []op.Need{{Level: core.Read}}
	}
	var failure error
	refused := func(team string) int {
		return slices.IndexFunc(needs, func(need op.Need) bool {
			allowed, err := p.enforce(actor, need, spec.Name, team)
			failure = errors.Join(failure, err)
			return !allowed
		})
	}

	if i := refused(noTeam); i >= 0 && failure == nil {
		if need := needs[i]; need.Area != "" && !p.Allows(actor, need.Area, need.Level) {
			return core.Scope{}, core.AreaClosed(actor, need.Area, need.Level)
		}
		return core.Scope{}, core.Errorf(core.Forbidden, "This server's policy does not let you call %s.", spec.Name)
	}
	// Only a team that the grant or the policy names can differ from all the others.
	scope := core.Scope{AllTeams: refused(otherTeams) < 0}
	for _, team := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(actor.TeamIDs, p.namedTeams)))) {
		if (refused(team) < 0) != scope.AllTeams {
			scope.TeamIDs = append(scope.TeamIDs, team)
		}
	}
	return scope, failure
}

func (p *Policy) enforce(actor *core.Actor, need op.Need, operation, team string) (bool, error) {
	role := "role:" + string(actor.Role)
	if actor.Kind == core.Bot {
		role = "role:bot"
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.enforcer.Enforce(actor.Firm.ID, string(actor.Kind)+":"+actor.ID, role,
		string(need.Area), string(need.Level), operation, team, grant{actor})
}

// grant is what the firm gave an actor, for the model's matcher to consult.
type grant struct{ actor *core.Actor }

// Covers reports whether the grant includes an area and a team. A member's areas come from their role alone.
func (g grant) Covers(area, level, team string) bool {
	if g.actor.Kind == core.Bot && area != "" && !g.actor.Access[core.Area(area)].Covers(core.Level(level)) {
		return false
	}
	return team == noTeam || g.actor.AllTeams || slices.Contains(g.actor.TeamIDs, team)
}
