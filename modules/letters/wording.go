package letters

import (
	"context"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Wording is the part of a letter that the firm chooses.
type Wording struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// revision stands in for a version, since the standard wording has no row to hold one.
func (w Wording) revision() int64 { return int64(crc32.ChecksumIEEE([]byte(w.Title + "\n" + w.Body))) }

// Edit is a firm's own wording of a letter.
type Edit struct {
	core.Record
	Letter Kind
	Wording
}

// figures is the placeholder that stands for a money letter's tables.
const figures = "{figures}"

// placeholderPattern also matches a lone brace, which is a placeholder mistyped.
var placeholderPattern = regexp.MustCompile(`\{[^{}\n]*\}|[{}]`)

var signatureRoom = regexp.MustCompile(`\n{3,}`)

// paragraphs splits a body at single blank lines. More than one is room to sign in, within a paragraph.
func paragraphs(body string) []string {
	lines := strings.Split(strings.TrimSpace(body), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Split(signatureRoom.ReplaceAllString(strings.Join(lines, "\n"), "\n \n \n"), "\n\n")
}

// check finds all that would stop a wording from being printed for any claim.
func (w Wording) check(form form, unprintable func(string) (rune, bool)) error {
	var problems core.Problems
	var known []string
	for _, p := range form.placeholders {
		known = append(known, p.token())
	}
	checkText := func(field, text string, known []string) {
		unknown := slices.DeleteFunc(placeholderPattern.FindAllString(text, -1), func(token string) bool { return slices.Contains(known, token) })
		for _, token := range unknown[:min(len(unknown), 10)] {
			if len(token) == 1 {
				problems.Addf(field, "has a %s that is no part of a placeholder, such as {policy_number}", token)
			} else {
				problems.Addf(field, "has %.60s, which is not a placeholder here. Did you mean %s?", token, op.Nearest(token, known))
			}
		}
		if r, found := unprintable(text); found {
			problems.Addf(field, "%s", cannotPrint(r))
		}
	}
	checkText("title", w.Title, known)
	if form.tables != nil {
		known = append(known, figures)
		if strings.Count(w.Body, figures) != 1 || !slices.Contains(paragraphs(w.Body), figures) {
			problems.Addf("body", "must have %s once, as a paragraph of its own, to show where the amounts go", figures)
		}
	}
	checkText("body", w.Body, known)
	return problems.Err()
}

type wordingView struct {
	Letter Kind   `json:"letter"`
	Name   string `json:"name"`
	Wording
	Revision     int64             `json:"revision"`
	Edited       bool              `json:"edited"`
	Placeholders []placeholderView `json:"placeholders"`
}

type placeholderView struct {
	Placeholder string `json:"placeholder"`
	Meaning     string `json:"meaning"`
}

func (m *Module) wording(ctx context.Context, kind Kind) (wordingView, error) {
	form := forms[kind]
	view := wordingView{Letter: kind, Name: form.name, Wording: form.standard}
	for _, p := range form.placeholders {
		view.Placeholders = append(view.Placeholders, placeholderView{p.token(), p.label})
	}
	if form.tables != nil {
		view.Placeholders = append(view.Placeholders, placeholderView{figures, "The tables of amounts"})
	}
	edit, err := m.Store.Of(ctx, kind)
	if err == nil {
		view.Wording, view.Edited = edit.Wording, true
	} else if !core.Is(err, core.NotFound) {
		return view, err
	}
	view.Revision = view.revision()
	return view, nil
}

var listWordings = op.Spec{
	Name: "list_letter_wordings", Title: "List the letters' wordings",
	Description: "What each of the firm's letters says, and the placeholders that it may use.",
	Kind:        op.Read, Areas: op.In(core.AreaDocuments),
}

func (m *Module) listWordings(ctx context.Context, _ op.None) (page core.Page[wordingView], _ error) {
	for _, kind := range Kind("").Values() {
		view, err := m.wording(ctx, Kind(kind))
		if err != nil {
			return page, err
		}
		page.Data = append(page.Data, view)
	}
	return page, nil
}

type kindRef struct {
	Letter Kind `json:"letter" is:"required"`
}

var updateWording = op.Spec{
	Name: "update_letter_wording", Title: "Change a letter's wording",
	Description: "Replaces the title or body of one of the firm's letters. Letters already filed stay as they are.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true,
}

type updateInput struct {
	kindRef
	Title core.Optional[string] `json:"title" is:"keep"`
	Body  core.Optional[string] `json:"body" is:"keep,multiline,max=20000" doc:"Plain text with placeholders, such as {policy_number}."`
}

func (m *Module) updateWording(ctx context.Context, in updateInput) (wordingView, error) {
	form, save := forms[in.Letter], m.Store.Update
	edit, err := m.Store.Of(ctx, in.Letter)
	if core.Is(err, core.NotFound) {
		edit, save = Edit{Letter: in.Letter, Wording: form.standard}, m.Store.Insert
	} else if err != nil {
		return wordingView{}, err
	}
	before := edit.Wording
	in.Title.Apply(&edit.Title)
	in.Body.Apply(&edit.Body)
	edit.Body = strings.ReplaceAll(edit.Body, "\r\n", "\n")
	if err := edit.check(form, m.Typesetter.Unprintable); err != nil {
		return wordingView{}, err
	}
	if edit.Wording != before {
		if seen, said := core.SeenVersion(ctx, string(in.Letter)); said && seen != before.revision() {
			return wordingView{}, core.ChangedMeanwhile("letter")
		}
		if err := save(ctx, &edit); err != nil {
			return wordingView{}, err
		}
	}
	return m.wording(ctx, in.Letter)
}

var resetWording = op.Spec{
	Name: "reset_letter_wording", Title: "Reset a letter's wording",
	Description: "Goes back to the standard wording. The audit trail keeps the firm's own.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true,
}

func (m *Module) resetWording(ctx context.Context, in kindRef) (wordingView, error) {
	edit, err := m.Store.Of(ctx, in.Letter)
	if err == nil {
		err = m.Store.Remove(ctx, &edit)
	}
	if err != nil && !core.Is(err, core.NotFound) {
		return wordingView{}, err
	}
	return m.wording(ctx, in.Letter)
}
