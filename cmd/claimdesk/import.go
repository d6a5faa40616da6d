package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/imports"
	"github.com/claimdesk/claimdesk/ports"
)

// importing is one run of admin import.
type importing struct {
	badRows, encoding string
	columns           []string
	dryRun            bool

	app   *app.App
	actor *core.Actor
	shown time.Time
}

// imported is an import's report, and where its bad rows were written.
type imported struct {
	imports.Preview
	DryRun      bool   `json:"dry_run"`
	BadRowsFile string `json:"bad_rows_file,omitempty"`
}

func (a *admin) importCommand() *cobra.Command {
	var i importing
	cmd := &cobra.Command{
		Use: "import --as EMAIL claims|contacts|leads FILE", Short: "Import a CSV or XLSX file as a member",
		Long: "Import a CSV or XLSX file as a member. Good rows go in, and bad ones are written to a file to fix and import.\n" +
			"Running the same file again makes no duplicates.",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runAs(cmd, a.config, func(opened *app.App, actor *core.Actor) (imported, error) {
				i.app, i.actor = opened, actor
				return i.run(cmd.Context(), imports.Kind(args[0]), args[1])
			})
		},
	}
	cmd.Flags().BoolVar(&i.dryRun, "dry-run", false, "try every row and report, but make nothing")
	cmd.Flags().StringArrayVar(&i.columns, "column", nil, `match a column to a field, as "Heading=field" or "Heading=note"; may be repeated`)
	cmd.Flags().StringVar(&i.encoding, "encoding", string(ports.UTF8), "of a CSV file that is refused as not UTF-8: windows-1252 or macintosh")
	cmd.Flags().StringVar(&i.badRows, "bad-rows", "", "where to write the bad rows (default: a new file beside FILE)")
	return asMember(cmd)
}

func (i *importing) run(ctx context.Context, kind imports.Kind, path string) (out imported, err error) {
	corrections := map[string]string{}
	for _, pair := range i.columns {
		at := strings.LastIndex(pair, "=")
		if at < 0 {
			return out, fmt.Errorf(`--column must be "Heading=field", not %q`, pair)
		}
		corrections[pair[:at]] = strings.TrimSpace(pair[at+1:])
	}
	content, err := os.Open(path) //nolint:gosec // the operator chose the file
	if err != nil {
		return out, err
	}
	defer content.Close()
	if info, err := content.Stat(); err == nil && info.Size() > ports.MaxSheetBytes {
		return out, ports.ErrSheetTooLarge
	}
	file := imports.File{Kind: kind, FileName: strings.ToValidUTF8(filepath.Base(path), "?"), Encoding: ports.TextEncoding(i.encoding)}
	i.shown = time.Now()
	if out.DryRun = i.dryRun; i.dryRun {
		out.Preview, err = i.rehearse(ctx, file, content, corrections)
	} else {
		out.Report, err = i.carryOut(ctx, file, content, corrections)
	}
	if err != nil {
		return out, err
	}
	if out.Status == imports.Undone {
		return out, fmt.Errorf("the import was undone while it ran: %d of its %d records were removed again", out.Removed, out.Made)
	}
	if out.Bad > 0 && !i.dryRun {
		if out.BadRowsFile = i.badRows; i.badRows == "" {
			out.BadRowsFile = fmt.Sprintf("%s.bad-rows-%s.csv", strings.TrimSuffix(path, filepath.Ext(path)), out.ID[len(out.ID)-6:])
		}
		if err := writeFile(out.BadRowsFile, func(to io.Writer) error { return i.app.Imports.WriteBadRows(ctx, i.actor, out.ID, to) }); err != nil {
			fmt.Fprintf(os.Stderr, "The bad rows could not be written (%v). Download them under Settings, Import and export.\n", err)
			out.BadRowsFile = ""
		}
	}
	if out.summarise(); out.Status == imports.Stopped {
		return out, errors.New("the import stopped: " + out.Reason)
	}
	return out, nil
}

func (i *importing) rehearse(ctx context.Context, file imports.File, content io.Reader, corrections map[string]string) (imports.Preview, error) {
	scratch, err := os.CreateTemp("", "claimdesk-import-")
	if err != nil {
		return imports.Preview{}, err
	}
	defer func() { _, _ = scratch.Close(), os.Remove(scratch.Name()) }()
	return i.app.Imports.DryRun(ctx, i.actor, file, content, corrections, scratch, i.progress)
}

func (i *importing) carryOut(ctx context.Context, file imports.File, content io.Reader, corrections map[string]string) (report imports.Report, err error) {
	draft, err := i.app.Imports.Upload(ctx, i.actor, file, content)
	if err != nil {
		return report, err
	}
	call := func(operation string, args op.Args) (op.Result, error) {
		args["import_id"] = op.Quote(draft.ID)
		return i.app.Dispatcher.Call(ctx, i.actor, operation, args, op.Exact)
	}
	fields, err := draft.Corrected(corrections)
	if err != nil {
		return report, err
	}
	list, _ := json.Marshal(fields) //nolint:errchkjson // strings always encode
	if _, err := call("match_import_columns", op.Args{"matching": list}); err != nil {
		return report, err
	}
	if _, err := call("start_import", op.Args{}); err != nil {
		return report, err
	}
	if err := i.app.Imports.Finish(ctx, i.actor.Firm, draft.ID, i.progress); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		return report, fmt.Errorf("%w: the server will finish import %s, as will running this again", err, draft.ID)
	}
	result, err := call("get_import", op.Args{})
	if err == nil {
		err = json.Unmarshal(result.Body, &report)
	}
	return report, err
}

func (i *importing) progress(imp imports.Import) {
	if time.Since(i.shown) >= time.Second {
		fmt.Fprintf(os.Stderr, "%d of %d rows\n", imp.Handled(), imp.Rows)
		i.shown = time.Now()
	}
}

func (r imported) summarise() {
	say := func(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
	const mostRows = 10
	for _, row := range r.BadRows[:min(len(r.BadRows), mostRows)] {
		say("Row %d: %s", row.Row, row.Causes())
	}
	for _, remark := range r.Remarks {
		say("%s", remark)
	}
	made := "made"
	if r.DryRun {
		made = "would be made"
	}
	say("%d of %d rows: %d %s, %d already here, %d bad.", r.Handled(), r.Rows, r.Made, made, r.AlreadyHere, r.Bad)
	if r.BadRowsFile != "" {
		say("Fix the rows in %s and import that file.", r.BadRowsFile)
	}
}

// writeFile makes a new file that only its owner can read, and leaves none if it cannot be finished.
func writeFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the operator chose the file
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
