package webtest

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

// chromium is a running browser. Starting one costs more than most tests do, so they take turns at a few.
type chromium struct {
	ctx  context.Context //nolint:containedctx // it is the browser
	stop func()

	mu       sync.Mutex
	problems []string
}

var (
	// turns keeps the number of browsers to what a small machine can run.
	turns = make(chan struct{}, 2)
	idle  = make(chan *chromium, cap(turns))
)

func borrow(t testing.TB) *chromium {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		skip(t, "chromium is not on the PATH")
	}
	turns <- struct{}{}
	select {
	case c := <-idle:
		return c
	default:
	}
	c, err := launch(path)
	if err != nil {
		<-turns
		t.Fatal(err)
	}
	return c
}

// giveBack leaves the browser as a new one would be. One that a failed test has used is not trusted again.
func (b *Browser) giveBack() {
	defer func() { <-turns }()
	b.mu.Lock()
	for _, problem := range b.problems {
		b.t.Errorf("the browser reported: %s", problem)
	}
	b.mu.Unlock()
	if b.t.Failed() {
		b.stop()
		return
	}
	b.Do(chromedp.Navigate("about:blank"), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.ClearBrowserCookies, cdp.Empty{})
		return err
	}))
	b.emulate(desk)
	idle <- b.chromium
}

func launch(path string) (*chromium, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"), chromedp.WSURLReadTimeout(patience),
		// Pages stay in one process, which keeps axe-core compiled, and none of the browser's own pages is loaded ahead.
		chromedp.Flag("disable-features", "Translate,BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,PreloadTopChromeWebUI,"+
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,AutofillServerCommunication,OptimizationHints"))
	if os.Geteuid() == 0 { // Chromium will not start as root with its sandbox
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	c := &chromium{ctx: ctx, stop: sync.OnceFunc(func() { stop(); stopAllocator() })}
	apptest.AtExit(c.stop)
	if err := chromedp.Do(ctx); err != nil {
		return nil, err
	}
	// A page with no window is never painted and has none of a tab's helpers, which saves much of what a step costs. Pictures need one.
	if os.Getenv(shotsVariable) == "" {
		page, err := cdp.Call(ctx, chromedp.FromContext(ctx).Browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Hidden: new(true)})
		if err != nil {
			return nil, err
		}
		c.ctx, _ = chromedp.NewContext(ctx, chromedp.WithTargetID(page.TargetID)) // it ends with the browser
	}
	if err := chromedp.Do(c.ctx, chromedp.EmulateViewport(desk.width, height)); err != nil {
		return nil, err
	}
	c.watch()
	return c, nil
}

// watch gathers script errors and what the content policy blocks. A refused form's status is no problem.
func (c *chromium) watch() {
	messages := chromedp.Console(c.ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if (message.Type == "error" || message.Type == "exception") && !strings.Contains(message.Text, "the server responded with a status of 4") {
				c.mu.Lock()
				c.problems = append(c.problems, message.Text)
				c.mu.Unlock()
			}
		}
	}()
}
