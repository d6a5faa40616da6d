package store

import (
	"context"
	"math"
	"strings"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/documents"
	"github.com/claimdesk/claimdesk/ports"
)

// pageIndex is how a dialect keeps and finds the words on pages.
type pageIndex interface {
	// insertPage does nothing if the page is there already.
	insertPage(h *handle, documentID string, page documents.Page, words string) error
	// matchPages returns ways to join the pages that match to a query on documents, as "hit", the latest first.
	// The last way finds them all. One before it is quicker, but may stop short.
	matchPages(search pageSearch) []pageJoin
}

type pageJoin func(*gorm.DB) *gorm.DB

// pageSearch asks for some rows of a firm's pages that have every term and were indexed before a given one.
type pageSearch struct {
	firmID string
	terms  []documents.Term
	before int64
	rows   int
}

func (h *handle) pageIndex() pageIndex {
	return h.dialect.(pageIndex) //nolint:forcetypeassert // both dialects implement it below
}

// idWord makes a firm or a claim one more word on a page, so that the index does
// the narrowing. No real word mixes digits and letters, so none can pass for it.
func idWord(id string) string { return "0x" + strings.ReplaceAll(id, "-", "") }

func scopeWords(firmID, claimID string) string { return idWord(firmID) + " " + idWord(claimID) + " " }

func (Documents) InsertPages(ctx context.Context, document ports.Document, pages []documents.IndexedPage) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	scope := scopeWords(h.firmID(), document.ClaimID)
	for _, page := range pages {
		if err := h.pageIndex().insertPage(h, document.ID, page.Page, scope+page.Words); err != nil {
			return documentTable.wrap(err)
		}
	}
	return nil
}

func (Documents) Pages(ctx context.Context, documentID string, from, most int) (pages []documents.Page, err error) {
	q, err := documentTable.query(ctx, where("documents.id = ? AND p.number >= ?", documentID, from), orderBy("p.number"), limit(most))
	if err != nil {
		return nil, err
	}
	err = q.Joins("JOIN document_pages p ON p.firm_id = documents.firm_id AND p.document_id = documents.id").
		Select("p.number, p.text").Scan(&pages).Error
	return pages, documentTable.wrap(err)
}

// latestPages is the order of the index.
var latestPages = core.Sort{core.IntegerField("place").Descending()}

func (Documents) Search(ctx context.Context, claimID string, terms []documents.Term, page core.PageQuery) (found core.Page[documents.Hit], err error) {
	h, err := readHandle(ctx)
	if err != nil {
		return found, err
	}
	w, err := page.Window(ctx, "document_pages", latestPages)
	if err != nil {
		return found, err
	}
	scope := h.firmID()
	if claimID != "" {
		scope = claimID
	}
	search := pageSearch{firmID: h.firmID(), terms: append([]documents.Term{{Word: idWord(scope)}}, terms...), before: math.MaxInt64, rows: page.Limit + 1}
	hits := func(matching pageJoin) *gorm.DB {
		q := matching(h.scoped(documentTable.name, documentTable.reach, documentIsLive, where("documents.reading_status = ?", ports.ReadingDone),
			where("documents.firm_id = hit.firm_id AND documents.id = hit.document_id")))
		q.Statement.Table = documentTable.name
		return q.Select(hitColumns)
	}
	c := columns{documentTable.name, h.call}
	if len(w.Sort) > 0 || w.Backwards || w.PageNumber > 0 { // these need every match, and not in the index's order
		ways := h.pageIndex().matchPages(search)
		q := hits(ways[len(ways)-1])
		delete(q.Statement.Clauses, "ORDER BY")
		return sortedPage[documents.Hit](c, q, w)
	}
	if w.From != nil {
		search.before = w.From[0].Number
	}
	var rows []documents.Hit
	for _, matching := range h.pageIndex().matchPages(search) {
		rows = nil
		if err := c.meeting(hits(matching), w.Filters).Limit(search.rows).Scan(&rows).Error; err != nil {
			return found, documentTable.wrap(err)
		}
		if len(rows) > page.Limit {
			break
		}
	}
	return core.Cut(w, rows, func(i int) core.Place { return core.Place{core.NumberValue(rows[i].Place)} }, nil)
}

const hitColumns = `hit.n AS place, hit.number AS page, hit.document_id, claim_id, claim_number, file_name, document_type,
	(SELECT p.text FROM document_pages p WHERE p.firm_id = hit.firm_id AND p.document_id = hit.document_id AND p.number = hit.number) AS text`

// allOf writes terms, which are only letters or digits, in an index's query language.
func allOf(terms []documents.Term, quote, prefix, and string) string {
	parts := make([]string, len(terms))
	for i, term := range terms {
		if parts[i] = quote + term.Word + quote; term.Prefix {
			parts[i] += prefix
		}
	}
	return strings.Join(parts, and)
}

func (*sqlite) insertPage(h *handle, documentID string, page documents.Page, words string) error {
	result := h.orm.Exec("INSERT INTO document_pages (firm_id, document_id, number, text) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
		h.firmID(), documentID, page.Number, page.Text)
	if result.Error != nil || result.RowsAffected == 0 {
		return result.Error
	}
	return h.orm.Exec("INSERT INTO document_words (rowid, words) VALUES (last_insert_rowid(), ?)", words).Error
}

// The index yields pages in order, so a common word stops as soon as the list is full.
func (*sqlite) matchPages(s pageSearch) []pageJoin {
	return []pageJoin{func(q *gorm.DB) *gorm.DB {
		return q.Table("document_words CROSS JOIN document_pages hit CROSS JOIN documents").
			Where("document_words MATCH ? AND document_words.rowid < ? AND hit.n = document_words.rowid", allOf(s.terms, `"`, "*", " "), s.before).
			Order("document_words.rowid DESC")
	}}
}

func (*postgres) insertPage(h *handle, documentID string, page documents.Page, words string) error {
	return h.orm.Exec("INSERT INTO document_pages (firm_id, document_id, number, text, words) VALUES (?, ?, ?, ?, CAST(? AS tsvector))"+
		" ON CONFLICT DO NOTHING", h.firmID(), documentID, page.Number, page.Text, words).Error
}

// commonShare makes a word common when it is on one page in so many.
const commonShare = 8

// The index has no order, so it fetches every page that matches. The latest
// pages are therefore tried first, and with a common word they fill the list.
func (*postgres) matchPages(s pageSearch) []pageJoin {
	among := func(pages string, args ...any) pageJoin {
		// The inner SELECT hides the terms from the planner, which for a common word
		// would leave the index and unpack every page. OFFSET keeps the sort before the join.
		return func(q *gorm.DB) *gorm.DB {
			return q.Table("(SELECT n, firm_id, document_id, number FROM ("+pages+") pages WHERE words @@ (SELECT CAST(? AS tsquery))"+
				" ORDER BY n DESC OFFSET 0) hit CROSS JOIN documents", append(args, allOf(s.terms, "'", ":*", " & "))...).Order("hit.n DESC")
		}
	}
	const earlier = "SELECT n, firm_id, document_id, number, words FROM document_pages WHERE n < ?"
	return []pageJoin{
		among(earlier+" AND firm_id = ? ORDER BY n DESC LIMIT ?", s.before, s.firmID, commonShare*s.rows),
		among(earlier, s.before),
	}
}
