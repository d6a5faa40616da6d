package endpoints

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var filler = strings.Fields("the and for with this that from how what which our have has been are was can find")

// keywords drops short words and endings, since a query is often a sentence.
func keywords(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(core.Fold(text), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) < 3 || slices.Contains(filler, word) {
			continue
		}
		for _, ending := range []string{"s", "ing", "ed"} {
			if len(word)-len(ending) >= 3 {
				word = strings.TrimSuffix(word, ending)
			}
		}
		words = append(words, word)
	}
	return words
}

// wording is what an operation says of itself, the most telling first.
type wording [3][]string

var weights = [len(wording{})]float64{4, 2.5, 1}

func wordingOf(o *op.Operation) wording {
	return wording{keywords(o.Name + " " + o.Title), keywords(o.Description + " " + o.Route.Path), keywords(strings.Join(inputWords(o.Input), " "))}
}

func inputWords(field *op.Field) []string {
	words := append([]string{field.Name, field.Description}, field.Choices...)
	for _, child := range field.Fields {
		words = append(words, inputWords(child)...)
	}
	if field.Item != nil {
		words = append(words, inputWords(field.Item)...)
	}
	return words
}

// synonymShare keeps an operation that has the very word ahead of one that has another for it.
const synonymShare = 0.8

func (w wording) weight(word string) float64 {
	best := w.place(func(own string) bool { return strings.HasPrefix(own, word) })
	return max(best, synonymShare*w.place(func(own string) bool { return slices.Contains(synonyms[word], own) }))
}

// place weighs the most telling part that has a matching word.
func (w wording) place(matches func(string) bool) float64 {
	for i, words := range w {
		if slices.ContainsFunc(words, matches) {
			return weights[i]
		}
	}
	return 0
}

// ranked keeps the operations that have any of the words, the best first.
// A word counts for more the fewer that have it, since nearly all speak of a claim.
func ranked(operations []*op.Operation, words []string) []*op.Operation {
	wordings, scores := map[*op.Operation]wording{}, map[*op.Operation]float64{}
	for _, o := range operations {
		wordings[o] = wordingOf(o)
	}
	for _, word := range words {
		having := slices.DeleteFunc(slices.Clone(operations), func(o *op.Operation) bool { return wordings[o].weight(word) == 0 })
		for _, o := range having {
			scores[o] += wordings[o].weight(word) * math.Log1p(float64(len(operations))/float64(len(having)))
		}
	}
	operations = slices.DeleteFunc(operations, func(o *op.Operation) bool { return scores[o] == 0 })
	slices.SortStableFunc(operations, func(a, b *op.Operation) int { return cmp.Compare(scores[b], scores[a]) })
	return operations
}
