package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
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

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}, Timeout: 2 * time.Minute}

// call does one thing, checks its reply and returns the reply's size.
type call func() (bytes int, err error)

// figures are one round's, or the median round's.
type figures struct {
	rate     float64 // a second
	p50, p99 time.Duration
	bytes    int
}

func summarise(latencies []time.Duration, elapsed time.Duration, totalBytes int) figures {
	slices.Sort(latencies)
	n := len(latencies)
	return figures{rate: float64(n) / elapsed.Seconds(), p50: latencies[n/2], p99: latencies[n*99/100], bytes: totalBytes / n}
}

func median(rounds []figures) figures {
	return slices.SortedFunc(slices.Values(rounds), func(a, b figures) int { return cmp.Compare(a.rate, b.rate) })[len(rounds)/2]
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

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// send returns a call that repeats a request, and wants the status and the text in its reply.
func send(request *http.Request, status int, want string) call {
	return repeat(request, func(got int, body []byte) error {
		if got != status || !bytes.Contains(body, []byte(want)) {
			return fmt.Errorf("%s %s: %d %.500s", request.Method, request.URL.Path, got, body)
		}
		return nil
	})
}

func repeat(request *http.Request, check func(status int, body []byte) error) call {
	return func() (int, error) {
		again := *request
		if request.GetBody != nil {
			again.Body, _ = request.GetBody() // bodies are in memory
		}
		response, err := client.Do(&again)
		if err != nil {
			return 0, err
		}
		defer response.Body.Close()
		body, _ := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(body)
		body.Reset()
		if _, err := io.Copy(body, response.Body); err != nil {
			return 0, err
		}
		return body.Len(), check(response.StatusCode, body.Bytes())
	}
}

// toolCall wants structuredContent, which an error never has.
func toolCall(ctx context.Context, url, key, tool string, args op.Args) (call, error) {
	request, err := toolRequest(ctx, url+mcp.Path, tool, args, "Authorization", "Bearer "+key)
	return send(request, http.StatusOK, `"structuredContent":{`), err
}

func toolRequest(ctx context.Context, url, tool string, input op.Args, header, credential string) (*http.Request, error) {
	body := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, input.JSON())
	request, err := postJSON(ctx, url, body)
	if err == nil {
		request.Header.Set(header, credential)
		request.Header.Set("Accept", "application/json, text/event-stream")
	}
	return request, err
}
