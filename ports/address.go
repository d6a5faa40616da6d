package ports

import (
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// Address is a postal address. State is a postal code where it is a US state.
type Address struct {
	AddressLine1 string `json:"address_line1"`
	AddressLine2 string `json:"address_line2"`
	City         string `json:"city"`
	State        string `json:"state"`
	PostalCode   string `json:"postal_code"`
}

// OneLine is the address as it would be said.
func (a Address) OneLine() string {
	return core.JoinWords(", ", a.AddressLine1, a.AddressLine2, a.City, core.JoinWords(" ", a.State, a.PostalCode))
}

var streetAbbreviations = map[string]string{
	"street": "st", "avenue": "ave", "av": "ave", "road": "rd", "drive": "dr", "court": "ct", "lane": "ln",
	"boulevard": "blvd", "place": "pl", "terrace": "ter", "circle": "cir", "parkway": "pkwy", "highway": "hwy", "trail": "trl",
	"north": "n", "south": "s", "east": "e", "west": "w",
	"northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw",
	"apartment": "", "apt": "", "unit": "", "suite": "", "ste": "",
}

// Key is the same for two spellings of one street address, and empty with none.
func (a Address) Key() string {
	if a.AddressLine1 == "" {
		return ""
	}
	words := strings.Fields(a.AddressLine1 + " " + a.AddressLine2)
	for i, word := range words {
		words[i] = core.MatchKey(word)
		if short, ok := streetAbbreviations[words[i]]; ok {
			words[i] = short
		}
	}
	return core.JoinWords(" ", words...)
}
