package imports

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/claimdesk/claimdesk/core"
)

// Each parser's error continues a sentence that starts with the column's heading.

func blankRune(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\u200b' || r == '\uFEFF' }

// prose is a cell without the padding that exports leave, and with its accents in one form.
func prose(cell string) string { return norm.NFC.String(strings.TrimFunc(cell, blankRune)) }

func oneLine(cell string) string { return strings.Join(strings.Fields(prose(cell)), " ") }

func clip(s string, most int) string {
	if letters := []rune(s); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return s
}

var (
	// The dates are what databases and spreadsheets show for an empty one.
	unknownWords = regexp.MustCompile(`(?i)^(n/?a|none|null|tbd|unknown|unk|pending|\?+|\$? ?[-–—]+|` +
		`(0000-00-00|0?0/0?0/0000|0?1/0?[01]/1900|1900-01-0[01]|12/30/1899|1899-12-30)([ T][0:.]+| 12:00(:00)? AM)?)$`)
	sheetError  = regexp.MustCompile(`^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)$`)
	scientific  = regexp.MustCompile(`^\d(\.\d+)?E\+\d+$`)
	wholeNumber = regexp.MustCompile(`^(\d+)\.0$`)
)

// parseCode reads a number that is really a name, such as a policy's.
func parseCode(cell string) (string, error) {
	if scientific.MatchString(cell) {
		return "", errors.New("lost its digits when a spreadsheet took it for a number: format the column as text and type it again")
	}
	return wholeNumber.ReplaceAllString(cell, "$1"), nil // some exports give every number a point
}

// parseDeductible leaves all else to the claim, which takes an amount, a percent or words.
func parseDeductible(cell string) (string, error) {
	if isFraction(cell) {
		return "", errors.New("could be cents or a percent: write it with its sign, such as 2%")
	}
	return cell, nil
}

type dateOrder int

const (
	eitherOrder dateOrder = iota
	monthFirst
	dayFirst
)

var (
	numericDate = regexp.MustCompile(`^\s*(\d{1,2})([/.\-])(\d{1,2})[/.\-](\d{4}|\d\d)(\s|$)`)
	clockPart   = regexp.MustCompile(`(?i),? (?:at )?(\d{1,2}):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m\.?)?$`)
	dateFrills  = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)\b|(sep)t\b`)
	midnight    = regexp.MustCompile(`(?i)^([T ]00:00(:00(\.0+)?)?(Z|[ +-][\d:]+)?)?$`)
	zoneOffsets = map[string]string{
		"UTC": "Z", "GMT": "Z", "EDT": "-04:00", "EST": "-05:00", "CDT": "-05:00", "CST": "-06:00", "MDT": "-06:00", "MST": "-07:00", "PDT": "-07:00", "PST": "-08:00",
	}
	dateMarks   = strings.NewReplacer("/", " ", "-", " ", "–", " ", ".", " ", ",", " ")
	dateLayouts = []string{
		"1 2 2006", "1 2 06", "2006 1 2", "20060102", "Jan 2 2006", "Jan 2 06", "January 2 2006", "January 2 06",
		"2 Jan 2006", "2 Jan 06", "2 January 2006", "2006 Jan 2",
	}
)

// orderOf says which way round a date must be, if only one way is possible.
func orderOf(cell string) dateOrder {
	m := numericDate.FindStringSubmatch(cell)
	if m == nil {
		return eitherOrder
	}
	switch a, b := number(m[1]), number(m[3]); {
	case a >= 1 && a <= 12 && b > 12 && b <= 31:
		return monthFirst
	case b >= 1 && b <= 12 && a > 12 && a <= 31:
		return dayFirst
	}
	return eitherOrder
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // a pattern has matched it, and no digits are 0
	return n
}

// parseDate returns a date in ISO 8601, with its time of day if it has one. Midnight is how many
// systems write a plain date, often in UTC, and as an instant that would fall on the day before.
func parseDate(cell string) (string, error) {
	var offset string
	if at := strings.LastIndex(cell, " "); at > 0 && strings.Contains(cell, ":") && zoneOffsets[cell[at+1:]] != "" {
		cell, offset = cell[:at], zoneOffsets[cell[at+1:]]
	}
	stamp, err := parseStamp(cell)
	if err != nil {
		return "", err
	}
	if midnight.MatchString(stamp[len(time.DateOnly):]) {
		return stamp[:len(time.DateOnly)], nil
	}
	_, err = core.ParseStamp(stamp+offset, time.UTC)
	return stamp + offset, err
}

func parseStamp(cell string) (string, error) {
	if _, err := core.ParseStamp(cell, time.UTC); err == nil {
		return cell, nil
	}
	var clock string
	if m := clockPart.FindStringSubmatch(cell); m != nil {
		hour := number(m[1])
		if m[4] != "" && hour <= 12 {
			if hour %= 12; strings.EqualFold(m[4], "p") {
				hour += 12
			}
		}
		cell, clock = strings.TrimSuffix(cell, m[0]), fmt.Sprintf("T%02d:%s:%02d", hour, m[2], number(m[3]))
	}
	switch m := numericDate.FindStringSubmatch(cell); {
	case orderOf(cell) == dayFirst:
		return "", errors.New("is not a date when read month first, as dates are")
	case m != nil && m[2] == "." && orderOf(cell) == eitherOrder && number(m[1]) != number(m[3]) && number(m[1]) <= 12:
		return "", errors.New("could be day first or month first, as it has dots: write it as month/day/year")
	}
	words := strings.Join(strings.Fields(dateMarks.Replace(dateFrills.ReplaceAllString(cell, "$1$2"))), " ")
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, words); err == nil {
			stamp := t.Format(time.DateOnly) + clock
			_, err := core.ParseStamp(stamp, time.UTC)
			return stamp, err
		}
	}
	if _, err := strconv.ParseFloat(cell, 64); err == nil {
		return "", errors.New("is a number, not a date: format the column as dates")
	}
	return "", errors.New("is not a date such as 10/9/2024, Oct 9, 2024 or 2024-10-09")
}

var (
	currency = regexp.MustCompile(`(?i)^(USD|US) ?|\s*(USD|\$)$`)
	// decimalComma may as well be a thousands comma with a digit missing.
	decimalComma    = regexp.MustCompile(`\d,\d\d?\D*$`)
	errDecimalComma = errors.New("has a comma before its last digits: write decimals with a point")
)

func parseMoney(cell string) (string, error) {
	if strings.HasPrefix(cell, "(") { // an accountant's minus
		return "", errors.New("cannot be negative")
	}
	if decimalComma.MatchString(cell) {
		return "", errDecimalComma
	}
	amount, err := core.ParseMoney(currency.ReplaceAllString(cell, ""))
	if err == nil && amount < 0 {
		err = errors.New("cannot be negative")
	}
	return amount.Decimal(), err
}

// isFraction reports whether a cell is as a spreadsheet holds a percent.
func isFraction(cell string) bool {
	n, err := strconv.ParseFloat(cell, 64)
	return err == nil && n > 0 && n < 1
}

func parsePercent(cell string) (string, error) {
	if isFraction(cell) {
		return "", errors.New("could be a fraction or a percent: write it with its sign, such as 10%")
	}
	if decimalComma.MatchString(cell) {
		return "", errDecimalComma
	}
	percent, err := core.ParsePercent(cell)
	return percent.Decimal(), err
}

func parseYesNo(cell string) (string, error) {
	switch strings.ToLower(cell) {
	case "yes", "y", "true", "1", "x", "emergency":
		return "true", nil
	case "no", "n", "false", "0", "non-emergency":
		return "false", nil
	}
	return "", errors.New("must be yes or no")
}

// choices are an input's values, each with the other ways that people write it.
type choices [][2]string

func (c choices) parser() func(string) (string, error) {
	byKey, names := map[string]string{}, make([]string, len(c))
	for i, choice := range c {
		names[i] = strings.ReplaceAll(choice[0], "_", " ")
		for _, word := range append(split(choice[1]), choice[0]) {
			byKey[core.MatchKey(word)] = choice[0]
		}
	}
	return func(cell string) (string, error) {
		find := func(text string) string { return byKey[core.MatchKey(strings.TrimLeft(text, "0123456789"))] }
		head, qualifier := cutQualifier(cell)
		value := cmp.Or(find(cell), find(head))
		if key := core.MatchKey(head); key == "open" || key == "active" { // which say less than what follows
			value = cmp.Or(find(qualifier), value)
		}
		if value != "" {
			return value, nil
		}
		return "", fmt.Errorf("must be one of %s", strings.Join(names, ", "))
	}
}

var qualifierMarks = strings.NewReplacer(" - ", "(", ":", "(", " – ", "(")

// cutQualifier parts "Closed - paid" and "Open (appraisal)".
func cutQualifier(cell string) (head, qualifier string) {
	head, qualifier, _ = strings.Cut(qualifierMarks.Replace(cell), "(")
	return head, qualifier
}

var (
	stages = choices{
		{"intake", "new,open,active,new claim,signed"}, {"documents", "documentation,docs,gathering documents"},
		{"carrier_contacted", "reported,filed,claim filed,carrier notified,LOR sent"},
		{"inspection", "inspecting,inspected,inspection scheduled,pending inspection"}, {"estimate", "estimating,estimate sent,estimate submitted"},
		{"negotiation", "negotiating,negotiations,in negotiation,appraisal,in appraisal,mediation,litigation,in litigation"},
		{"settlement", "settled,awaiting payment,pending payment"}, {"closed", "complete,completed,closed paid,closed won,closed lost"},
		{"canceled", "cancelled,withdrawn"},
	}
	leadStatuses = choices{
		{"new", "open,new lead"}, {"contacted", "called,follow up"}, {"inspection_scheduled", "scheduled,appointment set"},
		{"contract_sent", "proposal sent"}, {"converted", "won,signed,closed won"}, {"lost", "dead,closed lost,not interested"},
		{"unqualified", "disqualified,not qualified"},
	}
	closeReasons = choices{{"settled", "paid"}, {"denied", ""}, {"withdrawn", ""}, {"duplicate", ""}, {"other", ""}}
	policyTypes  = choices{
		{"residential", "homeowners,HO,HO2,HO3,HO4,HO5,HO6,HO8,DP1,DP3,condo,renters,dwelling"}, {"commercial", "BOP,CPP,commercial property"}, {"nfip", "federal flood,SFIP"},
	}
)
