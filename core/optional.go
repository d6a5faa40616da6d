package core

import "encoding/json"

// Optional is an input field that can be left alone, set or cleared.
// Tag it omitzero.
type Optional[T any] struct {
	Value T
	Sent  bool
	Null  bool // sent in order to clear
}

// Some returns a field that was sent with a value.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, Sent: true} }

// Given reports whether the field carries a value.
func (o Optional[T]) Given() bool { return o.Sent && !o.Null }

// Apply changes a field whose empty state is its zero value.
func (o Optional[T]) Apply(field *T) {
	if o.Sent {
		*field = o.Value
	}
}

// ApplyPtr changes a field whose empty state is nil.
func (o Optional[T]) ApplyPtr(field **T) {
	switch {
	case o.Null:
		*field = nil
	case o.Sent:
		*field = &o.Value
	}
}

// IsZero makes omitzero leave out a field that was not sent.
func (o Optional[T]) IsZero() bool { return !o.Sent }

// MarshalJSON writes the value, or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.Given() {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON runs only for a field that is present.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{Sent: true, Null: string(data) == "null"}
	if o.Null {
		return nil
	}
	return json.Unmarshal(data, &o.Value)
}
