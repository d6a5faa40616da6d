package core

import "unicode/utf8"

// Clip shortens text to about so many bytes of JSON, and ends it in an ellipsis if that lost anything.
func Clip(text string, bytes int) string {
	for at, r := range text {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r == '"' || r == '\\':
			bytes -= len(`\n`)
		case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029':
			bytes -= len(`\u003c`)
		default:
			bytes -= utf8.RuneLen(r)
		}
		if bytes < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
