// Package manual writes the reference manual from the catalogue, so that it cannot drift from the code.
package manual

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

//go:embed preface.md
var preface string

// general heads the operations that need no area.
const general core.Area = "general"

// Render returns the manual as Markdown.
func Render(catalogue *op.Catalogue) string {
	all := sections(catalogue.All())
	var index strings.Builder
	index.WriteString("\n## Index\n\n| Area | MCP tools | Other operations for bots | For people only |\n|---|---|---|---|\n")
	for _, section := range all {
		var tools, routes, people []string
		for _, entry := range section.Entries {
			switch link := fmt.Sprintf("[%s](#%[1]s)", entry.Name); {
			case entry.Tool:
				tools = append(tools, link)
			case entry.Route != "":
				routes = append(routes, link)
			default:
				people = append(people, link)
			}
		}
		index.WriteString(row(section.Title, list(tools), list(routes), list(people)))
	}
	return preface + index.String() + markdown(all)
}

// sections groups operations by their first area, with tools first.
func sections(operations []*op.Operation) (all []ports.ManualSection) {
	byArea := map[core.Area][]ports.ManualEntry{}
	for _, operation := range slices.SortedStableFunc(slices.Values(operations), func(a, b *op.Operation) int { return cmp.Compare(b.Audience, a.Audience) }) {
		area := general
		if len(operation.Areas) > 0 {
			area = operation.Areas[0]
		}
		byArea[area] = append(byArea[area], entryFor(operation))
	}
	for _, area := range slices.Concat([]core.Area{general}, core.Areas) {
		if entries := byArea[area]; entries != nil {
			all = append(all, ports.ManualSection{Title: strings.ToUpper(string(area[:1])) + string(area[1:]), Entries: entries})
		}
	}
	return all
}

func entryFor(operation *op.Operation) ports.ManualEntry {
	var needs []string
	for _, need := range operation.Needs() {
		needs = append(needs, fmt.Sprintf("%s %s", need.Area, need.Level))
	}
	return ports.ManualEntry{
		Name: operation.Name, Description: operation.Description, Kind: string(operation.Kind), Needs: cmp.Or(list(needs), "no area"),
		Route: core.JoinWords(" ", operation.Route.Method, operation.Route.Path), Status: operation.Route.Status, Tool: operation.Audience == op.Tool,
		Inputs: inputs("", operation.Input), Example: string(example(operation.Input)), Reply: shape(operation.OutputSchema(), replyDepth),
	}
}

func example(f *op.Field) json.RawMessage {
	switch f.Type {
	case op.Object, op.Forwarded:
		object := op.Args{}
		for _, field := range f.Fields {
			if field.Required {
				object[field.Name] = example(field)
			}
		}
		return object.JSON()
	case op.List:
		return slices.Concat([]byte("["), example(f.Item), []byte("]"))
	case op.Choice:
		return op.Quote(f.Choices[0])
	default:
		return op.Quote("")
	}
}

func inputs(prefix string, object *op.Field) (all []ports.ManualInput) {
	for _, field := range object.Fields {
		if field.Name == op.KeyField {
			continue
		}
		name, takes := prefix+field.Name, takes(field)
		if prefix == op.ChangesField+"." && field.Name == op.ClearField {
			takes = "list of the names above"
		}
		all = append(all, ports.ManualInput{Name: name, Takes: takes, Notes: field.Description, Required: field.Required})
		if field.Type == op.List {
			name, field = name+"[]", field.Item
		}
		all = append(all, inputs(name+".", field)...)
	}
	return all
}

func markdown(sections []ports.ManualSection) string {
	var w strings.Builder
	for _, section := range sections {
		fmt.Fprintf(&w, "\n## %s\n", section.Title)
		for _, entry := range section.Entries {
			describe(&w, entry)
		}
	}
	return w.String()
}

func describe(w *strings.Builder, entry ports.ManualEntry) {
	called := "people only"
	if entry.Route != "" {
		called = fmt.Sprintf("%s`%s` (%d)", when(entry.Tool, "MCP tool, and "), entry.Route, entry.Status)
	}
	fmt.Fprintf(w, "\n### %s\n\n%s\n\n- Call: %s\n- Kind: %s. Needs: %s\n", entry.Name, escape(entry.Description), called, entry.Kind, entry.Needs)
	if entry.Reply != "" {
		fmt.Fprintf(w, "- Reply: `%s`\n", entry.Reply)
	}
	w.WriteString(when(entry.Inputs != nil, "\n| Input | Takes | Notes |\n|---|---|---|\n"))
	for _, input := range entry.Inputs {
		w.WriteString(row("`"+input.Name+"`", when(input.Required, "**required**; ")+input.Takes, escape(input.Notes)))
	}
}

func when(set bool, text string) string {
	if set {
		return text
	}
	return ""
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
	case op.Forwarded:
		what = "object"
	case op.Moment:
		what = "date or time"
	case op.File:
		what = fmt.Sprintf("base64 of up to %d bytes", f.Max)
	case op.List:
		what = fmt.Sprintf("list (%d) of %s", f.Max, takes(f.Item))
	default:
		what = string(f.Type)
	}
	return core.JoinWords("; ", what, when(f.Positive, "above zero"), when(f.Past, "not in the future"),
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
