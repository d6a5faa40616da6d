package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/core"
)

// mostPatterns is how many claims are played through the operations. Every world's claims are copies of those.
const mostPatterns = 1000

// storedTime is how SQLite holds a time. PostgreSQL reads it too.
const storedTime = "2006-01-02 15:04:05.999999999-07:00"

// pattern is the rows that playing one claim left, with blanks wherever a copy must differ.
type pattern struct {
	identity
	began time.Time
	// scene says that a sample can be played on the claim.
	scene bool
	// roots are the ids of the claim, its policyholder and any lead. A row that mentions one is the pattern's.
	roots []string
	// ids are its rows' own, oldest first, and moments are the times at which they were written.
	ids     []string
	moments []time.Time
	rows    []patternRow
}

type patternRow struct {
	table *table
	// cells are values as SQLite gave them, or blanked.
	cells []any
	// lean says that getting, listing or searching claims reads the row, or that adding a note writes its like.
	lean bool
}

type table struct {
	name    string
	columns []string
}

// blanked is text in pieces. Each but the first begins with the number of a blank, as a byte.
type blanked []string

// Without its row in figured_claims, the server would give a claim its deadlines again.
var leanTables = []string{"claims", "contacts", "parties", "notes", "figured_claims"}

// blanks are what a pattern's rows are filled with, in an order that is the same for the pattern and its copies.
func blanks(f *firm, team string, id identity, ids []string, moments []time.Time) []string {
	all := slices.Concat(ids, f.ids, []string{team}, id.spellings())
	for _, at := range moments {
		all = append(all, at.UTC().Format(storedTime), at.UTC().Format(time.RFC3339Nano))
	}
	return all
}

// playPatterns writes three years of a firm's history in a database of its own, and returns it claim by claim, oldest first.
func playPatterns(ctx context.Context, o options) (patterns []*pattern, err error) {
	began, w := time.Now(), &world{}
	defer func() { err = errors.Join(err, w.close()) }()
	if err := w.open(ctx, "", nil); err != nil {
		return nil, err
	}
	if err := w.found(ctx, 0); err != nil {
		return nil, err
	}
	r, n := seeded(o.seed, 1), min(mostPatterns, o.large)
	if err := attempt(func() {
		for i := range n {
			patterns = append(patterns, w.play(ctx, r, history/time.Duration(n)*time.Duration(n-i)))
		}
	}); err != nil {
		return nil, err
	}
	if err := w.collect(ctx, patterns); err != nil {
		return nil, err
	}
	for _, p := range patterns {
		p.blank(w.firm)
	}
	progress("played %d claims in %v", n, since(began))
	return patterns, nil
}

// backedUp names the tables that a backup takes. The rest, such as search indexes, fill themselves.
func (w *world) backedUp(ctx context.Context) (names []string, _ error) {
	db, err := store.OpenSQLite(w.sqliteFile())
	if err != nil {
		return nil, err
	}
	err = db.Snapshot(ctx, func(s *store.Snapshot) error {
		return s.Dump(ctx, func(name string, _ func(io.Writer) (int64, error)) error { names = append(names, name); return nil })
	})
	return names, errors.Join(err, db.Close())
}

var anyID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// collect gives each pattern its rows. Of the schema, it knows only that a row's own id is called id.
func (w *world) collect(ctx context.Context, patterns []*pattern) error {
	byRoot := map[string]*pattern{}
	for _, p := range patterns {
		for _, id := range p.roots {
			byRoot[id] = p
		}
	}
	ownerOf := func(cells []any) *pattern {
		for _, cell := range cells {
			text, _ := cell.(string)
			for _, id := range anyID.FindAllString(text, 2) {
				if p := byRoot[id]; p != nil {
					return p
				}
			}
		}
		return nil
	}
	names, err := w.backedUp(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		t := &table{name: name}
		if t.columns, err = texts(ctx, w.db, "SELECT name FROM pragma_table_info(?)", name); err != nil {
			return err
		}
		// The plus signs keep the driver from parsing times.
		if err := eachRow(ctx, w.db, func(cells []any) {
			if p := ownerOf(cells); p != nil {
				p.add(t, cells)
			}
		}, fmt.Sprintf(`SELECT +"%s" FROM %q`, strings.Join(t.columns, `", +"`), name)); err != nil {
			return err
		}
	}
	return nil
}

func (p *pattern) add(t *table, cells []any) {
	p.rows = append(p.rows, patternRow{t, cells, slices.Contains(leanTables, t.name) || slices.Contains(cells, any("add_claim_note"))})
	for i, cell := range cells {
		text, _ := cell.(string)
		if t.columns[i] == "id" {
			p.ids = append(p.ids, text)
		} else if at, err := time.Parse(storedTime, text); err == nil && at.Nanosecond() > 0 && at.Sub(p.began).Abs() < time.Minute {
			p.moments = append(p.moments, at)
		}
	}
}

func (p *pattern) blank(f *firm) {
	slices.Sort(p.ids)
	slices.SortFunc(p.moments, time.Time.Compare)
	p.ids, p.moments = slices.Compact(p.ids), slices.CompactFunc(p.moments, time.Time.Equal)
	var pairs [][]string
	for i, text := range blanks(f, f.Team, p.identity, p.ids, p.moments) {
		pairs = append(pairs, []string{text, string([]byte{0, byte(i + 1)})}) // a claim has under 100
	}
	slices.SortStableFunc(pairs, func(a, b []string) int { return cmp.Compare(len(b[0]), len(a[0])) }) // a whole name before a surname
	marker := strings.NewReplacer(slices.Concat(pairs...)...)
	for _, row := range p.rows {
		for i, cell := range row.cells {
			text, _ := cell.(string)
			if pieces := strings.Split(marker.Replace(text), "\x00"); len(pieces) > 1 {
				row.cells[i] = blanked(pieces)
			}
		}
	}
}

// fill returns a copy's values.
func (r patternRow) fill(blanks []string) []any {
	values := slices.Clone(r.cells)
	var text []byte
	for i, cell := range values {
		if pieces, ok := cell.(blanked); ok {
			text = append(text[:0], pieces[0]...)
			for _, piece := range pieces[1:] {
				text = append(append(text, blanks[piece[0]-1]...), piece[1:]...)
			}
			values[i] = string(text)
		}
	}
	if at := slices.Index(r.table.columns, "search_lacks"); at >= 0 {
		values[at] = core.Lacks(fmt.Sprint(values[slices.Index(r.table.columns, "search_text")]))
	}
	return values
}

func eachRow(ctx context.Context, db *sql.DB, each func(cells []any), query string, parameters ...any) error {
	rows, err := db.QueryContext(ctx, query, parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, into := make([]any, len(columns)), make([]any, len(columns))
		for i := range cells {
			into[i] = &cells[i]
		}
		if err = rows.Scan(into...); err == nil {
			each(cells)
		}
	}
	return errors.Join(err, rows.Err())
}

// texts returns a query's first column.
func texts(ctx context.Context, db *sql.DB, query string, parameters ...any) (all []string, _ error) {
	err := eachRow(ctx, db, func(cells []any) { all = append(all, fmt.Sprint(cells[0])) }, query, parameters...)
	return all, err
}
