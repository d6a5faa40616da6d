package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
)

type chased struct {
	lateClaim
	TaskID    string `json:"task_id,omitempty"`
	RequestID string `json:"request_id,omitempty" doc:"The email's approval request."`
	Outcome   string `json:"outcome"`
}

func chaseAll(ctx context.Context, in pageInput) (page[chased], error) {
	late, err := listLate(ctx, in)
	out := page[chased]{Data: make([]chased, len(late.Data)), NextCursor: late.NextCursor}
	for i := 0; i < len(late.Data) && err == nil; i++ {
		out.Data[i], err = chase(ctx, late.Data[i])
	}
	return out, err
}

// line is how a deadline is named in the email and the task. Finding it in a task is how a later call knows that it was chased.
func (d deadline) line() string {
	return "- " + d.Title + ", due " + d.DueDate.Time().Format("January 2, 2006")
}

func chase(ctx context.Context, late lateClaim) (chased, error) {
	out := chased{lateClaim: late, Outcome: "Chased already."}
	lines, err := notYetChased(ctx, late)
	if err != nil || len(lines) == 0 {
		return out, err
	}
	claim, err := api.GetClaim.Call(ctx, api.GetClaimInput{Claim: late.ClaimID})
	if err != nil {
		return out, err
	}
	list, carrier := strings.Join(lines, "\n"), cmp.Or(claim.Carrier.Name, "the carrier")

	// The task comes last, since it marks the claim as done: a call that is cut short before it is picked up again.
	out.Outcome = "No claims email is on file for " + carrier + ", so call or write."
	if claim.Carrier.ClaimsEmail != "" {
		request, err := api.RequestClaimEmail.Call(ctx, "email "+claim.ID+list, email(ctx, claim, list))
		switch {
		case plugins.Is(err, "bad_request"): // such as an address that has bounced
			out.Outcome = "The email was refused, so call or write: " + err.Error()
		case err != nil:
			return out, err
		default:
			out.RequestID, out.Outcome = request.ID, "An email to "+claim.Carrier.ClaimsEmail+" was put up for approval."
		}
	}
	task := api.CreateTaskInput{
		Claim: claim.ID, Title: "Chase " + carrier + " on a passed deadline", Description: out.Outcome + "\n" + list,
		DueAt: plugins.Moment(plugins.Today(ctx)),
	}
	if out.RequestID != "" {
		task.DueAt = plugins.Moment(plugins.Today(ctx).AddDays(options.Of(ctx).ReplyDays))
	}
	if claim.Assignee != nil {
		task.AssigneeUserID = claim.Assignee.ID
	}
	made, err := api.CreateTask.Call(ctx, "task "+claim.ID+list, task)
	if plugins.Is(err, "bad_request") && task.AssigneeUserID != "" { // they have left the firm
		task.AssigneeUserID = ""
		made, err = api.CreateTask.Call(ctx, "unassigned task "+claim.ID+list, task)
	}
	out.TaskID = made.ID
	return out, err
}

func notYetChased(ctx context.Context, late lateClaim) (lines []string, _ error) {
	for _, d := range late.Deadlines {
		lines = append(lines, d.line())
	}
	for cursor := new(""); cursor != nil && len(lines) > 0; {
		tasks, err := api.ListTasks.Call(ctx, api.ListTasksInput{Claim: late.ClaimID, Limit: 100, Cursor: *cursor})
		if err != nil {
			return nil, err
		}
		for _, task := range tasks.Data {
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(task.Description, line) })
		}
		cursor = tasks.NextCursor
	}
	return lines, nil
}

func email(ctx context.Context, claim api.ClaimView, list string) api.RequestClaimEmailInput {
	// Our own claim number would mean nothing to the carrier.
	var known []string
	if claim.Carrier.ClaimNumber != "" {
		known = append(known, "claim "+claim.Carrier.ClaimNumber)
	}
	if claim.Policy.Number != "" {
		known = append(known, "policy "+claim.Policy.Number)
	}
	if insured := claim.Policyholder; insured != nil {
		known = append(known, "insured "+cmp.Or(strings.TrimSpace(insured.FirstName+" "+insured.LastName), insured.Company))
	}
	about := cmp.Or(strings.Join(known, ", "), claim.ClaimNumber)
	return api.RequestClaimEmailInput{
		Claim: claim.ID, To: claim.Carrier.ClaimsEmail, Subject: "Past due: " + about,
		Body: fmt.Sprintf("To the claims department:\n\nWe represent the policyholder (%s). Our file shows the following as past due:\n\n%s\n\n"+
			"Please tell us in writing where this stands, or send us a copy if it has been done.\n\n%s",
			about, list, cmp.Or(options.Of(ctx).Signature, plugins.FirmName(ctx))),
	}
}
