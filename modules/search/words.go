package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// candidates is how many of each kind's latest matches are ranked.
const candidates = 50

var searchAll = op.Spec{
	Name: "search", Title: "Search everything",
	Description: "Looks up claims, contacts and leads by name, number, phone or address, and notes and documents by their words. Best match first. Says which areas it left out.",
	Kind:        op.Read, Audience: op.Bots, Route: op.Get("/search"), Weight: 2,
}

type searchInput struct {
	Query string             `json:"query" is:"required" doc:"Any part of a name, number, phone, address or file name, or words from a note or page."`
	Types []ports.RecordType `json:"types" doc:"Keep only these kinds."`
	Limit int                `json:"limit" is:"min=1,max=50,default=20" doc:"Most results."`
}

type results struct {
	Data []Hit `json:"data"`
	op.Gaps
	Notice string `json:"notice,omitempty"`
}

var (
	// named are known by a name or number, which may be very short.
	named = []source{
		{ports.ClaimRecord, "claims", "search_claims"}, {ports.ContactRecord, "contacts", "search_contacts"}, {ports.LeadRecord, "leads", "search_leads"},
	}
	written = []source{{ports.DocumentRecord, "documents", "list_claim_documents"}, {ports.NoteRecord, "notes", "list_claim_notes"}}
	pages   = source{ports.DocumentRecord, "pages", "search_documents"}
)

// candidate is a hit before the cut.
type candidate struct {
	Hit
	from   source
	score  int
	record Record
}

func (m *Module) search(ctx context.Context, in searchInput) (out results, err error) {
	terms := core.SearchTerms(in.Query)
	// The index holds runs of three characters. Without one, every note would have to be read.
	indexed := slices.ContainsFunc(terms, func(term string) bool { return utf8.RuneCountInString(term) >= 3 })
	var found []candidate
	for _, s := range slices.Concat(named, written, []source{pages}) {
		if len(in.Types) > 0 && !slices.Contains(in.Types, s.kind) {
			continue
		}
		if err := out.Part(ctx, s.part, s.operation, func(ctx context.Context) (err error) {
			var some []candidate
			var more bool
			switch {
			case s == pages:
				some, more, err = m.inPages(ctx, in.Query)
			case indexed || slices.Contains(named, s):
				some, more, err = m.inRecords(ctx, s, terms)
			default:
				out.Notice = "Notes and file names are searched only for a word of three characters or more."
			}
			found = append(found, some...)
			out.CutIf(more, s.cut())
			return err
		}); err != nil {
			return out, err
		}
	}

	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	out.Data = []Hit{}
	for _, c := range found {
		switch i := slices.IndexFunc(out.Data, func(h Hit) bool { return h.ID == c.ID }); {
		case i >= 0 && out.Data[i].Page == 0: // a document found by both its name and its text
			out.Data[i].Page, out.Data[i].Snippet = c.Page, cmp.Or(c.Snippet, out.Data[i].Snippet)
		case i >= 0:
		case len(out.Data) == in.Limit:
			out.CutIf(true, c.from.cut())
		default:
			if c.Type == ports.NoteRecord {
				c.Snippet = snippet(c.record.Prose, terms)
			}
			out.Data = append(out.Data, c.Hit)
		}
	}
	return out, nil
}

func (s source) cut() op.Cut { return op.Cut{Part: s.part, What: op.Rows, See: s.operation} }

func (m *Module) inRecords(ctx context.Context, s source, terms []string) (found []candidate, more bool, err error) {
	match := Match{Terms: terms, Limit: candidates + 1}
	records, err := m.Store.Matching(ctx, s.kind, match)
	more = len(records) > candidates
	// An old claim of Lee's must not be lost behind fifty newer ones in Leesburg.
	if more && slices.Contains(named, s) && slices.ContainsFunc(records, func(r Record) bool { return closeness(r.Words, terms) < wholeWord }) {
		var exact []Record
		match.Whole = true
		exact, err = m.Store.Matching(ctx, s.kind, match)
		records = append(records, exact...)
	}
	for _, r := range records {
		found = append(found, candidate{Hit: m.hit(r), from: s, score: score(r, terms), record: r})
	}
	return found, more, err
}

func (m *Module) inPages(ctx context.Context, query string) (found []candidate, more bool, err error) {
	matches, more, err := m.Pages.MatchingPages(ctx, query, candidates)
	for _, page := range matches {
		hit := m.hit(Record{Type: ports.DocumentRecord, ID: page.DocumentID, Title: page.FileName, AboutClaim: ports.AboutClaim(page.OnClaim)})
		hit.Snippet, hit.Page = page.Snippet, page.Page
		found = append(found, candidate{Hit: hit, from: pages, score: pageScore})
	}
	return found, more, err
}

const (
	snippetLead  = 6 // words before the first match
	snippetBytes = 240
)

func snippet(text string, terms []string) string {
	words := strings.Fields(text)
	at := slices.IndexFunc(words, func(word string) bool {
		word = core.SearchText(word)
		return slices.ContainsFunc(terms, func(term string) bool { return len(term) > 2 && strings.Contains(word, term) })
	})
	if at <= snippetLead {
		return core.Clip(strings.Join(words, " "), snippetBytes)
	}
	return "… " + core.Clip(strings.Join(words[at-snippetLead:], " "), snippetBytes)
}
