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

	"github.com/claimdesk/claimdesk/core"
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
	claimsPerJob = 40_000
	mostRare     = 5
	noteText     = "Called the carrier about the estimate."
)

// question is one call of a job, and what a right answer to it holds.
type question struct {
	job job
	// key is that of the bot that asks.
	key          string
	claim, query string
	rows         int
	// like is a record of our own answer, if it was asked for. The first reply is then held against it field by field.
	like gjson.Result
}

// operation is how the question is put to Claimdesk. Marker is in each record of the answer once. It is
// the end of a field's name, from a letter that is rare and so quick to look for.
func (q question) operation() (name string, input op.Args, marker string) {
	switch q.job {
	case getJob:
		return "get_claim", op.Args{"claim": op.Quote(q.claim)}, "phase"
	case noteJob:
		return "add_claim_note", op.Args{"claim": op.Quote(q.claim), "body": op.Quote(noteText)}, "author"
	case listJob:
		return "search_claims", op.Args{}, "gnee_name"
	default:
		return "search_claims", op.Args{"query": op.Quote(q.query)}, "gnee_name"
	}
}

// term is the query as the search column has it.
func (q question) term() string { return strings.ToLower(q.query) }

// questions are one job's, shared among the callers and shuffled.
func (w *world) questions(ctx context.Context, j job, callers []caller) (all []question, _ error) {
	for _, c := range callers {
		bot, err := w.app.Actors.ByKey(ctx, c.Key)
		if err != nil {
			return nil, err
		}
		bot.Via = core.ViaAPI
		var queries []string
		switch j {
		case getJob, noteJob:
			for range min(claimsPerJob/len(callers), len(c.Claims)) {
				all = append(all, question{job: j, key: c.Key, claim: pick(w.random, c.Claims), rows: 1})
			}
			err = w.answer(ctx, bot, &all[len(all)-1])
		case rareJob:
			queries = c.RareNames
		case commonJob:
			queries = []string{commonName}
		case listJob:
			queries = []string{""}
		}
		for _, query := range queries {
			q := question{job: j, key: c.Key, query: query}
			if err = errors.Join(err, w.answer(ctx, bot, &q)); q.rows == 0 && j != commonJob {
				return nil, errors.Join(err, fmt.Errorf("no claim matches %q", query))
			}
			if len(all) > 0 { // parsing the reply to each would last well into the timed rounds
				q.like = gjson.Result{}
			}
			if q.rows > 0 && (j != rareJob || q.rows <= mostRare) {
				all = append(all, q)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(all) == 0 {
		return nil, errors.New("there are too few claims to ask about")
	}
	w.random.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
	return all, nil
}

// answer puts a question in this process, to learn what a right answer holds.
func (w *world) answer(ctx context.Context, bot *core.Actor, q *question) error {
	name, input, _ := q.operation()
	result, err := w.app.Dispatcher.Call(ctx, bot, name, input, op.Exact)
	if q.like = gjson.ParseBytes(result.Body); q.claim == "" {
		q.rows, q.like = int(q.like.Get("data.#").Int()), q.like.Get("data.0")
	}
	return err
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
		if q.like.Exists() {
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
