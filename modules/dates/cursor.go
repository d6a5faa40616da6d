package dates

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Place is a position in a list by time. With no ID it comes before every entry at that time.
type Place struct {
	At time.Time
	ID string
}

// cursor is how far a caller has read in each list of a reply. Nil is a list that has been read to its end.
type cursor []*Place

var placePattern = regexp.MustCompile(`^(-?\d{1,17}) ([0-9a-f-]{36})?$`)

func (c cursor) text() *string {
	places := make([]string, len(c))
	for i, p := range c {
		if p != nil {
			places[i] = fmt.Sprintf("%d %s", p.At.UnixMicro(), p.ID)
		}
	}
	if slices.Max(places) == "" {
		return nil
	}
	return new(base64.RawURLEncoding.EncodeToString([]byte(strings.Join(places, ","))))
}

// parseCursor reads a cursor over some lists. With none sent, each starts at the time given.
func parseCursor(encoded string, lists int, start time.Time) (cursor, error) {
	if encoded == "" {
		return slices.Repeat(cursor{{At: start}}, lists), nil
	}
	text, _ := base64.RawURLEncoding.DecodeString(encoded)
	var c cursor
	for place := range strings.SplitSeq(string(text), ",") {
		c = append(c, nil)
		if parts := placePattern.FindStringSubmatch(place); parts != nil {
			micros, _ := strconv.ParseInt(parts[1], 10, 64) // 17 digits fit
			c[len(c)-1] = &Place{At: time.UnixMicro(micros).UTC(), ID: parts[2]}
		}
	}
	if again := c.text(); len(c) != lists || again == nil || *again != encoded {
		return nil, core.Invalidf("cursor", "must be a next_cursor from this list, unchanged; leave it out for the first page")
	}
	return c, nil
}
