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
	if f.filed, err = m.Documents.FiledTypes(ctx, f.claim.ID); err != nil {
		return f, err
	}
	if f.inspected, err = m.Inspections.AnyCompleted(ctx, f.claim.ID); err != nil {
		return f, err
	}
	if f.money, err = m.Financials.Standing(ctx, f.claim); err != nil {
		return f, err
	}
	if f.openTasks, err = m.Tasks.CountOpen(ctx, f.claim.ID); err != nil {
		return f, err
	}
	if f.marks, err = m.Store.Marks(ctx, f.claim.ID); err != nil {
		return f, err
	}
	switches, err := m.Store.Switches(ctx)
	for _, off := range switches {
		f.off = append(f.off, off.Item)
	}
	return f, err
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
	out := checklist{OnClaim: ports.On(f.claim), Status: status, Missing: lacking([]ports.Stage{status}, f), Settled: f.settled()}
	if i := slices.Index(ports.OpenStages, status); i >= 0 {
		out.Next = &append(slices.Clone(ports.OpenStages), ports.Closed)[i+1]
	}
	for _, stage := range ports.OpenStages {
		out.Stages = append(out.Stages, stageItems{stage, itemsOf(stage, f)})
	}
	return out
}
