package ports

import (
	"context"
	"net/url"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	// ConsentPath is OAuth's authorization endpoint, which is a page of the web app.
	ConsentPath = "/oauth/authorize"
	// AccessTokenPrefix starts every OAuth access token.
	AccessTokenPrefix = "cca_"
)

// AppRequest is an app's request to act as a bot, as the person who decides is shown it.
type AppRequest struct {
	// Name is the app's own word.
	Name string
	// Publisher is the host that serves the app's description, if one does.
	Publisher string
	// Destination is where the answer goes: a host, or a scheme that an installed app has claimed.
	Destination string
	// Local says that the destination is a program on the person's own computer.
	Local bool
	// Refusal is the address that tells the app no. It is set even beside an
	// error, once the address is known to be the app's own.
	Refusal string
}

// Consent is the protocol behind the consent page. Each method takes the page's query.
type Consent interface {
	// Review checks a request. One that cannot be checked for a stranger is Unauthorized.
	Review(ctx context.Context, query url.Values, signedIn bool) (AppRequest, error)
	// Approve calls connect_app as the member, with their choice of bot, and returns where to send the browser.
	Approve(ctx context.Context, query url.Values, member *core.Actor, choice op.Args) (string, error)
}

// Connections tells whether an app that acted as a bot has since been disconnected.
type Connections interface {
	Connected(ctx context.Context, firmID, connectionID string) (bool, error)
}

// BotChoice is the bot that an app is to act as: one that exists, or a new one.
type BotChoice struct {
	BotID      string `json:"bot_id" doc:"An enabled bot. Leave it out to make one."`
	BotName    string `json:"bot_name" is:"max=100" doc:"The name of the new bot, which is a personal one unless you manage the firm's bots."`
	FullAccess bool   `json:"full_access" doc:"Lets the new bot make changes. Otherwise it is read-only."`
}

// Bots is what connecting apps needs of the caller's firm.
type Bots interface {
	// CheckKeeper refuses a caller who neither holds the bots area at a level nor has the bot as their own.
	CheckKeeper(ctx context.Context, botID string, level core.Level) error
	// Lend returns the id of the chosen bot, made if it is new, provided that the caller may let
	// an app act as it. Neither the bot nor the caller can be disabled until the commit.
	Lend(ctx context.Context, choice BotChoice) (string, error)
}
