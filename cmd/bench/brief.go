package main

import (
	"context"

	"github.com/claimdesk/claimdesk/core/op"
)

// wholeFile is the calls that get_claim_brief stands in for.
var wholeFile = []string{
	"get_claim", "get_claim_financials", "list_claim_deadlines", "list_tasks", "list_claim_notes", "list_claim_documents", "list_approval_requests",
}

// briefRows read a claim's file both ways. A rate is files a second, and the bytes are all of a file's replies.
func briefRows(o options) (rows []row) {
	for _, via := range []string{viaREST, viaMCP} {
		rows = append(rows,
			row{"a claim's file, by brief", via, false, yardstick{}, readFiles(o, via, "get_claim_brief")},
			row{"a claim's file, by 7 calls", via, false, yardstick{}, readFiles(o, via, wholeFile...)})
	}
	return rows
}

func readFiles(o options, via string, operations ...string) func(context.Context, *world) (figures, error) {
	return func(ctx context.Context, w *world) (figures, error) {
		files := make([]call, readsPerRound)
		for i := range files {
			claim, steps := op.Quote(pick(w.random, w.Claims)), make([]call, len(operations))
			for j, name := range operations {
				operation, err := w.app.Dispatcher.Catalogue().Find(name)
				if err != nil {
					return figures{}, err
				}
				in := op.Args{"claim": claim}
				if name == "list_approval_requests" { // it cannot be asked about one claim
					in = op.Args{"limit": []byte("5")}
				}
				if steps[j], err = w.request(ctx, operation, via, in); err != nil {
					return figures{}, err
				}
			}
			files[i] = inTurn(steps)
		}
		return w.server.drive(files, o.duration)
	}
}

func inTurn(steps []call) call {
	return func() (total int, err error) {
		for _, step := range steps {
			size, err := step()
			if err != nil {
				return 0, err
			}
			total += size
		}
		return total, nil
	}
}
