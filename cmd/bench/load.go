package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/core/op"
)

const connections = 16

// call does one thing, checks its reply and returns the reply's size.
type call func() (bytes int, err error)

// figures are one round's, or the median round's.
type figures struct {
	rate         float64 // a second
	p50, p99     time.Duration
	calls, bytes int
	// cpu is the server's for each call, toolCPU the load tool's, and memory the most megabytes that the server held.
	cpu, toolCPU time.Duration
	memory       int
}

func summarise(latencies []time.Duration, elapsed time.Duration, totalBytes int) figures {
	slices.Sort(latencies)
	n := len(latencies)
	return figures{rate: float64(n) / elapsed.Seconds(), p50: latencies[n/2], p99: latencies[n*99/100], calls: n, bytes: totalBytes / n}
}

func median(rounds []figures) figures {
	return slices.SortedFunc(slices.Values(rounds), func(a, b figures) int { return cmp.Compare(a.rate, b.rate) })[len(rounds)/2]
}

// medianRatio compares figures round by round. The machine's speed drifts, so only those from one round can be compared.
func medianRatio(a, b []figures, of func(figures) float64) float64 {
	ratios := make([]float64, len(a))
	for i := range a {
		ratios[i] = of(a[i]) / of(b[i])
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func rate(f figures) float64 { return f.rate }
func cpu(f figures) float64  { return float64(f.cpu) }
func p99(f figures) float64  { return float64(f.p99) }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}

// drive runs a closed loop on each connection. With no duration each call is made once; with one, they repeat.
func drive(calls []call, duration time.Duration) (figures, error) {
	var (
		group       errgroup.Group
		next, total atomic.Int64
		mu          sync.Mutex
		latencies   []time.Duration
	)
	began := time.Now()
	for range connections {
		group.Go(func() error {
			var mine []time.Duration
			defer func() { mu.Lock(); latencies = append(latencies, mine...); mu.Unlock() }()
			for {
				i, at := int(next.Add(1)-1), time.Now()
				if (duration == 0 && i >= len(calls)) || (duration > 0 && i >= connections && at.Sub(began) > duration) {
					return nil
				}
				size, err := calls[i%len(calls)]()
				if err != nil {
					return err
				}
				mine = append(mine, time.Since(at))
				total.Add(int64(size))
			}
		})
	}
	if err := group.Wait(); err != nil {
		return figures{}, err
	}
	return summarise(latencies, time.Since(began), int(total.Load())), nil
}

// toolSuccess is in every result but an error.
const toolSuccess = `"structuredContent":{`

func toolCall(ctx context.Context, url, key, tool string, args op.Args) (call, error) {
	request, err := toolRequest(ctx, url+mcp.Path, tool, args, "Authorization", "Bearer "+key)
	return send(request, http.StatusOK, toolSuccess), err
}

func toolMessage(tool string, input op.Args) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, input.JSON())
}

func toolRequest(ctx context.Context, url, tool string, input op.Args, header, credential string) (*http.Request, error) {
	request, err := postJSON(ctx, url, toolMessage(tool, input))
	if err == nil {
		request.Header.Set(header, credential)
		request.Header.Set("Accept", "application/json, text/event-stream")
	}
	return request, err
}

func postJSON(ctx context.Context, url string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}
