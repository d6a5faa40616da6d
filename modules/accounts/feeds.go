package accounts

import (
	"context"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Feed is a private address at which a calendar app reads a member's dates.
type Feed struct {
	core.Record
	Held
	Name string `json:"name"`
}

var errNoFeed = core.Errorf(core.Unauthorized, "This calendar feed has been revoked. Sign in to Claimdesk to make another.")

// ByFeed implements ports.CalendarFeeds.
func (m *Module) ByFeed(ctx context.Context, token string) (*core.Actor, error) {
	member, err := m.Directory.MemberByFeed(ctx, hashToken(token))
	return onTheWeb(member, err, errNoFeed)
}

var listFeeds = op.Spec{
	Name: "list_calendar_feeds", Title: "List your calendar feeds",
	Description: "Your calendar feeds, newest first. Their addresses are never shown again.",
	Kind:        op.Read, Areas: ownAccount,
	Model: core.NewModel("calendar_feeds", "Your calendar feeds.", core.TextField("name")),
}

func (m *Module) listFeeds(ctx context.Context, in core.PageQuery) (core.Page[Feed], error) {
	return m.Store.Feeds(ctx, core.ActorOf(ctx).ID, in)
}

var createFeed = op.Spec{
	Name: "create_calendar_feed", Title: "Make a calendar feed",
	Description: "Returns, this once, a private iCalendar address. Whoever has it can read the dates that you can.",
	Kind:        op.Write, Areas: ownAccount, Reads: op.In(core.AreaClaims),
}

type createFeedInput struct {
	Name string `json:"name" is:"max=100,default=Calendar" doc:"Where you will use it, such as Phone."`
}

type newFeed struct {
	Feed
	URL string `json:"url" is:"secret"`
}

func (m *Module) createFeed(ctx context.Context, in createFeedInput) (newFeed, error) {
	token := newToken()
	out := newFeed{Feed{Held: hold(core.ActorOf(ctx).ID, token), Name: in.Name}, m.PublicURL + ports.CalendarFeedPath + token + ".ics"}
	err := m.Store.InsertFeed(ctx, &out.Feed)
	return out, err
}

var revokeFeed = op.Spec{
	Name: "revoke_calendar_feed", Title: "Revoke a calendar feed",
	Description: "Stops one of your feeds' addresses from working.",
	Kind:        op.Write, Areas: ownAccount,
}

type feedRef struct {
	FeedID string `json:"feed_id" is:"required"`
}

func (m *Module) revokeFeed(ctx context.Context, in feedRef) (Feed, error) {
	return m.Store.RemoveFeed(ctx, core.ActorOf(ctx).ID, in.FeedID)
}
