package web

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/adapters/internal/outbound"
)

// connection is what an app needs in order to act as a bot.
type connection struct {
	Server, MCP, Key string
	HasKey           bool
	// NoMCP says that the operator has turned MCP off, which leaves REST.
	NoMCP bool
	// Unreachable says why a service on the internet could not reach the server, if the address shows it.
	Unreachable string
}

// Connection has a stand-in for the key, unless one is being shown.
func (r *request) Connection(key string) connection {
	address := r.site.PublicURL
	c := connection{Server: address.String(), MCP: address.JoinPath("api/mcp").String(), Key: cmp.Or(key, "ccb_YOUR_BOT_KEY"), HasKey: key != ""}
	c.NoMCP = !r.site.servesMCP
	switch {
	case isLocalHost(address.Hostname()):
		c.Unreachable = "works only on its own computer or network"
	case address.Scheme != "https":
		c.Unreachable = "does not use https"
	}
	return c
}

func isLocalHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return outbound.Guard{}.CheckAddress(netip.AddrPortFrom(ip, 443)) != nil
	}
	labels := strings.Split(strings.ToLower(host), ".")
	return len(labels) == 1 || slices.Contains([]string{"localhost", "local", "internal", "lan", "arpa", "test"}, labels[len(labels)-1])
}

// ServerEntry is the settings file that several apps share, but for their name for the address.
func (c connection) ServerEntry(addressField string) string {
	return fmt.Sprintf(`{
  "mcpServers": {
    "claimdesk": {
      %q: %q,
      "headers": { "Authorization": "Bearer %s" }
    }
  }
}`, addressField, c.MCP, c.Key)
}
