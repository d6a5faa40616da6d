// Package endpoints lets a caller look through the catalogue, so that a short tool list can reach all of it.
package endpoints

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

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
	Description: "Every operation open to you; many are not tools. Look here before giving up.",
	Kind:        op.Read, Audience: op.Tool, Route: op.Get("/endpoints"), Weight: op.Free,
}

type listInput struct {
	Query string `json:"query" doc:"What you want done."`
	Area  area   `json:"area"`
	Kind  kind   `json:"kind"`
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

type listing struct {
	Data []Row `json:"data"`
	// Omitted counts the weaker matches that were cut.
	Omitted int `json:"omitted,omitempty"`
}

const bestMatches = 15

func listEndpoints(ctx context.Context, in listInput) (listing, error) {
	offered, err := op.Offered(ctx)
	words := keywords(in.Query)
	scores := map[*op.Operation]int{}
	offered = slices.DeleteFunc(offered, func(o *op.Operation) bool {
		scores[o] = score(o, words)
		return (len(words) > 0 && scores[o] == 0) || (in.Kind != "" && o.Kind != op.Kind(in.Kind)) ||
			(in.Area != "" && !slices.Contains(o.Areas, core.Area(in.Area)))
	})
	out := listing{Data: []Row{}}
	if len(words) > 0 {
		slices.SortStableFunc(offered, func(a, b *op.Operation) int { return cmp.Compare(scores[b], scores[a]) })
		out.Omitted = max(len(offered)-bestMatches, 0)
	}
	for _, o := range offered[:len(offered)-out.Omitted] {
		out.Data = append(out.Data, Row{o.Name, o.Title, o.Kind})
	}
	return out, err
}

// keywords drops short words and plural endings, since a query is often a sentence.
func keywords(query string) (words []string) {
	for word := range strings.FieldsFuncSeq(core.Fold(query), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) > 2 && !slices.Contains([]string{"the", "and", "for", "with"}, word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	return words
}

func score(o *op.Operation, words []string) (total int) {
	if len(words) == 0 {
		return 0
	}
	name, description := strings.ToLower(o.Name+" "+o.Title), strings.ToLower(o.Description+" "+o.Route.Path)
	for _, word := range words {
		if strings.Contains(name, word) {
			total += 3
		} else if strings.Contains(description, word) {
			total++
		}
	}
	return total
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
