package web

import "strings"

func init() {
	show("/claims/:claim/checklist", "claim_checklist", func(r *request) claimFile { return openClaim(r, "Checklist") })
	show("/claims/:claim/closeout", "claim_closeout", claimCloseout)
}

// Blocks reports whether the item holds the claim back.
func (i checklistItem) Blocks() bool { return i.State == "missing" || i.State == "stale" }

// SignsOff is what the item is an adjuster's sign-off on, if it is one.
func (i checklistItem) SignsOff() string {
	if subject, is := strings.CutSuffix(i.Key, "_signoff"); is {
		return subject
	}
	return ""
}

type closeoutView struct {
	booksView
	// Left counts the items that block closing.
	Left int
}

func claimCloseout(r *request) (v closeoutView) {
	v.booksView = openBooks(r, "Closeout")
	for _, item := range v.Items() {
		if item.Blocks() {
			v.Left++
		}
	}
	return v
}

// Items are what closing needs, which is leaving the last stage.
func (v closeoutView) Items() []checklistItem {
	if stages := v.Checklist.Stages; len(stages) > 0 {
		return stages[len(stages)-1].Items
	}
	return nil
}

type checklistRows struct {
	claimFile
	Items []checklistItem
}

// ChecklistRows is what the checklist-items part is about.
func (f claimFile) ChecklistRows(items []checklistItem) checklistRows { return checklistRows{f, items} }
