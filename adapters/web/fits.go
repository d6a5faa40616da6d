package web

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/claimdesk/claimdesk/core/op"
)

var fitting sync.Map // [2]reflect.Type to error

// fits checks, once, that an operation's output has every field that a page
// asks of it. Otherwise a renamed field would show as blank, or as zero dollars.
func fits[Reply any](operation *op.Operation) error {
	pair := [2]reflect.Type{reflect.TypeFor[Reply](), operation.Output}
	known, checked := fitting.Load(pair)
	if !checked {
		known = compareShapes(pair[0], pair[1])
		fitting.Store(pair, known)
	}
	err, _ := known.(error)
	return err
}

func compareShapes(wanted, offered reflect.Type) error {
	wanted, offered = element(wanted), element(offered)
	if wanted == offered || wanted.Kind() != reflect.Struct || offered == reflect.TypeFor[json.RawMessage]() {
		return nil
	}
	available := jsonFields(offered)
	for name, field := range jsonFields(wanted) {
		if available[name] == nil {
			return fmt.Errorf("%s has no field %s", offered, name)
		}
		if err := compareShapes(field, available[name]); err != nil {
			return err
		}
	}
	return nil
}

func element(t reflect.Type) reflect.Type {
	for t != reflect.TypeFor[json.RawMessage]() && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
		t = t.Elem()
	}
	return t
}

func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct {
		return fields
	}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			for inner, innerType := range jsonFields(element(field.Type)) {
				if fields[inner] == nil {
					fields[inner] = innerType
				}
			}
		case name != "" && name != "-":
			fields[name] = field.Type
		}
	}
	return fields
}
