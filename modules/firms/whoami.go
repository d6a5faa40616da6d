package firms

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var whoami = op.Spec{
	Name: "whoami", Title: "Who am I",
	Description: "Start here. This bot's firm, access, teams and budgets, today's date, and the firm's instructions.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/me"), Weight: op.Free,
}

type identity struct {
	Bot *core.Ref `json:"bot,omitempty"`
	// ActsFor is the member whose personal bot this is.
	ActsFor               *core.Ref          `json:"acts_for,omitempty"`
	Member                *core.Ref          `json:"member,omitempty"`
	Role                  core.Role          `json:"role,omitempty"`
	Firm                  identityFirm       `json:"firm"`
	Access                core.Access        `json:"access"`
	LimitedAreas          []core.Area        `json:"limited_areas,omitempty"` // open only in part, by the server's policy
	AllTeams              bool               `json:"all_teams"`
	Teams                 []core.Ref         `json:"teams"`
	FirmInstructions      *core.Instructions `json:"firm_instructions"`
	RateLimit             *rateLimit         `json:"rate_limit"`
	RequireIdempotencyKey bool               `json:"require_idempotency_key"`
	DailyQuota            *core.Budget       `json:"daily_quota,omitempty"`
	MCP                   identityMCP        `json:"mcp"`
}

type identityMCP struct {
	ReadOnly      bool         `json:"read_only"`
	SessionBudget *core.Budget `json:"session_budget,omitempty"`
}

type identityFirm struct {
	core.Ref
	Timezone     string            `json:"timezone"`
	Today        core.Date         `json:"today"`
	Subscription core.Subscription `json:"subscription"`
}

type rateLimit struct {
	PerMinute int `json:"per_minute"`
}

func (m *Module) whoami(ctx context.Context, _ op.None) (me identity, err error) {
	actor, scope := core.ActorOf(ctx), core.CallOf(ctx).Scope
	firm := actor.Firm
	me = identity{
		Firm:             identityFirm{core.Ref{ID: firm.ID, Name: firm.Name}, firm.Zone.String(), core.Today(ctx), firm.Subscription},
		Access:           core.Access{},
		AllTeams:         scope.Unlimited(),
		Teams:            []core.Ref{},
		FirmInstructions: firm.Instructions(), RequireIdempotencyKey: firm.RequireKey, MCP: identityMCP{ReadOnly: firm.MCPReadOnly},
	}
	if me.DailyQuota, me.MCP.SessionBudget, err = op.Budgets(ctx); err != nil {
		return me, err
	}
	self, areas := &core.Ref{ID: actor.ID, Name: actor.Name}, core.BotAreas
	if actor.Kind == core.Bot {
		me.Bot = self
		if actor.Holder != nil {
			me.ActsFor = &core.Ref{ID: actor.Holder.ID, Name: actor.Holder.Name}
		}
		if m.RateLimit > 0 {
			me.RateLimit = &rateLimit{m.RateLimit}
		}
	} else {
		me.Member, me.Role, areas = self, actor.Role, core.Areas
	}
	for _, area := range areas {
		me.Access[area] = core.Off
		for _, level := range []core.Level{core.Read, core.Write} {
			if core.CallOf(ctx).Rights.Holds(area, level) {
				me.Access[area] = level
			}
		}
		if level := me.Access[area]; level != core.Off && (!core.Can(ctx, area, core.Read) || !core.Can(ctx, area, level)) {
			me.LimitedAreas = append(me.LimitedAreas, area)
		}
	}
	if me.AllTeams {
		return me, nil
	}
	teams, err := m.Store.Teams(ctx)
	me.Teams = refs(teams, func(team ports.Team) bool { return scope.Reaches(&team.ID) })
	return me, err
}
