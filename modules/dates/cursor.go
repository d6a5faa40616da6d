package dates

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Place is an entry's position in a list.
type Place struct {
	At  time.Time
	ID  string
	bar bool
}

// cursor is how far a caller has read in each direction from now. Nil is a list that has been read to its end.
type cursor struct{ ahead, behind *Place }

const placePattern = `(?:(-?\d{1,17}) ([0-9a-f-]{36}) (true|false))?`

var cursorPattern = regexp.MustCompile(`^` + placePattern + `,` + placePattern + `$`)

func (c cursor) text() *string {
	if c == (cursor{}) {
		return nil
	}
	write := func(p *Place) string {
		if p == nil {
			return ""
		}
		return fmt.Sprintf("%d %s %t", p.At.UnixMicro(), p.ID, p.bar)
	}
	return new(base64.RawURLEncoding.EncodeToString([]byte(write(c.ahead) + "," + write(c.behind))))
}

func parseCursor(encoded string) (cursor, error) {
	if encoded == "" {
		return cursor{}, nil
	}
	text, _ := base64.RawURLEncoding.DecodeString(encoded)
	parts := cursorPattern.FindStringSubmatch(string(text))
	if parts == nil || parts[0] == "," {
		return cursor{}, core.Invalidf("cursor", "must be a next_cursor from this list, unchanged; leave it out for the first page")
	}
	read := func(parts []string) *Place {
		if parts[0] == "" {
			return nil
		}
		micros, _ := strconv.ParseInt(parts[0], 10, 64) // 17 digits fit
		return &Place{At: time.UnixMicro(micros).UTC(), ID: parts[1], bar: parts[2] == "true"}
	}
	return cursor{ahead: read(parts[1:4]), behind: read(parts[4:7])}, nil
}
