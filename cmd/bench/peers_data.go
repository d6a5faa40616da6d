package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/core"
)

// peerTable has a column for each field of one of our replies. So a peer answers
// from one row of one table, with no join and nothing to work out.
type peerTable struct {
	Name    string
	Columns []peerColumn
	records []peerRecord
}

// peerColumn holds text, or else JSON.
type peerColumn struct {
	Name string
	JSON bool
}

type peerRecord struct{ firm, searchText, reply string }

// The columns that lead every table, and that no reply has.
var unseenColumns = []peerColumn{{Name: "firm_id"}, {Name: "search_text"}}

// The tables, in the order that copyOut returns them.
const (
	claimsTable = iota
	rowsTable
	notesTable
)

func newPeerTable(name string, records []peerRecord) peerTable {
	t := peerTable{Name: name, Columns: slices.Clone(unseenColumns), records: records}
	for _, record := range records {
		for field, value := range gjson.Parse(record.reply).ForEach {
			at := t.column(field.Str)
			if at < 0 {
				at, t.Columns = len(t.Columns), append(t.Columns, peerColumn{Name: field.Str})
			}
			t.Columns[at].JSON = t.Columns[at].JSON || (value.Type != gjson.String && value.Type != gjson.Null)
		}
	}
	return t
}

func (t peerTable) column(name string) int {
	return slices.IndexFunc(t.Columns, func(c peerColumn) bool { return c.Name == name })
}

func (t peerTable) names() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

// values are a record's, in the order of the columns.
func (t peerTable) values(n int) []any {
	record := t.records[n]
	values := []any{record.firm, record.searchText}
	fields := gjson.Parse(record.reply).Map()
	for _, c := range t.Columns[len(unseenColumns):] {
		switch value := fields[c.Name]; {
		case !c.JSON:
			values = append(values, value.Str)
		case value.Exists():
			values = append(values, value.Raw)
		default:
			values = append(values, nil)
		}
	}
	return values
}

// copyOut reads every firm's claims, list rows and notes, as our operations return them.
func (w *world) copyOut(ctx context.Context) ([]peerTable, error) {
	searchText, err := w.searchTexts(ctx)
	if err != nil {
		return nil, err
	}
	var claims, rows, notes []peerRecord
	for n := 0; len(rows) < len(searchText); n++ {
		owner, err := w.app.Actors.ByEmail(ctx, ownerEmail(n))
		if err != nil {
			return nil, fmt.Errorf("found only %d of %d claims: %w", len(rows), len(searchText), err)
		}
		owner.Via = core.ViaCLI
		do, from := w.as(ctx, owner), len(rows)
		if err := attempt(func() {
			for cursor := core.FirstCursor; cursor != ""; {
				page := do("search_claims", args{"limit": 100, "cursor": cursor})
				for _, found := range page.Get("data").Array() {
					rows = append(rows, peerRecord{owner.Firm.ID, searchText[found.Get("id").Str], found.Raw})
				}
				cursor = page.Get("next_cursor").Str
			}
		}); err != nil {
			return nil, err
		}
		views, noted := make([]peerRecord, len(rows)-from), make([][]peerRecord, len(rows)-from)
		var group errgroup.Group
		group.SetLimit(4)
		for i, found := range rows[from:] {
			group.Go(func() error {
				return attempt(func() {
					claim := args{"claim": gjson.Get(found.reply, "id").Str}
					views[i] = peerRecord{firm: found.firm, reply: do("get_claim", claim).Raw}
					for _, note := range do("list_claim_notes", claim).Get("data").Array() {
						noted[i] = append(noted[i], peerRecord{firm: found.firm, reply: note.Raw})
					}
				})
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		claims, notes = append(claims, views...), append(notes, slices.Concat(noted...)...)
	}
	return []peerTable{newPeerTable("claims", claims), newPeerTable("claim_rows", rows), newPeerTable("notes", notes)}, nil
}

// searchTexts maps each claim's id to the text that a search looks in, which no operation returns.
func (w *world) searchTexts(ctx context.Context) (map[string]string, error) {
	byID := map[string]string{}
	return byID, eachRow(ctx, w.db, func(cells []any) { byID[fmt.Sprint(cells[0])] = fmt.Sprint(cells[1]) }, "SELECT id, search_text FROM claims")
}
