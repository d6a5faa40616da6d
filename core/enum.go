package core

// Enum is a string type with a closed set of values. Inputs of such a type are
// checked against the set, and schemas list it.
type Enum interface{ Values() []string }

// Names turns typed constants into the strings that Values returns.
func Names[T ~string](values ...T) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = string(v)
	}
	return names
}
