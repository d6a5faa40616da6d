package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// explainMisuse has each command under this one say how it is used when its arguments do not fit.
// Left to cobra, a mistyped "admin backup" would print the help and succeed, which a script cannot tell from a backup.
func explainMisuse(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if check := cmd.Args; cmd.HasSubCommands() {
			cmd.Args, cmd.FParseErrWhitelist.UnknownFlags = noSuchCommand, true // the flags are those of the command that was meant
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
			explainMisuse(cmd)
		} else if check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if check(cmd, args) != nil {
					return usage(cmd)
				}
				return nil
			}
		}
	}
}

func usage(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }

func noSuchCommand(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, cmd := range group.Commands() {
		names = append(names, cmd.Name())
	}
	return fmt.Errorf("%s has no command %q: it has %s", group.Name(), args[0], strings.Join(names, ", "))
}
