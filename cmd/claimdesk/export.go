package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/adapters/cli"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

type exported struct {
	File             string   `json:"file"`
	DamagedDocuments []string `json:"damaged_documents,omitempty"`
}

func (a *admin) exportCommand() *cobra.Command {
	var claim string
	cmd := &cobra.Command{
		Use: "export --as EMAIL FILE.zip | FILE.csv LIST [JSON] | FILE.xlsx LIST [JSON]", Short: "Export the firm, one claim, or any list operation, as a member",
		Args: cobra.RangeArgs(1, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, format := cmd.Context(), strings.ToLower(strings.TrimPrefix(filepath.Ext(args[0]), "."))
			if isList := len(args) > 1; isList == (format == "zip") || (isList && claim != "") {
				return usage(cmd)
			}
			filters, err := cli.ReadInput(os.Stdin, args[min(2, len(args)):])
			if err != nil {
				return err
			}
			out := exported{File: args[0]}
			err = runAs(cmd, a.config, func(opened *app.App, actor *core.Actor) (*exported, error) {
				return &out, writeFile(out.File, func(to io.Writer) (err error) {
					switch {
					case len(args) > 1:
						err = opened.Exports.List(ctx, actor, args[1], filters, ports.SheetFormat(format), to)
					case claim != "":
						out.DamagedDocuments, err = opened.Exports.Claim(ctx, actor, claim, to)
					default:
						out.DamagedDocuments, err = opened.Exports.Firm(ctx, actor, to)
					}
					return err
				})
			})
			return cmp.Or(err, writtenDespite("export", out.DamagedDocuments))
		},
	}
	cmd.Flags().StringVar(&claim, "claim", "", "put only this claim, by id or number, in the ZIP")
	return asMember(cmd)
}
