package dates

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// sum works one rule out. Wherever a fact is missing it takes the earlier date, and says so.
type sum struct {
	*rule
	calendar calendar
	facts    Facts
	dates    map[fact][]core.Date
	locale   locale
	out      *Figuring

	working string
}

func (s *sum) say(format string, args ...any) {
	s.working = core.JoinWords(" ", s.working, fmt.Sprintf(format, args...))
}

func (s *sum) waitFor(field string) {
	if wait := (Wait{s.ID, field}); !slices.Contains(s.out.Waiting, wait) {
		s.out.Waiting = append(s.out.Waiting, wait)
	}
}

func (s *sum) runAll() {
	if len(s.dates[s.Trigger]) == 0 {
		s.waitFor(string(s.Trigger))
	}
	for _, start := range s.dates[s.Trigger] {
		s.run(s.Trigger, start)
	}
	if s.EachSupplemental && s.Trigger != supplementalNotice {
		for _, start := range s.dates[supplementalNotice] {
			s.run(supplementalNotice, start)
		}
	}
}

func (s *sum) run(trigger fact, start core.Date) {
	s.working = ""
	f := Figure{Title: s.Title}
	if trigger == supplementalNotice {
		f.Title += " (supplemental of " + start.String() + ")"
	}
	if s.Count.unit == hours {
		f.DueAt = s.countHours(trigger, start)
		f.DueDate = core.DateOf(f.DueAt.In(s.locale.likeliest))
	} else {
		period, why, applies := s.period(start)
		if !applies {
			return
		}
		f.DueDate = s.countDays(trigger, start, period, why)
		f.DueAt = s.locale.earliest(f.DueDate.End)
	}
	f.Basis = Basis{
		Rule: s.ID, Citation: s.Citation, OwedBy: s.OwedBy, Kind: s.Kind,
		Trigger: string(trigger), TriggerDate: &start, Arithmetic: s.working, Note: s.Note,
	}
	for _, name := range s.MetBy {
		for _, done := range s.dates[name] {
			if (s.MetInAdvance || !done.Before(start)) && (f.DoneOn == nil || done.Before(*f.DoneOn)) {
				f.DoneOn, f.DoneBy = &done, name.on(done)
			}
		}
	}
	s.out.Figures = append(s.out.Figures, f)
}

// period picks the rule's version, and says why it was that one.
func (s *sum) period(start core.Date) (period count, why string, applies bool) {
	if len(s.Versions) == 0 {
		return s.Count, "", true
	}
	dated := s.dates[s.DatedBy]
	if s.DatedBy == s.Trigger {
		dated = []core.Date{start} // a supplemental notice goes by its own date
	}
	if len(dated) == 0 {
		return s.shortest(start, "is not known")
	}
	i := slices.IndexFunc(s.Versions, func(v version) bool { return v.Since == nil || !dated[0].Before(v.Since.Date) })
	if i != 0 && s.DatedBy == policyEffective && s.facts.policyRenewed() {
		return s.shortest(start, "is over a year before the loss: give the day that the policy last renewed")
	}
	if i < 0 {
		return count{}, "", false
	}
	v, loss := s.Versions[i], s.facts.LossType
	if v.ExceptPerils.match(loss) || (len(v.Perils) > 0 && loss != "" && !v.Perils.match(loss)) {
		return count{}, "", false
	}
	if i > 0 {
		why = fmt.Sprintf("This is the older period, because %s is before %s.", s.DatedBy, s.Versions[i-1].Since)
	}
	return v.Count, why, true
}

// shortest stands in for period when the date that picks the version is wanting.
func (s *sum) shortest(start core.Date, fault string) (period count, why string, applies bool) {
	s.waitFor(string(s.DatedBy))
	v := slices.MinFunc(s.Versions, func(a, b version) int {
		endA, _ := s.calendar.add(start, a.Count)
		endB, _ := s.calendar.add(start, b.Count)
		return endA.Sub(endB)
	})
	return v.Count, fmt.Sprintf("This is the shorter period, because %s %s.", s.DatedBy, fault), true
}

func (s *sum) countDays(trigger fact, start core.Date, period count, why string) core.Date {
	due, arithmetic := s.calendar.add(start, period)
	s.say("%s", core.JoinWords(" ", trigger.on(start)+arithmetic+".", why))
	if e := s.Extension; e != nil {
		extended, arithmetic := s.calendar.add(due, e.Count)
		due = s.moveIf(e.When, due, extended, due.String()+arithmetic)
	}
	for _, b := range s.NotBefore {
		due = s.keepWithin(b, due, "no earlier", core.Date.After)
	}
	for _, b := range s.NotAfter {
		due = s.keepWithin(b, due, "no later", core.Date.Before)
	}

	off := s.calendar.dayOff(due)
	switch {
	case off != "" && s.RollForward:
		due, _ = s.calendar.add(due, count{1, businessDays})
		s.say("That is %s, so it moves to %s.", off, due)
	case off != "":
		s.say("That is %s, and it does not move.", off)
	}
	return due
}

// keepWithin moves a date to its bound, if the bound is beyond it.
func (s *sum) keepWithin(b bound, due core.Date, words string, beyond func(core.Date, core.Date) bool) core.Date {
	starts := s.dates[b.Trigger]
	if len(starts) == 0 {
		if yes, _ := s.facts.holds(b.When); yes && b.Trigger.settable() {
			s.waitFor(string(b.Trigger))
		}
		return due
	}
	limit, arithmetic := s.calendar.add(starts[0], b.Count)
	if !beyond(limit, due) {
		return due
	}
	return s.moveIf(b.When, due, limit, words+" than: "+b.Trigger.on(starts[0])+arithmetic)
}

func (s *sum) moveIf(when condition, due, moved core.Date, arithmetic string) core.Date {
	switch yes, known := s.facts.holds(when); {
	case yes:
		s.say("%s it is %s.", cmp.Or(conditionLabels[when], "But"), arithmetic)
		return moved
	case !known:
		s.waitFor(string(when))
		s.say("%s it would be %s, but %s is not known.", conditionLabels[when], moved, when)
	}
	return due
}

// countHours counts elapsed time, so a change of the clocks neither adds an hour nor takes one.
func (s *sum) countHours(trigger fact, start core.Date) time.Time {
	var from time.Time
	var exact bool
	if trigger == contractSigned {
		if from, exact = s.facts.SignedAt.Instant(); !exact {
			s.waitFor(string(trigger))
		}
	}
	if !exact {
		from = s.locale.earliest(start.Start)
	}
	due := from.Add(time.Duration(s.Count.n) * time.Hour).Truncate(time.Microsecond)
	const layout = "2006-01-02 15:04 MST"
	s.say("%s %s + %s = %s.", factLabels[trigger], from.In(s.locale.likeliest).Format(layout), s.Count, due.In(s.locale.likeliest).Format(layout))
	if !exact {
		s.say("The time of day is not known, so this counts from the start of the day.")
	}
	return due
}
