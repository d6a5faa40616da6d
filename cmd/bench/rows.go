package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// The interfaces. People-only operations have no route, so they are timed one
// at a time through the dispatcher, as the admin command calls it.
const (
	viaREST  = "REST"
	viaMCP   = "MCP"
	viaAdmin = "admin"
	viaCLI   = "CLI"
	viaStdio = "stdio"
)

// How many different calls a round makes.
const (
	readsPerRound  = 64
	writesPerRound = 64
	adminPerRound  = 5
)

// row is one thing to measure.
type row struct {
	name, via string
	writes    bool
	against   yardstick
	round     func(ctx context.Context, w *world) (figures, error)
}

// input makes the arguments of one call. N is a random number of the call's own.
type input func(w *world, scene samples.Scene, n int) samples.Args

// variant is measured beside, or with an empty name in place of, an operation's sample.
type variant struct {
	operation, name string
	input           input
}

var variants = []variant{
	{"get_claim", "", anyClaim},
	{"get_claim_financials", "", anyClaim},
	{"list_claim_deadlines", "", anyClaim},
	{"search_claims", "rare", rareName},
	{"search_claims", "common", query(commonName)},
	{"search_claims", "open", func(*world, samples.Scene, int) args { return args{"status": []string{"intake", "estimate"}} }},
	{"get_claim_brief", "", anyClaim},
	{"search", "", rareName},
	{"search", "common", query(commonName)},
	{"search_contacts", "rare", rareName},
	{"search_contacts", "common", query(commonName)},
	{"search_documents", "", func(w *world, _ samples.Scene, n int) args { return args{"query": rareWord(n % (w.size / 10))} }},
	{"search_documents", "common", query(commonWord)},
}

func anyClaim(w *world, _ samples.Scene, n int) args { return args{"claim": w.Claims[n%len(w.Claims)]} }

func rareName(w *world, _ samples.Scene, n int) args {
	return args{"query": w.RareNames[n%len(w.RareNames)]}
}

func query(text string) input {
	return func(*world, samples.Scene, int) args { return args{"query": text} }
}

func operationRows(o options, catalogue *op.Catalogue) ([]row, error) {
	var rows []row
	for _, operation := range catalogue.All() {
		sample := samples.For(operation.Name)
		if sample == nil {
			return nil, fmt.Errorf("%s has no sample", operation.Name)
		}
		names, inputs := []string{operation.Name}, []input{func(_ *world, s samples.Scene, _ int) args { return sample(s) }}
		for _, v := range variants {
			if v.operation == operation.Name && v.name == "" {
				inputs[0] = v.input
			} else if v.operation == operation.Name {
				names, inputs = append(names, operation.Name+", "+v.name), append(inputs, v.input)
			}
		}
		for i, name := range names {
			vias := map[op.Audience][]string{op.People: {viaAdmin}, op.Bots: {viaREST}, op.Tool: {viaREST, viaMCP}}[operation.Audience]
			if slices.Contains(commandOperations, name) {
				vias = append(vias, viaCLI, viaStdio)
			}
			if isYardstick(name) {
				vias = append(vias, viaAdmin)
			}
			for _, via := range vias {
				rows = append(rows, row{name, via, operation.Kind != op.Read, operationYardstick(operation, name, via), func(ctx context.Context, w *world) (figures, error) {
					if via == viaAdmin {
						return w.timeAdmin(ctx, operation, inputs[i])
					}
					return w.timeCalls(ctx, o, operation, via, inputs[i])
				}})
			}
		}
	}
	return rows, nil
}

// inOrder puts reads first, so that they run on the data as it was generated. Admin
// rows come last, since some, such as making a webhook, add work to every later write.
func inOrder(rows []row) []row {
	rank := func(r row) (n int) {
		if r.via == viaAdmin {
			n += 2
		}
		if r.writes {
			n++
		}
		return n
	}
	slices.SortStableFunc(rows, func(a, b row) int { return rank(a) - rank(b) })
	return rows
}

// prepare sets up n calls, each on a claim of its own, chosen at random.
func (w *world) prepare(ctx context.Context, operation *op.Operation, in input, n int) ([]op.Args, error) {
	prepared := make([]op.Args, min(n, len(w.Scenes)))
	var group errgroup.Group
	group.SetLimit(connections)
	for i := range prepared {
		j := i + w.random.IntN(len(w.Scenes)-i)
		w.Scenes[i], w.Scenes[j] = w.Scenes[j], w.Scenes[i]
		scene, number := w.scene(ctx, w.Scenes[i]), w.random.Int()
		group.Go(func() (err error) {
			var made samples.Args
			if err := attempt(func() { made = in(w, scene, number) }); err != nil {
				return err
			}
			if prepared[i], err = op.ArgsOf(made); err == nil && operation.Kind != op.Read {
				prepared[i][op.KeyField] = op.Quote(core.NewID())
				w.count(operation.Name)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return prepared, w.settle(ctx)
}

func (w *world) timeCalls(ctx context.Context, o options, operation *op.Operation, via string, in input) (figures, error) {
	n, duration := writesPerRound, time.Duration(0)
	if operation.Kind == op.Read {
		n, duration = readsPerRound, o.duration
	}
	if via == viaCLI {
		n, duration = connections, 0
	}
	prepared, err := w.prepare(ctx, operation, in, n)
	if err != nil {
		return figures{}, err
	}
	calls := make([]call, len(prepared))
	for i, args := range prepared {
		if calls[i], err = w.request(ctx, operation, via, args); err != nil {
			return figures{}, err
		}
	}
	result, err := w.server.drive(calls, duration)
	if err != nil {
		return result, err
	}
	return result, w.settle(ctx)
}

func (w *world) request(ctx context.Context, operation *op.Operation, via string, args op.Args) (call, error) {
	switch via {
	case viaMCP:
		return toolCall(ctx, w.server.url, w.Key, operation.Name, args)
	case viaCLI:
		return w.command(ctx, operation.Name, args), nil
	case viaStdio:
		return w.overStdio(ctx, operation.Name, args)
	}
	request, err := rest.NewRequest(ctx, w.server.url, w.Key, operation.Route, args)
	return send(request, operation.Route.Status, "}"), err
}

func (w *world) timeAdmin(ctx context.Context, operation *op.Operation, in input) (figures, error) {
	var latencies []time.Duration
	var size int
	for range adminPerRound {
		prepared, err := w.prepare(ctx, operation, in, 1)
		if err != nil {
			return figures{}, err
		}
		owner, err := w.afresh(ctx, w.owner)
		if err != nil {
			return figures{}, err
		}
		began := time.Now()
		result, err := w.app.Dispatcher.Call(ctx, owner, operation.Name, prepared[0], op.Exact)
		if err != nil {
			return figures{}, err
		}
		latencies, size = append(latencies, time.Since(began)), size+len(result.Body)
	}
	out := summarise(latencies, time.Second, size)
	out.rate = 1 / out.p50.Seconds()
	return out, nil
}
