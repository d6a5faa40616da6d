package rest

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// mountOpenAPI describes every route to anyone. With a key it describes that bot's routes, its firm's plugins included.
func (a API) mountOpenAPI(router gin.IRouter) {
	public := sync.OnceValues(func() ([]byte, error) { return json.Marshal(a.openAPI(a.Dispatcher.Catalogue().All())) })
	own := a.asBot(func(c *gin.Context, actor *core.Actor) error {
		offered, err := a.Dispatcher.Offered(c.Request.Context(), actor)
		if err != nil {
			return err
		}
		body, err := json.Marshal(a.openAPI(offered))
		if err == nil {
			httpapi.WriteJSON(c.Writer, http.StatusOK, body)
		}
		return err
	})
	router.GET(BasePath+"/openapi.json", func(c *gin.Context) {
		if c.GetHeader("Authorization") != "" {
			own(c)
		} else if body, err := public(); err != nil {
			httpapi.WriteError(c.Writer, c.Request, a.Log, err)
		} else {
			httpapi.WriteJSON(c.Writer, http.StatusOK, body)
		}
	})
}

type (
	schema   = jsonschema.Schema
	document struct {
		OpenAPI    string                         `json:"openapi"`
		Info       info                           `json:"info"`
		Servers    []server                       `json:"servers"`
		Security   []map[string][]string          `json:"security"`
		Paths      map[string]map[string]endpoint `json:"paths"`
		Components components                     `json:"components"`
	}
	info struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	server struct {
		URL string `json:"url"`
	}
	components struct {
		Schemas         map[string]*schema  `json:"schemas"`
		SecuritySchemes map[string]security `json:"securitySchemes"`
	}
	security struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme"`
	}
	endpoint struct {
		OperationID string              `json:"operationId"`
		Summary     string              `json:"summary"`
		Description string              `json:"description"`
		Tags        []core.Area         `json:"tags,omitempty"`
		Parameters  []parameter         `json:"parameters"`
		RequestBody *content            `json:"requestBody,omitempty"`
		Responses   map[string]*content `json:"responses"`
		PriceWeight int                 `json:"x-price-weight"`
	}
	parameter struct {
		Name        string               `json:"name,omitempty"`
		In          string               `json:"in,omitempty"`
		Description string               `json:"description,omitempty"`
		Required    bool                 `json:"required,omitempty"`
		Schema      *schema              `json:"schema,omitempty"`
		Content     map[string]parameter `json:"content,omitempty"`
	}
	// content is a request body or a response.
	content struct {
		Description string               `json:"description,omitempty"`
		Required    bool                 `json:"required,omitempty"`
		Headers     map[string]parameter `json:"headers,omitempty"`
		Content     map[string]parameter `json:"content"`
	}
)

func jsonOf(s *schema) map[string]parameter {
	return map[string]parameter{"application/json": {Schema: s}}
}
func ref(name string) *schema { return &schema{Ref: "#/components/schemas/" + name} }

func (a API) openAPI(operations []*op.Operation) document {
	d := document{
		OpenAPI: "3.1.0", Info: info{"Claimdesk", a.Version}, Servers: []server{{a.PublicURL + BasePath}},
		Security: []map[string][]string{{"bot": {}}}, Paths: map[string]map[string]endpoint{},
		Components: components{
			Schemas:         map[string]*schema{"error": op.ErrorSchema()},
			SecuritySchemes: map[string]security{"bot": {"http", "bearer"}},
		},
	}
	replies := map[reflect.Type]string{} // so that a generated client has one type for each kind of reply
	for _, o := range operations {
		if o.Audience == op.People {
			continue
		}
		reply, known := replies[o.Output]
		if _, _, plugin := op.SplitPluginName(o.Name); !known || plugin {
			reply = o.Name + "_reply"
			replies[o.Output], d.Components.Schemas[reply] = reply, o.OutputSchema()
		}
		if d.Paths[o.Route.Path] == nil {
			d.Paths[o.Route.Path] = map[string]endpoint{}
		}
		d.Paths[o.Route.Path][strings.ToLower(o.Route.Method)] = describe(o, ref(reply))
	}
	return d
}

func describe(o *op.Operation, reply *schema) endpoint {
	response := func(description string) *content {
		return &content{Description: description, Content: jsonOf(reply), Headers: map[string]parameter{unitsHeader: {Schema: &schema{Type: "integer"}}}}
	}
	e := endpoint{
		OperationID: o.Name, Summary: o.Title, Description: o.Description, Tags: o.Areas, PriceWeight: o.StandardPrice(),
		Responses: map[string]*content{"default": {Description: "A refusal or a fault.", Content: jsonOf(ref("error"))}},
	}
	if o.Input.Field("dry_run") != nil {
		e.Responses["200"] = response("A dry run.")
	}
	if o.Each != nil {
		e.Responses["207"] = response("Some rows failed.")
	}
	e.Responses[strconv.Itoa(o.Route.Status)] = response("Success.")

	input := o.InputSchema()
	loosen(input, o.Input)
	if o.Each != nil {
		loosen(input.Properties[op.RowsField].Items, o.Each.Input)
	}
	for _, name := range slices.Clone(input.PropertyOrder) {
		if p, ok := parameterFor(o, name, input); ok {
			e.Parameters = append(e.Parameters, p)
			remove(input, name)
		}
	}
	if bodyIsChanges(o) {
		input = input.Properties[op.ChangesField]
	}
	if o.Route.Method != http.MethodGet {
		e.RequestBody = &content{Required: len(input.Required) > 0 || o.Route.Method == http.MethodPatch, Content: jsonOf(input)}
	}
	return e
}

// parameterFor mirrors readArgs. It is false for an input that goes in the body.
func parameterFor(o *op.Operation, name string, input *schema) (parameter, bool) {
	s := input.Properties[name]
	p := parameter{Name: name, In: "query", Description: s.Description, Required: slices.Contains(input.Required, name), Schema: s}
	switch {
	case slices.Contains(o.Route.Params(), name):
		p.In = "path"
	case name == op.KeyField:
		p.Name, p.In = keyHeader, "header"
	case o.Route.Method != http.MethodGet && name != op.FieldsField:
		return p, false
	case name == queryField:
		p.Name = queryParam
	case s.Type == "object": // a name cannot stand for both q and q[…]
		p.Schema, p.Content = nil, jsonOf(s)
	}
	return p, true
}

func remove(object *schema, name string) {
	is := func(other string) bool { return other == name }
	delete(object.Properties, name)
	object.Required, object.PropertyOrder = slices.DeleteFunc(object.Required, is), slices.DeleteFunc(object.PropertyOrder, is)
}

// loosen adds what REST accepts and a tool's plain schema cannot say: null to clear, and money as a number.
func loosen(s *schema, field *op.Field) {
	for _, child := range field.Fields {
		if property := s.Properties[child.Name]; property != nil {
			loosen(property, child)
		}
	}
	if field.Item != nil {
		loosen(s.Items, field.Item)
	}
	types := []string{s.Type}
	if field.Type == op.Money {
		types = append(types, "number")
	}
	if field.Clearable {
		if types = append(types, "null"); s.Enum != nil {
			s.Enum = append(s.Enum, nil)
		}
	}
	if s.Extra = nil; len(types) > 1 {
		s.Type, s.Types = "", types
	}
}
