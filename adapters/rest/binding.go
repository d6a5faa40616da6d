package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Where REST's names differ from an operation's own.
const (
	keyHeader  = "Idempotency-Key"
	queryParam = "q"
	queryField = "query"
)

// readArgs gathers an operation's input from the path, the query string or the body, and the key header.
func readArgs(c *gin.Context, operation *op.Operation) (args op.Args, style op.Style, err error) {
	if operation.Route.Method == http.MethodGet {
		style = op.Loose
		args, err = readQuery(c.Request.URL.RawQuery, operation.Input)
	} else {
		args, err = readBody(c, operation)
	}
	if err != nil {
		return nil, style, err
	}
	for _, param := range c.Params {
		if args[param.Key] != nil {
			return nil, style, core.Invalidf(param.Key, "is in the path, so leave it out of the rest of the request")
		}
		args[param.Key] = op.Quote(param.Value)
	}
	return args, style, nil
}

func readQuery(rawQuery string, input *op.Field) (op.Args, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, core.Errorf(core.BadRequest, "The query string is not properly encoded: %v.", err)
	}
	args := op.Args{}
	if field := input.Field(op.FiltersField); field != nil && field.Type == op.Filters {
		if args, err = takeFilters(query); err != nil {
			return nil, err
		}
	}
	for name, values := range query {
		if name == queryParam && input.Field(queryField) != nil {
			name = queryField
		}
		if field := input.Field(name); field != nil && field.Type == op.List {
			args[name] = quoteAll(strings.Split(strings.Join(values, ","), ","))
			continue
		} else if name == op.FieldsField || (field != nil && field.Type == op.Sort) {
			values = []string{strings.Join(values, ",")}
		}
		if len(values) > 1 || args[name] != nil {
			return nil, core.Invalidf(strings.ToValidUTF8(name, "?"), "can be given only once")
		}
		args[name] = op.Quote(values[0])
	}
	return args, nil
}

func quoteAll(values []string) json.RawMessage {
	items := make([][]byte, len(values))
	for i, value := range values {
		items[i] = op.Quote(value)
	}
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}

func readBody(c *gin.Context, operation *op.Operation) (op.Args, error) {
	query, err := url.ParseQuery(c.Request.URL.RawQuery)
	fields := strings.Join(query[op.FieldsField], ",")
	if query.Del(op.FieldsField); err != nil || len(query) > 0 { // ignoring ?dry_run=true would do the thing for real
		return nil, core.Errorf(core.BadRequest, "This route takes its input as a JSON body, not in the query string.")
	}
	if c.Request.ContentLength > httpapi.MaxBodyBytes {
		return nil, httpapi.ErrBodyTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, httpapi.MaxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, httpapi.ErrBodyTooLarge
	} else if err != nil {
		return nil, core.Errorf(core.BadRequest, "The request's body did not arrive whole.")
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF"))) // Windows tools start files with a byte-order mark
	if operation.Each != nil && bytes.HasPrefix(body, []byte("[")) {
		body = op.Args{op.RowsField: body}.JSON()
	}
	args, err := op.ParseArgs(body)
	if err != nil {
		return nil, err
	}
	if args[op.KeyField] != nil {
		return nil, core.Errorf(core.BadRequest, "In REST, send %s as the %s header rather than in the body.", op.KeyField, keyHeader)
	}
	if bodyIsChanges(operation) {
		args = op.Args{op.ChangesField: args.JSON()}
	}
	if fields != "" {
		args[op.FieldsField] = op.Quote(fields)
	}
	// A plugin's read is a POST, and some clients put a key on every one.
	if key := c.GetHeader(keyHeader); key != "" && operation.Kind != op.Read {
		args[op.KeyField] = op.Quote(key)
	}
	return args, nil
}

func bodyIsChanges(operation *op.Operation) bool {
	return operation.Route.Method == http.MethodPatch && operation.Input.Field(op.ChangesField) != nil
}

// inRESTTerms names bad fields as the request had them.
func inRESTTerms(err error) error {
	refusal, ok := errors.AsType[*core.Error](err)
	if !ok || len(refusal.Fields) == 0 {
		return err
	}
	problems := slices.Clone(refusal.Fields)
	for i, problem := range problems {
		switch problem.Field {
		case queryField:
			problem.Field = queryParam
		case op.KeyField:
			problem.Field = keyHeader
		case op.ChangesField:
			problem.Field = "body"
		}
		if name, ok := strings.CutPrefix(problem.Field, op.FiltersField+"."); ok {
			problem.Field = filterParam(name)
		}
		problem.Field = strings.TrimPrefix(problem.Field, op.ChangesField+".")
		problem.Message = strings.Replace(problem.Message, "mean "+queryField+"?", "mean "+queryParam+"?", 1)
		problems[i] = problem
	}
	return problems.Err()
}

// NewRequest is the inverse of the binding: the request that calls a route with these arguments.
func NewRequest(ctx context.Context, serverURL, key string, route op.Route, args op.Args) (*http.Request, error) {
	args = maps.Clone(args)
	take := func(name string) string {
		defer delete(args, name)
		return plain(args[name])
	}
	address := serverURL + BasePath + route.Path
	for _, name := range route.Params() {
		address = strings.Replace(address, "{"+name+"}", url.PathEscape(take(name)), 1)
	}
	idempotencyKey := take(op.KeyField)

	var body json.RawMessage
	switch changes := args[op.ChangesField]; {
	case route.Method == http.MethodGet:
		address += queryString(args)
	case route.Method == http.MethodPatch && changes != nil: // anything else but fields is refused there, as it should be
		delete(args, op.ChangesField)
		body, address = changes, address+queryString(args)
	default:
		body = args.JSON()
	}
	request, err := http.NewRequestWithContext(ctx, route.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+key)
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if idempotencyKey != "" {
		request.Header.Set(keyHeader, idempotencyKey)
	}
	return request, nil
}

func queryString(args op.Args) string {
	if len(args) == 0 {
		return ""
	}
	query := url.Values{}
	for name, value := range args {
		if name == queryField {
			name = queryParam
		}
		if name == op.FiltersField && addFilters(query, value) {
			continue
		}
		var items []json.RawMessage
		if json.Unmarshal(value, &items) != nil {
			items = []json.RawMessage{value}
		}
		for _, item := range items {
			query.Add(name, plain(item))
		}
	}
	return "?" + query.Encode()
}

// plain is a JSON value as it is written in an address.
func plain(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) != nil {
		return string(value)
	}
	return s
}
