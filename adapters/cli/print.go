package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/term"
)

// Print writes a reply as JSON, or as tables when out is a terminal.
func Print(out io.Writer, body json.RawMessage) error {
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return tables(out, gjson.ParseBytes(body), max(width, 80))
		}
	}
	_, err := fmt.Fprintf(out, "%s\n", body)
	return err
}

const (
	// maxCell is what a long text is cut to, unless there is room for more.
	maxCell = 40
	gap     = 2
)

type cell struct {
	name  string
	value gjson.Result
}

// flatten lists an object's values under dotted names, as fields takes them.
func flatten(prefix string, object gjson.Result) (cells []cell) {
	object.ForEach(func(name, value gjson.Result) bool {
		if value.IsObject() {
			cells = append(cells, flatten(prefix+name.Str+".", value)...)
		} else {
			cells = append(cells, cell{prefix + name.Str, value})
		}
		return true
	})
	return cells
}

// text keeps what outsiders wrote from being taken as commands to the terminal.
func text(value gjson.Result) string {
	s := value.String()
	if value.Type == gjson.Number {
		s = value.Raw // money keeps its cents
	}
	if value.IsArray() {
		var items []string
		for _, item := range value.Array() {
			items = append(items, text(item))
		}
		s = strings.Join(items, ", ")
	}
	return Plain(s)
}

// Plain puts a space in place of each control character.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s)
}

// tables shows each list of records as a table, and then every other value that is set.
func tables(out io.Writer, reply gjson.Result, width int) error {
	w := tabwriter.NewWriter(out, 0, 0, gap, ' ', 0)
	var lists []cell
	for _, c := range flatten("", reply) {
		if c.value.Get("0").IsObject() || (c.name == "data" && c.value.IsArray()) {
			lists = append(lists, c)
		} else if value := text(c.value); value != "" {
			fmt.Fprintf(w, "%s\t%s\n", Plain(c.name), value)
		}
	}
	for _, list := range lists {
		fmt.Fprintf(w, "\n%s (%d)\n", Plain(list.name), len(list.value.Array()))
		table(w, list, width)
	}
	return w.Flush()
}

type column struct {
	name  string
	cells []string
	width int
}

func columnsOf(rows []gjson.Result) (columns []*column) {
	for i, row := range rows {
		for _, c := range flatten("", row) {
			value := text(c.value)
			if value == "" {
				continue
			}
			at := slices.IndexFunc(columns, func(other *column) bool { return other.name == c.name })
			if at < 0 {
				at, columns = len(columns), append(columns, &column{c.name, make([]string, len(rows)), len(c.name)})
			}
			columns[at].cells[i], columns[at].width = value, max(columns[at].width, utf8.RuneCountInString(value))
		}
	}
	return columns
}

// bookkeeping is what gives way first when a table is too wide. A row's own id is what the next
// command takes, so it stays in a plain list, unless that is of claims, which go by their numbers.
func (list cell) bookkeeping(c *column) int {
	first := list.value.Get("0")
	idMatters := list.name == "data" && (first.Get("claim_id").Exists() || !first.Get("claim_number").Exists())
	if strings.HasSuffix(c.name, "_id") || strings.HasSuffix(c.name, ".id") || (c.name == "id" && !idMatters) ||
		slices.Contains([]string{"version", "created_at", "updated_at", "url"}, c.name) {
		return 1
	}
	return 0
}

// shorten cuts long texts as little as lets every column fit.
func shorten(columns []*column, width int) {
	needs := func(most int) (total int) {
		for _, c := range columns {
			total += min(c.width, most) + gap
		}
		return total - gap
	}
	most := max(width, maxCell)
	for most > maxCell && needs(most) > width {
		most--
	}
	for _, c := range columns {
		c.width = min(c.width, most)
		for i, value := range c.cells {
			if utf8.RuneCountInString(value) > most {
				c.cells[i] = fmt.Sprintf("%.*s…", most-1, value)
			}
		}
	}
}

func table(w io.Writer, list cell, width int) {
	rows := list.value.Array()
	columns := columnsOf(rows)
	shorten(columns, width)
	slices.SortStableFunc(columns, func(a, b *column) int { return list.bookkeeping(a) - list.bookkeeping(b) })
	lines := make([][]string, len(rows)+1)
	var left []string
	for _, c := range columns {
		if c.width > width {
			left = append(left, c.name)
			continue
		}
		width -= c.width + gap
		for i, value := range append([]string{strings.ToUpper(Plain(c.name))}, c.cells...) {
			lines[i] = append(lines[i], value)
		}
	}
	for _, line := range lines {
		fmt.Fprintln(w, strings.Join(line, "\t"))
	}
	if left != nil {
		fmt.Fprintf(w, "No room for %s. Choose with --fields, or pipe the output for JSON.\n", Plain(strings.Join(left, ", ")))
	}
}
