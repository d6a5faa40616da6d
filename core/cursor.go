package core

import (
	"encoding/base64"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf8"
)

// FirstCursor starts a sweep, as no cursor does.
const FirstCursor = "1"

// A cursor is a direction, a mark of its list and order, and a place. No stored text holds the separator.
const (
	separator          = "\x00"
	forward, backward  = ">", "<"
	present            = "="
	firstYear, endYear = 1000, 9999
)

func (w Window) mark() string {
	text := w.list
	for _, key := range w.Order {
		text += separator + key.Field.Name + strconv.FormatBool(key.Descending)
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36)
}

func (w Window) cursor(place Place, backwards bool) *string {
	parts := []string{forward, w.mark()}
	if backwards {
		parts[0] = backward
	}
	for i, value := range place {
		switch {
		case !value.Set:
			parts = append(parts, "")
		case w.Order[i].Field.numeric():
			parts = append(parts, present+strconv.FormatInt(value.Number, 36))
		default:
			parts = append(parts, present+value.Text)
		}
	}
	return new(base64.RawURLEncoding.EncodeToString([]byte(strings.Join(parts, separator))))
}

func (f ModelField) numeric() bool { return f.Measures() || f.Type == BooleanType }

func (w *Window) readCursor() error {
	malformed := Invalidf("cursor", "must be a next_cursor or prev_cursor from this list, unchanged; leave it out for the first page")
	text, _ := base64.RawURLEncoding.DecodeString(w.Cursor) // what does not decode fails below
	parts := strings.Split(string(text), separator)
	if len(parts) < 3 || (parts[0] != forward && parts[0] != backward) || !utf8.Valid(text) {
		return malformed
	}
	if parts[1] != w.mark() {
		return Invalidf("cursor", "is from another list or another sort: send the sort that it came with, or leave it out to start again")
	}
	if len(parts[2:]) != len(w.Order) {
		return malformed
	}
	w.Backwards = parts[0] == backward
	for i, part := range parts[2:] {
		var value Value
		field := w.Order[i].Field
		if value.Text, value.Set = strings.CutPrefix(part, present); field.numeric() {
			value.Number, _ = strconv.ParseInt(value.Text, 36, 64) // a bad number does not come out the same again
			value.Text = ""
		}
		if !field.admits(value) {
			return malformed
		}
		w.From = append(w.From, value)
	}
	if *w.cursor(w.From, w.Backwards) != w.Cursor {
		return malformed
	}
	return nil
}

// admits keeps from the database a value that it could not hold.
func (f ModelField) admits(v Value) bool {
	first, end := NewDate(firstYear, 1, 1), NewDate(endYear, 1, 1)
	switch {
	case !v.Set:
		return f.Optional
	case f.Type == BooleanType:
		return v.Number == 0 || v.Number == 1
	case f.Type == DateType:
		return v.Compare(DateValue(first)) >= 0 && v.Compare(DateValue(end)) < 0
	case f.Type == TimeType:
		return v.Compare(TimeValue(first.utc())) >= 0 && v.Compare(TimeValue(end.utc())) < 0
	}
	return true
}
