package manual

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// guide has an opening, and then headings with one line for each point.
//
//go:embed guide.md
var guide string

// ForBots returns the manual that anyone may read: a guide to the server at an address, and only what bots can call.
func ForBots(catalogue *op.Catalogue, publicURL string, rateLimit int) ports.Manual {
	limit := "This server does not limit how often a bot calls."
	if rateLimit > 0 {
		limit = fmt.Sprintf("A bot may make %d calls a minute. Past that it gets `rate_limited`, and `Retry-After` gives the seconds to wait.", rateLimit)
	}
	text := strings.NewReplacer("$SERVER", publicURL, "$LIMIT", limit).Replace(guide)
	open := sections(slices.DeleteFunc(slices.Clone(catalogue.All()), func(o *op.Operation) bool { return o.Audience == op.People }))
	manual := ports.Manual{Sections: open, Markdown: text + markdown(open)}
	for _, topic := range strings.Split(text, "\n## ")[1:] {
		lines := strings.Split(topic, "\n- ")
		manual.Topics = append(manual.Topics, ports.ManualTopic{Title: strings.TrimSpace(lines[0]), Points: lines[1:]})
	}
	return manual
}
