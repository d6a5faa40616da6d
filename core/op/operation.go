// Package op declares operations and dispatches every call to them.
//
// An operation is declared once, with typed input and output. REST, MCP, the
// command line and the reference manual are all views of the Catalogue, and all
// calls pass through the Dispatcher.
package op

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/core"
)

// Kind is what an operation does to the firm's data.
type Kind string

// A request changes nothing but files something for a person to approve.
const (
	Read    Kind = "read"
	Write   Kind = "write"
	Request Kind = "request"
)

// Audience is who may call an operation, and how it is offered.
type Audience int

const (
	// People is the default: no key or token reaches the operation.
	People Audience = iota
	// Bots can call it over REST too, but it is not in the tool list.
	Bots
	// Tool is Bots, and listed as an MCP tool.
	Tool
)

// Route binds an operation to REST, under /api/v1. Each {name} in the path
// fills the input field of that name; a "changes" field is the whole body.
type Route struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Status int    `json:"status"`
}

// Get reads; other inputs come from the query string.
func Get(path string) Route { return Route{"GET", path, 200} }

// Create is a POST that answers 201.
func Create(path string) Route { return Route{"POST", path, 201} }

// Post is a POST that answers 200.
func Post(path string) Route { return Route{"POST", path, 200} }

// Patch changes some fields.
func Patch(path string) Route { return Route{"PATCH", path, 200} }

// Accept files a request and answers 202.
func Accept(method, path string) Route { return Route{method, path, 202} }

// Spec is an operation's declaration, apart from its types and code.
type Spec struct {
	Name        string
	Title       string
	Description string
	Kind        Kind
	// Areas are needed at read level by a read, and otherwise at write level.
	Areas []core.Area
	// Reads are further areas, needed at read level.
	Reads []core.Area
	// Sources are the operations whose records this one draws on. It is offered only with one of them.
	Sources  []string
	Audience Audience
	// Route is required for bots and refused for people-only operations.
	Route Route
	// Overwrites marks a write that replaces values rather than only adding.
	// Repeating one changes nothing more.
	Overwrites bool
	// Safeguard marks a write that takes access away, which even a read-only firm may do.
	Safeguard bool
	// Snapshot gives a read one view of the data across several queries.
	Snapshot bool
	// Weight is the units that a call costs a bot. Unless set, a read costs 1 and a change 2.
	Weight int
	// Model is what a list's filters and sort can name.
	Model *core.Model
	// Elsewhere names, for each field that callers often send here by mistake, the operation that takes it.
	Elsewhere map[string]string
	// Repeats names the operation that a bulk one runs for each row. Whoever is denied that is denied this.
	Repeats string
}

// Need is an area at a level.
type Need struct {
	Area  core.Area  `json:"area"`
	Level core.Level `json:"level"`
}

// Needs lists all that a caller must hold.
func (s *Spec) Needs() []Need {
	level := core.Write
	if s.Kind == Read {
		level = core.Read
	}
	var needs []Need
	for _, area := range s.Areas {
		needs = append(needs, Need{area, level})
	}
	for _, area := range s.Reads {
		needs = append(needs, Need{area, core.Read})
	}
	return needs
}

// In is shorthand for a list of areas.
func In(areas ...core.Area) []core.Area { return areas }

// None is the input of an operation that takes nothing.
type None struct{}

// DryRun is embedded in the input of a write that can be previewed. The
// dispatcher rolls a dry run back and leaves its idempotency key free.
type DryRun struct {
	DryRun bool `json:"dry_run,omitempty" doc:"Preview only: change nothing."`
}

// Operation is a declaration joined to its types and code.
type Operation struct {
	Spec
	Input  *Field
	Output reflect.Type
	// OutputSchema describes the reply. Callers must not change it.
	OutputSchema func() *jsonschema.Schema
	// HasImages is set if the reply has a list of pictures, called images.
	HasImages bool
	// Each is the operation that a bulk operation runs for each row.
	Each *Operation

	composite     bool
	secretOutputs []string
	prepares      bool
	// prepare decodes checked input and does the slow work. What it returns runs
	// in the transaction, perhaps more than once.
	prepare func(ctx context.Context, input []byte) (step, error)
	err     error
}

type step func(ctx context.Context) (json.RawMessage, error)

// New declares an operation. The handler of a write runs in a transaction that
// may be retried, so it must have no effect outside the database.
func New[In, Out any](spec Spec, handle func(context.Context, In) (Out, error)) *Operation {
	operation := NewPrepared(spec,
		func(context.Context, In) (None, error) { return None{}, nil },
		func(ctx context.Context, in In, _ None) (Out, error) { return handle(ctx, in) })
	operation.prepares = false
	return operation
}

// NewPrepared declares a write with slow work (a file, a password hash) that
// must not hold the transaction open. Prepare can read from the stores.
func NewPrepared[In, Prepared, Out any](
	spec Spec,
	prepare func(context.Context, In) (Prepared, error),
	handle func(context.Context, In, Prepared) (Out, error),
) *Operation {
	operation := &Operation{Spec: spec, Output: reflect.TypeFor[Out](), prepares: true}
	operation.OutputSchema = sync.OnceValue(func() *jsonschema.Schema { return outputSchema(operation.Output, nil) })
	operation.HasImages = slices.ContainsFunc(members(operation.Output), func(m member) bool {
		return m.name == "images" && m.of == reflect.TypeFor[[]core.Image]()
	})
	operation.secretOutputs = secretNames(operation.Output)
	operation.Input, operation.err = compileInput(reflect.TypeFor[In](), spec.Kind)
	if operation.err == nil {
		cmp.Or(operation.Input.Field(ChangesField), operation.Input).elsewhere = spec.Elsewhere
		operation.err = operation.bindModel()
	}
	operation.prepare = func(ctx context.Context, input []byte) (step, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, fmt.Errorf("decode checked input of %s: %w", spec.Name, err)
		}
		prepared, err := prepare(ctx, in)
		if err != nil {
			return nil, err
		}
		return func(ctx context.Context) (json.RawMessage, error) {
			out, err := handle(ctx, in, prepared)
			if err != nil {
				return nil, err
			}
			return json.Marshal(out)
		}, nil
	}
	return operation
}
