package imports

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	country   = regexp.MustCompile(`(?i)[, ]+(u\.?s\.?a?\.?|united states( of america)?)$`)
	zipAtEnd  = regexp.MustCompile(`[, ]+(\d{3,5}(?: ?- ?\d{4})?|\d{8,9})$`)
	zipWithin = regexp.MustCompile(`\b\d{5}(-\d{4})?\b`)
	// townAtEnd is a word or more after a street's kind, or after a comma.
	townAtEnd = regexp.MustCompile(`(?i)(,|\d.* (st|street|ave|avenue|rd|road|dr|drive|blvd|ln|lane|way|ct|court|cir|circle|pl|place|ter|terrace|pkwy|hwy|trl)\.?) [\pL .'-]*\pL{3}$`)
	// streetEnding is a state's code that is also a street's kind or side, or in small letters a word.
	streetEnding = regexp.MustCompile(`^((?i:ct|ne)|[Cc]o|[Dd]e|[Ii]n|[Ll]a|[Mm][et]|[Oo][hkr])$`)
	floor        = regexp.MustCompile(`(?i)\b(\d+(st|nd|rd|th)?|first|second|third|(four|fif|six|seven|eigh|nin|ten)th|top|ground) fl$`)
	unitPart     = regexp.MustCompile(`(?i)^(#|(apt|apartment|unit|suite|ste|lot|bldg|building|floor)\b)`)
	// zipZones holds, by a ZIP code's first digit, the states that it can be in.
	zipZones = [10]string{
		"CT MA ME NH NJ PR RI VT VI", "DE NY PA", "DC MD NC SC VA WV", "AL FL GA MS TN", "IN KY MI OH",
		"IA MN MT ND SD WI", "IL KS MO NE", "AR LA OK TX", "AZ CO ID NM NV UT WY", "AK AS CA GU HI MP OR WA",
	}
)

// parseAddress splits an address that is in one cell. What it cannot place for certain stays in the first line.
func parseAddress(cell string) ports.Address {
	whole := splitAddress(cell)
	if whole.State != "" {
		return whole
	}
	// What follows a state and its ZIP code, such as a unit or a gate code, goes in the second line.
	for _, zip := range zipWithin.FindAllStringIndex(cell, maxZIPsTried) {
		if a := splitAddress(cell[:zip[1]]); inZone(a.PostalCode, a.State) {
			a.AddressLine2 = core.JoinWords(", ", a.AddressLine2, strings.Trim(oneLine(cell[zip[1]:]), " ,;.-"))
			return a
		}
	}
	return whole
}

const maxZIPsTried = 5

// splitAddress is parseAddress for one that ends where it should.
func splitAddress(cell string) (a ports.Address) {
	var parts []string
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return r == ',' || r == '\n' }) {
		if part = oneLine(part); part != "" {
			parts = append(parts, part)
		}
	}
	whole := strings.Join(parts, ", ")
	rest := country.ReplaceAllString(whole, "")
	if m := zipAtEnd.FindStringSubmatch(rest); m != nil {
		rest, a.PostalCode = strings.TrimSuffix(rest, m[0]), strings.ReplaceAll(m[1], " ", "")
	}
	rest, a.State = cutState(rest, a.PostalCode)
	parts = strings.Split(rest, ", ")
	last := parts[len(parts)-1]
	hasCity := len(parts) > 1 && !strings.ContainsFunc(last, unicode.IsDigit) && !unitPart.MatchString(last)
	if a.State == "" && (!hasCity || len(a.PostalCode) < 5 || strings.HasSuffix(strings.ToLower(last), "box")) {
		return ports.Address{AddressLine1: whole}
	}
	if townAlone := len(parts) == 1 && !strings.ContainsFunc(rest, unicode.IsDigit) && strings.HasPrefix(whole, rest+","); hasCity || townAlone {
		a.City, parts = last, parts[:len(parts)-1]
	}
	a.AddressLine1, a.AddressLine2, _ = strings.Cut(strings.Join(parts, ", "), ", ")
	a.PostalCode = restoreZIP(a.PostalCode, a.State)
	return a
}

// cutState takes a state off the end. Many streets and towns end like one ("Heron Ct",
// "Main St NE", "Port Washington"), so its ZIP code, the commas or a town before it must bear it out.
func cutState(text, zip string) (rest, state string) {
	words := strings.Fields(text)
	for n := min(4, len(words)-1); n > 0; n-- {
		name := strings.Join(words[len(words)-n:], " ")
		code, ok := stateCode(name)
		if !ok {
			continue
		}
		before := strings.Join(words[:len(words)-n], " ")
		rest, setApart := strings.CutSuffix(before, ",")
		afterTown := strings.Contains(rest, ",")
		plainCode := strings.EqualFold(name, code) && !streetEnding.MatchString(name) && !floor.MatchString(text)
		// "1 Heron Ct 1204" is a unit, and not a Connecticut ZIP code without its zero.
		whole := zip
		if code != "CT" || townAtEnd.MatchString(rest) {
			whole = restoreZIP(zip, code)
		}
		if inZone(whole, code) || (setApart && (afterTown || plainCode)) || (plainCode && (afterTown || townAtEnd.MatchString(rest))) {
			return rest, code
		}
	}
	return text, ""
}

// inZone reports whether a whole ZIP code can be in a state.
func inZone(zip, state string) bool {
	return zip != "" && state != "" && !shortZIP.MatchString(zip) && strings.Contains(zipZones[zip[0]-'0'], state)
}

// oldAbbreviations are those that are neither a code with dots nor a word.
var oldAbbreviations = map[string]string{
	"ala": "AL", "ariz": "AZ", "calif": "CA", "colo": "CO", "conn": "CT", "fla": "FL", "mass": "MA", "mich": "MI", "minn": "MN", "okla": "OK", "tenn": "TN", "tex": "TX",
}

func stateCode(name string) (string, bool) {
	return core.StateCode(cmp.Or(oldAbbreviations[core.MatchKey(name)], name))
}

var shortZIP = regexp.MustCompile(`^(\d{3,4})(-?\d{4})?$`)

// restoreZIP gives back the zeros that a spreadsheet takes off a ZIP code, where the state has such codes.
func restoreZIP(zip, state string) string {
	code, known := stateCode(state)
	m := shortZIP.FindStringSubmatch(zip)
	if m == nil || (state != "" && (!known || !strings.Contains(zipZones[0], code))) {
		return zip
	}
	return core.JoinWords("-", strings.Repeat("0", 5-len(m[1]))+m[1], strings.TrimPrefix(m[2], "-"))
}
