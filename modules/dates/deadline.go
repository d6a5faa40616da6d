package dates

import (
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Status is where a deadline stands.
type Status string

// Missed and Expired are how an open deadline reads once its time has passed. Only an import stores Expired.
const (
	Suggested  Status = "suggested"
	Confirmed  Status = "confirmed"
	Met        Status = "met"
	Waived     Status = "waived"
	Superseded Status = "superseded"
	Missed     Status = "missed"
	Expired    Status = "expired"
)

func (s Status) open() bool { return s == Suggested || s == Confirmed }

func (s Status) asOf(now, due time.Time, kind Kind) Status {
	switch {
	case !s.open() || !due.Before(now):
		return s
	case kind == Window:
		return Expired
	}
	return Missed
}

// Source is what set a deadline's date.
type Source string

// An Extension is a person's date in place of a rule's.
const (
	Statute   Source = "statute"
	Extension Source = "extension"
	Manual    Source = "manual"
)

// Deadline is a time by which someone has to act on a claim. Its date never
// changes: another deadline supersedes it.
type Deadline struct {
	core.Record
	ports.OnClaim
	Title   string    `json:"title"`
	DueAt   time.Time `json:"due_at"`
	DueDate core.Date `json:"due_date" audit:"-"`
	Status  Status    `json:"status"`
	Source  Source    `json:"source" audit:"-"`
	Basis
	// Flag is set when the deadline was left as it stood although its rule now gives another date.
	Flag string `json:"flag,omitempty"`

	// DoneOn and DoneBy are the recorded fact that did what the rule asks.
	DoneOn *core.Date `json:"done_on,omitempty" audit:"-"`
	DoneBy string     `json:"done_by,omitempty"`
	Late   bool       `json:"late,omitempty" audit:"-"`

	// AddedBy is nil for a deadline that a rule gave.
	AddedBy *core.Party `json:"added_by" gorm:"serializer:json" audit:"-"`
	// DecidedBy is who last confirmed, marked, waived, superseded or reopened it.
	DecidedBy    *core.Party `json:"decided_by,omitempty" gorm:"serializer:json" audit:"-"`
	DecidedAt    *time.Time  `json:"decided_at,omitempty" audit:"-"`
	Reason       string      `json:"reason,omitempty"`
	SupersededBy string      `json:"superseded_by,omitempty" audit:"-"`

	// FiguredAt is the time that the rule gave when this deadline, or the one that it extends, was made.
	FiguredAt *time.Time `json:"-" audit:"-"`
	// MetByFact tells a deadline that met itself from one that somebody marked.
	MetByFact bool `json:"-" audit:"-"`
	// Watched deadlines are those that the firm's lists show.
	Watched   bool `json:"-" audit:"-"`
	Announced bool `json:"-" audit:"-"`
}

// asOf returns the deadline as callers see it.
func (d Deadline) asOf(now time.Time) Deadline {
	d.Status = d.Status.asOf(now, d.DueAt, d.Kind)
	return d
}

func (d *Deadline) watch(claimOpen bool) {
	d.Watched = d.Status.open() && (claimOpen || d.Kind == Bar)
}

// decided reports whether somebody closed the deadline by hand.
func (d *Deadline) decided() bool { return d.Status == Waived || (d.Status == Met && !d.MetByFact) }
