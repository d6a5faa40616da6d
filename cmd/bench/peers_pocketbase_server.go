//go:build ignore

// This program serves empty collections with PocketBase, for the benchmark to fill and
// measure. Its arguments are a data folder, the firm's id and the tables as JSON.
// make bench-peers builds it in a module of its own.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pocketbase/dbx"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
	"modernc.org/sqlite"
)

// These are PocketBase's own settings, but for synchronous: its commits are to be as durable as ours.
const pragmas = "?_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_pragma=journal_size_limit(200000000)&_pragma=foreign_keys(ON)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-32000)"

type table struct {
	Name    string
	Columns []struct {
		Name string
		JSON bool
	}
}

func main() {
	_, _ = sqlite.Fdatasync(true) // as ours does, where it can
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() { log.Fatal(serve(os.Args[1], os.Args[2], os.Args[3])) }()
	<-ctx.Done()
}

func serve(dir, firm, schema string) error {
	var tables []table
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: dir, DBConnect: func(path string) (*dbx.DB, error) { return dbx.Open("sqlite", path+pragmas) }})
	if err := errors.Join(json.Unmarshal([]byte(schema), &tables), app.Bootstrap()); err != nil {
		return err
	}
	app.Settings().Logs.MaxDays = 0 // no request log
	if err := errors.Join(app.Save(app.Settings()), signIn(app, firm)); err != nil {
		return err
	}
	for _, t := range tables {
		if err := app.Save(collection(t)); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	// Hiding these here costs less than the fields parameter, which encodes each record twice.
	app.OnRecordEnrich().BindFunc(func(e *core.RecordEnrichEvent) error {
		e.Record.Hide("firm_id", "search_text", core.FieldNameCollectionId, core.FieldNameCollectionName)
		return e.Next()
	})
	app.OnServe().BindFunc(func(e *core.ServeEvent) (err error) {
		e.InstallerFunc = nil // it would open a browser
		if e.Listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return err
		}
		fmt.Printf("http://%s\n", e.Listener.Addr())
		return e.Next()
	})
	return apis.Serve(app, apis.ServeConfig{HttpAddr: "127.0.0.1:0"})
}

// signIn makes the firm itself the account, so that the rules need no join, and leaves its token in the data folder.
func signIn(app core.App, firm string) error {
	firms := core.NewAuthCollection("firms")
	if err := app.Save(firms); err != nil {
		return err
	}
	account := core.NewRecord(firms)
	account.Id = firm
	account.SetRandomPassword()
	if err := app.SaveNoValidate(account); err != nil { // our ids are longer than its own
		return err
	}
	token, err := account.NewStaticAuthToken(24 * time.Hour)
	return errors.Join(err, os.WriteFile(filepath.Join(app.DataDir(), "token"), []byte(token), 0o600))
}

func collection(t table) *core.Collection {
	const ours = "firm_id = @request.auth.id"
	c := core.NewBaseCollection(t.Name, t.Name+"_collection")
	c.ListRule, c.ViewRule = new(ours), new(ours)
	for _, column := range t.Columns {
		switch {
		case column.Name == core.FieldNameId:
		case column.Name == "claim_id":
			c.Fields.Add(&core.RelationField{Name: column.Name, CollectionId: "claims_collection", MaxSelect: 1, Required: true})
			c.CreateRule = new(ours + " && claim_id.firm_id = @request.auth.id")
		case t.Name == "notes" && (column.Name == "created_at" || column.Name == "updated_at"):
			c.Fields.Add(&core.AutodateField{Name: column.Name, OnCreate: true})
		case column.JSON:
			c.Fields.Add(&core.JSONField{Name: column.Name})
		default:
			c.Fields.Add(&core.TextField{Name: column.Name})
		}
	}
	return c
}
