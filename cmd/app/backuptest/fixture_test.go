package backuptest

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

var update = flag.Bool("update", false, "make the stored-data fixture afresh, as make fixture does")

// The fixture is one firm's data, as a SQLite data folder and as a backup, and what it must still say.
const (
	fixtureData     = "testdata/data.zip"
	fixtureBackup   = "testdata/backup.zip"
	fixtureContents = "testdata/contents.json"
)

type contents struct {
	population
	// At is the time on the server's clock when it gave the answers.
	At      time.Time         `json:"at"`
	Answers []json.RawMessage `json:"answers"`
}

// pinned are the reads that say what is stored. Others report on the server, and may change with it.
var pinned = strings.Fields(`get_claim search_claims get_claim_financials get_check get_invoice list_fee_entries list_claim_deadlines
	list_claim_inspections list_claim_notes list_tasks get_lead search_leads get_contact search_contacts list_claim_parties list_claim_documents
	read_document search_documents list_claim_emails list_claim_activity list_approval_requests list_firm_carriers get_stage_checklist
	list_letter_wordings get_firm_settings list_members list_bots list_webhooks list_connected_apps`)

func TestStoredDataStillOpens(t *testing.T) {
	if *update {
		makeFixture(t)
	}
	text, err := os.ReadFile(fixtureContents)
	must(t, err)
	var c contents
	must(t, json.Unmarshal(text, &c))
	check := func(t *testing.T, data app.Config) {
		server := serve(t, data)
		server.Clock.Set(c.At)
		for i, answer := range c.answers(t, server) {
			holds(t, c.Reads[i].Operation, gjson.ParseBytes(c.Answers[i]), gjson.Parse(answer))
		}
		c.checkWaysIn(t, server)
	}
	apptest.OnEachDatabase(t, func(t *testing.T, database string) {
		t.Run("backup", func(t *testing.T) { check(t, restore(t, empty(t, database), fixtureBackup)) })
		if database == apptest.SQLite {
			t.Run("folder", func(t *testing.T) { check(t, unpackFixture(t)) })
		}
	})
}

func unpackFixture(t *testing.T) app.Config {
	t.Helper()
	folder, err := zip.OpenReader(fixtureData)
	must(t, err)
	config := empty(t, apptest.SQLite)
	must(t, errors.Join(os.CopyFS(config.DataDir, folder), folder.Close()))
	return config
}

// holds checks that a reply still says all that it did. It may have gained fields.
func holds(t *testing.T, path string, was, is gjson.Result) {
	t.Helper()
	switch {
	case was.IsObject():
		now := is.Map()
		for name, value := range was.Map() {
			holds(t, path+"."+name, value, now[name])
		}
	case was.IsArray() && is.IsArray() && len(was.Array()) == len(is.Array()):
		for i, value := range is.Array() {
			holds(t, fmt.Sprint(path, ".", i), was.Array()[i], value)
		}
	case was.Type != is.Type || was.String() != is.String():
		t.Errorf("%s was %.300s and is %.300s", path, was.Raw, is.Raw)
	}
}

func makeFixture(t *testing.T) {
	server := apptest.NewServer(t, apptest.SQLite, settings(t))
	c := contents{population: populate(t, server)}
	c.Reads = slices.DeleteFunc(c.Reads, func(r read) bool { return !slices.Contains(pinned, r.Operation) })
	for _, answer := range c.answers(t, server) {
		if strings.HasPrefix(answer, `{"error"`) {
			t.Fatal(answer)
		}
		c.Answers = append(c.Answers, json.RawMessage(answer))
	}
	c.At = server.Clock.Now()
	text, err := json.Marshal(c)
	must(t, err)
	backup, err := os.ReadFile(backUp(t, server.Config))
	must(t, err)
	must(t, errors.Join(os.WriteFile(fixtureContents, append(text, '\n'), 0o600), os.WriteFile(fixtureBackup, backup, 0o600)))

	folder := t.TempDir()
	secret, err := os.ReadFile(filepath.Join(server.Config.DataDir, "secret.key"))
	must(t, errors.Join(err, os.WriteFile(filepath.Join(folder, "secret.key"), secret, 0o600),
		os.CopyFS(filepath.Join(folder, app.DocumentsFolder), os.DirFS(filepath.Join(server.Config.DataDir, app.DocumentsFolder)))))
	inspect(t, server.Config).exec("VACUUM INTO '%s'", filepath.Join(folder, app.DatabaseFile))
	file, err := os.Create(fixtureData)
	must(t, err)
	packed := zip.NewWriter(file)
	must(t, errors.Join(packed.AddFS(os.DirFS(folder)), packed.Close(), file.Close()))
}
