// Package plugins is the SDK for adding a firm's own tools to Claimdesk.
//
// A tool is a function and two structs. A plugin is a program that gives its
// tools to [Serve]. Package api calls back into Claimdesk, and package
// plugintest runs tools in tests. docs/plugins.md is the guide.
package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// Plugin is a set of tools.
type Plugin struct {
	// Name is 2 to 20 lower-case letters, digits and underscores. Each tool is called NAME-TOOL.
	Name    string
	Version string
	// Description tells a firm's owner what the plugin is for.
	Description string
	// Options is an [Options], or nil when there is nothing to set.
	Options declaredOptions
	Tools   []Tool
}

// Spec is a tool's declaration, apart from its types and code.
type Spec struct {
	// Name is 2 to 23 lower-case letters, digits and underscores.
	Name  string
	Title string
	// Description is what a model reads in choosing the tool.
	Description string
	// Needs must be held by the caller, and granted to the plugin by the firm.
	// A tool that needs no area at Write is a read, and can change nothing.
	Needs Access
	// Timeout is 30 seconds unless set, and at most a minute.
	Timeout time.Duration
}

// Access is a level for each area.
type Access map[Area]Level

// Area is a part of Claimdesk that access is granted to.
type Area string

// Claims includes their money, dates and inspections.
const (
	Claims    Area = "claims"
	Contacts  Area = "contacts"
	Leads     Area = "leads"
	Tasks     Area = "tasks"
	Notes     Area = "notes"
	Documents Area = "documents"
	Email     Area = "email"
	Carriers  Area = "carriers"
)

// Level is how much of an area is needed.
type Level string

// Write includes Read.
const (
	Read  Level = "read"
	Write Level = "write"
)

// Tool is a Spec joined to its types and code.
type Tool struct {
	spec          Spec
	input, output reflect.Type
	run           func(ctx context.Context, input json.RawMessage) (json.RawMessage, error)
}

// NewTool declares a tool. In and Out are structs. Calls may run at the same time.
//
// Claimdesk checks the input before the tool sees it. A field's json tag names
// it, its doc tag describes it, and its is tag holds rules, comma-separated:
//
//	required     must be sent, and not empty
//	min=N max=N  characters of text (1,000 unless set), items of a list (100), or a number's range
//	default=V    used when not sent
//	oneof=a|b    text that is one of these lower-case words
//	multiline    text may hold line breaks
//	email        an email address
//
// A field is a string, bool, int, float64, [Money], [Percent], [Date], [Moment]
// or time.Time, or a struct, slice or pointer of those.
func NewTool[In, Out any](spec Spec, handle func(context.Context, In) (Out, error)) Tool {
	run := func(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, fmt.Errorf("read the input: %w", err)
		}
		out, err := handle(ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
	return Tool{spec: spec, input: reflect.TypeFor[In](), output: reflect.TypeFor[Out](), run: run}
}

// Manifest describes the plugin, as it does to the server that installs it.
func (p Plugin) Manifest() (protocol.Manifest, error) {
	manifest := protocol.Manifest{Name: p.Name, Version: p.Version, Description: p.Description}
	var errs []error
	describe := func(what string, t reflect.Type, schemaOf func(reflect.Type) (json.RawMessage, error)) json.RawMessage {
		schema, err := schemaOf(t)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", what, err))
		}
		return schema
	}
	if p.Options != nil {
		manifest.Options = describe("the options", p.Options.shape(), inputSchema)
	}
	for _, tool := range p.Tools {
		spec, needs := tool.spec, map[string]string{}
		for area, level := range spec.Needs {
			needs[string(area)] = string(level)
		}
		manifest.Tools = append(manifest.Tools, protocol.Tool{
			Name: spec.Name, Title: spec.Title, Description: spec.Description, Needs: needs, TimeoutMS: spec.Timeout.Milliseconds(),
			Input:  describe("the input of "+spec.Name, tool.input, inputSchema),
			Output: describe("the output of "+spec.Name, tool.output, outputSchema),
		})
	}
	return manifest, errors.Join(errs...)
}
