package ports

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
)

// Sessions turns a browser's token into the member who is signed in.
type Sessions interface {
	// BySession returns the member as they stand now, acting via the web. It is
	// Unauthorized for a session that is unknown, expired or ended, or whose member is disabled.
	BySession(ctx context.Context, token string) (*core.Actor, error)
}

// CalendarFeedPath is where calendar feeds are served. A feed's token and ".ics" follow it.
const CalendarFeedPath = "/feeds/"

// CalendarFeeds turns the token in a feed's address into the member who made it.
type CalendarFeeds interface {
	// ByFeed returns the member as they stand now, acting via the web. It is
	// Unauthorized for a feed that is unknown or revoked, or whose member is disabled.
	ByFeed(ctx context.Context, token string) (*core.Actor, error)
}
