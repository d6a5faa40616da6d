package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"sort"
	"time"
	"uuid"

	"golang.org/x/sync/errgroup"
)

// layout is what a world holds. Beside the measured firms there are two that are never called, each with a twentieth as many claims.
type layout struct {
	// claims are shared equally among so many firms.
	claims, firms int
	// lean leaves out what getting, listing and searching claims and adding notes never touch.
	lean bool
	// pages of documents are filed on the first firm's claims.
	pages int
}

const (
	bystanders = 2
	// neighbours is how many of the patterns from just before its time a claim may be a copy of, so that its dates stay plausible.
	neighbours     = 16
	rareNames      = 2000
	claimsPerBatch = 500
)

// batch is rows by table.
type batch map[*table][][]any

// multiply founds the firms and fills them with copies of the patterns.
func (w *world) multiply(ctx context.Context, o options, l layout) error {
	patterns, err := o.patterns()
	if err != nil {
		return err
	}
	for n := range l.firms + bystanders {
		if err := w.found(ctx, n); err != nil {
			return err
		}
		w.firms = append(w.firms, w.firm)
	}
	w.back.Store(0)
	load := loadSQLite
	if w.postgres != "" {
		load = loadPostgres
	}
	batches := make(chan batch, 1)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return w.copies(groupCtx, seeded(o.seed, 2), patterns, l, batches)
	})
	group.Go(func() error { return load(groupCtx, w, batches) })
	if err := group.Wait(); err != nil {
		return err
	}
	for _, f := range w.firms {
		if _, err := w.db.ExecContext(ctx, "INSERT INTO counters (firm_id, name, value) VALUES ($1, 'claim', $2)", f.ids[0], len(f.Claims)); err != nil {
			return err
		}
	}
	w.firms = w.firms[:l.firms]
	return nil
}

// copies makes claims evenly over the history. The firms take turns, so that their rows are mixed as a shared server's would be.
func (w *world) copies(ctx context.Context, r *rand.Rand, patterns []*pattern, l layout, out chan<- batch) error {
	var turns []*firm
	for n := range l.claims {
		if turns = append(turns, w.firms[n%l.firms]); n%20 == 19 {
			turns = append(turns, w.firms[l.firms:]...)
		}
	}
	rows := batch{}
	for n, f := range turns {
		at := patterns[0].began.Add((history - time.Hour) / time.Duration(len(turns)) * time.Duration(n))
		earlier := patterns[:sort.Search(len(patterns), func(i int) bool { return patterns[i].began.After(at) })]
		p := pick(r, earlier[max(0, len(earlier)-neighbours):])
		filling := f.take(r, p, at.In(w.owner.Firm.Zone), rareNames/float64(l.claims))
		for _, row := range p.rows {
			if row.lean || !l.lean {
				rows[row.table] = append(rows[row.table], row.fill(filling))
			}
		}
		if (n+1)%claimsPerBatch == 0 || n+1 == len(turns) {
			select {
			case out <- rows:
				rows = batch{}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if (n+1)%200_000 == 0 {
			progress("  %d of %d claims", n+1, len(turns))
		}
	}
	return nil
}

// take makes a pattern the firm's next claim, and returns what fills its blanks.
func (f *firm) take(r *rand.Rand, p *pattern, at time.Time, rareShare float64) []string {
	id, team := newIdentity(r, p.holder.first), pick(r, f.teams)
	id.number = fmt.Sprintf("CC-%s-%04d", at.Format("200601"), len(f.Claims)+1)
	if r.IntN(100) < 3 {
		id.holder.last = commonName
	}
	var claim string
	ids := make([]string, len(p.ids))
	for i, old := range p.ids {
		if ids[i] = idAt(r, at, i); old == p.roots[0] {
			claim = ids[i]
		}
	}
	moments := make([]time.Time, len(p.moments))
	for i, old := range p.moments {
		moments[i] = at.Add(old.Sub(p.began)).Truncate(time.Microsecond)
	}

	callers := []*caller{&f.caller}
	if team == f.Team {
		if callers = append(callers, &f.TeamBot); p.scene {
			f.Scenes = append(f.Scenes, claim)
		}
	}
	rare := id.holder.last != commonName && r.Float64() < rareShare
	for _, c := range callers {
		if c.Claims = append(c.Claims, claim); rare {
			c.RareNames = append(c.RareNames, id.holder.last)
		}
	}
	return blanks(f, team, id, ids, moments)
}

// idAt is the nth id that the server might have made in a millisecond: a UUID of version 7.
func idAt(r *rand.Rand, at time.Time, n int) string {
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:], uint64(at.UnixMilli()<<16|0x7000|int64(n))) //nolint:gosec // it is after 1970
	binary.BigEndian.PutUint64(id[8:], r.Uint64()>>2|1<<63)
	return id.String()
}
