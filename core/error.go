package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Code is the stable, machine-readable kind of an error.
type Code string

// Every code that a caller can receive.
const (
	BadRequest             Code = "bad_request"
	Unauthorized           Code = "unauthorized"
	SubscriptionInactive   Code = "subscription_inactive"
	FirmReadOnly           Code = "read_only"
	Forbidden              Code = "forbidden"
	ForbiddenArea          Code = "forbidden_area"
	MCPReadOnly            Code = "mcp_read_only"
	NotFound               Code = "not_found"
	MethodNotAllowed       Code = "method_not_allowed"
	Conflict               Code = "conflict"
	StageBlocked           Code = "stage_blocked"
	IdempotencyKeyReused   Code = "idempotency_key_reused"
	IdempotencyInProgress  Code = "idempotency_in_progress"
	TooLarge               Code = "too_large"
	RateLimited            Code = "rate_limited"
	DailyQuotaExhausted    Code = "daily_quota_exhausted"
	SessionBudgetExhausted Code = "mcp_session_budget_exhausted"
	PluginFailed           Code = "plugin_failed"
	PluginNotConfigured    Code = "plugin_not_configured"
	PluginCrashed          Code = "plugin_crashed"
	PluginTimeout          Code = "plugin_timeout"
	PluginFlooded          Code = "plugin_flooded"
	PluginInvalid          Code = "plugin_invalid"
	PluginChanged          Code = "plugin_changed"
	PluginQuarantined      Code = "plugin_quarantined"
	Internal               Code = "internal_error"
	Unavailable            Code = "unavailable"
	StorageFull            Code = "storage_full"
)

var statuses = map[Code]int{
	BadRequest: 400, Unauthorized: 401, SubscriptionInactive: 402, FirmReadOnly: 402,
	Forbidden: 403, ForbiddenArea: 403, MCPReadOnly: 403, NotFound: 404, MethodNotAllowed: 405,
	Conflict: 409, StageBlocked: 409, IdempotencyKeyReused: 409, IdempotencyInProgress: 409, TooLarge: 413,
	RateLimited: 429, DailyQuotaExhausted: 429, SessionBudgetExhausted: 429,
	PluginNotConfigured: 409, PluginFailed: 502, PluginCrashed: 502, PluginFlooded: 502, PluginInvalid: 502, PluginChanged: 502,
	PluginQuarantined: 503, PluginTimeout: 504,
	Internal: 500, Unavailable: 503, StorageFull: 507,
}

// Codes lists every code, by status.
func Codes() []Code {
	return slices.SortedFunc(maps.Keys(statuses), func(a, b Code) int { return cmp.Or(a.Status()-b.Status(), cmp.Compare(a, b)) })
}

// Status is the code's HTTP status.
func (c Code) Status() int { return statuses[c] }

// Error is the one error type that reaches callers. Everything but the cause is safe to show.
type Error struct {
	Code       Code          `json:"code"`
	Message    string        `json:"message"`
	Fields     Problems      `json:"fields,omitempty"`
	Area       Area          `json:"area,omitempty"`
	Missing    []Requirement `json:"missing,omitempty"`
	RetryAfter int           `json:"retry_after,omitempty"` // seconds
	Budget     *Budget       `json:"budget,omitempty"`
	cause      error
}

// Budget is how a limit on a bot's units stands.
type Budget struct {
	Limit         int `json:"limit"`
	Consumed      int `json:"consumed"`
	Remaining     int `json:"remaining"`
	WindowMinutes int `json:"window_minutes,omitempty"`
	// ResetsAt is absent until a session's first charge opens its window.
	ResetsAt time.Time `json:"resets_at,omitzero"`
}

// Requirement is something to be done before a call can succeed.
type Requirement struct {
	Key       string `json:"key"`
	Label     string `json:"label"`
	Who       Fixer  `json:"who"`
	Operation string `json:"operation"`
}

// Labels lists requirements as part of a sentence.
func Labels(needs []Requirement) string {
	labels := make([]string, len(needs))
	for i, need := range needs {
		labels[i] = strings.ToLower(need.Label[:1]) + need.Label[1:]
	}
	return strings.Join(labels, "; ")
}

// Fixer says who can meet a requirement.
type Fixer string

// Anyone includes bots.
const (
	Anyone Fixer = "anyone"
	Person Fixer = "person"
)

// Errorf makes an error whose message is shown to the caller.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }

// JSON is the error as every surface sends it: {"error": {...}}.
func (e *Error) JSON() json.RawMessage {
	body, _ := json.Marshal(struct { //nolint:errchkjson // strings and numbers always encode
		Error *Error `json:"error"`
	}{e})
	return body
}

// AsError returns err as callers may see it: anything unforeseen becomes an
// internal error that keeps its cause private.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: "Something went wrong on our side. Try again, with the same idempotency key if you sent one.", cause: err}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool { return err != nil && AsError(err).Code == code }

// NoSuch says that a record does not exist, in the same words as when it is out of reach.
func NoSuch(noun string) *Error {
	return Errorf(NotFound, "No such %s. Check the id against a list or search.", noun)
}

// AreaClosed refuses an actor who lacks an area.
func AreaClosed(actor *Actor, area Area, level Level) *Error {
	err := Errorf(ForbiddenArea, "This bot lacks %s access to the %s area. An owner of the firm can grant it.", level, area)
	if actor.Kind != Bot {
		err.Message = fmt.Sprintf("The %s role lacks %s access to the %s area.", actor.Role, level, area)
	}
	err.Area = area
	return err
}

// Problem is what is wrong with one input field. The message continues the
// field's name: "due_at" + "must be a date".
type Problem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

// Problems gathers every bad field, so that a caller can fix them in one go.
type Problems []Problem

// Addf notes a problem with a field.
func (p *Problems) Addf(field, format string, args ...any) {
	*p = append(*p, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

// Err returns a bad_request that names each field, or nil when all is well.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	sentences := make([]string, len(p))
	for i, problem := range p {
		sentences[i] = problem.Field + " " + problem.Message
		if !strings.HasSuffix(problem.Message, "?") {
			sentences[i] += "."
		}
	}
	return &Error{Code: BadRequest, Message: strings.Join(sentences, " "), Fields: p}
}

// Invalidf refuses a single field.
func Invalidf(field, format string, args ...any) error {
	var p Problems
	p.Addf(field, format, args...)
	return p.Err()
}

// Gather merges the field problems of several checks into one refusal. Any other error wins over them.
func Gather(errs ...error) error {
	var all Problems
	for _, err := range errs {
		if err == nil {
			continue
		}
		fields := AsError(err).Fields
		if len(fields) == 0 {
			return err
		}
		all = append(all, fields...)
	}
	return all.Err()
}
