package stages

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Mark is a person's sign-off on an item, or their waiver of it. The newest for an item counts.
type Mark struct {
	core.Record
	ports.OnClaim
	Item   Key
	Waiver bool
	// Subject identifies what was signed off or waived, where that can change.
	Subject string `audit:"-"`
	Reason  string
	Author  core.Party `gorm:"embedded;embeddedPrefix:author_"`
}

// Subject is what an adjuster signs off on.
type Subject string

// Values implements core.Enum.
func (Subject) Values() []string { return []string{"estimate", "settlement"} }

var signOff = op.Spec{
	Name: "sign_off", Title: "Sign off",
	Description: "Signs off on a claim's estimate or settlement as it stands. If that changes, the sign-off goes stale.",
	Kind:        op.Write, Areas: op.In(core.AreaSignoffs), Reads: op.In(core.AreaClaims),
}

type signOffInput struct {
	ports.ClaimRef
	Subject Subject `json:"subject" is:"required"`
	Note    string  `json:"note" is:"multiline,max=2000"`
}

func (m *Module) signOff(ctx context.Context, in signOffInput) (checklist, error) {
	f, err := m.gather(ctx, in.ClaimRef)
	if err != nil {
		return checklist{}, err
	}
	key, basis := estimateSignoff, paEstimate
	if in.Subject == "settlement" {
		key, basis = settlementSignoff, settlementReached
	}
	if item := ruleFor(basis).check(f); item.blocks() {
		return checklist{}, blocked("be signed off", []core.Requirement{item.Requirement})
	}
	return m.mark(ctx, f, Mark{Item: key, Reason: in.Note})
}

var waive = op.Spec{
	Name: "waive_checklist_item", Title: "Waive a checklist item",
	Description: "Lets one claim go on without an item, for a reason that stays on its file.",
	Kind:        op.Write, Areas: op.In(core.AreaSignoffs), Reads: op.In(core.AreaClaims),
}

type itemRef struct {
	ports.ClaimRef
	Item Key `json:"item" is:"required"`
}

type waiveInput struct {
	itemRef
	Reason string `json:"reason" is:"required,multiline,max=2000"`
}

func (m *Module) waive(ctx context.Context, in waiveInput) (checklist, error) {
	f, err := m.gather(ctx, in.ClaimRef)
	if err != nil {
		return checklist{}, err
	}
	if item := ruleFor(in.Item).check(f); !item.blocks() {
		return checklist{}, core.Errorf(core.Conflict, "There is nothing to waive: %s is %s.", in.Item, item.State)
	}
	return m.mark(ctx, f, Mark{Item: in.Item, Waiver: true, Reason: in.Reason})
}

func (m *Module) mark(ctx context.Context, f facts, mark Mark) (checklist, error) {
	mark.OnClaim, mark.Subject, mark.Author = ports.On(f.claim), ruleFor(mark.Item).subjectIn(f), core.ActorOf(ctx).Party
	err := m.Store.InsertMark(ctx, &mark)
	f.marks = append(f.marks, mark)
	return f.checklist(), err
}

var withdrawMark = op.Spec{
	Name: "withdraw_checklist_mark", Title: "Withdraw a sign-off or waiver",
	Description: "Takes back the sign-off or waiver on an item. The audit trail keeps both acts.",
	Kind:        op.Write, Areas: op.In(core.AreaSignoffs), Reads: op.In(core.AreaClaims), Overwrites: true,
}

func (m *Module) withdrawMark(ctx context.Context, in itemRef) (checklist, error) {
	f, err := m.gather(ctx, in.ClaimRef)
	if err != nil {
		return checklist{}, err
	}
	var kept []Mark
	for _, mark := range f.marks {
		if mark.Item != in.Item {
			kept = append(kept, mark)
		} else if err := m.Store.RemoveMark(ctx, &mark); err != nil {
			return checklist{}, err
		}
	}
	if len(kept) == len(f.marks) {
		return checklist{}, core.Errorf(core.Conflict, "This claim has no sign-off or waiver on %s.", in.Item)
	}
	f.marks = kept
	return f.checklist(), nil
}
