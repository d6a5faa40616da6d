package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	endpoints = append(endpoints, endpoint{http.MethodGet, "/claims/:claim/document-choices", findDocuments})
}

// documentPicker offers a claim's latest documents, and a search by name if it has more.
type documentPicker struct {
	claimID string
	latest  core.Page[ports.Document]
}

const (
	pickerRows = "50"
	// maxPicked is more than any operation takes, and bounds the reads that a refused form can cause.
	maxPicked = 25
)

func pickDocuments(r *request, claimID string) documentPicker {
	return documentPicker{claimID, r.readIf[core.Page[ports.Document]]("list_claim_documents", args{"claim": claimID, "limit": pickerRows})}
}

// offer fills a control. What is chosen already stays on offer, however old, or saving would drop it.
func (p documentPicker) offer(r *request, c *control, chosen []string) {
	documents := slices.Clone(p.latest.Data)
	for _, id := range chosen[:min(len(chosen), maxPicked)] {
		if id != "" && !slices.ContainsFunc(documents, func(d ports.Document) bool { return d.ID == id }) {
			gone := &documentRow{ports.Document{ID: id, FileName: "A document that is deleted or out of your reach"}}
			documents = slices.Insert(documents, 0, cmp.Or(documentAmong(r, nil, id), gone).Document)
		}
	}
	// What is ticked comes first, where it is seen without scrolling.
	var ticked, rest []ports.Document
	for _, d := range documents {
		if c.Has(d.ID) {
			ticked = append(ticked, d)
		} else {
			rest = append(rest, d)
		}
	}
	if c.Options = r.documentChoices(slices.Concat(ticked, rest)); p.latest.NextCursor != nil {
		c.Find = "/claims/" + p.claimID + "/document-choices"
	}
}

// documentChoices tells files of one name, as a phone's photos often are, apart by when they were filed.
func (r *request) documentChoices(documents []ports.Document) []option {
	named := map[string]int{}
	for _, d := range documents {
		named[d.FileName]++
	}
	options := make([]option, len(documents))
	for i, d := range documents {
		if options[i] = (option{d.ID, d.FileName}); named[d.FileName] > 1 {
			options[i].Label += " (" + r.Briefly(d.CreatedAt) + ")"
		}
	}
	return options
}

func findDocuments(r *request) {
	in := args{"claim": r.c.Param("claim"), "limit": pickerRows}
	if name := strings.TrimSpace(r.Query("q")); name != "" {
		in["filters"] = string(op.Args{"file_name_cont": op.Quote(name)}.JSON())
	}
	found := r.read[core.Page[ports.Document]]("list_claim_documents", in)
	r.writeChoices(r.documentChoices(found.Data))
}
