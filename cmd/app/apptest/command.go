package apptest

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/adapters/cli"
	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/adapters/rest"
)

// Command runs the command-line client as the bot, and returns what it printed.
func (c *Caller) Command(stdin string, args ...string) (string, error) {
	var out strings.Builder
	root := &cobra.Command{Use: "claimdesk", SilenceUsage: true, SilenceErrors: true}
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	err := cli.Client{URL: c.server.URL, Key: c.Key, NewRequest: rest.NewRequest, MCPPath: mcp.Path}.Attach(c.t.Context(), root, args)
	if err == nil {
		err = root.ExecuteContext(c.t.Context())
	}
	return out.String(), err
}
