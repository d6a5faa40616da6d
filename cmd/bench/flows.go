package main

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	viaWeb  = "page"
	viaLink = "link"
	viaJob  = "job"
)

// In a page's address, {claim} is any claim, and {name} a surname that few have.
var pagePaths = strings.Fields(`/ /claims /claims?q={name} /claims?view=board /claims/new /claims/{claim} /claims/{claim}/details
	/claims/{claim}/documents /claims/{claim}/dates /claims/{claim}/inspections /claims/{claim}/tasks /claims/{claim}/email
	/claims/{claim}/financials /claims/{claim}/checklist /claims/{claim}/closeout /approvals /tasks /calendar /money /leads /contacts /carriers /search?q={name}
	/settings /settings/members /settings/bots /settings/plugins /settings/webhooks /settings/email /settings/audit /account /developers`)

func pageRows(o options) (rows []row) {
	for _, path := range pagePaths {
		rows = append(rows, row{path, viaWeb, false, pageYardstick(path), func(ctx context.Context, w *world) (figures, error) {
			token, err := w.app.Accounts.StartSession(ctx, w.owner)
			if err != nil {
				return figures{}, err
			}
			calls := make([]call, readsPerRound)
			for i := range calls {
				address := strings.NewReplacer("{claim}", pick(w.random, w.Claims), "{name}", pick(w.random, w.RareNames)).Replace(path)
				request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.server.url+address, nil)
				if err != nil {
					return figures{}, err
				}
				request.Header.Set("Cookie", "claimdesk_session="+token)
				calls[i] = send(request, http.StatusOK, `<body class="app">`)
			}
			return w.server.drive(calls, o.duration)
		}})
	}
	return rows
}

func flowRows(hooks *receiver) []row {
	return []row{
		{"upload 1 MiB", viaLink, true, yardstick{}, timeUploads},
		{"read a 10-page PDF", viaJob, true, yardstick{}, timeReading},
		{"deliver a webhook", viaJob, true, yardstick{}, hooks.timeDeliveries},
	}
}

// putFiles makes the calls that send files to an upload link, each with different bytes.
func (w *world) putFiles(ctx context.Context, name string, content func() []byte) (calls []call, err error) {
	var link string
	if err := attempt(func() {
		link = w.as(ctx, w.bot)("create_upload_link", args{"claim": pick(w.random, w.Claims)}).Get("url").Str
	}); err != nil {
		return nil, err
	}
	_, path, _ := strings.Cut(link, "/files/") // this process does not know the server's port
	for range 2 * connections {
		request, err := http.NewRequestWithContext(ctx, http.MethodPut, w.server.url+"/files/"+path+name, bytes.NewReader(content()))
		if err != nil {
			return nil, err
		}
		calls = append(calls, send(request, http.StatusCreated, `"sha256"`))
	}
	return calls, nil
}

func timeUploads(ctx context.Context, w *world) (figures, error) {
	calls, err := w.putFiles(ctx, "scan.bin", func() []byte { return append(make([]byte, 1<<20), samples.Unique()...) })
	if err != nil {
		return figures{}, err
	}
	result, err := w.server.drive(calls, 0)
	return result, errors.Join(err, w.settle(ctx))
}

// timeReading is the rate at which PDFs are uploaded and have their text indexed.
func timeReading(ctx context.Context, w *world) (figures, error) {
	page := strings.Repeat("The roof covering was lifted by wind along the south slope.\n", 40)
	calls, err := w.putFiles(ctx, "report.pdf", func() []byte { return samples.PDF(slices.Repeat([]string{page + samples.Unique()}, 10)...) })
	if err != nil {
		return figures{}, err
	}
	return untilDone(calls, func() error { return w.settle(ctx) })
}

// untilDone rates calls by when the work that they queue has finished.
func untilDone(calls []call, wait func() error) (figures, error) {
	began := time.Now()
	result, err := drive(calls, 0)
	if err == nil {
		err = wait()
	}
	result.rate = float64(len(calls)) / time.Since(began).Seconds()
	return result, err
}

// receiver takes webhook deliveries over TLS on loopback.
type receiver struct {
	*httptest.Server
	caFile  string
	arrived chan struct{}
}

const deliveriesPerRound = 200

func newReceiver() (*receiver, error) {
	r := &receiver{arrived: make(chan struct{}, deliveriesPerRound)}
	r.Server = httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { r.arrived <- struct{}{} }))
	file, err := os.CreateTemp("", "claimdesk-bench-ca-")
	if err != nil {
		return nil, err
	}
	r.caFile = file.Name()
	return r, errors.Join(pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}), file.Close())
}

func (r *receiver) close() {
	r.Close()
	_ = os.Remove(r.caFile) // a temporary file
}

// timeDeliveries is the rate at which notes are added and their events arrive.
func (r *receiver) timeDeliveries(ctx context.Context, w *world) (result figures, err error) {
	addNote, err := w.app.Dispatcher.Catalogue().Find("add_claim_note")
	if err != nil {
		return result, err
	}
	calls := make([]call, deliveriesPerRound)
	for i := range calls {
		if calls[i], err = w.request(ctx, addNote, viaREST, op.Args{"claim": op.Quote(pick(w.random, w.Claims)), "body": op.Quote("Called.")}); err != nil {
			return result, err
		}
	}
	setup := attempt(func() {
		do := w.as(ctx, w.owner)
		defer do("delete_webhook", args{"webhook_id": do("create_webhook", args{"url": r.URL, "events": []string{"note.created"}}).Get("id").Str})
		result, err = untilDone(calls, func() error {
			for n := range deliveriesPerRound {
				select {
				case <-r.arrived:
				case <-time.After(time.Minute):
					return fmt.Errorf("only %d of %d deliveries arrived", n, deliveriesPerRound)
				}
			}
			return nil
		})
	})
	return result, errors.Join(setup, err, w.settle(ctx))
}
