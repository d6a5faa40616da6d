// Package endpoints lets a caller look through the catalogue, so that a short tool list can reach all of it.
package endpoints

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// CompactTools are enough to find everything, and answer the commonest questions without looking.
var CompactTools = []string{"whoami", "search_claims", "get_claim_brief", "get_daily_review", list.Name, describe.Name, "get_model_schema"}

// Module holds the operations.
type Module struct{}

// Operations returns the module's part of the catalogue.
func (Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(list, listEndpoints), op.New(describe, describeEndpoint)}
}

var list = op.Spec{
	Name: "list_endpoints", Title: "Find operations",
	Description: "Every operation open to you; many are not tools. Anything else takes a person.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/endpoints"), Weight: op.Free,
}

type listInput struct {
	Query string `json:"query" doc:"What you want done."`
	Area  area   `json:"area"`
	Kind  kind   `json:"kind"`

	Limit      int    `json:"limit" is:"min=1,max=100" doc:"If not given, all rows, or 15 for a query."`
	PageNumber int    `json:"page" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string `json:"cursor" is:"max=4000" doc:"A next_ or prev_cursor."`
}

type (
	area core.Area
	kind op.Kind
)

func (area) Values() []string { return core.Names(core.BotAreas...) }
func (kind) Values() []string { return core.Names(op.Read, op.Write, op.Request) }

// Row is an operation in brief.
type Row struct {
	Name  string  `json:"name"`
	Title string  `json:"title"`
	Kind  op.Kind `json:"kind"`
}

const bestMatches = 15

func listEndpoints(ctx context.Context, in listInput) (core.Page[Row], error) {
	offered, err := op.Offered(ctx)
	if err != nil {
		return core.Page[Row]{}, err
	}
	offered = slices.DeleteFunc(offered, func(o *op.Operation) bool {
		return (in.Kind != "" && o.Kind != op.Kind(in.Kind)) || (in.Area != "" && !slices.Contains(o.Areas, core.Area(in.Area)))
	})
	if words := keywords(in.Query); len(words) > 0 {
		offered, in.Limit = ranked(offered, words), cmp.Or(in.Limit, bestMatches)
	}
	rows, places := make([]Row, len(offered)), map[string]int{}
	for i, o := range offered {
		rows[i], places[o.Name] = Row{o.Name, o.Title, o.Kind}, i
	}
	readers := core.Readers[Row]{"place": func(row Row) core.Value { return core.NumberValue(places[row.Name]) }}
	query := core.PageQuery{Limit: in.Limit, PageNumber: in.PageNumber, Cursor: in.Cursor}
	return readers.Page(ctx, query, list.Name+in.Query, core.Sort{core.IntegerField("place").Ascending()}, rows)
}

var describe = op.Spec{
	Name: "describe_endpoint", Title: "Describe an operation",
	Description: "An operation's input, reply, REST route and price.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/endpoints/{name}"), Weight: op.Free,
}

type describeInput struct {
	Name string `json:"name" is:"required"`
}

// Description is all that is needed to call an operation.
type Description struct {
	Row
	Description string    `json:"description"`
	Needs       []op.Need `json:"needs"`
	Route       op.Route  `json:"route,omitzero"`
	PriceWeight int       `json:"price_weight"`
	// Model names what a list's filters and sort can use, for get_model_schema.
	Model        string          `json:"model,omitempty"`
	InputSchema  json.RawMessage `json:"input_schema"`
	OutputSchema json.RawMessage `json:"output_schema"`
}

func describeEndpoint(ctx context.Context, in describeInput) (out Description, err error) {
	o, err := op.FindOffered(ctx, in.Name)
	if err != nil {
		return out, err
	}
	out = Description{
		Row: Row{o.Name, o.Title, o.Kind}, Description: o.Description, Needs: core.NonNil(o.Needs()), Route: o.Route,
		PriceWeight: o.Price(core.ActorOf(ctx).Firm),
	}
	if o.Model != nil {
		out.Model = o.Model.Name
	}
	if out.InputSchema, err = json.Marshal(o.InputSchema()); err == nil {
		out.OutputSchema, err = json.Marshal(o.OutputSchema())
	}
	return out, err
}
