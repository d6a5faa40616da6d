package search

import (
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// What a term is worth, by how it matches.
const (
	insideWord = 10
	wordStart  = 20
	wholeWord  = 30
)

const (
	// inTitle is added when the words are the record's own name, and not its address or the like.
	inTitle = 10
	// pageScore puts a page below a note with the whole words, and above one with only their start.
	pageScore = 25
	// longNumber is a phone number's length without its area code. So many digits do not match by chance.
	longNumber = 7
)

// standing puts a claim above its own policyholder, and either above writing that mentions them.
var standing = map[ports.RecordType]int{
	ports.ClaimRecord: 18, ports.ContactRecord: 14, ports.LeadRecord: 12, ports.DocumentRecord: 4, ports.NoteRecord: 2,
}

func score(r Record, terms []string) int {
	total := closeness(r.Words, terms) + standing[r.Type]
	if r.Type != ports.NoteRecord && closeness(core.SearchText(r.Title), terms) >= wordStart {
		total += inTitle
	}
	if r.Over {
		total -= 2
	}
	return total
}

// closeness is the mean worth of the terms in a core.SearchText.
func closeness(words string, terms []string) (total int) {
	words = " " + words + " "
	for _, term := range terms {
		switch {
		case !strings.Contains(words, term):
		case strings.Contains(words, " "+term+" "), len(term) >= longNumber && strings.Trim(term, "0123456789") == "":
			total += wholeWord
		case strings.Contains(words, " "+term):
			total += wordStart
		default:
			total += insideWord
		}
	}
	return total / len(terms)
}
