package store

import (
	"encoding/json"
	"strconv"
	"strings"

	"gorm.io/gorm"
)

// maxIndexHits is where a term counts as common. The trigram index is slow on
// common terms, while a newest-first scan fills a page with them quickly.
const maxIndexHits = 300

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

func (*sqlite) search(h *handle, query *gorm.DB, table string, terms []string) (*gorm.DB, error) {
	for _, term := range terms {
		query = query.Where("instr("+table+".search_text, ?) > 0", term)
	}
	match := trigramQuery(terms)
	if match == "" {
		return query, nil
	}
	var ids []string
	err := h.orm.Raw("SELECT k.record_id FROM "+table+"_search s CROSS JOIN search_keys k ON k.n = s.rowid"+
		" WHERE "+table+"_search MATCH ? AND k.firm_id = ? LIMIT "+strconv.Itoa(maxIndexHits+1), // SQLite compiles a bound limit anew each time
		match, h.firmID()).Scan(&ids).Error
	if err != nil || len(ids) > maxIndexHits {
		return query, err
	}
	hits, err := json.Marshal(append(ids, ""))
	// CROSS JOIN fixes the order: left alone, the planner walks the newest-first index to avoid a sort.
	query = query.Table("json_each(?) AS hit CROSS JOIN "+table, string(hits)).Where(table + ".id = hit.value")
	query.Statement.Table = table
	return query, err
}

// trigramQuery asks the index for rows that hold pieces covering each term. The
// index keeps no positions, so it finds a few rows too many, which instr drops.
func trigramQuery(terms []string) string {
	var pieces []string
	for _, term := range terms {
		letters := []rune(term)
		for start := 0; len(letters) >= 3 && start < len(letters); start += 2 {
			at := min(start, len(letters)-3)
			pieces = append(pieces, `"`+strings.ReplaceAll(string(letters[at:at+3]), `"`, `""`)+`"`)
			if at == len(letters)-3 {
				break
			}
		}
	}
	return strings.Join(pieces, " ")
}

func (*postgres) search(_ *handle, query *gorm.DB, table string, terms []string) (*gorm.DB, error) {
	for _, term := range terms {
		query = query.Where(table+".search_text LIKE ?", "%"+likeEscaper.Replace(term)+"%")
	}
	return query, nil
}
