package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/claimdesk/claimdesk/plugins/protocol"
)

// Host carries out a tool's callbacks.
type Host func(protocol.Callback) (json.RawMessage, error)

// call is what a tool's context carries.
type call struct {
	request protocol.Request
	host    Host
	options any
}

type callKey struct{}

func callOf(ctx context.Context) *call {
	c, ok := ctx.Value(callKey{}).(*call)
	if !ok {
		panic("plugins: this context is not a tool's")
	}
	return c
}

// Run carries out one call in this process. [Serve] and package plugintest are built on it.
func (p Plugin) Run(ctx context.Context, request protocol.Request, host Host) (result json.RawMessage, err error) {
	i := slices.IndexFunc(p.Tools, func(tool Tool) bool { return tool.spec.Name == request.Tool })
	if i < 0 {
		return nil, fmt.Errorf("%s has no tool named %q", p.Name, request.Tool)
	}
	c := &call{request: request, host: host}
	if p.Options != nil {
		if c.options, err = p.Options.decode(request.Options); err != nil {
			return nil, fmt.Errorf("read the options: %w", err)
		}
	}
	return p.Tools[i].run(context.WithValue(ctx, callKey{}, c), request.Input)
}

// Today returns the date in the firm's time zone.
func Today(ctx context.Context) Date { return Date(callOf(ctx).request.Today) }

// FirmName returns the name of the firm that the call is made in.
func FirmName(ctx context.Context) string { return callOf(ctx).request.Firm }

// Options declares what a firm's owner can set. T is a struct of single values,
// tagged as a tool's input is. A field of type [Secret] is stored encrypted.
type Options[T any] struct{}

type declaredOptions interface {
	shape() reflect.Type
	decode(json.RawMessage) (any, error)
}

func (Options[T]) shape() reflect.Type { return reflect.TypeFor[T]() }

func (Options[T]) decode(data json.RawMessage) (any, error) {
	var options T
	err := json.Unmarshal(data, &options)
	return options, err
}

// Of returns the options of the firm that the call is made in.
func (Options[T]) Of(ctx context.Context) T {
	options, ok := callOf(ctx).options.(T)
	if !ok {
		panic("plugins: these options are not the ones in Plugin.Options")
	}
	return options
}

// Operation is one of Claimdesk's, with its types. Package api has them all.
type Operation[In, Out any] interface {
	Name() string
	call(ctx context.Context, step string, in In) (Out, error)
}

// Query is an operation that reads.
type Query[In, Out any] string

// Name returns the operation's name.
func (q Query[In, Out]) Name() string { return string(q) }

// Call runs the operation with the caller's access, narrowed by what the firm granted the plugin.
func (q Query[In, Out]) Call(ctx context.Context, in In) (Out, error) { return q.call(ctx, "", in) }

func (q Query[In, Out]) call(ctx context.Context, step string, in In) (out Out, err error) {
	input, err := json.Marshal(in)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return out, err
	}
	result, err := callOf(ctx).host(protocol.Callback{Operation: string(q), Step: step, Input: input})
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(result, &out)
	return out, err
}

// Change is an operation that writes, or that asks a person for approval.
type Change[In, Out any] string

// Name returns the operation's name.
func (c Change[In, Out]) Name() string { return string(c) }

// Call runs the operation with the caller's access, narrowed by what the firm
// granted the plugin. It is committed at once, whatever the tool does next.
//
// Step names this change among those of the call, such as "task for CC-202701-0001".
// When the caller retries with the same idempotency key, a step that was done
// returns its first result and is not done again.
func (c Change[In, Out]) Call(ctx context.Context, step string, in In) (Out, error) {
	return c.call(ctx, step, in)
}

func (c Change[In, Out]) call(ctx context.Context, step string, in In) (out Out, _ error) {
	if step == "" {
		return out, fmt.Errorf("%s makes a change, so it needs a step name", string(c))
	}
	return Query[In, Out](c).call(ctx, step, in)
}

// Error is a refusal with a code, such as "not_found". A tool that returns one
// from a callback passes it on to its caller. Any other error reaches the
// caller as "plugin_failed", with its text.
type Error = protocol.Error

// Is reports whether err is a refusal with the code.
func Is(err error, code string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// Invalidf refuses an input field. The message continues the field's name: "age" + "cannot be negative".
func Invalidf(field, format string, args ...any) error {
	problem := protocol.Problem{Field: field, Message: fmt.Sprintf(format, args...)}
	return &Error{Code: "bad_request", Message: field + " " + problem.Message + ".", Fields: []protocol.Problem{problem}}
}
