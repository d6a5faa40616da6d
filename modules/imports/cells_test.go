package imports

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Each table's cells also seed its fuzz test. A wanted value that starts with "!" is part of a refusal.
func check(f *testing.F, parse func(string) (string, error), table map[string]string) {
	f.Helper()
	for cell, want := range table {
		got, err := parse(cell)
		if cause, refused := strings.CutPrefix(want, "!"); refused != (err != nil) || (refused && !strings.Contains(err.Error(), cause)) || (!refused && got != want) {
			f.Errorf("%q gave %q, %v; want %q", cell, got, err, want)
		}
		f.Add(cell)
	}
}

func FuzzDates(f *testing.F) {
	check(f, parseDate, map[string]string{
		"10/9/24": "2024-10-09", "10-09-2024": "2024-10-09", "Oct 9, 2024": "2024-10-09", "OCTOBER 9TH, 2024": "2024-10-09", "9-Oct-24": "2024-10-09",
		"Wednesday, October 9, 2024": "2024-10-09", "Sept. 9, 2024": "2024-09-09", "September 9 2024": "2024-09-09", "2024/10/9": "2024-10-09",
		"20241009": "2024-10-09", "10.29.2024": "2024-10-29", "8/24/92": "1992-08-24", "10/9/2024 3:05 PM": "2024-10-09T15:05:00",
		"10/9/2024 12:00:00 AM": "2024-10-09", "2024-10-09T00:00:00.000Z": "2024-10-09", "2024-10-09 00:00:00 UTC": "2024-10-09",
		"10/9/2024 2:30 PM EDT": "2024-10-09T14:30:00-04:00", "2024-10-09T15:00:00Z": "2024-10-09T15:00:00Z",
		"29/10/2024": "!month first", "01.02.2024": "!dots", "45574": "!number", "2/30/2024": "!not a date", "10/9": "!not a date",
		"Oct 2024": "!not a date", "10/9/0024": "!1900", "10/9/2024 25:00": "!real date",
	})
	f.Fuzz(func(t *testing.T, cell string) {
		got, err := parseDate(cell)
		if err != nil {
			return
		}
		if _, err := core.ParseStamp(got, time.UTC); err != nil || orderOf(cell) == dayFirst {
			t.Errorf("%q gave %q", cell, got)
		}
	})
}

func FuzzMoney(f *testing.F) {
	check(f, parseMoney, map[string]string{
		"$1,200.50": "1200.50", "1200.5": "1200.50", "USD 12": "12.00", "$ 7": "7.00", "7 $": "7.00",
		"1.200,50": "!comma", "1.200": "!cents", "12,50": "!comma", "(40.00)": "!negative", "-$40": "!negative", "12k": "!dollars",
	})
	f.Fuzz(func(t *testing.T, cell string) {
		digits := func(s string) string { return strings.Trim(only(s, unicode.IsDigit), "0") }
		if got, err := parseMoney(cell); err == nil && digits(got) != digits(cell) {
			t.Errorf("%q gave %q", cell, got)
		}
	})
}

func FuzzPercents(f *testing.F) {
	check(f, parsePercent, map[string]string{
		"10%": "10", "20": "20", "12.5 %": "12.5", "0.5%": "0.5", "0": "0", "10.000%": "10", "0.1": "!fraction", "12,5": "!comma", "110%": "!percent",
	})
	f.Fuzz(func(t *testing.T, cell string) {
		got, err := parsePercent(cell)
		if err != nil {
			return
		}
		if again, err := parsePercent(got + "%"); err != nil || again != got {
			t.Errorf("%q gave %q, and that %q, %v", cell, got, again, err)
		}
	})
}

func only(s string, keep func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !keep(r) }), "")
}

func FuzzNames(f *testing.F) {
	check(f, func(cell string) (string, error) {
		var all []string
		for _, p := range parseNames(cell) {
			all = append(all, strings.Join([]string{p.First, p.Middle, p.Last, p.Company}, "|"))
		}
		return strings.Join(all, " + "), nil
	}, map[string]string{
		"Peña, Inés": "Inés||Peña|", "Ann B. Lee": "Ann|B.|Lee|", "Cher": "||Cher|", "Maria de la Cruz": "Maria||de la Cruz|", "Van Tran": "Van||Tran|",
		"Al Ray, Jr.": "Al||Ray Jr.|", "Ray Jr., Al": "Al||Ray Jr.|", "Mr. & Mrs. Al Ray": "Al||Ray|", "Drew Ray": "Drew||Ray|",
		"Al & Bea Ray": "Al||Ray| + Bea||Ray|", "RAY, AL AND BEA": "AL||RAY| + BEA||RAY|", "Al Ray / Bea Fox": "Al||Ray| + Bea||Fox|",
		"Al Ray & Bea": "Al||Ray| + Bea||Ray|", "Al J. & Bea K. Ray": "Al|J.|Ray| + Bea|K.|Ray|", "Ray, Al; Fox, Bea": "Al||Ray| + Bea||Fox|",
		"Al & Bea Ray Jr.": "Al||Ray| + Bea||Ray Jr.|", "Ray, Al & Bea Fox": "Al||Ray| + Bea||Fox|", "Al Ray, Bea Ray": "Al||Ray| + Bea||Ray|",
		"Ray & Sons Roofing, LLC": "|||Ray & Sons Roofing, LLC", "Al Ray (deceased)": "Al||Ray|", "Al Ray c/o Bea Fox": "Al||Ray|",
		"Al Ray d/b/a Ray Roofing": "Al||Ray|", "Ray, Al et al.": "Al||Ray|", "Al (Bud) & Bea Ray": "Al||Ray| + Bea||Ray|", "Ray Inc (FL)": "|||Ray Inc (FL)",
		"Mary Ann & Al Ray": "Mary Ann||Ray| + Al||Ray|", "Ray, Al & Mary Ann": "Al||Ray| + Mary Ann||Ray|", "Mary Ann": "Mary||Ann|",
		"Al Ray\r\nBea Fox": "Al||Ray| + Bea||Fox|", "Al and Bea\nRay": "Al||Ray| + Bea||Ray|", "Al Ray\nc/o Bea Fox": "Al||Ray|",
		"Al Ray or Bea Ray": "Al||Ray| + Bea||Ray|", "Al Q. Ray, Bea Fox": "Al|Q.|Ray| + Bea||Fox|", "Al Ray and wife": "Al||Ray|",
		"Bed & Breakfast Inn": "|||Bed & Breakfast Inn", "Marie, Al": "Al||Marie|", "Al & Bea Marie": "Al||Marie| + Bea||Marie|", "Al Marie & Bea": "Al||Marie| + Bea||Marie|",
		"Al Ray, Trustee": "Al||Ray|", "Al Lynn and Bea Fox": "Al||Lynn| + Bea||Fox|", "Van Dyke,\nTom Lee": "Tom|Lee|Van Dyke|",
	})
	f.Fuzz(func(t *testing.T, cell string) {
		cell = oneLine(strings.ToValidUTF8(cell, ""))
		for _, p := range parseNames(cell) {
			if p.Last+p.Company == "" {
				t.Errorf("%q gave somebody with no surname: %+v", cell, p)
			}
			for word := range strings.FieldsSeq(p.String()) {
				if !strings.Contains(cell, word) {
					t.Errorf("%q gave the word %q", cell, word)
				}
			}
		}
	})
}

func FuzzAddresses(f *testing.F) {
	check(f, func(cell string) (string, error) {
		a := parseAddress(cell)
		return strings.Join([]string{a.AddressLine1, a.AddressLine2, a.City, a.State, a.PostalCode}, "|"), nil
	}, map[string]string{
		"1 Elm St, Naples, FL 34102": "1 Elm St||Naples|FL|34102", "1 Elm St\nNaples FL 34102-1234, USA": "1 Elm St||Naples|FL|34102-1234",
		"1 Elm St, Unit 4, New York, New York, 10001": "1 Elm St|Unit 4|New York|NY|10001", "1 Elm St, Brick, NJ 8723": "1 Elm St||Brick|NJ|08723",
		"1 Elm St, Beckley, West Virginia": "1 Elm St||Beckley|WV|", "1 Elm St Naples FL 34102": "1 Elm St Naples|||FL|34102",
		"1 Elm St, Avon, CT 06001": "1 Elm St||Avon|CT|06001", "1 Elm St, Port Washington 11050": "1 Elm St||Port Washington||11050",
		"1 Heron Ct": "1 Heron Ct||||", "1 Heron Ct 33904": "1 Heron Ct 33904||||", "Unit 4, 1 Main St NE": "Unit 4, 1 Main St NE||||",
		"1 Heron Ct 1204": "1 Heron Ct 1204||||", "PO Box 12345": "PO Box 12345||||", "1 Elm St, Apt 1204": "1 Elm St, Apt 1204||||",
		"3 Bay Ave Toms River NJ 8753": "3 Bay Ave Toms River|||NJ|08753", "1 Main St Portland Maine 4101-1234": "1 Main St Portland|||ME|04101-1234",
		"1 Elm St Avon CT 6001": "1 Elm St Avon|||CT|06001", "1 Elm St, Avon CT 6001": "1 Elm St||Avon|CT|06001", "Unit 4, 1 Heron Ct 6001": "Unit 4, 1 Heron Ct 6001||||",
		"1 Elm St Naples FL": "1 Elm St Naples|||FL|", "1 Elm St 2nd FL": "1 Elm St 2nd FL||||", "1 Elm St, Naples, Fla. 34102 - 1234": "1 Elm St||Naples|FL|34102-1234",
		"Naples, FL 34102": "||Naples|FL|34102", "1 elm st, tampa fl": "1 elm st||tampa|FL|", "1 Elm St, 2nd FL": "1 Elm St, 2nd FL||||",
		"1 Elm St, Ray & Co": "1 Elm St, Ray & Co||||", "1 Elm St, 2 Fl": "1 Elm St, 2 Fl||||", "1 Elm St, Fourth Fl": "1 Elm St, Fourth Fl||||",
	})
	f.Fuzz(func(t *testing.T, cell string) {
		cell = oneLine(strings.ToValidUTF8(cell, ""))
		a := parseAddress(cell)
		kept := only(a.OneLine(), unicode.IsDigit)
		if strings.ReplaceAll(kept, "0", "") != strings.ReplaceAll(only(cell, unicode.IsDigit), "0", "") || (a.State != "" && core.StateName(a.State) == "") {
			t.Errorf("%q gave %+v", cell, a)
		}
	})
}

func TestPlaceholdersAndAsidesGoToTheNote(t *testing.T) {
	headings := split("File #,Insured,Address,State,Carrier,DOL,Deductible")
	imp := Import{Kind: Claims}
	for _, heading := range headings {
		imp.Columns = append(imp.Columns, Column{Heading: heading})
	}
	imp.Matching = claimLayout.match(imp.Columns)
	for row, want := range map[string]string{
		"7.0|N/A|TBD|n/a|None|1/0/1900|-": `{"file_number":"7","note":"State: n/a\nCarrier: None\nDOL: 1/0/1900\nDeductible: -\nInsured: N/A\nAddress: TBD"}`,
		"7|Ray c/o Fox||Tex.|||2%":        `{"deductible":"2%","file_number":"7","loss_state":"TX","note":"Insured: Ray c/o Fox","policyholder_last_name":"Ray"}`,
		"7||||||0.02":                     `Deductible "0.02" could be cents or a percent: write it with its sign, such as 2%.`,
	} {
		e := (&interpreter{imp: imp, layout: claimLayout}).interpret(ports.SheetRow{Cells: strings.Split(row, "|")})
		got, err := json.Marshal(e.input)
		if len(e.problems) > 0 {
			got = []byte(e.problems[0].String())
		}
		if strings.ReplaceAll(string(got), `\u000a`, `\n`) != want || err != nil {
			t.Errorf("%s gave %s, %v", row, got, err)
		}
	}
}

func TestColumnsAreMatchedByTheNamesInUse(t *testing.T) {
	for headings, want := range map[string]string{
		"INSURED,D.O.L.,Claim #,Carrier,Fee %,Roof": "name date_of_loss carrier_claim_number carrier_name pa_fee_percent note",
		"Claim #,Carrier Claim No.,policyNumber":    "file_number carrier_claim_number policy_number",
		"Cell,Phone,Phone,Insured's Last Name":      "policyholder_phone policyholder_phone note policyholder_last_name",

		"Mailing Address,City,State,Loss Address,Loss City,Loss State": "note note note address loss_city loss_state",
		"Mailing Address,City,State,Loss Address,City,State":           "note note note address loss_city loss_state",
		"Address,Apt,County,State,Zip,Phone,Loss Address":              "note note note note note policyholder_phone address",
		"Loss Address,Mailing Address,Loss State,Zip":                  "address note loss_state note",
		"Mailing Address,DOL,State,Loss Address":                       "note date_of_loss loss_state address",
		"Address,State,Loss Location":                                  "address loss_state note",
		"Public Adjuster,Phone":                                        "assigned_to_user_id policyholder_phone",
		"Address,Email Address,City State Zip":                         "address policyholder_email locality",
		"Adjuster,Phone,Email,Client Email,Public Adjuster":            "note note note policyholder_email assigned_to_user_id",
	} {
		var columns []Column
		for _, heading := range split(headings) {
			columns = append(columns, Column{Heading: heading})
		}
		if got := strings.Join(claimLayout.match(columns), " "); got != want {
			t.Errorf("%s went to %s", headings, got)
		}
	}
	for kind, l := range layouts {
		var columns []Column
		for _, f := range l.fields {
			columns = append(columns, Column{Heading: f.label})
		}
		for i, name := range l.match(columns) {
			if name != l.fields[i].name {
				t.Errorf("the %s heading %q goes to %s", kind, columns[i].Heading, name)
			}
		}
	}
}

func TestOnlyTotalsAndRulesAreSkipped(t *testing.T) {
	for row, want := range map[string]bool{
		"Total files: 4|": true, "|TOTAL|$1,200.00": true, "Grand Total (12 claims)": true, "-----|---": true,
		"Total Roofing LLC|": false, "Total|Ann Lee": false, "|9415550100": false,
	} {
		if got := isFurniture(strings.Split(row, "|")); got != want {
			t.Errorf("%q: %v", row, got)
		}
	}
}
