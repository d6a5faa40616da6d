package core

import (
	"context"
	"slices"
)

// Rights answers for areas other than an operation's own. A policy can close an
// area on some teams only, so each answer comes with the teams that it holds for.
type Rights interface {
	// Reach returns the teams on which another area's records may be used, or a refusal.
	Reach(area Area, level Level) (Scope, error)
	// Holds reports whether any of the area is open.
	Holds(area Area, level Level) bool
	// Gains reports whether anything that is closed on one team's claims is open on another's. Nil means no team.
	Gains(from, to *string) bool
}

// AllRights are Claimdesk's own.
type AllRights struct{}

// Reach implements Rights.
func (AllRights) Reach(Area, Level) (Scope, error) { return Scope{AllTeams: true}, nil }

// Holds implements Rights.
func (AllRights) Holds(Area, Level) bool { return true }

// Gains implements Rights.
func (AllRights) Gains(_, _ *string) bool { return false }

// Can reports whether an area is open on every claim that the call reaches.
// CanOn and Within give more to a caller who has it on only some.
func Can(ctx context.Context, area Area, level Level) bool { return Require(ctx, area, level) == nil }

// Require is Can as an error that names the area.
func Require(ctx context.Context, area Area, level Level) error {
	call := CallOf(ctx)
	reach, err := call.Rights.Reach(area, level)
	if err == nil && !reach.Covers(call.Scope) {
		return AreaDenied(area, level)
	}
	return err
}

// CanOn reports whether an area is open on a team's claims. Nil means no team.
func CanOn(ctx context.Context, teamID *string, area Area, level Level) bool {
	return RequireOn(ctx, teamID, area, level) == nil
}

// RequireOn is CanOn as an error that names the area.
func RequireOn(ctx context.Context, teamID *string, area Area, level Level) error {
	reach, err := CallOf(ctx).Rights.Reach(area, level)
	if err == nil && !reach.Reaches(teamID) {
		return AreaDenied(area, level)
	}
	return err
}

// Within confines the stores to the claims on which an area is open. If it is
// open on none, the context comes back as it was, with a refusal.
func Within(ctx context.Context, area Area, level Level) (context.Context, error) {
	reach, err := CallOf(ctx).Rights.Reach(area, level)
	if err != nil {
		return ctx, err
	}
	return Confine(ctx, reach), nil
}

// Confine keeps the stores to the part of the call's scope that is also in another.
func Confine(ctx context.Context, scope Scope) context.Context {
	call := *CallOf(ctx)
	if scope.Covers(call.Scope) {
		return ctx // the audit trail groups changes by their call
	}
	call.Scope = call.Scope.Meet(scope)
	return WithCall(ctx, &call)
}

// Meet returns the teams that are in both scopes.
func (s Scope) Meet(other Scope) Scope {
	switch {
	case s.Unlimited():
		return other
	case other.Unlimited():
		return s
	}
	both := Scope{AllTeams: s.AllTeams && other.AllTeams}
	for _, team := range slices.Concat(s.TeamIDs, other.TeamIDs) {
		if (s.Reaches(&team) && other.Reaches(&team)) != both.AllTeams && !slices.Contains(both.TeamIDs, team) {
			both.TeamIDs = append(both.TeamIDs, team)
		}
	}
	return both
}

// Covers reports whether every claim in the other scope is in this one.
func (s Scope) Covers(other Scope) bool {
	missed := func(team string) bool { return other.Reaches(&team) && !s.Reaches(&team) }
	return (s.AllTeams || !other.AllTeams) && !slices.ContainsFunc(s.TeamIDs, missed) && !slices.ContainsFunc(other.TeamIDs, missed)
}

// AreaDenied refuses an area that the operator's policy closes, which no owner can open.
func AreaDenied(area Area, level Level) *Error {
	err := Errorf(ForbiddenArea, "This server's policy denies you %s access to the %s area here. Only whoever runs the server can change that.", level, area)
	err.Area = area
	return err
}
