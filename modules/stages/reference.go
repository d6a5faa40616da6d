package stages

import (
	"fmt"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Reference describes the stages from the rules that judge a move.
func Reference() ports.Resource {
	var text strings.Builder
	fmt.Fprintf(&text, `# Stages

%s moves a claim. Going forward needs the checklist of every stage that is left behind, and going back needs none.
With dry_run it says what is missing and changes nothing. These are the standard items: a firm may have switched some off, and a
person may waive one on a claim, so go by next_step in get_claim_brief, or by %s. A bot can never waive or sign off.

A claim is closed or canceled with a close_reason (%s) and no checklist. One that has a settlement, or money
received after the contract, is closed only by a person, once it meets the checklist of settlement. Only a person reopens a claim.
`, changeStatus.Name, getChecklist.Name, strings.Join(otherReason.Values(), ", "))
	for _, stage := range ports.OpenStages {
		fmt.Fprintf(&text, "\n## %s\n\nPhase: %s. Next: %s. Leaving it needs:\n\n", stage, stage.Phase(), *after(stage))
		for _, r := range rules {
			if r.leaving != stage {
				continue
			}
			how := "with " + r.operation
			if r.who == core.Person {
				how = "by a person only"
			}
			if r.fixed {
				how += "; cannot be waived"
			}
			fmt.Fprintf(&text, "- `%s`: %s (%s).\n", r.key, r.label, how)
		}
	}
	return ports.Resource{
		Name: "stages", Title: "Stages", Description: "The stages of a claim, what leaving each one needs, and who can supply it.", Text: text.String(),
	}
}
