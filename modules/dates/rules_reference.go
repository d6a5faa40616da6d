package dates

import (
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const referenceOpening = `# Deadline rules

These are the rules that this server has loaded. They are not legal advice. A state that is not here has none, which does not mean that nothing is due.

Never count a deadline yourself. Set the date that it runs from with update_claim, and read the result, with its arithmetic, from
list_claim_deadlines, where waiting_on names the dates that are still needed.

- A duty is missed when its time passes, but can be done late.
- A bar ends a right of the client's. It cannot be met late, and is still watched after the claim closes.
- A window is a right that need not be used, and expires quietly.
`

// Reference describes the packs that are loaded.
func (b *RuleBook) Reference() ports.Resource {
	var text strings.Builder
	text.WriteString(referenceOpening)
	for _, p := range b.packs {
		fmt.Fprintf(&text, "\n## %s\n\nFor a claim whose %s.\n\n", p.Name, p.coverage())
		for i := range p.Rules {
			text.WriteString(p.Rules[i].describe())
		}
	}
	return ports.Resource{
		Name: "deadline-rules", Title: "Deadline rules", Text: text.String(),
		Description: "Every legal deadline that this server figures: its trigger, period, citation and who owes it.",
	}
}

func (p *pack) coverage() string {
	if p.State != "" {
		return "loss_state is " + string(p.State)
	}
	return "policy_type is " + string(p.Policy) + phrase(", or is not known while its loss_type mentions %s", p.Perils)
}

func (r *rule) describe() string {
	sentences := []string{fmt.Sprintf("- `%s`: %s. %s. A %s of the %s's.", r.ID, r.Title, r.Citation, r.Kind, r.OwedBy)}
	add := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if len(r.Versions) == 0 {
		add("Due %s after %s.", r.Count, r.Trigger)
	} else {
		periods := make([]string, len(r.Versions))
		for i, v := range r.Versions {
			periods[i] = v.describe()
		}
		add("Runs from %s, for a period that goes by %s: %s.", r.Trigger, r.DatedBy, strings.Join(periods, "; "))
	}
	if r.EachSupplemental {
		add("Runs again from each of %s.", supplementalNotice)
	}
	if e := r.Extension; e != nil {
		add("Longer by %s%s.", e.Count, e.When.proviso())
	}
	for _, b := range r.NotBefore {
		add("No earlier than %s after %s%s.", b.Count, b.Trigger, b.When.proviso())
	}
	for _, b := range r.NotAfter {
		add("No later than %s after %s%s.", b.Count, b.Trigger, b.When.proviso())
	}
	if r.RollForward {
		add("Moves to the next business day from a weekend or holiday.")
	}
	sentences = append(sentences, phrase("Met by %s.", r.MetBy), phrase("Only where policy_type is %s.", r.Policies), strings.TrimSpace(r.Note))
	return core.JoinWords(" ", sentences...) + "\n"
}

func (v version) describe() string {
	since := "before that"
	if v.Since != nil {
		since = "from " + v.Since.String()
	}
	return since + ", " + v.Count.String() + phrase(" (only for %s)", v.Perils) + phrase(" (not for %s)", v.ExceptPerils)
}

func (c condition) proviso() string {
	if c == "" {
		return ""
	}
	return " when " + string(c) + " is true"
}

// phrase puts alternatives into a format, and is empty if there are none.
func phrase[T ~string](format string, alternatives []T) string {
	if len(alternatives) == 0 {
		return ""
	}
	return fmt.Sprintf(format, strings.Join(core.Names(alternatives...), " or "))
}
