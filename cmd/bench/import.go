package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/sheets"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// importColumns are named as create_claim's inputs, so that a row serves for both.
var importColumns = strings.Fields(`policyholder_first_name policyholder_last_name policyholder_email policyholder_phone loss_address_line1 loss_city loss_state
	loss_postal_code loss_type date_of_loss carrier_notified_at carrier_name carrier_claim_number policy_number pa_fee_percent contract_signed_at`)

func importRow(r *rand.Rand, n int) []string {
	loss := core.DateOf(time.Now()).AddDays(-20 - r.IntN(3*365))
	return []string{
		pick(r, firstNames), madeUp(r), fmt.Sprintf("client%d@example.com", n), fmt.Sprint(2390000000 + r.IntN(1e7)),
		fmt.Sprint(1+r.IntN(9999), " ", pick(r, streets), " Ct"), pick(r, cities), "FL", fmt.Sprint(33900 + r.IntN(100)), pick(r, perils),
		loss.String(), loss.AddDays(2).String(), pick(r, carriers), fmt.Sprint(r.IntN(1e9)), fmt.Sprint("HO-", r.IntN(1e8)), "10", loss.AddDays(10).String(),
	}
}

// underImport imports --large rows, and a tenth as many before and after, each into a new firm while a bot goes on writing.
func underImport(ctx context.Context, o options, _ *world) (string, error) {
	type run struct {
		rows   int
		format ports.SheetFormat
	}
	small := run{o.large / 10, ports.CSV}
	var lines []string
	var rates []float64
	for _, run := range []run{small, {o.large, ports.CSV}, small, {o.large, ports.XLSX}, small} {
		w, err := newWorld(ctx, o.afresh(), o.firmOf(100))
		if err != nil {
			return "", err
		}
		rate, line, err := w.timeImport(ctx, o, run.rows, run.format)
		if err := errors.Join(err, w.close()); err != nil {
			return "", fmt.Errorf("import %d rows: %w", run.rows, err)
		}
		lines, rates = append(lines, line), append(rates, rate)
	}
	beside := func(i int) float64 { return rates[i] / ((rates[i-1] + rates[i+1]) / 2) }
	return strings.Join(lines, "\n") + fmt.Sprintf("\nThe large imports ran at %.2f (CSV) and %.2f (XLSX) of the rate of the small ones beside them; the target is the same rate",
		beside(1), beside(3)), nil
}

// createRates are those of create_claim over REST: one call at a time, and on every connection at once.
func (w *world) createRates(ctx context.Context, calls int) (single, parallel float64, err error) {
	create, err := w.app.Dispatcher.Catalogue().Find("create_claim")
	if err != nil {
		return 0, 0, err
	}
	all := make([]call, 2*calls)
	for n := range all {
		input := op.Args{op.KeyField: op.Quote(core.NewID())}
		for i, cell := range importRow(w.random, -1-w.random.IntN(1e9)) {
			input[importColumns[i]] = op.Quote(cell)
		}
		if all[n], err = w.request(ctx, create, viaREST, input); err != nil {
			return 0, 0, err
		}
	}
	began := time.Now()
	for _, one := range all[:calls] {
		if _, err := one(); err != nil {
			return 0, 0, err
		}
	}
	single = float64(calls) / time.Since(began).Seconds()
	together, err := drive(all[calls:], 0)
	return single, together.rate, err
}

func (w *world) writeImportFile(path string, rows int, format ports.SheetFormat) error {
	var columns []ports.SheetColumn
	for _, heading := range append([]string{"File #"}, importColumns...) {
		columns = append(columns, ports.SheetColumn{Heading: heading})
	}
	file, err := os.Create(path) //nolint:gosec // in our own temporary folder
	if err != nil {
		return err
	}
	return errors.Join(sheets.Files{}.Write(file, format, columns, func(add func([]string) error) (err error) {
		for n := 0; n < rows && err == nil; n++ {
			err = add(append([]string{fmt.Sprint("F-", n)}, importRow(w.random, n)...))
		}
		return err
	}), file.Close())
}

func (w *world) timeImport(ctx context.Context, o options, rows int, format ports.SheetFormat) (rate float64, _ string, _ error) {
	folder, err := os.MkdirTemp("", "claimdesk-bench-import-")
	if err != nil {
		return 0, "", err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "claims."+string(format))
	if err := w.writeImportFile(path, rows, format); err != nil {
		return 0, "", err
	}
	creates := min(1000, o.large/10)
	single, parallel, err := w.createRates(ctx, creates)
	if err != nil {
		return 0, "", err
	}
	addNote, err := w.app.Dispatcher.Catalogue().Find("add_claim_note")
	if err != nil {
		return 0, "", err
	}
	note, err := w.request(ctx, addNote, viaREST, op.Args{"claim": op.Quote(w.Claims[0]), "body": op.Quote("Called.")})
	if err != nil {
		return 0, "", err
	}

	var out, said bytes.Buffer
	cmd := exec.CommandContext(ctx, o.binary, append([]string{"admin", "import", "--as", w.OwnerEmail, "claims", path}, w.dataFlags()...)...) //nolint:gosec // the binary under test
	cmd.Env, cmd.Stdout, cmd.Stderr = w.server.cmd.Env, &out, &said
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var waits []time.Duration
	var peaks [2]int
	for running := true; running; {
		at := time.Now()
		_, failure := note()
		waits, err = append(waits, time.Since(at)), errors.Join(err, failure)
		for i, p := range []*process{w.server, {cmd: cmd}} {
			peaks[i] = max(peaks[i], p.memory())
		}
		select {
		case failure := <-ended:
			running, err = false, errors.Join(err, failure)
		case <-time.After(50 * time.Millisecond):
		}
	}
	rate = float64(rows) / time.Since(began).Seconds()
	if made := gjson.GetBytes(out.Bytes(), "made").Int(); err != nil || made != int64(rows) {
		return 0, "", errors.Join(err, fmt.Errorf("made %d: %s", made, &said))
	}
	notes := summarise(waits, time.Since(began), 0)
	// The import met every size of firm between these two, and every speed of the machine.
	singleAfter, parallelAfter, err := w.createRates(ctx, creates)
	if err != nil {
		return 0, "", err
	}
	single, parallel = (single+singleAfter)/2, (parallel+parallelAfter)/2
	return rate, fmt.Sprintf("admin import of %d rows of %s: %.0f a second, %.1f times create_claim one at a time (%.0f; the target is 3, %s) and %.1f times on %d connections (%.0f). "+
		"Peak memory: server %d MB, command %d MB (the target is 300). Another caller's writes meanwhile: p50 %v, p99 %v, worst %v",
		rows, format, rate, rate/single, single, verdict(rate >= 3*single), rate/parallel, connections, parallel, peaks[0], peaks[1],
		notes.p50.Round(time.Millisecond), notes.p99.Round(time.Millisecond), waits[len(waits)-1].Round(time.Millisecond)), nil
}
