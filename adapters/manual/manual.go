// Package manual writes the reference manual from the catalogue, so that it cannot drift from the code.
package manual

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

//go:embed preface.md
var preface string

// general heads the operations that need no area.
const general core.Area = "general"

// Render returns the manual as Markdown.
func Render(catalogue *op.Catalogue) string {
	byArea := map[core.Area][]*op.Operation{}
	for _, operation := range catalogue.All() {
		area := general
		if len(operation.Areas) > 0 {
			area = operation.Areas[0]
		}
		byArea[area] = append(byArea[area], operation)
	}

	var index, body strings.Builder
	index.WriteString("\n## Index\n\n| Area | MCP tools | Other operations for bots | For people only |\n|---|---|---|---|\n")
	for _, area := range slices.Concat([]core.Area{general}, core.Areas) {
		if len(byArea[area]) == 0 {
			continue
		}
		heading := strings.ToUpper(string(area[:1])) + string(area[1:])
		fmt.Fprintf(&body, "\n## %s\n", heading)
		links := map[op.Audience][]string{}
		slices.SortStableFunc(byArea[area], func(a, b *op.Operation) int { return cmp.Compare(b.Audience, a.Audience) })
		for _, operation := range byArea[area] {
			links[operation.Audience] = append(links[operation.Audience], fmt.Sprintf("[%s](#%[1]s)", operation.Name))
			describe(&body, operation)
		}
		index.WriteString(row(heading, list(links[op.Tool]), list(links[op.Bots]), list(links[op.People])))
	}
	return preface + index.String() + body.String()
}

func describe(w *strings.Builder, operation *op.Operation) {
	fmt.Fprintf(w, "\n### %s\n\n%s\n\n", operation.Name, escape(operation.Description))
	route := fmt.Sprintf("`%s %s` (%d)", operation.Route.Method, operation.Route.Path, operation.Route.Status)
	called := map[op.Audience]string{op.Tool: "MCP tool, and " + route, op.Bots: route, op.People: "people only"}
	fmt.Fprintf(w, "- Call: %s\n", called[operation.Audience])
	var needs []string
	for _, need := range operation.Needs() {
		needs = append(needs, fmt.Sprintf("%s %s", need.Area, need.Level))
	}
	fmt.Fprintf(w, "- Kind: %s. Needs: %s\n", operation.Kind, cmp.Or(list(needs), "no area"))
	if fields := shape(operation.Output, replyDepth); fields != "" {
		fmt.Fprintf(w, "- Reply: `%s`\n", fields)
	}
	if rows := inputRows("", operation.Input); rows != "" {
		w.WriteString("\n| Input | Takes | Notes |\n|---|---|---|\n" + rows)
	}
}

func inputRows(prefix string, object *op.Field) string {
	var rows strings.Builder
	for _, field := range object.Fields {
		if field.Name == op.KeyField {
			continue
		}
		name, takes := prefix+field.Name, takes(field)
		if prefix == op.ChangesField+"." && field.Name == "clear" {
			takes = "list of the names above"
		}
		rows.WriteString(row("`"+name+"`", takes, escape(field.Description)))
		if field.Type == op.List {
			name, field = name+"[]", field.Item
		}
		rows.WriteString(inputRows(name+".", field))
	}
	return rows.String()
}

// takes says what a field accepts.
func takes(f *op.Field) string {
	var what string
	switch f.Type {
	case op.Text:
		what = takesText(f)
	case op.Choice:
		what = "`" + strings.Join(f.Choices, "`, `") + "`"
	case op.Integer:
		what = fmt.Sprintf("integer, %d to %d", f.Min, f.Max)
	case op.Moment:
		what = "date or time"
	case op.File:
		what = fmt.Sprintf("base64 of up to %d bytes", f.Max)
	case op.List:
		what = fmt.Sprintf("list (%d) of %s", f.Max, takes(f.Item))
	default:
		what = string(f.Type)
	}
	when := func(set bool, rule string) string {
		if set {
			return rule
		}
		return ""
	}
	return core.JoinWords("; ", when(f.Required, "**required**"), what, when(f.Positive, "above zero"), when(f.Past, "not in the future"),
		when(f.Nullable, "nullable"), when(f.Secret, "secret"), when(f.Default != "", "default `"+f.Default+"`"))
}

func takesText(f *op.Field) string {
	kind := "line"
	switch {
	case f.Email:
		kind = "email"
	case f.State:
		kind = "US state"
	case f.Multiline:
		kind = "text"
	}
	if f.Min > 0 {
		return fmt.Sprintf("%s (%d to %d)", kind, f.Min, f.Max)
	}
	return fmt.Sprintf("%s (%d)", kind, f.Max)
}

func list(items []string) string { return strings.Join(items, ", ") }
func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// escape keeps a description from being read as a table's edge, a tag or mathematics.
var escape = strings.NewReplacer("|", `\|`, "<", `\<`, "$", `\$`, "*", `\*`).Replace
