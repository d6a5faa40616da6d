package webtest

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

const sessionCookie = "claimdesk_session"

// Become signs the browser in as a member, with a real session.
func (b *Browser) Become(member *apptest.Caller) {
	b.t.Helper()
	token := member.SessionToken()
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, network.SetCookie, network.SetCookieParams{Name: sessionCookie, Value: token, URL: b.base})
		return err
	}))
}

type look struct {
	width  int64
	scheme string
}

func (b *Browser) emulate(l look) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(l.width, 900), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}},
		})
		return err
	}))
}

// watch gathers script errors and what the content policy blocks. A refused form's status is no problem.
func (b *Browser) watch() {
	messages := chromedp.Console(b.ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if (message.Type == "error" || message.Type == "exception") && !strings.Contains(message.Text, "the server responded with a status of 4") {
				b.mu.Lock()
				b.problems = append(b.problems, message.Text)
				b.mu.Unlock()
			}
		}
	}()
}
