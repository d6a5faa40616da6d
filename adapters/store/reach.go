package store

import (
	"fmt"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// reach is how a table's rows relate to the caller's teams.
type reach int

const (
	// reachUnset is refused, so that a new table has to choose.
	reachUnset reach = iota
	// wholeFirm rows are open to every team.
	wholeFirm
	// byTeam rows have a team_id.
	byTeam
	// byClaim rows have a claim_id, and are in reach when that claim is.
	byClaim
	// byParty rows are contacts: out of reach when every claim that they are on is.
	byParty
)

// confine adds the filters that keep a query on a table to the call's firm and teams. Every read of a firm's records passes through it.
func (h *handle) confine(name string, r reach, filters []filter) ([]filter, error) {
	all := append(make([]filter, 0, len(filters)+2), where(name+".firm_id = ?", h.firmID()))
	all = append(all, filters...)
	switch {
	case r == reachUnset:
		return nil, fmt.Errorf("table %s declares no reach", name)
	case r == wholeFirm || h.call.Scope.Unlimited():
		return all, nil
	case r == byTeam:
		return append(all, where(h.teamFilter(name+".team_id"))), nil
	}
	inScope, teams := h.teamFilter("sc.team_id")
	if r == byClaim {
		return append(all, where("EXISTS (SELECT 1 FROM claims sc WHERE sc.firm_id = "+name+".firm_id AND sc.id = "+name+".claim_id AND "+inScope+")", teams)), nil
	}
	onClaims := "SELECT 1 FROM parties sp JOIN claims sc ON sc.firm_id = sp.firm_id AND sc.id = sp.claim_id" +
		" WHERE sp.firm_id = " + name + ".firm_id AND sp.contact_id = " + name + ".id"
	return append(all, where("(NOT EXISTS ("+onClaims+") OR EXISTS ("+onClaims+" AND "+inScope+"))", teams)), nil
}

// scoped starts a GORM query on a table's rows in reach.
func (h *handle) scoped(name string, r reach, filters ...filter) *gorm.DB {
	q := h.orm.Table(name)
	if core.CallOf(q.Statement.Context) != h.call { // a write's handle is older than its call
		q.Statement.Context = core.WithCall(q.Statement.Context, h.call)
	}
	filters, err := h.confine(name, r, filters)
	_ = q.AddError(err) // it returns what it keeps
	for _, f := range filters {
		q = f.narrow(q, name)
	}
	return q
}

// teamFilter is the SQL condition that a claim's team column is in the call's scope.
func (h *handle) teamFilter(column string) (string, []string) {
	scope := h.call.Scope
	if scope.AllTeams {
		return "(" + column + " IS NULL OR " + column + " NOT IN ?)", scope.TeamIDs
	}
	return column + " IN ?", scope.TeamIDs // GORM writes an empty list as (NULL), which matches nothing
}
