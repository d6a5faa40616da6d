package authz

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Names are what a policy can refer to on one server.
type Names struct {
	Operations []*op.Spec
	// Firms gives the firm of each "firm:ID", "bot:ID", "member:ID" and "team:ID". With nil,
	// there is no data to ask, and neither ids nor plugins' tools are checked.
	Firms map[string]string
	// Accepted are the lines of the operator's policy that the server last took.
	Accepted []Line
}

// firmWide areas hold nothing that belongs to a team.
var firmWide = []core.Area{core.AreaCarriers, core.AreaSettings, core.AreaBots, core.AreaAccount}

// Check refuses each of an operator's lines that would not do what it seems to say.
func (n Names) Check(lines []Line) error {
	var faults []error
	for _, line := range lines {
		checks := []func(Line) error{checkSense, n.checkIDs}
		if !n.excuses(line) {
			checks = append(checks, n.checkOperation)
		}
		for _, check := range checks {
			if err := check(line); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", line.place(), err))
				break
			}
		}
	}
	return errors.Join(faults...)
}

// excuses reports whether a line may name a plugin's tool that is not there. Removing
// or upgrading a plugin must not spoil a file that was good, and so stop the server.
func (n Names) excuses(l Line) bool {
	_, _, ofPlugin := op.SplitPluginName(l.operation)
	return ofPlugin && (n.Firms == nil || slices.ContainsFunc(n.Accepted, func(old Line) bool { return slices.Equal(old.rule(), l.rule()) }))
}

// Dormant returns those of the checked lines whose plugin's tool has gone or changed.
func (n Names) Dormant(lines []Line) []Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return n.Firms == nil || n.checkOperation(l) == nil })
}

func checkSense(l Line) error {
	switch {
	case l.effect == allow && (l.subject == rolePrefix+botRole || strings.HasPrefix(l.subject, string(core.Bot)+":")):
		return errors.New("a bot has what its firm's owner granted it, and a policy can only deny it things")
	case l.team != wildcard && slices.Contains(firmWide, core.Area(l.area)):
		return fmt.Errorf("the %s area is not divided among teams, so the team must be *", l.area)
	case l.team != wildcard && l.effect == allow && l.area == wildcard:
		return errors.New("to allow something on one team, name the area: some areas are not divided among teams")
	}
	return nil
}

// Find returns the named operation, or an error that suggests the nearest name.
func (n Names) Find(operation string) (*op.Spec, error) {
	var names []string
	for _, spec := range n.Operations {
		if spec.Name == operation {
			return spec, nil
		}
		names = append(names, spec.Name)
	}
	return nil, fmt.Errorf("there is no operation %q; did you mean %s?", operation, op.Nearest(operation, names))
}

func (n Names) checkOperation(l Line) error {
	if l.operation == wildcard {
		return nil
	}
	spec, err := n.Find(l.operation)
	if err == nil && !slices.ContainsFunc(needsOf(spec), l.bearsOn) {
		return fmt.Errorf("%s does not use that area at that level, so the line would never apply; with * for both, it would", l.operation)
	}
	return err
}

// bearsOn reports whether the line's area and level take in a need, as the model's matcher has it.
func (l Line) bearsOn(need op.Need) bool {
	widest := core.Write
	if l.effect == deny {
		widest = core.Read
	}
	return slices.Contains([]string{wildcard, string(need.Area)}, l.area) && slices.Contains([]string{wildcard, string(need.Level), string(widest)}, l.level)
}

func (n Names) checkIDs(l Line) error {
	var firmID string
	for _, name := range []string{"firm:" + l.firm, l.subject, "team:" + l.team} {
		kind, id, _ := strings.Cut(name, ":")
		if n.Firms == nil || slices.Contains([]string{"firm:*", wildcard, "team:*"}, name) || kind+":" == rolePrefix {
			continue
		}
		switch owner := n.Firms[name]; {
		case owner == "":
			return fmt.Errorf("no %s on this server has the id %q", kind, id)
		case firmID != "" && owner != firmID:
			return fmt.Errorf("the %s %s is of another firm than the rest of the line, so it would never apply", kind, id)
		default:
			firmID = owner
		}
	}
	return nil
}
