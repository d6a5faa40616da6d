// Package authz asks Casbin who may use which area, in which operation, on which teams.
package authz

import (
	"fmt"
	"strings"
	"sync"

	"github.com/casbin/casbin/v3"
	"github.com/casbin/casbin/v3/model"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Policy implements op.Policy. It never changes once made.
type Policy struct {
	mu       sync.Mutex // guards the enforcer
	enforcer *casbin.Enforcer
	lines    []Line
	byRule   map[string]*Line
	// named holds the firms, subjects and operations that some line singles out.
	named map[string]bool
	// rights holds the *rights of each standing that has called.
	rights sync.Map
}

// New joins a Casbin model to policy lines.
func New(modelText string, lines []Line) (*Policy, error) {
	m, err := model.NewModelFromString(modelText)
	if err != nil {
		return nil, fmt.Errorf("read the access model: %w", err)
	}
	p := &Policy{lines: lines, byRule: map[string]*Line{}, named: map[string]bool{}}
	if p.enforcer, err = casbin.NewEnforcer(m); err != nil {
		return nil, fmt.Errorf("read the access model: %w", err)
	}
	for _, line := range lines {
		if _, err := p.enforcer.AddPolicy(line.rule()); err != nil {
			return nil, fmt.Errorf("%s: %w", line.place(), err)
		}
		p.named[line.firm], p.named[line.subject], p.named[line.operation] = true, true, true
		p.byRule[strings.Join(line.rule(), ",")] = &line
	}
	return p, nil
}

// Authorize implements op.Policy.
func (p *Policy) Authorize(actor *core.Actor, spec *op.Spec) (core.Scope, core.Rights, error) {
	r := p.rightsOf(actor)
	scope := core.Scope{AllTeams: true}
	for _, q := range questionsOf(spec) {
		reach, err := r.reach(q.Need, q.operation)
		if err != nil {
			return core.Scope{}, nil, err
		}
		scope = scope.Meet(reach)
	}
	return scope, r, nil
}

func questionsOf(spec *op.Spec) []question {
	var questions []question
	for _, need := range needsOf(spec) {
		if questions = append(questions, question{need, spec.Name}); spec.Repeats != "" {
			questions = append(questions, question{need, spec.Repeats})
		}
	}
	return questions
}

// needsOf gives an operation that needs no area a need all the same, so that a line can deny it.
func needsOf(spec *op.Spec) []op.Need {
	if needs := spec.Needs(); len(needs) > 0 {
		return needs
	}
	if spec.Kind == op.Read {
		return []op.Need{{Level: core.Read}}
	}
	return []op.Need{{Level: core.Write}}
}

func (p *Policy) rightsOf(actor *core.Actor) *rights {
	s := p.standingOf(actor)
	kept, ok := p.rights.Load(s)
	if !ok {
		kept, _ = p.rights.LoadOrStore(s, p.newRights(s))
	}
	r, _ := kept.(*rights)
	if actor.Holder != nil {
		return p.heldTo(r, p.rightsOf(actor.Holder))
	}
	return r
}

// ifNamed returns a name that some line singles out. All the others are alike to the policy, and become "".
func (p *Policy) ifNamed(name string) string {
	if p.named[name] {
		return name
	}
	return ""
}

// enforce returns Casbin's answer and the line that gave it. There is none when no line matches.
func (p *Policy) enforce(s standing, q question, team string) (bool, *Line, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	allowed, rule, err := p.enforcer.EnforceEx(s.firm, s.subject, rolePrefix+s.role, string(q.Area), string(q.Level), q.operation, team, s)
	return allowed, p.byRule[strings.Join(rule, ",")], err
}
