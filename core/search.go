package core

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Letters that have no decomposed form, and the apostrophes that phones type.
var plainLetters = strings.NewReplacer("’", "'", "‘", "'", "ß", "ss", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "ı", "i")

// Fold removes case and accents. PostgreSQL has a twin of it, in the migrations.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) { // a filter folds every row that it passes
		return strings.ToLower(s)
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(s)))
}

// Punctuation that people leave in or out of phone, policy and claim numbers.
var unpunctuate = strings.NewReplacer("(", "", ")", "", "-", "", ".", "", "+", "", "#", "", ",", " ")

// SearchText is what a record stores in order to be found by SearchTerms.
func SearchText(parts ...string) string {
	words := strings.Fields(unpunctuate.Replace(Fold(strings.Join(parts, " "))))
	for _, word := range words {
		if bare := strings.ReplaceAll(word, "'", ""); bare != word { // "oneal" finds O'Neal
			words = append(words, bare)
		}
	}
	return strings.Join(words, " ")
}

var hyphenBetweenLetters = regexp.MustCompile(`(\pL)-(\pL)`)

// SearchTerms splits a query into pieces that must each occur in a SearchText.
func SearchTerms(query string) []string {
	terms := strings.Fields(unpunctuate.Replace(hyphenBetweenLetters.ReplaceAllString(Fold(query), "$1 $2")))
	if len(terms) == 0 {
		return strings.Fields(query) // bare punctuation matches nothing, rather than everything
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Lacks sorts every run of three letters into one of 64 kinds, and sets the bit of each kind that
// a SearchText has none of. No text can hold a term that has a kind which it lacks. The result is stored.
func Lacks(text string) int64 {
	var has, run uint64
	letters := 0
	for i := range len(text) {
		if letters++; text[i] < 'a' {
			letters = 0
		}
		if run = (run<<8 | uint64(text[i])) & 0xffffff; letters >= 3 {
			has |= 1 << (run * 0x9e3779b97f4a7c15 >> 58) // Fibonacci hashing
		}
	}
	return int64(^has) //nolint:gosec // these are bits
}

// MatchKey keeps only letters and digits, folded, so that two ways of typing a name or number compare equal.
func MatchKey(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, Fold(s))
}

// PhoneDigits is a phone number in the form that is stored for searching and
// comparing: digits only, with the country code on a ten-digit number.
func PhoneDigits(phone string) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, phone)
	if len(digits) == 10 {
		return "1" + digits
	}
	return digits
}

// JoinWords joins the parts that are not empty.
func JoinWords(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), separator)
}
