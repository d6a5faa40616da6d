package imports

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// ToNote is where a column goes that matches no field.
const ToNote = "note"

// Column is one column of a file.
type Column struct {
	Heading string `json:"heading"`
	Example string `json:"example"`
	// DayFirst and MonthFirst count the dates that can be read only that way. FirstDayFirst names one.
	DayFirst      int    `json:"day_first,omitempty"`
	MonthFirst    int    `json:"month_first,omitempty"`
	FirstDayFirst string `json:"first_day_first,omitempty"`
}

func (c Column) ours() bool { return c.Heading == rowHeading || c.Heading == problemHeading }

func (c *Column) survey(row int, cell string) {
	if c.Example == "" {
		c.Example = clip(oneLine(cell), 60)
	}
	switch orderOf(cell) {
	case monthFirst:
		c.MonthFirst++
	case dayFirst:
		if c.DayFirst++; c.DayFirst == 1 {
			c.FirstDayFirst = fmt.Sprintf("row %d has %s", row, clip(oneLine(cell), 30))
		}
	case eitherOrder:
	}
}

var (
	camelCase     = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	symbolWords   = strings.NewReplacer("#", " number ", "%", " percent ", "'s", "", "(s)", "")
	headingTokens = map[string]string{
		"no": "number", "num": "number", "nbr": "number", "pct": "percent", "percentage": "percent", "amt": "amount", "dt": "date",
		"addr": "address", "ins": "insurance", "desc": "description", "insureds": "insured", "of": "", "the": "",
	}
)

// headingKey is the same for "Policy No.", "POLICY #" and "policyNumber".
func headingKey(heading string) string {
	if len(heading) > 200 {
		return ""
	}
	words := strings.FieldsFunc(symbolWords.Replace(core.Fold(camelCase.ReplaceAllString(heading, "$1 $2"))), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	for i, word := range words {
		if standard, ok := headingTokens[word]; ok {
			words[i] = standard
		}
	}
	return strings.Join(words, "")
}

// familiar counts the fields that a row's cells could be the headings of.
func (l *layout) familiar(cells []string) int {
	named := map[*field]bool{}
	for _, cell := range cells {
		if f := l.byHeading()[headingKey(cell)]; f != nil {
			named[f] = true
		}
	}
	return len(named)
}

// match says which field each column goes to.
func (l *layout) match(columns []Column) []string {
	keys := make([]string, len(columns))
	for i, column := range columns {
		keys[i] = headingKey(column.Heading)
	}
	for i, key := range keys { // beside an address, a "Loss location" with no number is a room
		if strings.Contains(key, "location") && !strings.ContainsFunc(columns[i].Example, unicode.IsDigit) && slices.ContainsFunc(keys, isStreet) {
			keys[i] = ""
		}
	}
	return l.assign(l.withoutOthers(keys, slices.Index(l.assign(keys), "address")))
}

// assign gives each field the column with its likeliest heading. Second choices
// come last: "Claim #" is the firm's own number only beside a "Carrier claim #".
func (l *layout) assign(keys []string) []string {
	matching, keys := slices.Repeat([]string{ToNote}, len(keys)), slices.Clone(keys)
	take := func(f *field, heading string) {
		if i := slices.Index(keys, headingKey(heading)); i >= 0 {
			matching[i], keys[i] = f.name, ""
		}
	}
	for _, headings := range []func(*field) []string{(*field).headings, func(f *field) []string { return split(f.otherwise) }} {
		for _, f := range l.fields {
			for _, heading := range headings(f) {
				if !slices.Contains(matching, f.name) {
					take(f, heading)
				}
			}
		}
	}
	for _, heading := range split(phoneKinds) { // a row may have only one of them
		take(l.byName[l.phone], heading)
	}
	return matching
}

var (
	streetHeading = regexp.MustCompile(`(address|street)(1|line1)?$`)
	lossHeading   = regexp.MustCompile(`^(` + strings.ReplaceAll(lossPlaces, ",", "|") + `)`)
	otherPerson   = regexp.MustCompile(`(adjuster|examiner|agent|attorney|contractor)(name)?$`)
	bareReach     = strings.Fields(strings.ReplaceAll(strings.ReplaceAll(emails+","+phones, " ", ""), ",", " "))
)

func isStreet(key string) bool {
	return streetHeading.MatchString(key) && !strings.Contains(key, "email")
}

// withoutOthers blanks the headings that tell of something else, by what they follow: the "State" of a mailing address,
// which would decide the claim's deadlines, and the "Email" of a carrier's adjuster. Address is the record's own column.
func (l *layout) withoutOthers(keys []string, address int) []string {
	own := slices.Clone(keys)
	var elsewhere, someoneElse bool
	for i, key := range keys {
		switch f := l.byHeading()[key]; {
		case isStreet(key) || i == address:
			elsewhere = i != address
		case f == nil:
		case !slices.Contains([]string{l.line2, l.city, l.state, l.zip, "locality"}, f.name):
			elsewhere = false
		case elsewhere && !lossHeading.MatchString(key):
			own[i] = ""
		}
		if !slices.Contains(bareReach, key) {
			someoneElse = l == claimLayout && otherPerson.MatchString(key) && !strings.HasPrefix(key, "public") && !strings.HasPrefix(key, "assigned")
		} else if someoneElse {
			own[i] = ""
		}
	}
	return own
}

// follow takes an earlier import's matching if it had the same columns, and reports whether it had. A file of bad rows has two more.
func (i *Import) follow(earlier Import) bool {
	theirs, ours := earlier.leading(), i.leading()
	same := earlier.Kind == i.Kind && slices.EqualFunc(earlier.Columns[theirs:], i.Columns[ours:], func(a, b Column) bool { return a.Heading == b.Heading })
	if same {
		copy(i.Matching[ours:], earlier.Matching[theirs:])
	}
	return same
}

// leading counts the columns that a file of bad rows starts with.
func (i Import) leading() (n int) {
	for n < len(i.Columns) && i.Columns[n].ours() {
		n++
	}
	return n
}

func (i *Import) rematch(fields []string) error {
	if len(fields) != len(i.Columns) {
		return core.Invalidf("matching", "needs one item for each of the file's %d columns, not %d", len(i.Columns), len(fields))
	}
	l := layouts[i.Kind]
	for n, name := range fields {
		switch first := slices.Index(fields, name); {
		case name == ToNote:
		case l.byName[name] == nil:
			names := []string{ToNote}
			for _, f := range l.fields {
				names = append(names, f.name)
			}
			return core.Invalidf("matching", "has %.60q, which is not a field of %s. Did you mean %s?", name, i.Kind, op.Nearest(name, names))
		case first < n && name != l.phone:
			return core.Errorf(core.BadRequest, "%s and %s cannot both go to %s. Keep one of them in the note.",
				i.Columns[first].Heading, i.Columns[n].Heading, l.byName[name].label)
		}
	}
	i.Matching = fields
	return nil
}

// Corrected returns the matching with some columns, by heading, sent to other fields. Those fields' present columns go to the note.
func (i Import) Corrected(fieldByHeading map[string]string) ([]string, error) {
	matching := slices.Clone(i.Matching)
	for heading, name := range fieldByHeading {
		n := slices.IndexFunc(i.Columns, func(c Column) bool { return strings.EqualFold(c.Heading, oneLine(heading)) })
		if n < 0 {
			return nil, core.Errorf(core.BadRequest, "The file has no column called %q.", heading)
		}
		for was := range matching {
			if i.Matching[was] == name && matching[was] == name {
				matching[was] = ToNote
			}
		}
		matching[n] = name
	}
	return matching, nil
}

// fault says why the file cannot be imported as it is matched, if it cannot.
func (i Import) fault() error {
	l := layouts[i.Kind]
	if !slices.ContainsFunc(i.Matching, func(name string) bool { return slices.Contains(l.essential, name) }) {
		return core.Errorf(core.BadRequest, "No column is matched to a name, or to anything else that %s are known by. Match the columns, "+
			"and check that the file has a row of column names. The first is %q.", i.Kind, i.Columns[0].Heading)
	}
	for n, column := range i.Columns {
		// One date among many that are plainly month first is a slip, and only its row is refused.
		if f := l.byName[i.Matching[n]]; f != nil && f.form.dates && 10*column.DayFirst > column.MonthFirst {
			return core.Errorf(core.BadRequest, "The dates under %s look day first (%s), and dates are read month first. "+
				"Format that column as month/day/year or year-month-day, and upload the file again.", column.Heading, column.FirstDayFirst)
		}
	}
	return nil
}
