package documents

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// MatchingPages implements ports.PageSearch. It gives each document once, by its first page that matches.
func (m *Module) MatchingPages(ctx context.Context, query string, limit int) (pages []ports.PageMatch, more bool, err error) {
	terms := searchTerms(query)
	if len(terms) == 0 || len(terms) > maxTerms {
		return nil, len(terms) > 0, nil
	}
	hits, err := m.Store.Search(ctx, "", terms, core.PageQuery{Limit: limit})
	seen := map[string]bool{}
	for _, hit := range hits.Data {
		if !seen[hit.DocumentID] {
			seen[hit.DocumentID] = true
			pages = append(pages, ports.PageMatch{
				OnClaim: hit.OnClaim, DocumentID: hit.DocumentID, FileName: hit.FileName, Page: hit.Page, Snippet: snippet(hit.Text, terms),
			})
		}
	}
	return pages, hits.NextCursor != nil, err
}
