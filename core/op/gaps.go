package op

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
)

// Gaps is embedded in a reply whose parts stand for other operations. It says
// what the reply lacks, so that nobody takes a missing part for an empty one.
type Gaps struct {
	OmittedAreas []core.Area `json:"omitted_areas,omitempty"`
	// Omitted names the parts that the caller may not see.
	Omitted []string `json:"omitted,omitempty"`
	// Truncated names the parts that were cut to size.
	Truncated []Cut `json:"truncated,omitempty"`
}

// Cut is a part of a reply, and the operation that has all of it.
type Cut struct {
	Part string `json:"part"`
	What Loss   `json:"what"`
	See  string `json:"see"`
}

// Loss is what a cut took.
type Loss string

// A text that was cut ends in an ellipsis.
const (
	Rows  Loss = "rows"
	Texts Loss = "text"
)

// Part reads a part with the caller's access to an operation. If they have none, it notes the gap instead.
func (g *Gaps) Part(ctx context.Context, part, operation string, read func(context.Context) error) error {
	ctx, err := As(ctx, operation)
	if err == nil {
		err = read(ctx)
	}
	switch {
	case core.Is(err, core.ForbiddenArea):
		if area := core.AsError(err).Area; !slices.Contains(g.OmittedAreas, area) {
			g.OmittedAreas = append(g.OmittedAreas, area)
		}
	case !core.Is(err, core.Forbidden):
		return err
	}
	if !slices.Contains(g.Omitted, part) {
		g.Omitted = append(g.Omitted, part)
	}
	return nil
}

// PartOf is Part for one claim, given by its team, on which the policy may close the operation.
func (g *Gaps) PartOf(ctx context.Context, teamID *string, part, operation string, read func(context.Context) error) error {
	return g.Part(ctx, part, operation, func(ctx context.Context) error {
		if core.CallOf(ctx).Scope.Reaches(teamID) {
			return read(ctx)
		}
		return closedOn(ctx, teamID, operation)
	})
}

// closedOn says why an operation does not reach a team's claims.
func closedOn(ctx context.Context, teamID *string, name string) error {
	r, err := admittedOf(ctx)
	if err != nil {
		return err
	}
	operation, err := r.dispatcher.catalogue.Find(name)
	if err != nil {
		return err
	}
	for _, need := range operation.Needs() {
		if err := core.RequireOn(ctx, teamID, need.Area, need.Level); err != nil {
			return err
		}
	}
	return core.Errorf(core.Forbidden, "This server's policy does not let you call %s on this claim.", name)
}

// CutIf notes that a part was cut, if it was.
func (g *Gaps) CutIf(was bool, cut Cut) {
	if was && !slices.Contains(g.Truncated, cut) {
		g.Truncated = append(g.Truncated, cut)
	}
}
