package carriers

import (
	"strings"
	"testing"
)

func TestOrdinaryCase(t *testing.T) {
	for _, want := range []string{
		"USAA Casualty Insurance Company", "Affiliated FM Insurance Company", "Occidental Fire and Casualty Company of NC",
		"Church Mutual Insurance Company, S.I.", "St. Paul Fire and Marine Insurance Company", "People's Trust Insurance Company",
		"Auto-Owners Insurance Company", "ACE Insurance Company of the Midwest", "The Phoenix Insurance Company",
		"Mitsui Sumitomo Insurance USA Inc.", "GuideOne Elite Insurance Company", "US Coastal Property & Casualty", "Óptima Seguros",
	} {
		if got := ordinaryCase(strings.ToUpper(want)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for name, want := range map[string]string{"HANOVER INSURANCE COMPANY (THE)": "The Hanover Insurance Company", "eSure OF Texas": "eSure OF Texas"} {
		if got := ordinaryCase(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadFileIsRefusedByLine(t *testing.T) {
	for file, want := range map[string]string{
		"":                                   "no carriers",
		"name\n":                             "no carriers",
		"name;florida\nA;true":               `line 1: the column "name;florida"`,
		"name,phone\nA,1":                    `line 1: the column "phone"`,
		"florida\ntrue":                      "line 1: there is no name column",
		"name,florida\nA,true\n\nB,maybe":    "line 4: florida must be",
		"name,florida\n,true":                "line 2: name is required",
		"name,claims_email\nA,nobody":        "line 2: claims_email must be",
		"name\nAcme, Inc.":                   `line 2: "Inc." is under no column`,
		"name,naic_code\nAcme, Inc.":         "line 2: naic_code must be digits",
		"name\nAcme Co\nB\nTHE ACME COMPANY": "line 4: The Acme Company is already on line 2",
		"name\n\xd3ptima":                    "line 2: this is not UTF-8",
		"name\nA\n\"B":                       "line 3",
	} {
		if err := new(Directory).Load(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
