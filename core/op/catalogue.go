package op

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// Catalogue is every operation, in the order of declaration.
type Catalogue struct {
	all    []*Operation
	byName map[string]*Operation
}

// NewCatalogue checks the declarations, so that a mistake stops start-up.
func NewCatalogue(operations ...*Operation) (*Catalogue, error) {
	c := &Catalogue{all: operations, byName: map[string]*Operation{}}
	routes := map[string]string{}
	var errs []error
	for _, o := range operations {
		err := o.check()
		if c.byName[o.Name] != nil {
			err = errors.New("is declared twice")
		}
		c.byName[o.Name] = o
		if o.Audience != People {
			route := o.Route.Method + " " + pathParam.ReplaceAllString(o.Route.Path, "{}")
			if other, taken := routes[route]; taken {
				err = fmt.Errorf("has the same route as %s", other)
			}
			routes[route] = o.Name
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("operation %q %w", o.Name, err))
		}
	}
	return c, errors.Join(errs...)
}

// All returns every operation.
func (c *Catalogue) All() []*Operation { return c.all }

// Find returns the named operation, or an error that suggests the nearest name.
func (c *Catalogue) Find(name string) (*Operation, error) {
	if o := c.byName[name]; o != nil {
		return o, nil
	}
	return nil, noSuchOperation(name, c.all)
}

func noSuchOperation(name string, known []*Operation) error {
	if len(known) == 0 {
		return core.Errorf(core.NotFound, "No such operation.")
	}
	names := make([]string, len(known))
	for i, o := range known {
		names[i] = o.Name
	}
	return core.Errorf(core.NotFound, "No such operation. Did you mean %s?", Nearest(name, names))
}

var (
	// Some clients hide tools whose name, with the server's, passes 60 characters.
	operationName = regexp.MustCompile(`^[a-z][a-z0-9_]{2,39}$`)
	pathParam     = regexp.MustCompile(`\{(\w+)\}`)
)

// Params returns the names of the input fields that the path fills.
func (r Route) Params() []string {
	var names []string
	for _, match := range pathParam.FindAllStringSubmatch(r.Path, -1) {
		names = append(names, match[1])
	}
	return names
}

func (o *Operation) repliesWith(name string) bool {
	return slices.ContainsFunc(members(o.Output), func(m member) bool { return m.name == name })
}

func (o *Operation) check() error {
	switch {
	case o.err != nil:
		return fmt.Errorf("has a bad input: %w", o.err)
	case !operationName.MatchString(o.Name):
		return errors.New("needs a short snake_case name")
	case o.Input.Field(FieldsField) != nil:
		return errors.New("has an input named fields, which picks the parts of every reply")
	case o.Title == "" || !strings.HasSuffix(o.Description, "."):
		return errors.New("needs a title and a description in sentences")
	case !slices.Contains([]Kind{Read, Write, Request}, o.Kind):
		return errors.New("needs a kind")
	case o.Audience == People && o.Route != Route{}:
		return errors.New("is for people only, so it cannot have a route")
	case o.Audience == People && len(o.Areas) == 0:
		return errors.New("is for people only, so it needs an area that roles can be given")
	case o.Audience == People:
		return nil
	case o.repliesWith(UsageField):
		return errors.New("has a part named usage in its reply, which MCP would hide behind the call's cost")
	case o.Route.Path == "":
		return errors.New("needs a route")
	case o.Input.Field(ChangesField) != nil && o.Route.Method != Patch("").Method:
		return errors.New("must use PATCH, since it takes changes")
	case (o.Kind == Read) != (o.Route.Method == Get("").Method):
		return errors.New("must use GET if, and only if, it is a read")
	}
	for _, need := range o.Needs() {
		if !slices.Contains(core.BotAreas, need.Area) {
			return fmt.Errorf("is open to bots but needs the %s area, which no bot can hold", need.Area)
		}
	}
	for _, name := range o.Route.Params() {
		if field := o.Input.Field(name); field == nil || !field.Required {
			return fmt.Errorf("has {%s} in its path but no required input of that name", name)
		}
	}
	return nil
}
