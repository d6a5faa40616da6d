package webtest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"
)

// Variables through which a test run is given axe-core, and asked for pictures.
const (
	axeVariable   = "CLAIMDESK_TEST_AXE"
	shotsVariable = "CLAIMDESK_TEST_SHOTS"
)

// Inspect checks the page as it stands, at desk width in light and at phone width in dark: nothing may overflow
// sideways, a dialog's buttons must be in sight, and axe-core may find nothing serious. With CLAIMDESK_TEST_SHOTS
// naming a folder, it does so in all four combinations and saves a picture of each.
func (b *Browser) Inspect(name string) {
	b.t.Helper()
	looks := []look{{390, "dark"}, desk}
	shots := os.Getenv(shotsVariable)
	if shots != "" {
		looks = append([]look{{1440, "dark"}, {390, "light"}}, looks...)
	}
	for _, l := range looks {
		b.emulate(l)
		if over := b.Eval[int](`() => document.documentElement.scrollWidth - innerWidth`); over > 0 {
			b.t.Errorf("%s at %d pixels is %d too wide", name, l.width, over)
		}
		if b.Eval[bool](`() => document.querySelector(":modal .form-actions")?.getBoundingClientRect().bottom > innerHeight`) {
			b.t.Errorf("%s at %d pixels has its dialog's buttons out of sight", name, l.width)
		}
		for _, finding := range b.axe() {
			b.t.Errorf("%s at %d pixels, %s: %s", name, l.width, l.scheme, finding)
		}
		if shots != "" {
			path := filepath.Join(shots, fmt.Sprintf("%s-%d-%s.png", name, l.width, l.scheme))
			if err := os.WriteFile(path, b.run(chromedp.FullScreenshot(100)), 0o600); err != nil { //nolint:gosec // the folder that was asked for
				b.t.Fatal(err)
			}
		}
	}
}

var (
	//go:embed shapes.js
	findFreshShapes string
	//go:embed axe.js
	runAxe string
)

// passed holds the shapes of element in which axe-core has found nothing during this run.
var passed = struct {
	sync.Mutex
	shapes []string
}{}

// axe returns what axe-core finds. It is not even loaded for a page that holds nothing new.
func (b *Browser) axe() []string {
	b.t.Helper()
	passed.Lock()
	known := strings.Join(passed.shapes, " ")
	passed.Unlock()
	if !b.Eval[bool](findFreshShapes, known) || !b.loadAxe() {
		return nil
	}
	result := b.Eval[struct{ Findings, Shapes []string }](runAxe)
	if len(result.Findings) == 0 {
		passed.Lock()
		defer passed.Unlock()
		passed.shapes = append(passed.shapes, result.Shapes...)
	}
	return result.Findings
}

func (b *Browser) loadAxe() bool {
	b.t.Helper()
	if b.Eval[bool](`() => "axe" in window`) {
		return true
	}
	source, err := os.ReadFile(os.Getenv(axeVariable)) //nolint:gosec // the file that was named
	if err != nil {
		if os.Getenv("CI") != "" {
			b.t.Fatalf("CI must run axe-core: %s must name axe.min.js", axeVariable)
		}
		b.t.Logf("axe-core was not run: %s does not name axe.min.js", axeVariable)
		return false
	}
	return b.run(chromedp.Evaluate[bool](string(source) + ";true"))
}
