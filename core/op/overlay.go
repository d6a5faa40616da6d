package op

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/core"
)

// Overlay adds operations to the catalogue for one firm.
type Overlay interface {
	// Operations returns the same values for as long as the firm's PluginsVersion is the same.
	Operations(ctx context.Context, firm core.Firm) ([]*Operation, error)
}

// NewDynamic declares a firm's own composite operation, whose types are known only at
// run time. It is named PLUGIN-TOOL, where TOOL has no hyphen, and is a listed tool.
// The reply must be a JSON object, and output may be nil.
func NewDynamic(spec Spec, input *Field, output json.RawMessage, handle func(context.Context, json.RawMessage) (json.RawMessage, error)) *Operation {
	plugin, tool, _ := SplitPluginName(spec.Name)
	spec.Audience, spec.Route = Tool, Post("/plugins/"+plugin+"/"+tool)
	own := *input
	own.Fields = slices.Clone(input.Fields)
	return &Operation{
		Spec: spec, Input: keyed(&own, spec.Kind), Output: reflect.TypeFor[json.RawMessage](), composite: true, prepares: true,
		OutputSchema: sync.OnceValue(func() (schema *jsonschema.Schema) {
			if json.Unmarshal(output, &schema) != nil || schema == nil {
				return &jsonschema.Schema{Type: "object"}
			}
			return schema
		}),
		prepare: func(ctx context.Context, input []byte) (step, error) {
			body, err := handle(ctx, input)
			var line bytes.Buffer // surfaces send a reply as it is, and on stdio a line break would end the message
			if err == nil {
				err = json.Compact(&line, body)
			}
			return func(context.Context) (json.RawMessage, error) { return line.Bytes(), nil }, err
		},
	}
}

// SplitPluginName takes apart the name of a plugin's operation. No other has a hyphen.
func SplitPluginName(name string) (plugin, tool string, ok bool) {
	i := strings.LastIndexByte(name, '-')
	if i < 0 {
		return "", "", false
	}
	return name[:i], name[i+1:], true
}

func (d *Dispatcher) overlaid(ctx context.Context, firm core.Firm) ([]*Operation, error) {
	if d.Overlay == nil || firm.PluginsVersion == 0 {
		return nil, nil
	}
	return d.Overlay.Operations(ctx, firm)
}

// Find returns an operation of the catalogue, or of the actor's firm, whether or not the actor may call it.
func (d *Dispatcher) Find(ctx context.Context, actor *core.Actor, name string) (*Operation, error) {
	if o := d.catalogue.byName[name]; o != nil {
		return o, nil
	}
	own, err := d.overlaid(ctx, actor.Firm)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(own, func(o *Operation) bool { return o.Name == name }); i >= 0 {
		return own[i], nil
	}
	return nil, noSuchOperation(name, slices.DeleteFunc(slices.Concat(d.catalogue.all, own), func(o *Operation) bool {
		return o.Audience == People && actor.Kind == core.Bot
	}))
}

// Offers reports whether the actor's access covers the operation, which is what
// tool lists show. A lapsed subscription hides nothing: the call explains it.
func (d *Dispatcher) Offers(actor *core.Actor, operation *Operation) bool {
	return d.withheld(actor, operation) == nil
}

// Refusal returns what a call by the actor would be refused with whatever its input, or nil.
func (d *Dispatcher) Refusal(ctx context.Context, actor *core.Actor, name string) error {
	operation, err := d.Find(ctx, actor, name)
	if err == nil {
		_, err = d.Runner.authorize(actor, &operation.Spec)
	}
	return err
}

// withheld says why an operation is not offered to the actor, or nil.
func (d *Dispatcher) withheld(actor *core.Actor, operation *Operation) error {
	subscribed := *actor
	subscribed.Firm.Subscription = core.Active
	if _, err := d.Runner.authorize(&subscribed, &operation.Spec); err != nil {
		return err
	}
	var first error
	for _, name := range operation.Sources {
		source, err := d.catalogue.Find(name)
		if err == nil {
			err = d.withheld(actor, source)
		}
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// Offered lists all that the actor's access covers, the firm's own operations last.
func (d *Dispatcher) Offered(ctx context.Context, actor *core.Actor) ([]*Operation, error) {
	own, err := d.overlaid(ctx, actor.Firm)
	return slices.DeleteFunc(slices.Concat(d.catalogue.all, own), func(o *Operation) bool { return !d.Offers(actor, o) }), err
}

// Offered is Dispatcher.Offered for the caller of the current operation.
func Offered(ctx context.Context) ([]*Operation, error) {
	r, err := admittedOf(ctx)
	if err != nil {
		return nil, err
	}
	return r.dispatcher.Offered(ctx, r.call.Actor)
}

// FindOffered returns an operation that the current caller may call, or the refusal that a call would get.
func FindOffered(ctx context.Context, name string) (*Operation, error) {
	r, err := admittedOf(ctx)
	if err != nil {
		return nil, err
	}
	operation, err := r.dispatcher.Find(ctx, r.call.Actor, name)
	if err != nil {
		return nil, err
	}
	return operation, r.dispatcher.withheld(r.call.Actor, operation)
}
