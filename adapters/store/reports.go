package store

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/approvals"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/modules/reports"
	"github.com/claimdesk/claimdesk/modules/tasks"
	"github.com/claimdesk/claimdesk/ports"
)

// shortRows reads only some columns of a table's rows in reach, and never returns nil.
func shortRows[Row, T any](ctx context.Context, t table[T], columns string, filters ...filter) (rows []Row, _ error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	_, err = h.selectInto(&rows, columns, t.name, t.reach, filters, "")
	return rows, t.wrap(err)
}

// Reports implements reports.Store.
type Reports struct{}

func (Reports) Notes(ctx context.Context, claimID string, most int) ([]reports.Note, error) {
	return shortRows[reports.Note](ctx, noteTable, "created_at, author_name, author_kind, body",
		where("claim_id = ?", claimID), orderBy("created_at DESC, id DESC"), limit(most))
}

func (Reports) Documents(ctx context.Context, claimID string, most int) ([]reports.Document, error) {
	return shortRows[reports.Document](ctx, documentTable, "id, file_name, document_type, reading_pages AS pages, created_at",
		where("claim_id = ?", claimID), documentIsLive, orderBy("created_at DESC, id DESC"), limit(most))
}

func (Reports) Parties(ctx context.Context, claimID string, most int) ([]reports.Party, error) {
	return shortRows[reports.Party](ctx, partyTable, "contact_id, role, first_name, last_name, company, email, phone",
		join("CROSS JOIN contacts c"), where("c.firm_id = parties.firm_id AND c.id = contact_id AND claim_id = ? AND role <> 'policyholder'", claimID),
		orderBy("parties.created_at DESC, parties.id DESC"), limit(most))
}

func (Tasks) Unresolved(ctx context.Context, claimID string, most int) ([]ports.DueTask, error) {
	// Ordering by urgency would tempt the planner to walk the whole firm's index of it.
	return shortRows[ports.DueTask](ctx, taskTable, "id, title, status, due_at, "+taskTable.derived,
		append(tasksOfClaim(claimID, tasks.Unresolved), orderBy("due_at NULLS LAST, id"), limit(most))...)
}

func (Dates) OpenDates(ctx context.Context, claimID string) ([]dates.Entry, error) {
	deadlines, err := shortRows[dates.Entry](ctx, deadlineTable, "'deadline' AS type, id, title, status, kind, due_at, "+datedDeadlines.columns,
		where("claim_id = ? AND status IN ?", claimID, []dates.Status{dates.Suggested, dates.Confirmed}), orderBy("due_at, id"))
	if err != nil {
		return nil, err
	}
	keyDates, err := shortRows[dates.Entry](ctx, keyDateTable, "'key_date' AS type, id, title, status, kind, scheduled_at AS due_at",
		where("claim_id = ? AND status = ?", claimID, ports.Scheduled), orderBy("scheduled_at, id"))
	return append(deadlines, keyDates...), err
}

func (Approvals) Waiting(ctx context.Context, f approvals.Filter, among ports.Among) ([]ports.WaitingRequest, error) {
	columns := "id, kind, summary, requester_name AS requested_by, created_at"
	filters, err := requestsOfKinds(ctx, f)
	if err != nil {
		return nil, err
	}
	filters = append(filters, where("status = ?", ports.RequestPending), orderBy("created_at, id"), limit(among.Limit))
	if f.RequesterID != "" { // hidden from the planner, since a requester's index holds all that they have ever asked
		filters = append(filters, where("requester_id || '' = ?", f.RequesterID))
	}
	if among.ClaimID != "" {
		filters = append(filters, where("claim_id = ?", among.ClaimID))
	} else {
		columns += ", claim_id, claim_number"
	}
	const ofClaim = "EXISTS (SELECT 1 FROM claims c WHERE c.firm_id = requests.firm_id AND c.id = requests.claim_id AND "
	if among.AssigneeID != "" {
		filters = append(filters, where(ofClaim+"c.assignee_id = ?)", among.AssigneeID))
	}
	if among.TeamID != "" {
		filters = append(filters, where(ofClaim+"c.team_id = ?)", among.TeamID))
	}
	return shortRows[ports.WaitingRequest](ctx, requestTable, columns, filters...)
}

func (Claims) WithActivity(ctx context.Context, ids []string) ([]ports.StuckClaim, error) {
	return shortRows[ports.StuckClaim](ctx, claimTable, "claims.*, "+claimTable.derived+`, (SELECT a.created_at FROM audit_entries a
		WHERE a.firm_id = claims.firm_id AND a.claim_id = claims.id AND a.actor_kind <> '`+string(core.System)+`'
		ORDER BY a.created_at DESC LIMIT 1) AS last_activity`, where("claims.id IN ?", ids))
}
