package carriers

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// entry is a carrier as every firm knows it.
type entry struct {
	// names are the present one and then the former ones.
	names   []name
	naic    string
	florida bool
	desk    ports.ClaimsDesk
}

// Directory is the list of insurers that all firms share. It is filled at start-up and only read afterwards.
type Directory struct {
	entries []*entry
	byKey   map[string]*entry
}

// find returns the carrier that has, or had, the name. For one that is not listed it makes a bare entry.
func (d *Directory) find(spelling string) (e *entry, listed bool) {
	n := newName(spelling)
	if e = d.byKey[n.key]; e != nil {
		return e, true
	}
	return &entry{names: []name{n}}, false
}

// Load adds a CSV file's carriers, each in place of any of the same name that
// was loaded before. An error names the line.
func (d *Directory) Load(file io.Reader) error {
	added, err := readEntries(file)
	if err != nil {
		return err
	}
	superseded := map[*entry]bool{}
	for _, e := range added {
		for _, n := range e.names {
			// A former name that another carrier now has stays with that carrier.
			if earlier := d.byKey[n.key]; earlier != nil && earlier.names[0].key == n.key && (n == e.names[0] || earlier.naic == e.naic) {
				e.inherit(earlier)
				superseded[earlier] = true
			}
		}
	}
	d.entries = append(slices.DeleteFunc(d.entries, func(e *entry) bool { return superseded[e] }), added...)
	d.byKey = map[string]*entry{}
	for _, e := range d.entries {
		d.byKey[e.names[0].key] = e
	}
	for _, e := range d.entries {
		e.names = append(e.names[:1], slices.DeleteFunc(e.names[1:], func(former name) bool {
			taken := d.byKey[former.key] != nil
			if !taken {
				d.byKey[former.key] = e
			}
			return taken
		})...)
	}
	return nil
}

// inherit keeps what an earlier file knew and this one leaves blank.
func (e *entry) inherit(earlier *entry) {
	e.names, e.desk, e.florida = append(e.names, earlier.names...), over(e.desk, earlier.desk), e.florida || earlier.florida
	if e.naic == "" {
		e.naic = earlier.naic
	}
}

// line is a row of the file, under the same limits as a firm's own entries.
type line struct {
	Name           string `json:"name" is:"required"`
	NAIC           string `json:"naic_code" is:"max=10"`
	Florida        string `json:"florida"`
	Phone          string `json:"claims_phone" is:"max=100"`
	Email          string `json:"claims_email" is:"email,max=320"`
	Fax            string `json:"claims_fax" is:"max=100"`
	MailingAddress string `json:"claims_mailing_address" is:"max=500"`
	Source         string `json:"source" is:"multiline,max=2000"`
}

// cells gives the field for each column, by the column's heading as core.MatchKey has it.
func (l *line) cells() map[string]*string {
	return map[string]*string{
		"name": &l.Name, "naiccode": &l.NAIC, "florida": &l.Florida, "source": &l.Source,
		"claimsphone": &l.Phone, "claimsemail": &l.Email, "claimsfax": &l.Fax, "claimsmailingaddress": &l.MailingAddress,
	}
}

const columnHint = "the first line must name the columns, separated by commas: name, and any of naic_code, florida, " +
	"claims_phone, claims_email, claims_fax, claims_mailing_address, source"

func readEntries(file io.Reader) ([]*entry, error) {
	reader := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	var (
		columns []string
		entries []*entry
		lineOf  = map[string]int{}
	)
	for {
		record, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && len(entries) == 0:
			return nil, errors.New("it lists no carriers; " + columnHint)
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil && columns == nil:
			return nil, fmt.Errorf("%w; %s", err, columnHint)
		case err != nil:
			return nil, err
		case strings.TrimSpace(strings.Join(record, "")) == "":
			continue
		}
		number, _ := reader.FieldPos(0)
		if columns == nil {
			if columns, err = readColumns(record); err != nil {
				return nil, fmt.Errorf("line %d: %w; %s", number, err, columnHint)
			}
			continue
		}
		e, err := readEntry(columns, record)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if first, repeated := lineOf[e.names[0].key]; repeated {
			return nil, fmt.Errorf("line %d: %s is already on line %d; keep one of them", number, e.names[0].spelling, first)
		}
		entries, lineOf[e.names[0].key] = append(entries, e), number
	}
}

// readColumns refuses a heading that it does not know, since skipping one would lose its values without a word.
func readColumns(headings []string) ([]string, error) {
	columns := make([]string, len(headings))
	for i, heading := range headings {
		column := core.MatchKey(heading)
		if column != "" && (new(line).cells()[column] == nil || slices.Contains(columns, column)) {
			return nil, fmt.Errorf("the column %.60q is unknown or repeated", heading)
		}
		columns[i] = column
	}
	if !slices.Contains(columns, "name") {
		return nil, errors.New("there is no name column")
	}
	return columns, nil
}

var floridaValues = map[string]bool{"true": true, "yes": true, "y": true, "1": true, "false": false, "no": false, "n": false, "0": false, "": false}

func readEntry(columns, record []string) (*entry, error) {
	var l line
	cells := l.cells()
	for i, value := range record {
		switch {
		case !utf8.ValidString(value):
			return nil, errors.New("this is not UTF-8 text; save the file as CSV UTF-8")
		case i < len(columns) && columns[i] != "":
			*cells[columns[i]] = strings.Join(strings.Fields(value), " ")
		case strings.TrimSpace(value) != "":
			return nil, fmt.Errorf("%.60q is under no column; put quotes round a value that has a comma", value)
		}
	}
	l, err := op.Check(l)
	if err != nil {
		return nil, err
	}
	florida, known := floridaValues[strings.ToLower(l.Florida)]
	if !known {
		return nil, fmt.Errorf("florida must be true or false, not %.60q", l.Florida)
	}
	if strings.Trim(l.NAIC, "0123456789") != "" {
		return nil, fmt.Errorf("naic_code must be digits, not %q; put quotes round a name that has a comma", l.NAIC)
	}
	e := &entry{
		names: []name{newName(ordinaryCase(l.Name))}, naic: l.NAIC, florida: florida,
		desk: ports.ClaimsDesk{ClaimsPhone: l.Phone, ClaimsEmail: l.Email, ClaimsFax: l.Fax, ClaimsMailingAddress: l.MailingAddress},
	}
	for remark := range strings.SplitSeq(l.Source, ";") {
		if word, former, _ := strings.Cut(strings.TrimSpace(remark), " "); strings.EqualFold(word, "formerly") && former != "" {
			e.names = append(e.names, newName(ordinaryCase(former)))
		}
	}
	return e, nil
}
