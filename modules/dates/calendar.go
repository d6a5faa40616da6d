package dates

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var listCalendar = op.Spec{
	Name: "list_calendar", Title: "List dates between two days",
	Description: "The deadlines and key dates that fall on a run of days, soonest first: those still open or missed, and those done.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Snapshot: true,
	Model: model,
}

type calendarInput struct {
	From core.Date `json:"from" is:"required" doc:"The first day."`
	To   core.Date `json:"to" is:"required" doc:"The last day."`
	Whose
	core.Selection
	Limit      int    `json:"limit" is:"min=1,max=500,default=100" doc:"Rows per page."`
	PageNumber int    `json:"page" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string `json:"cursor" is:"max=4000" doc:"A next_ or prev_cursor."`
}

func (m *Module) calendar(ctx context.Context, in calendarInput) (page core.Page[Entry], err error) {
	var backwards error
	if in.To.Before(in.From) {
		backwards = core.Invalidf("to", "cannot be before from (%s)", in.From)
	}
	query := core.PageQuery{Selection: in.Selection, Limit: in.Limit, PageNumber: in.PageNumber, Cursor: in.Cursor}
	window, err := query.Window(ctx, listCalendar.Name, soonestFirst)
	if err := core.Gather(backwards, err, m.checkWhose(ctx, in.Whose)); err != nil {
		return page, err
	}
	page, err = m.Store.Between(ctx, in.From, in.To, in.Whose, window)
	for i := range page.Data {
		page.Data[i].ready(ctx)
	}
	return page, err
}
