package rest

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// listMark ends the name of a parameter that is one item of a list.
const listMark = "[]"

func filterParam(name string) string { return queryParam + "[" + name + "]" }

// takeFilters moves each q[field_predicate] out of the query and into the filters input.
func takeFilters(query url.Values) (op.Args, error) {
	filters := op.Args{}
	for param, values := range query {
		single, marked := strings.CutSuffix(param, listMark)
		name, opened := strings.CutPrefix(single, queryParam+"[")
		name, closed := strings.CutSuffix(name, "]")
		if !opened || !closed {
			continue
		}
		delete(query, param)
		takesList := strings.HasSuffix(name, "_in")
		switch _, notAmount := core.ParseMoney(values[0]); {
		case filters[name] != nil, len(values) > 1 && !marked && !takesList:
			return nil, core.Invalidf(strings.ToValidUTF8(single, "?"), "can be given only once")
		case marked, len(values) > 1:
			filters[name] = quoteAll(values)
		case takesList && notAmount != nil: // $12,500 is one value
			filters[name] = quoteAll(strings.Split(values[0], ","))
		default:
			filters[name] = op.Quote(values[0])
		}
	}
	if len(filters) == 0 {
		return op.Args{}, nil
	}
	return op.Args{op.FiltersField: filters.JSON()}, nil
}

// addFilters is the inverse of takeFilters. It adds nothing, and says so, for what is not an object.
func addFilters(query url.Values, value json.RawMessage) bool {
	filters, err := op.ParseArgs(value)
	for name, operand := range filters {
		var items []json.RawMessage
		if json.Unmarshal(operand, &items) != nil {
			items = []json.RawMessage{operand}
			if !strings.HasSuffix(name, "_in") {
				query.Add(filterParam(name), plain(operand))
				continue
			}
		}
		if len(items) == 0 { // to be refused, not dropped
			query.Add(filterParam(name), "")
		}
		for _, item := range items {
			query.Add(filterParam(name)+listMark, plain(item))
		}
	}
	return err == nil
}
