package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("claimdesk %s %s/%s %s\n", app.Version(), runtime.GOOS, runtime.GOARCH, runtime.Version())
		},
	}
}
