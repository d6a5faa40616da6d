package reports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// The most rows that a brief shows of each list.
const (
	briefDeadlines = 20
	briefKeyDates  = 8
	briefChecks    = 8
	briefRemarks   = 5
	briefTasks     = 10
	briefNotes     = 8
	briefDocuments = 20
	briefParties   = 8
	briefRequests  = 5
)

var getClaimBrief = op.Spec{
	Name: "get_claim_brief", Title: "Get a claim's file",
	Description: "A claim with its next step, money, open dates and tasks, notes, documents, parties and requests.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims/{claim}/brief"), Snapshot: true, Weight: 3,
}

// brief is a claim's file. A part that is omitted is null.
type brief struct {
	op.Gaps
	Today      core.Date           `json:"today"`
	Claim      ports.ClaimView     `json:"claim"`
	NextStep   *ports.NextStep     `json:"next_step"`
	Financials *ports.MoneyInShort `json:"financials"`

	DeadlineNotice string          `json:"deadline_notice,omitempty"`
	Deadlines      []ports.DueDate `json:"deadlines"`
	WaitingOn      []string        `json:"waiting_on"`
	KeyDates       []ports.DueDate `json:"key_dates"`

	Tasks     []ports.DueTask        `json:"tasks"`
	Notes     []Note                 `json:"notes"`
	Documents []Document             `json:"documents"`
	Parties   []Party                `json:"parties"`
	Requests  []ports.WaitingRequest `json:"requests"`
}

func (m *Module) brief(ctx context.Context, in ports.ClaimRef) (*brief, error) {
	b := &brief{Today: core.Today(ctx)}
	whole := part{&b.Gaps, "claim", "get_claim"}
	asGetClaim, err := op.As(ctx, whole.operation)
	if err != nil {
		return nil, err
	}
	if b.Claim, err = m.Claims.Read(asGetClaim, in.Claim); err != nil {
		return nil, err
	}
	for _, each := range []struct {
		name, operation string
		read            func(context.Context, part, *brief) error
	}{
		{"financials", "get_claim_financials", m.briefMoney}, // first, since the next two use it
		{"next_step", "get_stage_checklist", m.briefNextStep},
		{"dates", "list_claim_deadlines", m.briefDates},
		{"tasks", "list_tasks", m.briefTasks},
		{"notes", "list_claim_notes", m.briefNotes},
		{"documents", "list_claim_documents", m.briefDocuments},
		{"parties", "list_claim_parties", m.briefParties},
		{"requests", "list_approval_requests", m.briefRequests},
	} {
		if err := b.PartOf(ctx, b.Claim.TeamID, each.name, each.operation, func(ctx context.Context) error {
			return each.read(ctx, part{&b.Gaps, each.name, each.operation}, b)
		}); err != nil {
			return nil, err
		}
	}
	loss := &b.Claim.Loss
	whole.clip(storyBytes, &loss.Description, &loss.ClientReportedFacts, &loss.HowLossHappened, &loss.AdjusterObservations, &b.Claim.StatusNote)
	return b, nil
}

func (m *Module) briefMoney(ctx context.Context, p part, b *brief) error {
	money, err := m.Money.InShort(ctx, b.Claim.Claim)
	money.Checks, money.Fee.Notes = first(p, money.Checks, briefChecks, clipCheck), first(p, money.Fee.Notes, briefRemarks, clipRemark)
	b.Financials = &money
	return err
}

func (m *Module) briefNextStep(ctx context.Context, _ part, b *brief) (err error) {
	var standing *ports.Standing
	if b.Financials != nil {
		standing = &b.Financials.Standing
	}
	b.NextStep, err = m.Checklists.NextStep(ctx, b.Claim.Claim, standing)
	return err
}

func (m *Module) briefDates(ctx context.Context, p part, b *brief) error {
	var paid *ports.Payments
	if b.Financials != nil {
		paid = &b.Financials.Payments
	}
	outlook, err := m.Calendar.Outlook(ctx, b.Claim.Claim, paid, briefDeadlines, briefKeyDates)
	deadlines, keyDates := part{p.gaps, "deadlines", p.operation}, part{p.gaps, "key_dates", p.operation}
	deadlines.cutIf(outlook.MoreDeadlines)
	keyDates.cutIf(outlook.MoreKeyDates)
	b.Deadlines, b.KeyDates = first(deadlines, outlook.Deadlines, briefDeadlines, clipDate), first(keyDates, outlook.KeyDates, briefKeyDates, clipDate)
	b.WaitingOn, b.DeadlineNotice = outlook.WaitingOn, outlook.Notice
	return err
}

func (m *Module) briefTasks(ctx context.Context, p part, b *brief) error {
	tasks, err := m.Tasks.Unresolved(ctx, b.Claim.ID, briefTasks+1)
	b.Tasks = first(p, tasks, briefTasks, clipTask)
	return err
}

func (m *Module) briefNotes(ctx context.Context, p part, b *brief) error {
	notes, err := m.Store.Notes(ctx, b.Claim.ID, briefNotes+1)
	b.Notes = first(p, notes, briefNotes, clipNote)
	return err
}

func (m *Module) briefDocuments(ctx context.Context, p part, b *brief) error {
	documents, err := m.Store.Documents(ctx, b.Claim.ID, briefDocuments+1)
	b.Documents = first(p, documents, briefDocuments, clipDocument)
	return err
}

func (m *Module) briefParties(ctx context.Context, p part, b *brief) error {
	parties, err := m.Store.Parties(ctx, b.Claim.ID, briefParties+1)
	b.Parties = first(p, parties, briefParties, clipParty)
	return err
}

func (m *Module) briefRequests(ctx context.Context, p part, b *brief) error {
	requests, err := m.Requests.Waiting(ctx, ports.Among{ClaimID: b.Claim.ID, Limit: briefRequests + 1})
	b.Requests = first(p, requests, briefRequests, clipRequest)
	return err
}
