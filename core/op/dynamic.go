package op

import (
	"context"
	"iter"
	"reflect"

	"github.com/claimdesk/claimdesk/core"
)

// Check holds values against an object that is no operation's input, and returns them in canonical form.
func (f *Field) Check(ctx context.Context, args Args, style Style) (Args, error) {
	check := checker{style: style, zone: core.Zone(ctx), now: core.Now(ctx)}
	args = check.object(f, "", args)
	return args, check.problems.Err()
}

// JSONFields yields the name and type of each field that a struct has in JSON.
func JSONFields(t reflect.Type) iter.Seq2[string, reflect.Type] {
	return func(yield func(string, reflect.Type) bool) {
		for _, m := range members(t) {
			if !yield(m.name, m.of) {
				return
			}
		}
	}
}
