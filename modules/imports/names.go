package imports

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
)

// person is a name in its parts, or else a business.
type person struct {
	First   string `json:"first_name,omitempty"`
	Middle  string `json:"middle_name,omitempty"`
	Last    string `json:"last_name,omitempty"`
	Company string `json:"company,omitempty"`
}

func (p person) String() string { return core.JoinWords(" ", p.First, p.Middle, p.Last, p.Company) }

var (
	business = regexp.MustCompile(`(?i)\b(l\.?l\.?c|inc|corp|corporation|company|ltd|l\.?l\.?p|pllc|association|assn|assoc|hoa|condominiums?|condo|trust|` +
		`properties|holdings|partners|associates|enterprises|apartments|restaurant|roofing|construction|services|group|sons|estate of|church of|` +
		`inn|hotel|motel|cafe|bakery|clinic|academy|ministries|realty|rentals|investments|management|mortgage|credit union|` +
		`(baptist|methodist|community|catholic) church)\b`)
	conjunction = regexp.MustCompile(`(?i)\s*(?:&|/|\+|\s(?:and/or|and|or)\s)\s*`)
	titles      = regexp.MustCompile(`(?i)^(?:(?:mr|mrs|ms|miss|dr|rev)(?:\.\s*|\s+)(?:(?:&|and)\s*)?)+`)
	// asides are what people add to a name: "(deceased)", "c/o Jane Doe", "et al".
	asides = regexp.MustCompile(`(?i)\s*\([^)]*\)|,?\s(c/o|d/?b/?a|[af]/?k/?a|attn:?)\s.*|,?\set\.? (al|ux|vir)\b\.?|,?\s(&|and) (his |her )?(wife|husband|spouse|family)$|,\s(as )?(trustees?|ttee|executor|executrix)$`)
	// twoWholeNames may be two people, or one with two surnames and two given names.
	twoWholeNames = regexp.MustCompile(`^\pL{2,} \pL{2,}, \pL{2,} \pL{2,}$`)
	// wholeNameFirst cannot be "Last, First", since a surname has no initial in it.
	wholeNameFirst = regexp.MustCompile(`^\pL{2,} \pL\. \pL{2,}, \pL{2,} \pL`)
	// notAName is a line that goes on, or that ends as a town does.
	notAName = regexp.MustCompile(`,\s*$|\p{Ll},? [A-Z]{2}\s*$`)
	// secondNames end a double first name, and are hardly ever a surname.
	secondNames = []string{"ann", "anne", "marie", "beth", "sue", "ellen", "louise", "jane"}
	suffixes    = []string{"jr", "sr", "ii", "iii", "iv", "md", "esq", "phd"}
	particles   = []string{"de", "del", "la", "los", "las", "da", "dos", "di", "van", "von", "der", "den", "st", "mc"}
)

func isSuffix(word string) bool { return slices.Contains(suffixes, core.MatchKey(word)) }

// saysMore reports whether a cell may hold something that its people do not, as "Mr. & Mrs." tells
// of a second insured, or could have been parted in another way.
func saysMore(cell string, people []person) bool {
	line := oneLine(cell)
	return titles.MatchString(line) || asides.MatchString(line) || twoWholeNames.MatchString(line) || strings.Contains(cell, "\n") ||
		slices.ContainsFunc(people, func(p person) bool {
			return familyName(p) != familyName(people[0]) || strings.Contains(p.First+p.Middle, " ")
		})
}

// unwrap puts a cell on one line. Lines that each hold a whole name are several people.
func unwrap(cell string) string {
	lines := strings.FieldsFunc(cell, func(r rune) bool { return r == '\n' || r == '\r' })
	line := oneLine(cell)
	if business.MatchString(line) || asides.MatchString(line) || strings.ContainsFunc(line, unicode.IsDigit) ||
		slices.ContainsFunc(lines, func(l string) bool { return len(strings.Fields(l)) < 2 || notAName.MatchString(l) }) {
		return line
	}
	return oneLine(strings.Join(lines, " & "))
}

// parseNames reads everyone in a cell. Someone with no surname shares the nearest one: "Dana & Lee O'Neal", "O'Neal, Dana & Lee".
func parseNames(cell string) (people []person) {
	for group := range strings.SplitSeq(unwrap(cell), ";") {
		if name := oneLine(asides.ReplaceAllString(group, " ")); business.MatchString(name) {
			people = append(people, person{Company: strings.TrimSpace(group)})
		} else {
			people = append(people, parseHousehold(titles.ReplaceAllString(name, ""))...)
		}
	}
	return people
}

func parseHousehold(text string) (people []person) {
	var family string // for those at the end who have none
	parts := conjunction.Split(text, -1)
	if one, other, _ := strings.Cut(text, ","); len(parts) == 1 && (sameSurname(strings.Fields(one), strings.Fields(other)) || wholeNameFirst.MatchString(text)) {
		parts = []string{one, other}
	}
	shared := slices.ContainsFunc(parts, func(part string) bool {
		p, inverted := parseName(part)
		return inverted || (!p.lacksSurname() && !p.doubleFirst())
	})
	for _, part := range parts {
		p, inverted := parseName(titles.ReplaceAllString(part, ""))
		if !inverted && shared && p.doubleFirst() {
			p = person{Last: p.First + " " + p.Last}
		}
		if inverted || (family == "" && !p.lacksSurname()) {
			family = familyName(p)
		}
		if p != (person{}) {
			people = append(people, p)
		}
	}
	for i, p := range slices.Backward(people) {
		switch {
		case !p.lacksSurname():
			family = familyName(p)
		case family != "" && p.First == "":
			people[i] = person{First: p.Last, Last: family}
		case family != "":
			people[i] = person{First: p.First, Middle: p.Last, Last: family}
		}
	}
	return people
}

// lacksSurname reports whether a name is a lone word, or a word and an initial. That is a first name when a surname is there to share.
func (p person) lacksSurname() bool {
	return p.Middle == "" && (p.First == "" || len(core.MatchKey(p.Last)) == 1)
}

func (p person) doubleFirst() bool {
	return p.First != "" && p.Middle == "" && slices.Contains(secondNames, core.MatchKey(p.Last))
}

func sameSurname(a, b []string) bool {
	return len(a) > 1 && len(b) > 1 && strings.EqualFold(a[len(a)-1], b[len(b)-1])
}

// familyName is a surname without the "Jr." that a spouse does not share.
func familyName(p person) string {
	if at := strings.LastIndex(p.Last, " "); at > 0 && isSuffix(p.Last[at+1:]) {
		return p.Last[:at]
	}
	return p.Last
}

func parseName(text string) (p person, inverted bool) {
	var parts [][]string
	var suffix []string
	for part := range strings.SplitSeq(text, ",") {
		words := strings.Fields(part)
		if n := len(words); n > 0 && isSuffix(words[n-1]) && (n > 1 || len(parts) > 0) {
			words, suffix = words[:n-1], append(suffix, words[n-1])
		}
		if len(words) > 0 {
			parts = append(parts, words)
		}
	}
	if len(parts) == 0 {
		return p, false
	}
	surname, given := parts[0], slices.Concat(parts[1:]...)
	if len(parts) == 1 {
		at := len(surname) - 1
		for at > 1 && slices.Contains(particles, core.MatchKey(surname[at-1])) {
			at--
		}
		given, surname = surname[:at], surname[at:]
	}
	if p.Last = strings.Join(slices.Concat(surname, suffix), " "); len(given) > 0 {
		p.First, p.Middle = given[0], strings.Join(given[1:], " ")
	}
	return p, len(parts) > 1
}
