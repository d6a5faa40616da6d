package letters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// draft fills in one letter, and notes everything that stands in its way.
type draft struct {
	facts
	unprintable func(string) (rune, bool)

	lacking  []core.Requirement
	problems []string
	leftOut  []core.Requirement
}

func (d *draft) letter(form form, wording Wording) ports.Letter {
	letter := ports.Letter{
		Firm: d.need(firmName), Date: d.now, Title: d.fill(wording.Title),
		FirmDetails: []string{d.need(firmAddress), core.JoinWords(" · ", d.need(firmPhone), prefixed("License ", d.need(firmLicense)))},
		Recipient:   slices.DeleteFunc(form.recipient(d), func(line string) bool { return line == "" }),
		Footer:      form.name + " · Our file " + d.need(claimNumber),
	}
	for _, p := range form.about {
		value := d.need
		if slices.Contains(form.optional, p) {
			value = d.want
		}
		if text := value(p); text != "" {
			letter.Facts = append(letter.Facts, ports.LetterFact{Label: p.label, Value: text})
		}
	}
	for _, paragraph := range paragraphs(wording.Body) {
		if paragraph != figures {
			letter.Body = append(letter.Body, ports.LetterPart{Text: d.fill(paragraph)})
			continue
		}
		letter.Body = append(letter.Body, form.tables(d)...)
	}
	return letter
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// fill works in one pass, so braces in a value are only text.
func (d *draft) fill(text string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(token string) string {
		i := slices.IndexFunc(allPlaceholders, func(p *placeholder) bool { return p.token() == token })
		return d.need(allPlaceholders[i]) // wordings are checked when they are saved
	})
}

// need returns a value that the letter cannot go without.
func (d *draft) need(p *placeholder) string {
	value := d.printable(p, p.value(d.facts))
	if value == "" {
		d.refuse(p, "is missing")
	}
	return value
}

// want returns a value that has a line of its own, which goes if the value is not known.
func (d *draft) want(p *placeholder) string {
	value := d.printable(p, p.value(d.facts))
	if value == "" {
		d.leftOut = append(d.leftOut, p.requirement())
	}
	return value
}

func (d *draft) printable(p *placeholder, value string) string {
	if r, found := d.unprintable(value); found {
		d.refuse(p, cannotPrint(r))
	}
	return value
}

func cannotPrint(r rune) string {
	return fmt.Sprintf("has %q (%U), which the letters' font cannot print", r, r)
}

func (d *draft) refuse(p *placeholder, problem string) {
	if requirement := p.requirement(); !slices.Contains(d.lacking, requirement) {
		d.lacking = append(d.lacking, requirement)
		d.problems = append(d.problems, fmt.Sprintf("%s %s: set %s with %s.", p.label, problem, p.field, p.operation))
	}
}

// refusal names everything that the letter lacks, or is nil.
func (d *draft) refusal() error {
	if len(d.lacking) == 0 {
		return nil
	}
	err := core.Errorf(core.Conflict, "The letter cannot be written yet. %s", strings.Join(d.problems, " "))
	err.Missing = d.lacking
	return err
}
