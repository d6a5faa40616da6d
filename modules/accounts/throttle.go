package accounts

import (
	"context"
	"net/netip"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Allowance is how many attempts a subject has in a period, which starts at the first.
type Allowance struct {
	Subject  string
	Attempts int
	Period   time.Duration
}

// limit is an allowance before it has a subject.
type limit struct {
	name     string
	attempts int
	period   time.Duration
}

// One address cannot use up an account's allowance, nor one account an office's.
var (
	passwordsFromAddress  = limit{"address", 50, 15 * time.Minute}
	passwordsFromOnePlace = limit{"account at address", 7, 15 * time.Minute}
	passwordsForAccount   = limit{"account", 30, time.Hour}
	passwordsKnownBrowser = limit{"known browser", 10, 15 * time.Minute}
	confirmations         = limit{"confirmation", 10, 15 * time.Minute}
	secondSteps           = limit{"second step", 10, time.Hour}
	resetsFromAddress     = limit{"resets from address", 10, 15 * time.Minute}
	resetsForAccount      = limit{"resets for account", 3, time.Hour}
	registrations         = limit{"app registrations", 60, 10 * time.Minute}
	unknownTokens         = limit{"unknown tokens", 300, time.Minute}
	tokenRequests         = limit{"token requests", 60, time.Minute}
)

func (m *Module) allowance(l limit, subject string) Allowance {
	return Allowance{Subject: m.sign("throttle", l.name, subject), Attempts: l.attempts, Period: l.period}
}

// AdmitRegistration counts an app's registration for OAuth against the address that it came from.
func (m *Module) AdmitRegistration(ctx context.Context, address string) error {
	return m.Directory.Spend(ctx, m.Runner.Now(), []Allowance{m.allowance(registrations, Client{Address: address}.network())})
}

// AdmitUnknownToken does the same for a token or revocation request that holds no known code or token.
func (m *Module) AdmitUnknownToken(ctx context.Context, address string) error {
	return m.Directory.Spend(ctx, m.Runner.Now(), []Allowance{m.allowance(unknownTokens, Client{Address: address}.network())})
}

// AdmitTokenRequest counts the tokens that one connection is issued.
func (m *Module) AdmitTokenRequest(ctx context.Context, connectionID string) error {
	return m.Directory.Spend(ctx, m.Runner.Now(), []Allowance{m.allowance(tokenRequests, connectionID)})
}

// TooMany refuses an attempt and says how long to wait.
func TooMany(wait time.Duration) error {
	minutes, unit := int((wait+time.Minute-1)/time.Minute), "minutes"
	if minutes == 1 {
		unit = "minute"
	}
	err := core.Errorf(core.RateLimited, "Too many attempts. Try again in %d %s.", minutes, unit)
	err.RetryAfter = int(wait/time.Second) + 1
	return err
}

// guess counts an attempt before making it, so that a burst gets no more than a
// queue would, and gives it back if it was right.
func (m *Module) guess(ctx context.Context, attempt func() error, allowances ...Allowance) error {
	if err := m.Directory.Spend(ctx, m.Runner.Now(), allowances); err != nil {
		return err
	}
	if err := attempt(); err != nil {
		return err
	}
	return m.Directory.Refund(ctx, allowances)
}

// network is the address, or for IPv6 the block that one subscriber holds.
func (c Client) network() string {
	address, err := netip.ParseAddr(c.Address)
	if err != nil || address.Unmap().Is4() {
		return c.Address
	}
	return netip.PrefixFrom(address, 64).Masked().String()
}
