package app

import (
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/adapters/authz"
	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// PolicyCheck is what a valid policy file would change.
type PolicyCheck struct {
	Valid bool `json:"valid"`
	// IDsChecked is false where there was no data to look the file's ids and plugins' tools up in.
	IDsChecked bool           `json:"ids_checked"`
	Changes    []AccessChange `json:"changes"`
	// Dormant lines name a plugin's tool that has gone or changed since the server accepted them.
	Dormant []authz.Line `json:"dormant,omitempty"`
}

// AccessChange lists, for one caller, the operations that would differ.
type AccessChange struct {
	Caller core.Party `json:"caller"`
	Firm   core.Ref   `json:"firm"`
	Gains  []string   `json:"gains,omitempty"`
	Loses  []string   `json:"loses,omitempty"`
	// MoreTeams and FewerTeams stay open, but on other claims than before.
	MoreTeams  []string `json:"more_teams,omitempty"`
	FewerTeams []string `json:"fewer_teams,omitempty"`
}

// CheckPolicy validates a file, and compares it with the policy in force for every active member and bot.
func (a *App) CheckPolicy(ctx context.Context, path string, checkIDs bool) (PolicyCheck, error) {
	file, err := readPolicy(path)
	if err != nil {
		return PolicyCheck{}, err
	}
	names, err := a.policyNames(ctx)
	if err != nil {
		return PolicyCheck{}, err
	}
	if !checkIDs {
		names.Firms = nil
	}
	proposed, dormant, err := compilePolicy(file, names)
	if err != nil {
		return PolicyCheck{}, err
	}
	known, err := store.NewSystem(a.db).Names(ctx)
	check := PolicyCheck{Valid: true, IDsChecked: checkIDs, Changes: []AccessChange{}, Dormant: dormant}
	for _, named := range known {
		kind := core.ActorKind(named.Kind)
		if kind != core.Bot && kind != core.Member {
			continue
		}
		actor, err := a.Actors.ByID(ctx, kind, named.ID)
		if core.Is(err, core.Unauthorized) {
			continue
		} else if err != nil {
			return check, err
		}
		if change := compareAccess(actor, names.Operations, &a.policy, proposed); len(change.Gains)+len(change.Loses)+len(change.MoreTeams)+len(change.FewerTeams) > 0 {
			check.Changes = append(check.Changes, change)
		}
	}
	return check, err
}

func compareAccess(actor *core.Actor, operations []*op.Spec, now, proposed op.Policy) AccessChange {
	change := AccessChange{Caller: actor.Party, Firm: core.Ref{ID: actor.Firm.ID, Name: actor.Firm.Name}}
	for _, spec := range operations {
		if forPeopleOnly(actor, spec) {
			continue
		}
		before, _, refusedBefore := now.Authorize(actor, spec)
		after, _, refusedAfter := proposed.Authorize(actor, spec)
		switch {
		case refusedBefore != nil && refusedAfter == nil:
			change.Gains = append(change.Gains, spec.Name)
		case refusedBefore == nil && refusedAfter != nil:
			change.Loses = append(change.Loses, spec.Name)
		default:
			if !before.Covers(after) {
				change.MoreTeams = append(change.MoreTeams, spec.Name)
			}
			if !after.Covers(before) {
				change.FewerTeams = append(change.FewerTeams, spec.Name)
			}
		}
	}
	return change
}

func forPeopleOnly(actor *core.Actor, spec *op.Spec) bool {
	return actor.Kind == core.Bot && spec.Audience == op.People
}

// PolicyExplanation says why a caller may or may not call an operation.
type PolicyExplanation struct {
	Caller    core.Party `json:"caller"`
	Operation string     `json:"operation"`
	Allowed   bool       `json:"allowed"`
	// Refusal is what the caller would be told.
	Refusal string         `json:"refusal,omitempty"`
	Rulings []authz.Ruling `json:"rulings,omitempty"`
}

// ExplainPolicy takes a member's email address, or the id of a member or bot as a policy writes it or bare.
func (a *App) ExplainPolicy(ctx context.Context, caller, operation string) (out PolicyExplanation, err error) {
	actor, err := a.findCaller(ctx, caller)
	if err != nil {
		return out, err
	}
	names, err := a.policyNames(ctx)
	if err != nil {
		return out, err
	}
	spec, err := names.Find(operation)
	if err != nil {
		return out, err
	}
	out = PolicyExplanation{Caller: actor.Party, Operation: spec.Name, Allowed: true}
	// The runner, and not the policy alone, so that a subscription or a people-only operation shows too.
	if err := op.NewRunner(a.db, &a.policy, a.config.Clock).Read(ctx, actor, spec, func(context.Context) error { return nil }); err != nil {
		out.Allowed, out.Refusal = false, err.Error()
	}
	if !forPeopleOnly(actor, spec) {
		out.Rulings, err = a.policy.current.Load().Explain(actor, spec)
	}
	return out, err
}

func (a *App) findCaller(ctx context.Context, caller string) (*core.Actor, error) {
	if strings.Contains(caller, "@") {
		return a.Actors.ByEmail(ctx, caller)
	}
	id := caller[strings.Index(caller, ":")+1:]
	actor, err := a.Actors.ByID(ctx, core.Bot, id)
	if core.Is(err, core.Unauthorized) {
		actor, err = a.Actors.ByID(ctx, core.Member, id)
	}
	if core.Is(err, core.Unauthorized) {
		err = core.Errorf(core.NotFound, "No active bot or member has the id %q.", id)
	}
	return actor, err
}
