package authz

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
)

// personal is the standing of a personal bot, and of the member whom it is held to.
type personal struct{ bot, member standing }

// heldTo returns a bot's rights, cut down to what a member's also allow.
func (p *Policy) heldTo(bot, member *rights) *rights {
	key := personal{bot.standing, member.standing}
	kept, ok := p.rights.Load(key)
	if !ok {
		kept, _ = p.rights.LoadOrStore(key, &rights{
			policy: p, standing: bot.standing, teams: bot.teams, operations: slices.Concat(bot.operations, member.operations), member: member,
		})
	}
	r, _ := kept.(*rights)
	return r
}

// withinMember narrows the bot's own answer to a question.
func (r *rights) withinMember(q question, own core.Scope) (core.Scope, error) {
	scope, err := r.member.reach(q.Need, q.operation)
	if err == nil || core.Is(err, core.Internal) {
		return own.Meet(scope), err
	}
	refusal := *core.AsError(err) // the member's own is kept for them
	refusal.Message = "This is a personal bot, so it can do only what its member can. " + refusal.Message
	return core.Scope{}, &refusal
}
