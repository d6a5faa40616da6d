package dates

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// guard keeps a program from easing a legal deadline unseen, whichever fact it changed.
// On an open claim a person is asked to check. Nobody works a closed one, so there it is refused.
func (k *Keeper) guard(ctx context.Context, claim ports.Claim, stored, kept, added []Deadline) error {
	actor := core.ActorOf(ctx)
	if !actor.Automated() {
		return nil
	}
	var eased []string
	for i, was := range stored {
		was.watch(claim.Status.Open())
		now := &kept[i]
		if now.Status == Superseded {
			now = successor(*now, added)
		}
		// Recording in good time what a bar asks for is everyday work on an open claim.
		how := easing(was, now, !claim.Status.Open() || was.DueAt.Before(core.Now(ctx)))
		switch {
		case how == "":
		case !claim.Status.Open():
			return core.Errorf(core.Forbidden, "This change would lift or postpone a deadline that ends a right of the client's (%s, %s). "+
				"Only a person can make it on a claim that is no longer open.", was.Rule, was.DueDate)
		default:
			eased = append(eased, fmt.Sprintf("%s: was due %s, and %s.", was.Title, was.DueDate, how))
		}
	}
	if len(eased) == 0 {
		return nil
	}
	who := actor.Name
	if actor.Plugin != nil {
		who = "the " + actor.Plugin.Name + " plugin"
	}
	return k.Tasks.AskPerson(ctx, claim, "Check the legal deadlines that "+who+" eased",
		"The claim's activity shows which facts were changed. If they are wrong, correct them and the deadlines return.\n\n"+strings.Join(eased, "\n"))
}

func successor(d Deadline, added []Deadline) *Deadline {
	if i := slices.IndexFunc(added, func(next Deadline) bool { return next.ID == d.SupersededBy }); i >= 0 {
		return &added[i]
	}
	return nil
}

// easing says how a deadline that was in view has become less pressing, or returns "". Now is nil if it has gone.
func easing(was Deadline, now *Deadline, meetingCounts bool) string {
	switch {
	case !was.Watched || was.Kind == Window:
		return ""
	case now == nil:
		return "no longer applies"
	case now.DueAt.After(was.DueAt):
		return "is now due " + now.DueDate.String()
	case was.Kind == Bar && now.Status == Met && meetingCounts:
		return "now counts as met (" + now.DoneBy + ")"
	}
	return ""
}
