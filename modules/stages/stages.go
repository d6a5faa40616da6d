// Package stages moves claims from intake to closing: the checklist that each
// stage needs, people's sign-offs and waivers, Closeout and reopening.
package stages

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps marks and the firm's switches.
type Store interface {
	// Marks returns a claim's, oldest first.
	Marks(ctx context.Context, claimID string) ([]Mark, error)
	InsertMark(ctx context.Context, mark *Mark) error
	RemoveMark(ctx context.Context, mark *Mark) error
	Switches(ctx context.Context) ([]Switch, error)
	InsertSwitch(ctx context.Context, off *Switch) error
	RemoveSwitch(ctx context.Context, off *Switch) error
}

// Module holds the operations on stages.
type Module struct {
	Store       Store
	Claims      ports.Claims
	Documents   ports.Documents
	Inspections ports.Inspections
	Financials  ports.Financials
	Tasks       ports.Tasks
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(changeStatus, m.changeStatus),
		op.New(getChecklist, m.getChecklist),
		op.New(signOff, m.signOff),
		op.New(waive, m.waive),
		op.New(withdrawMark, m.withdrawMark),
		op.New(closeOut, m.closeOut),
		op.New(reopen, m.reopen),
		op.New(listItems, m.listItems),
		op.New(switchItem, m.switchItem),
	}
}

// gather finds a claim, which in a write locks it, and then reads its facts.
func (m *Module) gather(ctx context.Context, ref ports.ClaimRef) (f facts, err error) {
	if f.claim, err = m.Claims.Find(ctx, ref.Claim); err != nil {
		return f, err
	}
	if err := m.readFacts(ctx, &f, nil, ports.OpenStages...); err != nil {
		return f, err
	}
	err = m.readMarks(ctx, &f)
	return f, err
}

// readFacts reads what the rules for leaving the stages look at. Money is nil unless it is known already.
func (m *Module) readFacts(ctx context.Context, f *facts, money *ports.Standing, leaving ...ports.Stage) (err error) {
	for _, stage := range leaving {
		switch stage {
		case ports.Documenting:
			f.filed, err = m.Documents.FiledTypes(ctx, f.claim.ID)
		case ports.Inspecting:
			f.inspected, err = m.Inspections.AnyCompleted(ctx, f.claim.ID)
		case ports.Settlement:
			f.openTasks, err = m.Tasks.CountOpen(ctx, f.claim.ID)
		}
		if err != nil {
			return err
		}
	}
	if money != nil {
		f.money = *money
	} else if slices.ContainsFunc(leaving, aboutMoney) {
		f.money, err = m.Financials.Standing(ctx, f.claim)
	}
	return err
}

func aboutMoney(stage ports.Stage) bool {
	return stage == ports.Estimating || stage == ports.Negotiation || stage == ports.Settlement
}

// readMarks reads the sign-offs, waivers and switches.
func (m *Module) readMarks(ctx context.Context, f *facts) (err error) {
	if f.marks, err = m.Store.Marks(ctx, f.claim.ID); err != nil {
		return err
	}
	switches, err := m.Store.Switches(ctx)
	for _, off := range switches {
		f.off = append(f.off, off.Item)
	}
	return err
}

// NextStep implements ports.Checklists.
func (m *Module) NextStep(ctx context.Context, claim ports.Claim, money *ports.Standing) (*ports.NextStep, error) {
	next := after(claim.Status)
	if next == nil {
		return nil, nil //nolint:nilnil // a closed claim has none
	}
	f, own := facts{claim: claim}, []ports.Stage{claim.Status}
	err := m.readFacts(ctx, &f, money, own...)
	if err == nil && len(lacking(own, f)) > 0 { // a mark can only excuse an item
		err = m.readMarks(ctx, &f)
	}
	return &ports.NextStep{Stage: *next, Missing: lacking(own, f)}, err
}

// after is nil for a stage that is not open.
func after(stage ports.Stage) *ports.Stage {
	if i := slices.Index(ports.OpenStages, stage); i >= 0 {
		return &append(slices.Clone(ports.OpenStages), ports.Closed)[i+1]
	}
	return nil
}

var getChecklist = op.Spec{
	Name: "get_stage_checklist", Title: "Get a claim's checklist",
	Description: "What each stage needs before the claim can leave it, what is done, and what blocks the next step. Leaving settlement is Closeout.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Bots, Route: op.Get("/claims/{claim}/checklist"), Snapshot: true,
}

type checklist struct {
	ports.OnClaim
	Status ports.Stage `json:"status"`
	// Next is nil for a closed claim.
	Next    *ports.Stage       `json:"next_stage"`
	Missing []core.Requirement `json:"missing"`
	// Settled claims are closed by a person, from Closeout.
	Settled bool         `json:"settled"`
	Stages  []stageItems `json:"stages"`
}

type stageItems struct {
	Stage ports.Stage `json:"stage"`
	Items []item      `json:"items"`
}

func (m *Module) getChecklist(ctx context.Context, in ports.ClaimRef) (checklist, error) {
	f, err := m.gather(ctx, in)
	if err != nil {
		return checklist{}, err
	}
	return f.checklist(), nil
}

func (f facts) checklist() checklist {
	status := f.claim.Status
	out := checklist{OnClaim: ports.On(f.claim), Status: status, Next: after(status), Missing: lacking([]ports.Stage{status}, f), Settled: f.settled()}
	for _, stage := range ports.OpenStages {
		out.Stages = append(out.Stages, stageItems{stage, itemsOf(stage, f)})
	}
	return out
}
