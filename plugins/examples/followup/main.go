// Command followup is a Claimdesk plugin that chases carriers who have let a deadline pass.
package main

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
)

type settings struct {
	GraceDays int    `json:"grace_days" is:"min=0,max=90,default=0" doc:"Days past a deadline to leave a carrier alone."`
	ReplyDays int    `json:"reply_days" is:"min=1,max=60,default=5" doc:"Days until the task to check for a reply is due."`
	Signature string `json:"signature" is:"multiline" doc:"How emails end. Unless set, with the firm's name."`
}

var options plugins.Options[settings]

var plugin = plugins.Plugin{
	Name: "followup", Version: "1.0.0", Options: options,
	Description: "Finds carriers that are past a deadline, adds a task, and drafts the chasing email for a person to approve.",
	Tools: []plugins.Tool{
		plugins.NewTool(plugins.Spec{
			Name: "list_late_carriers", Title: "List late carriers",
			Description: "Open claims on which the carrier has let a deadline pass, with those deadlines.",
			Needs:       plugins.Access{plugins.Claims: plugins.Read},
		}, listLate),
		plugins.NewTool(plugins.Spec{
			Name: "chase_carriers", Title: "Chase late carriers",
			Description: "For each claim with a carrier past a deadline, asks to email its claims desk and adds a task to check for a reply. " +
				"A deadline is chased once. Nothing is sent until a person approves.",
			Needs: plugins.Access{plugins.Claims: plugins.Read, plugins.Tasks: plugins.Write, plugins.Email: plugins.Write},
		}, chaseAll),
	},
}

func main() { plugins.Serve(plugin) }

type pageInput struct {
	Cursor string `json:"cursor" is:"max=4000" doc:"The last call's next_cursor."`
}

type page[Row any] struct {
	Data       []Row   `json:"data"`
	NextCursor *string `json:"next_cursor" doc:"Unless null, call again with it for the rest."`
}

type lateClaim struct {
	ClaimID     string     `json:"claim_id"`
	ClaimNumber string     `json:"claim_number"`
	Deadlines   []deadline `json:"deadlines"`
}

type deadline struct {
	Title    string       `json:"title"`
	DueDate  plugins.Date `json:"due_date"`
	DaysLate int          `json:"days_late"`
}

// These keep one call well inside its limits on time and callbacks.
const (
	enoughClaims = 25
	mostPages    = 20
)

func listLate(ctx context.Context, in pageInput) (page[lateClaim], error) {
	out := page[lateClaim]{Data: []lateClaim{}, NextCursor: &in.Cursor}
	grace := options.Of(ctx).GraceDays
	for pages := 0; out.NextCursor != nil && len(out.Data) < enoughClaims && pages < mostPages; pages++ {
		agenda, err := api.ListUpcomingDates.Call(ctx, api.ListUpcomingDatesInput{Days: 1, Limit: 100, Cursor: *out.NextCursor})
		if err != nil {
			return out, err
		}
		for _, entry := range agenda.Overdue {
			late := deadline{entry.Title, entry.DueDate, plugins.Today(ctx).Sub(entry.DueDate)}
			if entry.OwedBy != "carrier" || late.DaysLate <= grace {
				continue
			}
			i := slices.IndexFunc(out.Data, func(claim lateClaim) bool { return claim.ClaimID == entry.ClaimID })
			if i < 0 {
				i, out.Data = len(out.Data), append(out.Data, lateClaim{ClaimID: entry.ClaimID, ClaimNumber: entry.ClaimNumber})
			}
			out.Data[i].Deadlines = append(out.Data[i].Deadlines, late)
		}
		out.NextCursor = agenda.NextCursor
	}
	return out, nil
}
