package webtest

import (
	"context"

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

const height = 900

var desk = look{1440, "light"}

func (b *Browser) emulate(l look) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(l.width, height), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: l.scheme}},
		})
		return err
	}))
}
