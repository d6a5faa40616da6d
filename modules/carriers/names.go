package carriers

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/claimdesk/claimdesk/core"
)

var (
	symbolsAsWords = strings.NewReplacer("&", " and ", "'", "", ".", "")
	// longForms are what policies and people abbreviate. An empty one is a word that they leave out.
	longForms = map[string]string{
		"co": "company", "corp": "corporation", "ins": "insurance", "prop": "property", "cas": "casualty",
		"natl": "national", "mut": "mutual", "exch": "exchange", "assn": "association", "fl": "florida",
		"the": "", "inc": "",
	}
)

// words splits a name so that two ways of writing it come out alike.
func words(name string) []string {
	split := strings.FieldsFunc(symbolsAsWords.Replace(core.Fold(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for i, word := range split {
		if long, ok := longForms[word]; ok {
			split[i] = long
		}
	}
	return slices.DeleteFunc(split, func(word string) bool { return word == "" })
}

// keyOf is the same for "Edison Ins. Co." and "EDISON INSURANCE COMPANY".
func keyOf(name string) string {
	if key := strings.Join(words(name), ""); key != "" {
		return key
	}
	return name
}

// spellings are the words that are not simply capitalised, by their upper case.
var spellings = func() map[string]string {
	byUpper := map[string]string{}
	for word := range strings.FieldsSeq(`and of the St
		AAA ACE AIG AMCO ASI AXA AXIS CNA CSAA FAIR FCCI GEICO HDI IAT II III NY QBE RLI US USA USAA
		AmGUARD AmTrust FedNat GeoVera GuideOne RiverStone SafePoint SafePort TypTap VYRD`) {
		byUpper[strings.ToUpper(word)] = word
	}
	return byUpper
}()

var wordPattern = regexp.MustCompile(`[\pL'’]+`)

// ordinaryCase rewrites a name that a regulator printed in capitals. Any other is left as it is.
func ordinaryCase(name string) string {
	if name != strings.ToUpper(name) {
		return name
	}
	if rest, filedUnder := strings.CutSuffix(name, " (THE)"); filedUnder {
		name = "THE " + rest
	}
	name = wordPattern.ReplaceAllStringFunc(name, func(word string) string {
		if spelling, ok := spellings[word]; ok {
			return spelling
		}
		if !strings.ContainsAny(core.Fold(word), "aeiouy") { // FM, NC, LLC
			return word
		}
		return capitalise(strings.ToLower(word))
	})
	return capitalise(name)
}

func capitalise(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}

// closeness is how well a name answers a query.
type closeness int

const (
	unrelated closeness = iota
	// loosely is a match on the telling words alone: "Citizens Insurance Company" for a Corporation.
	loosely
	withinWords
	atWordStarts
	atStart
	exactly
)

var commonWords = []string{"insurance", "company", "corporation", "and", "of"}

// query is a search, in the words that names are compared by.
type query struct {
	terms, telling []string
	key            string
}

func newQuery(text string) query {
	q := query{terms: words(text), key: keyOf(text)}
	q.telling = slices.DeleteFunc(slices.Clone(q.terms), func(term string) bool { return slices.Contains(commonWords, term) })
	return q
}

func (q query) match(n name) closeness {
	all := func(terms []string, before string) bool {
		return len(terms) > 0 && !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(n.text, before+term) })
	}
	switch {
	case n.key == q.key:
		return exactly
	case strings.HasPrefix(n.key, q.key):
		return atStart
	case all(q.terms, " "):
		return atWordStarts
	case all(q.terms, ""):
		return withinWords
	case all(q.telling, " "):
		return loosely
	}
	return unrelated
}

// name is one of a carrier's names, ready to be compared.
type name struct {
	spelling string
	key      string
	text     string // each word after a space
}

func newName(spelling string) name {
	return name{spelling: spelling, key: keyOf(spelling), text: " " + strings.Join(words(spelling), " ")}
}
