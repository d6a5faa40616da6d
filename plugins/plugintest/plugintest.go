// Package plugintest runs a plugin's tools in a test, with no server. The test
// answers the callbacks.
package plugintest

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/api"
	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// Host stands in for Claimdesk. As the real one does, it fills in defaults, refuses input
// that breaks its rules, keeps a tool to its areas, and keeps one that only reads from making changes.
type Host struct {
	// Options is the firm's options: a value of the plugin's struct, or nil. Zero fields count as not set.
	Options any
	Firm    string
	Today   plugins.Date
	// Also is access beyond a tool's Needs, for one that uses an area only where it is open.
	Also plugins.Access

	t        testing.TB
	plugin   plugins.Plugin
	manifest protocol.Manifest
	answers  map[string]answer
}

type answer struct {
	changes bool
	give    func(input json.RawMessage) (json.RawMessage, error)
}

// New fails the test if the plugin's types cannot be described.
func New(t testing.TB, plugin plugins.Plugin) *Host {
	t.Helper()
	manifest, err := plugin.Manifest()
	if err != nil {
		t.Fatal(err)
	}
	return &Host{Firm: "Example Public Adjusters", Today: "2027-01-15", t: t, plugin: plugin, manifest: manifest, answers: map[string]answer{}}
}

// Answer says what an operation returns. A callback with no answer fails the test.
func Answer[In, Out any](h *Host, operation plugins.Operation[In, Out], reply func(In) (Out, error)) {
	_, changes := operation.(plugins.Change[In, Out])
	h.answers[operation.Name()] = answer{changes, func(input json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, err
		}
		out, err := reply(in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}}
}

// Call runs a tool. The input is a value of its struct, whose zero fields count
// as not sent unless they are required, or else a map.
func Call[Out any](h *Host, name string, input any) (out Out, err error) {
	h.t.Helper()
	i := slices.IndexFunc(h.manifest.Tools, func(tool protocol.Tool) bool { return tool.Name == name })
	if i < 0 {
		h.t.Fatalf("%s has no tool named %q", h.plugin.Name, name)
	}
	tool := h.manifest.Tools[i]
	request := protocol.Request{Tool: name, Firm: h.Firm, Today: string(h.Today)}
	if h.manifest.Options != nil {
		if request.Options, err = checked(h.manifest.Options, h.Options); err != nil {
			return out, &plugins.Error{Code: "plugin_not_configured", Message: "The test's Host.Options do not fit: " + err.Error()}
		}
	}
	if request.Input, err = checked(tool.Input, input); err != nil {
		return out, &plugins.Error{Code: "bad_request", Message: err.Error()}
	}
	result, err := h.plugin.Run(h.t.Context(), request, h.callbacks(tool))
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(result, &out)
	return out, err
}

func (h *Host) callbacks(tool protocol.Tool) plugins.Host {
	var mu sync.Mutex
	steps := map[string]bool{}
	writes := slices.Contains(slices.Collect(maps.Values(tool.Needs)), string(plugins.Write))
	return func(callback protocol.Callback) (json.RawMessage, error) {
		mu.Lock()
		defer mu.Unlock()
		answer, known := h.answers[callback.Operation]
		switch lacking := h.lacking(tool, callback.Operation); {
		case !known:
			h.t.Errorf("%s called %s, which the test has no Answer for", tool.Name, callback.Operation)
			return nil, &plugins.Error{Code: "not_found", Message: "No answer for " + callback.Operation + "."}
		case answer.changes && !writes:
			return nil, &plugins.Error{Code: "forbidden", Message: tool.Name + " needs no area at write, so it cannot call " + callback.Operation + "."}
		case lacking != "":
			return nil, &plugins.Error{Code: "forbidden_area", Message: callback.Operation + " needs " + lacking + ", which is not in the Needs of " + tool.Name + "."}
		case answer.changes && steps[callback.Step]:
			return nil, &plugins.Error{Code: "plugin_failed", Message: "Each change needs a step name of its own."}
		}
		result, err := answer.give(callback.Input)
		steps[callback.Step] = err == nil
		return result, err
	}
}

// lacking names an area that an operation needs, and that a firm or caller could be without and still run the tool.
func (h *Host) lacking(tool protocol.Tool, operation string) string {
	for area, level := range api.Needs[operation] {
		held := []plugins.Level{plugins.Level(tool.Needs[string(area)]), h.Also[area]}
		if !slices.Contains(held, level) && !slices.Contains(held, plugins.Write) {
			return string(area) + " at " + string(level)
		}
	}
	return ""
}

// checked returns a value as the tool would get it.
func checked(rawSchema json.RawMessage, value any) (json.RawMessage, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(rawSchema, &schema); err != nil {
		return nil, err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	fields := map[string]any{}
	if value != nil {
		if err := json.Unmarshal(data, &fields); err != nil {
			return nil, err
		}
	}
	_, literal := value.(map[string]any)
	if err := fill(&schema, fields, literal); err != nil {
		return nil, err
	}
	if err := resolved.Validate(fields); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// fill drops what counts as not sent, and puts defaults in.
func fill(schema *jsonschema.Schema, value any, literal bool) error {
	items, _ := value.([]any)
	for _, item := range items {
		if schema.Items != nil {
			if err := fill(schema.Items, item, literal); err != nil {
				return err
			}
		}
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		return nil
	}
	for name, property := range schema.Properties {
		sent := fields[name]
		meant := literal || slices.Contains(schema.Required, name) || slices.Contains(property.Types, "null") // the last is a pointer
		if sent == nil || sent == "" || (!meant && (sent == 0.0 || sent == false)) {
			if delete(fields, name); property.Default != nil {
				if err := json.Unmarshal(property.Default, &sent); err != nil {
					return err
				}
				fields[name] = sent
			}
		} else if err := fill(property, sent, literal); err != nil {
			return err
		}
	}
	return nil
}
