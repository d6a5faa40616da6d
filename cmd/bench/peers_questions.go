package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core/op"
)

// job is one of the five things compared.
type job string

const (
	getJob    job = "get"
	listJob   job = "list 25"
	rareJob   job = "rare search"
	commonJob job = "common search"
	noteJob   job = "add note"
)

var jobs = []job{getJob, listJob, rareJob, commonJob, noteJob}

const (
	claimsPerJob = 10_000
	noteText     = "Called the carrier about the estimate."
)

// question is one call of a job, and what a right answer to it holds.
type question struct {
	job          job
	claim, query string
	rows         int
	// like is a record of our own answer to the job's first question.
	like gjson.Result
	// first marks that question, whose answer is held against like field by field.
	first bool
}

// operation is how the question is put to Claimdesk. Marker is a field name that each record of the answer has once.
func (q question) operation() (name string, input op.Args, marker string) {
	switch q.job {
	case getJob:
		return "get_claim", op.Args{"claim": op.Quote(q.claim)}, "phase"
	case noteJob:
		return "add_claim_note", op.Args{"claim": op.Quote(q.claim), "body": op.Quote(noteText)}, "author"
	case listJob:
		return "search_claims", op.Args{}, "assignee_name"
	default:
		return "search_claims", op.Args{"query": op.Quote(q.query)}, "assignee_name"
	}
}

// term is the query as the search column has it.
func (q question) term() string { return strings.ToLower(q.query) }

func (w *world) questions(ctx context.Context, j job) (all []question, _ error) {
	switch j {
	case getJob, noteJob:
		for range min(claimsPerJob, len(w.Claims)) {
			all = append(all, question{claim: pick(w.random, w.Claims)})
		}
	case rareJob:
		for _, name := range w.RareNames {
			all = append(all, question{query: name})
		}
	case commonJob:
		all = []question{{query: commonName}}
	case listJob:
		all = []question{{}}
	}
	for i := range all {
		q := &all[i]
		q.job, q.rows, q.first = j, 1, i == 0
		if q.claim != "" && !q.first {
			continue
		}
		name, input, _ := q.operation()
		result, err := w.app.Dispatcher.Call(ctx, w.owner, name, input, op.Exact)
		if err != nil {
			return nil, err
		}
		q.like = gjson.ParseBytes(result.Body)
		if q.claim == "" {
			q.rows, q.like = int(q.like.Get("data.#").Int()), q.like.Get("data.0")
		}
		if q.rows == 0 {
			return nil, fmt.Errorf("no claim matches %q", q.query)
		}
	}
	return all, nil
}

// dialect says where a side's replies have their records.
type dialect struct {
	// one is the path to a single record, and first to the first of a list.
	one, first string
	// copies is how many times a reply holds each record.
	copies int
}

var (
	ourMCPReplies  = dialect{"result.structuredContent", "result.structuredContent.data.0", 2}
	ourRESTReplies = dialect{"@this", "data.0", 1}
)

// checked returns a call that repeats a request, and wants as many records as our own answer has.
// Counting a field's name is cheap enough not to hold the load tool back, as parsing would.
func (d dialect) checked(request *http.Request, q question) call {
	_, _, name := q.operation()
	marker, claim := []byte(name), []byte(q.claim)
	var once sync.Once
	return repeat(request, func(status int, body []byte) (err error) {
		if status >= http.StatusMultipleChoices || bytes.Count(body, marker) != q.rows*d.copies || !bytes.Contains(body, claim) {
			return fmt.Errorf("wanted %d records for %q, got %d %.500s", q.rows, q.claim+q.query, status, body)
		}
		if q.first {
			once.Do(func() { err = d.sameFields(string(body), q) })
		}
		return err
	})
}

func (d dialect) sameFields(reply string, q question) (err error) {
	record := gjson.Get(reply, d.one)
	if q.claim == "" {
		record = gjson.Get(reply, d.first)
	}
	for field := range q.like.Map() {
		if !record.Get(field).Exists() {
			err = errors.Join(err, fmt.Errorf("the reply has no %s", field))
		}
	}
	return err
}

func postJSON(ctx context.Context, url string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}

func mcpSide(ctx context.Context, name string, server *process, key string) side {
	return side{name, server, func(q question) (call, error) {
		tool, input, _ := q.operation()
		request, err := toolRequest(ctx, server.url+mcp.Path, tool, input, "Authorization", "Bearer "+key)
		return ourMCPReplies.checked(request, q), err
	}}
}

func (w *world) overMCP(ctx context.Context, _ peerSetup) (side, error) {
	return mcpSide(ctx, ourMCP, w.server, w.Key), nil
}

// asTeamBot is limited to the team that has the generated claims, so its answers are the full bot's.
func (w *world) asTeamBot(ctx context.Context, _ peerSetup) (side, error) {
	var key string
	err := attempt(func() {
		key = w.as(ctx, w.owner)("create_bot", args{"name": "Team " + samples.Unique(), "preset": "full_access", "team_ids": []string{w.Team}}).Get("key").Str
	})
	return mcpSide(ctx, teamBot, w.server, key), err
}

func (w *world) overREST(ctx context.Context, _ peerSetup) (side, error) {
	return side{ourREST, w.server, func(q question) (call, error) {
		name, input, _ := q.operation()
		operation, err := w.app.Dispatcher.Catalogue().Find(name)
		if err != nil {
			return nil, err
		}
		request, err := rest.NewRequest(ctx, w.server.url, w.Key, operation.Route, input)
		return ourRESTReplies.checked(request, q), err
	}}, nil
}
