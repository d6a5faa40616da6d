package authz

import (
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// botRole is the role that every bot has, for lines that are about them all.
const botRole = "bot"

// standing is all that a decision can depend on. Answers are kept under it, so
// none can be stale, and callers whom nothing tells apart share them.
type standing struct {
	// firm and subject are empty unless a line names them.
	firm, subject string
	role          string
	// reads and writes have a bit for each of core.BotAreas.
	reads, writes uint32
	allTeams      bool
	teams         string // ids, joined by spaces
}

func (p *Policy) standingOf(actor *core.Actor) standing {
	s := standing{
		firm: p.ifNamed(actor.Firm.ID), subject: p.ifNamed(string(actor.Kind) + ":" + actor.ID), role: string(actor.Role), allTeams: actor.AllTeams,
	}
	if !actor.AllTeams {
		s.teams = strings.Join(actor.TeamIDs, " ")
	}
	if actor.Kind != core.Bot {
		return s
	}
	s.role = botRole
	for i, area := range core.BotAreas {
		level := actor.Access[area]
		if level.Covers(core.Read) {
			s.reads |= 1 << i
		}
		if level.Covers(core.Write) {
			s.writes |= 1 << i
		}
	}
	return s
}

// Covers reports, to the model's matcher, whether what the firm granted includes
// an area and a team. A member's areas come from the policy alone.
func (s standing) Covers(area, level, team string) bool {
	if s.role == botRole && area != "" {
		granted := s.writes
		if core.Level(level) == core.Read {
			granted = s.reads
		}
		if i := slices.Index(core.BotAreas, core.Area(area)); i < 0 || granted&(1<<i) == 0 {
			return false
		}
	}
	return team == noTeam || s.allTeams || slices.Contains(strings.Fields(s.teams), team)
}

// closed is the refusal of an area that the firm's grant, or the role, does not include.
func (s standing) closed(q question) error {
	actor := &core.Actor{Kind: core.Member, Role: core.Role(s.role)}
	if s.role == botRole {
		actor.Kind = core.Bot
	}
	return core.AreaClosed(actor, q.Area, q.Level)
}
