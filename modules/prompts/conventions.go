package prompts

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

//go:embed conventions.md
var conventions string

// Conventions describes what holds for every call. Its lists come from the catalogue and the code.
func Conventions(catalogue *op.Catalogue) (ports.Resource, error) {
	var requests, bulk, codes []string
	for _, operation := range catalogue.All() {
		switch {
		case operation.Each != nil:
			bulk = append(bulk, operation.Name)
		case operation.Kind == op.Request:
			requests = append(requests, operation.Name)
		}
	}
	for _, code := range core.Codes() {
		codes = append(codes, fmt.Sprintf("`%s` %d", code, code.Status()))
	}
	page, err := template.New("").Parse(conventions)
	if err != nil {
		return ports.Resource{}, err
	}
	var text strings.Builder
	err = page.Execute(&text, struct{ Requests, RequestStatuses, Bulk, Predicates, Codes string }{
		quoted(requests), quoted(ports.RequestPending.Values()), quoted(bulk), quoted(predicates(catalogue)), strings.Join(codes, ", "),
	})
	return ports.Resource{
		Name: "conventions", Title: "Conventions", Text: text.String(),
		Description: "What holds for every call: ids, dates, money, fields, filters, paging, retries, bulk, approvals, errors and usage.",
	}, err
}

func quoted(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

// predicates are those that any field of any list allows.
func predicates(catalogue *op.Catalogue) (names []string) {
	for _, operation := range catalogue.All() {
		if operation.Model == nil {
			continue
		}
		for _, field := range operation.Model.Fields {
			for _, name := range field.Predicates() {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
