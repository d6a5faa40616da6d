package web

import (
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var itemIndex = strings.NewReplacer("[", ".", "]", "")

func (m *controlMaker) problemAt(field *op.Field, path, label string) string {
	for _, problem := range m.posted.problems() {
		// A handler names a field without the "changes." that the input check puts before it.
		at := strings.TrimPrefix(itemIndex.Replace(problem.Field), op.ChangesField+".")
		here := strings.TrimPrefix(path, op.ChangesField+".")
		if at == here || (field.Type == op.List && field.Item.Type != op.Object && strings.HasPrefix(at, here+".")) {
			m.placed = append(m.placed, problem.Field)
			return label + " " + plainly(problem.Message) + "."
		}
	}
	return ""
}

// refusal is what is left to say above the form, once each field has its own problem.
func (m *controlMaker) refusal() string {
	if m.posted.refusal == nil {
		return ""
	}
	if len(m.posted.problems()) == 0 {
		return plainly(m.posted.refusal.Message)
	}
	rest := slices.DeleteFunc(slices.Clone(m.posted.problems()), func(p core.Problem) bool { return slices.Contains(m.placed, p.Field) })
	if err := rest.Err(); err != nil {
		return words(plainly(err.Error()))
	}
	return "Nothing was saved. See what is marked below."
}
