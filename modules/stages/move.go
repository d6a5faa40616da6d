package stages

import (
	"cmp"
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// CloseReason is why a claim ended without a settlement.
type CloseReason string

const (
	otherReason CloseReason = "other"
	// settledReason is given only by Closeout.
	settledReason CloseReason = "settled"
)

// Values implements core.Enum.
func (CloseReason) Values() []string {
	return core.Names("denied", "withdrawn", "duplicate", otherReason)
}

var changeStatus = op.Spec{
	Name: "change_claim_status", Title: "Move a claim to a stage",
	Description: "Moves a claim to a stage and returns it. Going forward needs each passed stage's checklist and sign-offs; a refusal lists what is missing. Only a person can close a settled claim or reopen one.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Post("/claims/{claim}/status"), Overwrites: true,
}

type move struct {
	Status      ports.Stage `json:"status" is:"required"`
	Note        string      `json:"note" is:"multiline,max=2000" doc:"The reason in words. Needed with close_reason other."`
	CloseReason CloseReason `json:"close_reason" doc:"Needed for closed and canceled."`
}

type changeStatusInput struct {
	ports.ClaimRef
	move
	op.DryRun
}

// Verdict is the answer to a dry run.
type Verdict struct {
	Allowed bool               `json:"allowed"`
	Reason  *string            `json:"reason"`
	Code    *core.Code         `json:"code"`
	Missing []core.Requirement `json:"missing"`
}

// moved is the claim, or after a dry run the verdict.
type moved struct {
	*ports.ClaimView
	*Verdict
}

func (m *Module) changeStatus(ctx context.Context, in changeStatusInput) (moved, error) {
	f, err := m.gather(ctx, in.ClaimRef)
	if err != nil {
		return moved{}, err
	}
	err = judge(f, in.move, core.ActorOf(ctx).Automated())
	switch {
	case in.DryRun.DryRun && err != nil:
		refusal := core.AsError(err)
		return moved{Verdict: &Verdict{Reason: &refusal.Message, Code: &refusal.Code, Missing: core.NonNil(refusal.Missing)}}, nil
	case in.DryRun.DryRun:
		return moved{Verdict: &Verdict{Allowed: true, Missing: []core.Requirement{}}}, nil
	case err != nil:
		return moved{}, err
	}
	view, err := m.apply(ctx, f.claim, in.move)
	return moved{ClaimView: &view}, err
}

// judge refuses a move that the rules do not allow.
func judge(f facts, to move, automated bool) error {
	from := f.claim.Status
	switch {
	case to.Status.Open() && to.CloseReason != "":
		return core.Invalidf("close_reason", "goes only with the status closed or canceled")
	case to.Status == from:
		return nil
	case !from.Open() && automated:
		return core.Errorf(core.Forbidden, "This claim is %s, and only a person can reopen or change it.", from)
	case !to.Status.Open() && f.settled():
		return core.Errorf(core.Forbidden, "This claim has a settlement or money received, so a person closes it from Closeout (%s).", closeOut.Name)
	case !to.Status.Open():
		return checkReason(to)
	case !from.Open():
		from = f.claim.ClosedFrom // closing and reopening is no way round a checklist
	}
	return blocked("move to "+string(to.Status), lacking(passed(from, to.Status), f))
}

func checkReason(to move) error {
	switch {
	case to.CloseReason == "":
		return core.Invalidf("close_reason", "is required to close or cancel a claim: one of %s", strings.Join(to.CloseReason.Values(), ", "))
	case to.CloseReason == otherReason && to.Note == "":
		return core.Invalidf("note", "is required when close_reason is other")
	}
	return nil
}

func blocked(action string, needs []core.Requirement) error {
	if len(needs) == 0 {
		return nil
	}
	err := core.Errorf(core.StageBlocked, "The claim cannot %s yet. It needs: %s.", action, core.Labels(needs))
	err.Missing = needs
	return err
}

func (m *Module) apply(ctx context.Context, before ports.Claim, to move) (ports.ClaimView, error) {
	claim := before
	if to.Status != before.Status {
		claim.Status, claim.StatusNote, claim.CloseReason = to.Status, to.Note, string(to.CloseReason)
		claim.ReachedSettlement = before.ReachedSettlement || to.Status == ports.Settlement
		switch {
		case to.Status.Open():
			claim.ClosedAt, claim.ClosedFrom = nil, ""
		case before.Status.Open():
			claim.ClosedAt, claim.ClosedFrom = new(core.Now(ctx)), before.Status
		}
	}
	return m.Claims.Save(ctx, before, claim)
}

var closeOut = op.Spec{
	Name: "close_out_claim", Title: "Close a settled claim",
	Description: "Closes a settled claim once its checks are deposited, its fee billed, its invoices paid or written off, its depreciation recovered or waived, and its tasks resolved.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims, core.AreaSignoffs), Overwrites: true,
}

type closeOutInput struct {
	ports.ClaimRef
	Note        string      `json:"note" is:"multiline,max=2000"`
	CloseReason CloseReason `json:"close_reason" doc:"Only if it did not end in settlement after all."`
}

func (m *Module) closeOut(ctx context.Context, in closeOutInput) (ports.ClaimView, error) {
	f, err := m.gather(ctx, in.ClaimRef)
	to := move{Status: ports.Closed, Note: in.Note, CloseReason: cmp.Or(in.CloseReason, settledReason)}
	switch {
	case err != nil:
	case !f.claim.Status.Open():
		err = core.Errorf(core.Conflict, "This claim is %s already.", f.claim.Status)
	case !f.settled():
		err = core.Errorf(core.Conflict, "This claim has not settled. Close it with %s and a close_reason.", changeStatus.Name)
	default:
		err = core.Gather(checkReason(to), blocked("be closed out", lacking([]ports.Stage{ports.Settlement}, f)))
	}
	if err != nil {
		return ports.ClaimView{}, err
	}
	return m.apply(ctx, f.claim, to)
}

var reopen = op.Spec{
	Name: "reopen_claim", Title: "Reopen a claim",
	Description: "Returns a closed or canceled claim to the stage that it was in.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Overwrites: true,
}

type reopenInput struct {
	ports.ClaimRef
	Reason string `json:"reason" is:"required,multiline,max=2000"`
}

func (m *Module) reopen(ctx context.Context, in reopenInput) (ports.ClaimView, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return ports.ClaimView{}, err
	}
	if claim.Status.Open() {
		return ports.ClaimView{}, core.Errorf(core.Conflict, "This claim is open already, at %s.", claim.Status)
	}
	return m.apply(ctx, claim, move{Status: claim.ClosedFrom, Note: in.Reason})
}
