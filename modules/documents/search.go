package documents

import (
	"context"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	maxTerms     = 32
	maxWordBytes = 64
	// A snippet starts a few words before its first match.
	snippetLead, snippetWords, snippetBytes = 6, 30, 400
)

var searchDocuments = op.Spec{
	Name: "search_documents", Title: "Search inside documents",
	Description: "Finds pages that hold all the words, newest document first, with a snippet. Photos and scans are not searched.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments), Audience: op.Tool, Route: op.Get("/documents/search"),
	Model: hitModel,
}

type searchInput struct {
	Query string `json:"query" is:"required"`
	ports.AnyClaim
	core.PageQuery
}

// Term is a word that a page must have, or with Prefix a word's start.
type Term struct {
	Word   string
	Prefix bool
}

// Hit is a page that matches a search.
type Hit struct {
	ports.OnClaim
	DocumentID   string             `json:"document_id"`
	FileName     string             `json:"file_name"`
	DocumentType ports.DocumentType `json:"document_type"`
	Page         int                `json:"page"`
	Snippet      string             `json:"snippet" gorm:"-"`
	Text         string             `json:"-"`
	// Place is where the page stands in the index.
	Place int64 `json:"-"`
}

func (m *Module) search(ctx context.Context, in searchInput) (hits core.Page[Hit], err error) {
	terms := searchTerms(in.Query)
	if len(terms) == 0 || len(terms) > maxTerms {
		return hits, core.Invalidf("query", "must hold from 1 to %d words or numbers", maxTerms)
	}
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return hits, err
	}
	hits, err = m.Store.Search(ctx, claimID, terms, in.PageQuery)
	for i, hit := range hits.Data {
		hits.Data[i].Snippet = snippet(hit.Text, terms)
	}
	return hits, err
}

// searchTerms lets "roof" find "roofing". A number must match whole, or 125 would find 12,500.
func searchTerms(query string) []Term {
	var terms []Term
	for _, word := range distinct(words(core.Fold(query))) {
		first, _ := utf8.DecodeRuneInString(word)
		terms = append(terms, Term{Word: word, Prefix: unicode.IsLetter(first) && utf8.RuneCountInString(word) >= 3})
	}
	return terms
}

var thousands = regexp.MustCompile(`\d{1,3}(,\d{3})+\b`)

// words splits folded text into runs of letters and runs of digits, so that
// HO-3, HO 3 and HO3 are alike, as are 12,500 and 12500.
func words(text string) (found []string) {
	if strings.Contains(text, ",") {
		text = thousands.ReplaceAllStringFunc(text, func(number string) string { return strings.ReplaceAll(number, ",", "") })
	}
	for text != "" {
		first, length := utf8.DecodeRuneInString(text)
		like := unicode.IsLetter
		if unicode.IsDigit(first) {
			like = unicode.IsDigit
		}
		if like(first) {
			length = len(text) - len(strings.TrimLeftFunc(text, like))
			found = append(found, cut(text[:length], maxWordBytes))
		}
		text = text[length:]
	}
	return found
}

var joiners = strings.NewReplacer("-", "", "'", "", "(", "", ")", "", "\u00ad", "")

// findableBy adds to a text's words those that people type without the punctuation: oneal, 2395550142.
func findableBy(text string) []string {
	text = core.Fold(text)
	if joined := joiners.Replace(text); joined != text {
		return append(words(text), words(joined)...)
	}
	return words(text)
}

// IndexWords returns what a page is found by.
func IndexWords(text string) string { return strings.Join(distinct(findableBy(text)), " ") }

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

// snippet returns the first stretch of a page that shows the most terms.
func snippet(text string, terms []Term) string {
	fields := strings.Fields(text)
	matched := make([]uint, len(fields)) // a bit for each term
	best, most := 0, 0
	for end := 0; end < len(fields) && most < len(terms); end++ {
		for _, word := range findableBy(fields[end]) {
			for i, term := range terms {
				if word == term.Word || (term.Prefix && strings.HasPrefix(word, term.Word)) {
					matched[end] |= 1 << i
				}
			}
		}
		var shown uint
		for start := end; matched[end] != 0 && start >= max(0, end+1+snippetLead-snippetWords); start-- {
			if shown |= matched[start]; bits.OnesCount(shown) > most {
				best, most = start, bits.OnesCount(shown)
			}
		}
	}
	from := max(0, best-snippetLead)
	for len(strings.Join(fields[from:best], " ")) > snippetBytes/4 { // such as a row of dots
		from++
	}
	to := min(len(fields), from+snippetWords)
	whole := strings.Join(fields[from:to], " ")
	out := cut(whole, snippetBytes)
	if to < len(fields) || out != whole {
		out = strings.TrimSpace(out) + " …"
	}
	if from > 0 {
		out = "… " + out
	}
	return out
}
