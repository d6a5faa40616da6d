package store

import "strings"

// SQLite's search index holds every run of so many bytes in a word. Short runs find
// short terms. Long ones keep a long term from being sought among the rows that merely share its syllables.
//
// Stored indexes depend on these lengths and on appendGram: a change needs a migration that rebuilds them.
const (
	shortGram = 3
	longGram  = 6
)

// grams is what the index keeps of a firm's search text.
func grams(firmID, text string) string {
	var tokens []byte
	firm := fnv(fnvOffset, firmID)
	for word := range strings.FieldsSeq(text) {
		for _, length := range []int{shortGram, longGram} {
			for at := 0; at+length <= len(word); at++ {
				tokens = appendGram(tokens, firm, word[at:at+length])
			}
		}
	}
	return string(tokens)
}

// gramQuery asks the index for rows that hold both ends of each term. Every further
// run would cost more to look up than the few rows that it would rule out. It is empty if all terms are too short.
func gramQuery(firmID string, terms []string) string {
	var tokens []byte
	firm := fnv(fnvOffset, firmID)
	for _, term := range terms {
		length := longGram
		if len(term) < length {
			length = shortGram
		}
		if len(term) >= length {
			tokens = appendGram(tokens, firm, term[:length])
		}
		if len(term) > length {
			tokens = appendGram(tokens, firm, term[len(term)-length:])
		}
	}
	return string(tokens)
}

// appendGram writes a run as a hash that starts from its firm's, so that firms do not
// wade through each other's rows and no user's text reaches the index's query language.
func appendGram(tokens []byte, firm uint32, gram string) []byte {
	const alphabet, bits = "0123456789abcdefghijklmnopqrstuv", 5
	hash := fnv(firm, gram)
	for range 32 / bits {
		tokens, hash = append(tokens, alphabet[hash%(1<<bits)]), hash>>bits
	}
	return append(tokens, ' ')
}

const fnvOffset, fnvPrime = 2166136261, 16777619

// fnv continues an FNV-1a hash, which hash/fnv cannot do without allocating.
func fnv(hash uint32, text string) uint32 {
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * fnvPrime
	}
	return hash
}
