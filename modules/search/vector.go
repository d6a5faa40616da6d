package search

import (
	"math"
	"strings"
	"unicode"
)

// pack keeps a byte for each dimension. Only the direction matters, and a search reads a quarter as much.
func pack(vector []float32) []byte {
	var largest float64
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	packed := make([]byte, len(vector))
	for i, x := range vector {
		if largest > 0 {
			packed[i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8))) //nolint:gosec // read back as int8
		}
	}
	return packed
}

// similarity is the cosine of two packed vectors of one length.
func similarity(a, b []byte) float64 {
	var ab, aa, bb int
	for i := range a {
		x, y := int(int8(a[i])), int(int8(b[i])) //nolint:gosec // as packed
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if ab == 0 {
		return 0
	}
	return float64(ab) / math.Sqrt(float64(aa)*float64(bb))
}

const (
	// passageLetters is about 200 tokens of English, which even small models take whole.
	passageLetters = 800
	// overlapLetters are repeated at the start of the next passage, so that a sentence across the break is whole in one.
	overlapLetters = 100
)

// split cuts text into passages, between words where it can.
func split(text string) (passages []string) {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	wordEnd := func(at int) int {
		for i := at; i > at-overlapLetters; i-- {
			if unicode.IsSpace(letters[i]) {
				return i
			}
		}
		return at
	}
	for len(letters) > passageLetters {
		end := wordEnd(passageLetters)
		passages = append(passages, strings.TrimSpace(string(letters[:end])))
		letters = letters[wordEnd(end-overlapLetters):]
	}
	if last := strings.TrimSpace(string(letters)); last != "" {
		passages = append(passages, last)
	}
	return passages
}
