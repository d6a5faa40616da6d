package claims

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// nested are the records that a claim can be opened with. Each is made by its
// own operation, which checks it again and needs its own access.
type nested struct {
	Notes []struct {
		Body string `json:"body" is:"required,multiline,max=20000"`
	} `json:"notes" is:"max=20"`
	Tasks []struct {
		Title       string     `json:"title" is:"required,max=300"`
		Description string     `json:"description,omitempty" is:"multiline,max=5000"`
		DueAt       *time.Time `json:"due_at,omitempty"`
		AssigneeID  string     `json:"assignee_user_id,omitempty" doc:"From list_team_members."`
	} `json:"tasks" is:"max=20"`
	KeyDates []struct {
		Title       string            `json:"title" is:"required,max=300"`
		ScheduledAt time.Time         `json:"scheduled_at" is:"required" doc:"Firm's time if no offset."`
		Kind        ports.KeyDateKind `json:"kind,omitempty"`
	} `json:"key_dates" is:"max=20" doc:"For inspections use schedule_inspection."`
}

// added holds the ids of the nested records, in the order that they were sent.
type added struct {
	NoteIDs    []string `json:"note_ids,omitempty"`
	TaskIDs    []string `json:"task_ids,omitempty"`
	KeyDateIDs []string `json:"key_date_ids,omitempty"`
}

// add goes on past a bad row, so that the refusal names them all. It undoes the claim too.
func (n nested) add(ctx context.Context, claimID string) (ids added, err error) {
	var badNotes, badTasks, badDates error
	ids.NoteIDs, badNotes = addEach(ctx, claimID, "notes", "add_claim_note", n.Notes)
	ids.TaskIDs, badTasks = addEach(ctx, claimID, "tasks", "create_task", n.Tasks)
	ids.KeyDateIDs, badDates = addEach(ctx, claimID, "key_dates", "add_key_date", n.KeyDates)
	return ids, core.Gather(badNotes, badTasks, badDates)
}

func addEach[Row any](ctx context.Context, claimID, list, operation string, rows []Row) (ids []string, err error) {
	var problems core.Problems
	for i, row := range rows {
		args, err := op.ArgsOf(row)
		if err != nil {
			return nil, err
		}
		args["claim"] = op.Quote(claimID)
		body, err := op.Invoke(ctx, operation, args, core.Party{})
		var made core.Ref
		switch {
		case err == nil:
			err = json.Unmarshal(body, &made)
		case core.Is(err, core.NotFound): // the claim is there, so the policy keeps the operation from its team
			err = core.Errorf(core.Forbidden, "This server's policy does not let you call %s on this team's claims.", operation)
		}
		if err == nil {
			ids = append(ids, made.ID)
			continue
		}
		refusal := *core.AsError(err)
		if core.IsFault(err) {
			return nil, err
		}
		if len(refusal.Fields) == 0 {
			refusal.Message = fmt.Sprintf("No claim was opened, because %s cannot be added. %s", list, refusal.Message)
			return nil, &refusal
		}
		for _, problem := range refusal.Fields {
			problems.Addf(fmt.Sprintf("%s[%d].%s", list, i, problem.Field), "%s", problem.Message)
		}
	}
	return ids, problems.Err()
}
