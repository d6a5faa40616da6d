package store

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// SQLite's driver spends more on handing over a column than SQLite does on reading it.
// So a record's columns are selected as one text.

var (
	packs     sync.Map // a packed column's name to those of the columns in it
	packCount atomic.Int32
)

// Neither of these is UTF-8, so no text is mistaken for them.
const packedNull, packedGap = "\xff", "\xfe\x00"

// packing writes some expressions as one.
func packing(expressions []string) string {
	return "concat_ws(x'fe00',ifnull(" + strings.Join(expressions, ",x'ff'),ifnull(") + ",x'ff'))"
}

// pack selects a table's columns as one, which a struct can be read from.
func pack(expressions, names []string) string {
	name := "packed" + strconv.Itoa(int(packCount.Add(1)))
	packs.Store(name, names)
	return packing(expressions) + " AS " + name
}

// packedNames returns nil for an ordinary column.
func packedNames(column string) []string {
	kept, _ := packs.Load(column)
	names, _ := kept.([]string)
	return names
}

// unpack visits the values that are not NULL.
func unpack(value any, count int, visit func(i int, text string) error) error {
	rest, _ := value.(string)
	for i := range count {
		text, after, more := strings.Cut(rest, packedGap)
		if more != (i < count-1) {
			return fmt.Errorf("a row does not have %d values: one of them is not text", count)
		}
		if rest = after; text != packedNull {
			if err := visit(i, text); err != nil {
				return err
			}
		}
	}
	return nil
}

// wideQuery is a SELECT of many columns, none with a comma, that is scanned by hand.
type wideQuery struct{ plain, packed string }

func selectWide(columns, from string) wideQuery {
	return wideQuery{"SELECT " + columns + " FROM " + from, "SELECT " + packing(strings.Split(columns, ",")) + " FROM " + from}
}

// packedInto holds pointers to what a packed column's values go in.
type packedInto []any

func (into packedInto) Scan(value any) error {
	return unpack(value, len(into), func(i int, text string) error { return setText(reflect.ValueOf(into[i]).Elem(), text) })
}
