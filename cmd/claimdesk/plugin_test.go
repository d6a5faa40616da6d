package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

// newFirm makes a data folder with a firm in it, and returns a bot's key.
func newFirm(t *testing.T) (m machine, key string) {
	t.Helper()
	m = machine{t, append(os.Environ(), "CLAIMDESK_DATA="+t.TempDir())}
	m.run("correct horse battery\n", "admin", "create-firm", "--name", "Gulfside", "--owner-email", "ana@example.com", "--timezone", "UTC")
	return m, m.run("", "admin", "call", "--as", "ana@example.com", "create_bot", `{"name": "Paperwork", "preset": "full_access"}`).Get("key").Str
}

func guideBlocks(t *testing.T, language string) (blocks []string) {
	t.Helper()
	guide, err := os.ReadFile("../../docs/plugins.md")
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) < 4 {
		t.Fatalf("the guide has %d %s examples: %v", len(blocks), language, err)
	}
	return blocks
}

// The examples have tests of their own, so code that is taken from them runs.
func TestThePluginGuidesCodeIsFromTheExamples(t *testing.T) {
	t.Parallel()
	var examples string
	files, _ := filepath.Glob("../../plugins/examples/*/*.go")
	for _, file := range files {
		source, _ := os.ReadFile(file)
		examples += string(source)
	}
	for _, block := range guideBlocks(t, "go") {
		if !strings.Contains(examples, block) {
			t.Errorf("no example has\n%s", block)
		}
	}
}

func TestThePluginGuidesCommands(t *testing.T) {
	t.Parallel()
	m, key := newFirm(t)
	url, _, stop := m.start("http://", "serve")
	defer stop()
	loss := time.Now().UTC().AddDate(0, 0, -45).Format(time.DateOnly)
	claim := agent(t, url, key)("create_claim", `{"date_of_loss": %q}`, loss).Get("claim_number").Str
	checkout, _ := filepath.Abs("../..")

	script := strings.NewReplacer("~/src/claimdesk", "'"+checkout+"'", "CC-202701-0001", claim).Replace(strings.Join(guideBlocks(t, "sh"), ""))
	script = strings.Replace(script, "claimdesk plugin remove", "claimdesk ourfirm-claim_age --claim "+claim+"\nclaimdesk plugin remove", 1) // by its name in MCP
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir = t.TempDir()
	shell.Env = append(slices.Clip(m.env), "CLAIMDESK_URL="+url, "CLAIMDESK_KEY="+key, "GOPROXY=off", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	output, err := shell.CombinedOutput()
	answers := regexp.MustCompile(`\{"days":4[56]\}`).FindAll(output, -1) // midnight may pass
	if err != nil || len(answers) != 3 || !strings.Contains(string(output), "ok  \texample.com/ourfirm") {
		t.Fatalf("%v\n%s", err, output)
	}
	if left := m.run("", "plugin", "list").Get("data").Raw; left != "[]" {
		t.Errorf("after removal the list is %s", left)
	}
	m.fails("No plugin is installed", "plugin", "remove", "ourfirm")
	m.fails("is a folder", "plugin", "install", shell.Dir)
	m.fails("lower-case letters", "plugin", "new", "../Up", "--sdk", checkout)
	m.fails("--sdk must name a checkout", "plugin", "new", "ourfirm")
}

func TestAKilledServerLeavesNoPluginBehind(t *testing.T) {
	t.Parallel()
	m, key := newFirm(t)
	rogue := filepath.Join(t.TempDir(), "rogue")
	if err := os.WriteFile(rogue, apptest.PluginBinary(t, apptest.Rogue), 0o600); err != nil {
		t.Fatal(err)
	}
	m.run("", "plugin", "install", rogue)
	m.run("", "admin", "call", "--as", "ana@example.com", "enable_plugin", `{"name": "rogue"}`)

	server := m.command("serve", "--addr", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	banner, _ := bufio.NewReader(out).ReadString('\n')
	running := agent(t, regexp.MustCompile(`http://[\d.:]+`).FindString(banner), key)("rogue-act", `{"act": "spawn"}`)
	pid, child := running.Get("pid").Raw, running.Get("child").Raw
	if !apptest.Running(t, pid) || !apptest.Running(t, child) {
		t.Fatalf("not running: %s", running.Raw)
	}

	_ = server.Process.Kill()
	_ = server.Wait()
	apptest.WaitForExit(t, pid)
	apptest.WaitForExit(t, child)
	if _, err := os.Stat(running.Get("dir").Str); err == nil {
		t.Error("the plugin's folder is left")
	}
}
