package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Attach adds the client's commands. Of the server's operations it fetches only what the
// arguments need, so that the binary's own commands never wait for a server.
func (c Client) Attach(ctx context.Context, root *cobra.Command, args []string) error {
	root.AddCommand(c.callCommand(), c.mcpCommand())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()

	completing := len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd)
	if completing {
		args = args[1:]
	}
	if len(args) > 1 && args[0] == "help" {
		args = args[1:]
	}
	switch {
	case len(args) == 0 || strings.HasPrefix(args[0], "-"):
		return nil
	case completing && len(args) == 1:
		all, _ := c.list(ctx) // with no server, our own commands still complete
		for _, o := range all {
			root.AddCommand(&cobra.Command{Use: commandName(o.Name), Short: o.Title, Run: func(*cobra.Command, []string) {}})
		}
		return nil
	case slices.ContainsFunc(root.Commands(), func(own *cobra.Command) bool { return own.Name() == args[0] }):
		return nil
	}
	o, err := c.describe(ctx, args[0])
	root.SuggestionsMinimumDistance = 1 // any further, and a mistyped operation would match too
	switch near := root.SuggestionsFor(args[0]); {
	case err == nil:
		root.AddCommand(c.command(o, args[0]))
	case completing:
		return nil
	case len(near) > 0 && (errors.Is(err, errNoKey) || core.Is(err, core.NotFound)):
		return fmt.Errorf("there is no command %q: did you mean %s?", args[0], near[0])
	case errors.Is(err, errNoKey):
		return fmt.Errorf("%q is not one of this program's own commands (see claimdesk --help). To call a server's operation, %w", args[0], err)
	}
	return err
}

func (c Client) callCommand() *cobra.Command {
	return &cobra.Command{
		Use: "call OPERATION [JSON]", Short: `Call an operation on a server; JSON "-" is read from standard input`, Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				all, _ := c.list(cmd.Context()) // nothing completes without a server
				for _, o := range all {
					names = append(names, cobra.CompletionWithDesc(commandName(o.Name), o.Title))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			input, err := ReadInput(cmd.InOrStdin(), args[1:])
			if err != nil {
				return err
			}
			o, err := c.describe(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return c.run(cmd, o, input)
		},
	}
}

// ReadInput reads a call's JSON from an optional argument, where "-" is standard input.
func ReadInput(stdin io.Reader, args []string) (op.Args, error) {
	text := []byte(strings.Join(args, ""))
	if string(text) == "-" {
		var err error
		if text, err = io.ReadAll(stdin); err != nil {
			return nil, err
		}
	}
	return op.ParseArgs(bytes.TrimPrefix(text, []byte("\uFEFF")))
}

// command takes the inputs of the route's path as arguments too: get_claim CC-202701-0001.
func (c Client) command(o operation, typed string) *cobra.Command {
	params := o.Route.Params()
	cmd := &cobra.Command{Use: typed, Short: o.Title, Long: o.Description, Args: cobra.MaximumNArgs(len(params))}
	for _, param := range params {
		cmd.Use += " [" + strings.ToUpper(param) + "]"
	}
	flags := declare(cmd, o.Input)
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, f := range flags {
			if len(args) < len(params) && f.name == params[len(args)] {
				choices = f.choices()
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input, err := flags.input()
		if err != nil {
			return err
		}
		for i, arg := range args {
			if input[params[i]] != nil {
				return core.Invalidf(params[i], "is given both as an argument and as a flag")
			}
			input[params[i]] = op.Quote(arg)
		}
		return c.run(cmd, o, input)
	}
	return cmd
}

func (c Client) run(cmd *cobra.Command, o operation, input op.Args) error {
	r, err := c.call(cmd.Context(), o.Route, input)
	if err != nil {
		return err
	}
	if err := Print(cmd.OutOrStdout(), r.body); err != nil || r.status != http.StatusMultiStatus {
		return err
	}
	return errors.New("some rows failed: see each row's status")
}
