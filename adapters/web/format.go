package web

import (
	"fmt"
	"html/template"
	"reflect"
	"regexp"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

var formatFuncs = template.FuncMap{
	"words":      words,
	"text":       text,
	"day":        day,
	"initials":   initials,
	"icon":       icon,
	"tone":       func(status any) string { return tones[text(status)] },
	"size":       size,
	"phone":      phone,
	"dollars":    dollars,
	"plainly":    plainly,
	"count":      count,
	"trimSuffix": strings.TrimSuffix,
	"hasSuffix":  strings.HasSuffix,
	"list":       func(items ...any) []any { return items },
}

// deref returns what a pointer points to, and nil for a nil one.
func deref(value any) any {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		return value
	}
	if v.IsNil() {
		return nil
	}
	return v.Elem().Interface()
}

// text is any value as a string, and "" for a nil pointer.
func text(value any) string {
	if value = deref(value); value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func initials(name string) (out string) {
	for i, word := range strings.Fields(name) {
		if i < 2 {
			out += strings.ToUpper(string([]rune(word)[0]))
		}
	}
	return out
}

func icon(name string) template.HTML {
	return template.HTML(`<svg class="icon" aria-hidden="true"><use href="#i-` + template.HTMLEscapeString(name) + `"/></svg>`) //nolint:gosec // escaped
}

var tones = map[string]string{
	"met": "good", "completed": "good", "sent": "good", "converted": "good", "delivered": "good", "done": "good",
	"confirmed": "info", "scheduled": "info", "in_progress": "info", "new": "info", "queued": "info", "running": "info", "undoing": "info",
	"unscheduled": "warn", "complained": "warn", "skipped": "warn", "held": "warn",
	"missed": "bad", "failed": "bad", "bounced": "bad", "stopped": "bad",
}

func size(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KB", (bytes+1023)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}

// count is a number with its noun: "1 check", "2 checks".
func count(number any, noun string) string {
	if text(number) != "1" {
		noun += "s"
	}
	return text(number) + " " + noun
}

var usPhone = regexp.MustCompile(`^(?:\+?1[ .-]?)?\(?([2-9]\d\d)\)?[ .-]?(\d{3})[ .-]?(\d{4})$`)

// phone writes a plain US number in one way. Anything else, such as one with an extension, stays as it was typed.
func phone(typed string) string { return usPhone.ReplaceAllString(typed, "($1) $2-$3") }

// dollars does the same for a policy's limit or deductible, which may be any text.
func dollars(typed string) string {
	if amount, err := core.ParseMoney(typed); err == nil {
		return strings.TrimSuffix(amount.String(), ".00")
	}
	return typed
}
