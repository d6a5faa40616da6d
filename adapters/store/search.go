package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// maxIndexHits is where a term counts as common. Fetching every row that has one
// is slow, while a newest-first scan fills a page with them quickly.
const maxIndexHits = 300

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func (*sqlite) search(h *handle, query *gorm.DB, table string, terms []string) (*gorm.DB, error) {
	if lacks := shortcuts[table].lacks; lacks != "" { // a far cheaper test than instr, which most rows fail
		query = query.Where(table+"."+lacks+" & ? = 0", ^core.Lacks(strings.Join(terms, " ")))
	}
	for _, term := range terms {
		query = query.Where("instr("+table+".search_text, ?) > 0", term)
	}
	ids, few, err := candidates(h, table, terms)
	if err != nil || !few {
		return query, err
	}
	hits, err := json.Marshal(ids)
	// CROSS JOIN fixes the order: left alone, the planner walks the newest-first index to avoid a sort.
	query = query.Table("json_each(?) AS hit CROSS JOIN "+table, string(hits)).Where(table + ".id = hit.value")
	query.Statement.Table = table
	return query, err
}

// candidates returns the ids of all rows that hold the terms, and of some that do not, unless they are many.
func candidates(h *handle, table string, terms []string) (ids []string, few bool, _ error) {
	match := gramQuery(h.firmID(), terms)
	if match == "" {
		return nil, false, nil
	}
	longest := slices.MaxFunc(terms, func(a, b string) int { return len(a) - len(b) })
	// One statement, so that no row can slip from the backlog into the index between two looks.
	var found sql.NullString
	err := h.conn.QueryRowContext(h.context(), `SELECT CASE WHEN hits <= `+strconv.Itoa(maxIndexHits)+` THEN concat_ws(',',
			(SELECT group_concat(record_id) FROM json_each(keys) CROSS JOIN search_keys ON n = value),
			(SELECT group_concat(record_id) FROM search_backlog WHERE kind = '`+table+`' AND instr(search_text, ?) AND firm_id = ?)) END
		FROM (SELECT count(*) AS hits, json_group_array(n) AS keys
			FROM (SELECT rowid AS n FROM `+table+`_search(?) LIMIT `+strconv.Itoa(maxIndexHits+1)+`))`, longest, h.firmID(), match).Scan(&found)
	ids = strings.Split(found.String, ",")
	slices.Sort(ids)
	return slices.Compact(ids), found.Valid, err
}

// mergePages bounds one step of MergeIndexes, and so how long other writers wait.
const mergePages = 500

// MergeIndexes takes a step toward having each of SQLite's busiest search indexes in one piece,
// since a search looks in every piece. It reports whether there is more to do.
func (Search) MergeIndexes(ctx context.Context, first bool) (more bool, _ error) {
	h, err := writeHandle(ctx)
	if err != nil || !h.conn.pool.embedded {
		return false, err
	}
	changes := func() (n int64, err error) {
		err = h.conn.QueryRowContext(h.context(), "SELECT total_changes()").Scan(&n)
		return n, err
	}
	// A negative count starts over if a piece has been added, so only the first step gives one. Otherwise steady writes would keep it going.
	pages := mergePages
	if first {
		pages = -pages
	}
	before, err := changes()
	for _, index := range []string{claimTable.name + "_search", contactTable.name + "_search"} {
		if err == nil {
			err = h.orm.Exec("INSERT INTO "+index+" ("+index+", rank) VALUES ('merge', ?)", pages).Error
		}
	}
	after, counted := changes()
	return after-before > 2, errors.Join(err, counted) // each command counts as one
}

func (*postgres) search(_ *handle, query *gorm.DB, table string, terms []string) (*gorm.DB, error) {
	for _, term := range terms {
		query = query.Where(table+".search_text LIKE ?", "%"+likeEscaper.Replace(term)+"%")
	}
	return once(query), nil // a kept plan would fetch every row that has a common term
}
