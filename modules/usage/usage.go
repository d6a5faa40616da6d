// Package usage logs what a firm's bots call, and adds it up by day and for the monthly statement.
package usage

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Store keeps the history of the firm's bots.
type Store interface {
	// CheckBot is NotFound unless the id is one of the firm's bots.
	CheckBot(ctx context.Context, id string) error
	BotsMadeBefore(ctx context.Context, end time.Time) ([]Bot, error)
	// SwitchesSince lists the earliest first.
	SwitchesSince(ctx context.Context, start time.Time) ([]Switch, error)

	InsertRequests(ctx context.Context, requests []Request) error
	Requests(ctx context.Context, botID string, page core.PageQuery) (core.Page[Request], error)
	// AddTotals adds to the totals that are stored for the same bot, day and operation.
	AddTotals(ctx context.Context, totals []DayTotal) error
	TotalsSince(ctx context.Context, botID string, first core.Date) ([]DayTotal, error)
	Forget(ctx context.Context, requestsBefore time.Time, totalsBefore core.Date) error
}

// Module holds the operations that show usage.
type Module struct {
	Store Store
	Log   *Log
	// Price is what the operator asks for a bot for a month.
	Price core.Money
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(getStatement, m.getStatement), op.New(getUsage, m.getUsage), op.New(listRequests, m.listRequests)}
}
