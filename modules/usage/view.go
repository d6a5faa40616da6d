package usage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Total is some calls, added up.
type Total struct {
	Calls   int `json:"calls"`
	Refused int `json:"refused"`
	Units   int `json:"units"`
}

func (t *Total) add(other Total) {
	t.Calls, t.Refused, t.Units = t.Calls+other.Calls, t.Refused+other.Refused, t.Units+other.Units
}

// DayTotal is one bot's calls of one operation on one of the firm's days.
type DayTotal struct {
	BotID     string
	Day       core.Date
	Operation string
	Total
}

// totalsOf is sorted, so that servers that store theirs at once take locks in one order.
func totalsOf(requests []Request, zone *time.Location) (totals []DayTotal) {
	places := map[DayTotal]int{}
	for _, request := range requests {
		key := DayTotal{BotID: request.BotID, Day: core.DateOf(request.CreatedAt.In(zone)), Operation: request.Operation}
		i, started := places[key]
		if !started {
			i, places[key], totals = len(totals), len(totals), append(totals, key)
		}
		totals[i].add(Total{Calls: 1, Refused: min(len(request.ErrorCode), 1), Units: request.UnitsCharged})
	}
	slices.SortStableFunc(totals, func(a, b DayTotal) int {
		return cmp.Or(cmp.Compare(a.BotID, b.BotID), cmp.Compare(a.Operation, b.Operation))
	})
	return totals
}

var getUsage = op.Spec{
	Name: "get_bot_usage", Title: "Show a bot's usage",
	Description: "A bot's calls, refusals and units, by day and by operation.",
	Kind:        op.Read, Areas: op.In(core.AreaBots),
}

type usageInput struct {
	BotID string `json:"bot_id" is:"required"`
	Days  int    `json:"days" is:"min=1,max=366,default=30" doc:"How many, ending today."`
}

// Usage is one bot's use over some days.
type Usage struct {
	Total
	// Days has every day, the earliest first, and Operations the most called first.
	Days       []DayUsage       `json:"days"`
	Operations []OperationUsage `json:"operations"`
	// LogDays is how long this server keeps single requests.
	LogDays int `json:"log_days"`
}

// DayUsage is one day's total.
type DayUsage struct {
	Day core.Date `json:"day"`
	Total
}

// OperationUsage is one operation's total.
type OperationUsage struct {
	Operation string `json:"operation"`
	Total
}

func (m *Module) getUsage(ctx context.Context, in usageInput) (Usage, error) {
	out := Usage{Operations: []OperationUsage{}, LogDays: m.Log.Days}
	if err := m.Store.CheckBot(ctx, in.BotID); err != nil {
		return out, err
	}
	m.Log.Flush()
	first := core.Today(ctx).AddDays(1 - in.Days)
	totals, err := m.Store.TotalsSince(ctx, in.BotID, first)
	byDay, byOperation := map[core.Date]Total{}, map[string]Total{}
	for _, t := range totals {
		day, operation := byDay[t.Day], byOperation[t.Operation]
		day.add(t.Total)
		operation.add(t.Total)
		out.add(t.Total)
		byDay[t.Day], byOperation[t.Operation] = day, operation
	}
	for i := range in.Days {
		out.Days = append(out.Days, DayUsage{first.AddDays(i), byDay[first.AddDays(i)]})
	}
	for name, total := range byOperation {
		out.Operations = append(out.Operations, OperationUsage{name, total})
	}
	slices.SortFunc(out.Operations, func(a, b OperationUsage) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Operation, b.Operation)) })
	return out, err
}

var listRequests = op.Spec{
	Name: "list_bot_requests", Title: "Read a bot's request log",
	Description: "A bot's calls, newest first: what was called, from where, how it ended and what it cost. Inputs and replies are there only if the operator logs them.",
	Kind:        op.Read, Areas: op.In(core.AreaBots),
	Model: core.NewModel("request_log", "Calls that a bot made.",
		core.TextField("operation"), core.TextField("via"), core.IntegerField("status"), core.TextField("error_code"),
		core.IntegerField("microseconds"), core.IntegerField("units_charged"), core.TextField("address")),
}

type requestsInput struct {
	BotID string `json:"bot_id" is:"required"`
	core.PageQuery
}

func (m *Module) listRequests(ctx context.Context, in requestsInput) (page core.Page[Request], err error) {
	if err := m.Store.CheckBot(ctx, in.BotID); err != nil {
		return page, err
	}
	m.Log.Flush()
	if page, err = m.Store.Requests(ctx, in.BotID, in.PageQuery); !core.CallOf(ctx).Scope.Unlimited() { // a body may be of any team's claim
		for i := range page.Data {
			page.Data[i].Input, page.Data[i].Reply = "", ""
		}
	}
	return page, err
}
