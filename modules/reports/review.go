package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// reviewStuck bounds the stuck claims whatever the limit, since each has its checklist read.
const reviewStuck = 10

var getDailyReview = op.Spec{
	Name: "get_daily_review", Title: "Review the day",
	Description: "Overdue and coming dates, tasks due, stuck claims with why, and waiting requests.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/daily-review"), Snapshot: true, Weight: 5,
}

type reviewInput struct {
	Days     int    `json:"days" is:"min=1,max=90,default=7" doc:"Days to look ahead."`
	Adjuster string `json:"adjuster" is:"max=320" doc:"A member's name, email or id."`
	TeamID   string `json:"assigned_to_team_id" doc:"From list_team_members."`
	Limit    int    `json:"limit" is:"min=1,max=100,default=25" doc:"Rows per list."`
}

// review is the day's work. A part that is omitted is null.
type review struct {
	op.Gaps
	Today    core.Date `json:"today"`
	Through  core.Date `json:"through"`
	Adjuster *core.Ref `json:"adjuster,omitempty"`

	Overdue   []ports.DueDate        `json:"overdue"`
	Deadlines []ports.DueDate        `json:"deadlines"`
	KeyDates  []ports.DueDate        `json:"key_dates"`
	Tasks     []ports.DueTask        `json:"tasks"`
	Stuck     []stuckClaim           `json:"stuck_claims"`
	Requests  []ports.WaitingRequest `json:"requests"`
}

type stuckClaim struct {
	ID               string      `json:"id"`
	ClaimNumber      string      `json:"claim_number"`
	Status           ports.Stage `json:"status"`
	PolicyholderName string      `json:"policyholder_name"`
	AssigneeName     string      `json:"assignee_name,omitempty"`
	QuietDays        int         `json:"quiet_days"`
	Why              string      `json:"why"`
}

func (m *Module) review(ctx context.Context, in reviewInput) (*review, error) {
	r := &review{Today: core.Today(ctx), Through: core.Today(ctx).AddDays(in.Days)}
	among := ports.Among{TeamID: in.TeamID, Limit: in.Limit}
	// A mistyped name or id must not read as "nothing is due".
	var badMember, badTeam error
	if in.Adjuster != "" {
		if r.Adjuster, badMember = m.adjuster(ctx, in.Adjuster); badMember == nil {
			among.AssigneeID = r.Adjuster.ID
		}
	}
	if in.TeamID != "" {
		badTeam = m.Firms.CheckTeam(ctx, "assigned_to_team_id", in.TeamID)
	}
	if err := core.Gather(badMember, badTeam); err != nil {
		return nil, err
	}
	for _, each := range []struct {
		name, operation string
		read            func(context.Context, part, ports.Among, *review) error
	}{
		{"dates", "list_upcoming_dates", m.reviewDates},
		{"tasks", "list_due_tasks", m.reviewTasks},
		{"stuck_claims", "list_stuck_claims", m.reviewStuck},
		{"requests", "list_approval_requests", m.reviewRequests},
	} {
		if err := r.Part(ctx, each.name, each.operation, func(ctx context.Context) error {
			return each.read(ctx, part{&r.Gaps, each.name, each.operation}, among, r)
		}); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// adjuster finds one member. One who has left may still have claims, so any will do.
func (m *Module) adjuster(ctx context.Context, called string) (*core.Ref, error) {
	members, err := m.Firms.Members(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(members, func(member ports.Member) bool { return member.ID == called }); i >= 0 {
		return &core.Ref{ID: called, Name: members[i].Name}, nil
	}
	if _, err := op.As(ctx, "list_team_members"); err != nil { // else this would tell who works here
		return nil, err
	}
	words := strings.Fields(core.Fold(called))
	var exact, partly []core.Ref
	for _, member := range members {
		ref, name := core.Ref{ID: member.ID, Name: member.Name}, strings.Fields(core.Fold(member.Name))
		if strings.EqualFold(member.Email, called) || slices.Equal(name, words) {
			exact = append(exact, ref)
		} else if !member.Disabled && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(name, word) }) {
			partly = append(partly, ref)
		}
	}
	if len(exact) == 0 {
		exact = partly
	}
	switch len(exact) {
	case 0:
		return nil, core.Invalidf("adjuster", "must be a member's name, email or user_id, from list_team_members")
	case 1:
		return &exact[0], nil
	}
	return nil, core.Invalidf("adjuster", "fits %d members: send an email or a user_id, from list_team_members", len(exact))
}

func (m *Module) reviewDates(ctx context.Context, p part, among ports.Among, r *review) error {
	agenda, err := m.Calendar.Agenda(ctx, r.Through.Sub(r.Today), among)
	list := func(name string, dates []ports.DueDate, more bool) []ports.DueDate {
		p.name = name
		p.cutIf(more)
		return first(p, dates, among.Limit, clipDate)
	}
	r.Overdue = list("overdue", agenda.Overdue, agenda.MoreOverdue)
	// The two share one limit, so either may be the one with more.
	r.Deadlines, r.KeyDates = list("deadlines", agenda.Deadlines, agenda.MoreComing), list("key_dates", agenda.KeyDates, agenda.MoreComing)
	return err
}

func (m *Module) reviewTasks(ctx context.Context, p part, among ports.Among, r *review) error {
	tasks, more, err := m.Tasks.DueBy(ctx, r.Through.End(core.Zone(ctx)), among)
	p.cutIf(more)
	r.Tasks = first(p, tasks, among.Limit, clipTask)
	return err
}

func (m *Module) reviewRequests(ctx context.Context, p part, among ports.Among, r *review) error {
	most := among.Limit
	among.Limit++
	requests, err := m.Requests.Waiting(ctx, among)
	r.Requests = first(p, requests, most, clipRequest)
	return err
}

func (m *Module) reviewStuck(ctx context.Context, p part, among ports.Among, r *review) error {
	among.Limit = min(among.Limit, reviewStuck)
	claims, more, err := m.Stuck.Stuck(ctx, among)
	if err != nil {
		return err
	}
	p.cutIf(more)
	r.Stuck = make([]stuckClaim, len(claims))
	for i, c := range claims {
		row := stuckClaim{
			ID: c.ID, ClaimNumber: c.Number, Status: c.Status, PolicyholderName: c.PolicyholderName, AssigneeName: c.AssigneeName,
			QuietDays: r.Today.Sub(core.DateOf(c.LastActivity.In(core.Zone(ctx)))),
		}
		p.clip(nameBytes, &row.PolicyholderName, &row.AssigneeName)
		if err := r.PartOf(ctx, c.TeamID, "stuck_claims.why", "get_stage_checklist", func(ctx context.Context) error {
			next, err := m.Checklists.NextStep(ctx, c.Claim, nil)
			if err == nil {
				row.Why = why(*next)
			}
			return err
		}); err != nil {
			return err
		}
		r.Stuck[i] = row
	}
	return nil
}

func why(next ports.NextStep) string {
	switch {
	case len(next.Missing) > 0:
		return "Needs: " + core.Labels(next.Missing) + "."
	case next.Stage == ports.Closed:
		return "Ready for a person to close it out."
	}
	return fmt.Sprintf("Ready to move to %s.", strings.ReplaceAll(string(next.Stage), "_", " "))
}
