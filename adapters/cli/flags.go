package cli

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// flag is one input. It keeps what was typed, and leaves the checking to the server.
type flag struct {
	name   string
	schema *jsonschema.Schema
	// change is set for a field of the changes object.
	change bool
	typed  []string
}

type flags []*flag

func declare(cmd *cobra.Command, input *jsonschema.Schema) (all flags) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	add := func(object *jsonschema.Schema, change bool) {
		for name, schema := range object.Properties {
			if name == op.ChangesField || name == "help" || cmd.Flags().Lookup(name) != nil {
				continue
			}
			f := &flag{name: name, schema: schema, change: change}
			all = append(all, f)
			if declared := cmd.Flags().VarPF(f, name, "", f.usage(slices.Contains(object.Required, name))); schema.Type == "boolean" {
				declared.NoOptDefVal = "true"
			}
			if choices := f.choices(); choices != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
			}
		}
	}
	add(input, false)
	if changes := input.Properties[op.ChangesField]; changes != nil {
		add(changes, true)
	}
	return all
}

func (f *flag) String() string { return "" }

func (f *flag) Set(value string) error {
	if f.typed = append(f.typed, value); len(f.typed) > 1 && f.schema.Type != "array" && f.schema.Type != "object" {
		return fmt.Errorf("it was already given as %q", f.typed[0])
	}
	return nil
}

func (f *flag) Type() string {
	switch {
	case f.schema.Type == "boolean":
		return "bool"
	case f.schema.Type == "object", f.schema.Items != nil && f.schema.Items.Type == "object":
		return "json"
	case f.schema.Type == "array":
		return "list"
	case f.schema.Format != "":
		return f.schema.Format
	}
	return f.schema.Type
}

func (f *flag) isFile() bool { return strings.HasSuffix(f.name, "_base64") }

func (f *flag) choices() (choices []string) {
	s := f.schema
	if s.Items != nil {
		s = s.Items
	}
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	return choices
}

func (f *flag) usage(required bool) string {
	parts := []string{strings.ReplaceAll(f.schema.Description, "`", "'")} // pflag takes backticks for a placeholder
	if choices := f.choices(); choices != nil {
		parts = append(parts, "One of "+strings.Join(choices, ", ")+".")
	}
	if s := f.schema; s.Type == "integer" && s.Minimum != nil && s.Maximum != nil {
		parts = append(parts, fmt.Sprintf("From %.0f to %.0f.", *s.Minimum, *s.Maximum))
	}
	if f.schema.Default != nil {
		parts = append(parts, fmt.Sprintf("(default %s)", f.schema.Default))
	}
	if f.isFile() {
		parts = append(parts, "@PATH sends a file.")
	}
	if f.schema.Type == "object" {
		parts = append(parts, "Also NAME=VALUE, repeated.")
	}
	if required {
		parts = append(parts, "(required)")
	}
	return core.JoinWords(" ", parts...)
}

func (all flags) input() (op.Args, error) {
	input, changes := op.Args{}, op.Args{}
	for _, f := range all {
		if f.typed == nil {
			continue
		}
		value, err := f.value()
		if err != nil {
			return nil, err
		}
		if f.change {
			changes[f.name] = value
			input[op.ChangesField] = changes.JSON()
		} else {
			input[f.name] = value
		}
	}
	return input, nil
}

func (f *flag) value() (json.RawMessage, error) {
	first := f.typed[0]
	if path, ok := strings.CutPrefix(first, "@"); ok && f.isFile() {
		data, err := os.ReadFile(path) //nolint:gosec // the user named it
		return op.Quote(base64.StdEncoding.EncodeToString(data)), err
	}
	switch {
	case f.schema.Type == "array" && (len(f.typed) > 1 || !strings.HasPrefix(strings.TrimSpace(first), "[")):
		var items []json.RawMessage
		for _, typed := range f.typed {
			pieces := []string{typed}
			if item := f.schema.Items; item.Enum != nil || item.Format != "" { // which cannot hold a comma
				pieces = strings.Split(typed, ",")
			}
			for _, piece := range pieces {
				items = append(items, literal(f.schema.Items, piece))
			}
		}
		return json.Marshal(items)
	case f.schema.Type == "object" && (len(f.typed) > 1 || !strings.HasPrefix(strings.TrimSpace(first), "{")):
		object := op.Args{}
		for _, typed := range f.typed {
			name, value, ok := strings.Cut(typed, "=")
			if !ok || object[name] != nil {
				return nil, core.Invalidf(f.name, "must be one JSON object, or NAME=VALUE once for each name")
			}
			object[name] = literal(f.schema.Properties[name], value)
		}
		return object.JSON(), nil
	}
	return literal(f.schema, first), nil
}

// literal sends what does not fit its type as a string, for the server to refuse by name.
func literal(s *jsonschema.Schema, typed string) json.RawMessage {
	if s != nil && s.Type != "string" && json.Valid([]byte(typed)) {
		return json.RawMessage(typed)
	}
	return op.Quote(typed)
}
