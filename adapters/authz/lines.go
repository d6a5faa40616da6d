package authz

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	wildcard   = "*"
	rolePrefix = "role:"
	allow      = "allow"
	deny       = "deny"
	layout     = "p, firm, subject, area, level, operation, team, effect"
	// MaxLines keeps a caller's first decisions, each of which reads every line, quick.
	MaxLines = 5000
)

// Line is one rule of a policy, and where it was written.
type Line struct {
	File   string `json:"file"`
	Number int    `json:"number"`
	Text   string `json:"text"`

	firm, subject, area, level, operation, team, effect string
}

func (l Line) rule() []string {
	return []string{l.firm, l.subject, l.area, l.level, l.operation, l.team, l.effect}
}

func (l Line) place() string { return fmt.Sprintf("%s line %d", l.File, l.Number) }

// Parse reads a policy's rules, and refuses every line that is not one. Casbin's
// own readers skip or accept such lines, which would then deny nothing.
func Parse(file, text string) (lines []Line, _ error) {
	var faults []error
	for i, written := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		written, _, _ = strings.Cut(written, "#")
		line := Line{File: file, Number: i + 1, Text: strings.TrimSpace(written)}
		if line.Text == "" {
			continue
		}
		if len(lines)+len(faults) == MaxLines {
			return nil, fmt.Errorf("%s: a policy can have at most %d rules", line.place(), MaxLines)
		}
		if err := line.parse(); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", line.place(), err))
		} else {
			lines = append(lines, line)
		}
	}
	return lines, errors.Join(faults...)
}

func (l *Line) parse() error {
	fields := strings.Split(l.Text, ",")
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	if len(fields) != 8 || fields[0] != "p" || slices.Contains(fields, "") {
		return fmt.Errorf("a rule has eight fields (%s), with * for any", layout)
	}
	l.firm, l.subject, l.area, l.level, l.operation, l.team, l.effect = fields[1], fields[2], fields[3], fields[4], fields[5], fields[6], fields[7]
	switch kind, name, _ := strings.Cut(l.subject, ":"); {
	case kind+":" == rolePrefix:
		if err := oneOf("role", name, append(core.Role("").Values(), botRole)); err != nil {
			return err
		}
	case l.subject != wildcard && (name == "" || (kind != string(core.Bot) && kind != string(core.Member))):
		return fmt.Errorf("the subject must be *, role:NAME, bot:ID or member:ID, not %q", l.subject)
	}
	for _, err := range []error{
		oneOf("area", l.area, append(core.Names(core.Areas...), wildcard)),
		oneOf("level", l.level, append(core.Names(core.Read, core.Write), wildcard)),
		oneOf("effect", l.effect, []string{allow, deny}),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}

func oneOf(noun, written string, known []string) error {
	if slices.Contains(known, written) {
		return nil
	}
	return fmt.Errorf("there is no %s %q; did you mean %s? They are: %s", noun, written, op.Nearest(written, known), strings.Join(known, ", "))
}
