// Package webtest drives the web app in real Chromium.
package webtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

// Browser is one person's Chromium. Each step fails the test if it cannot be done.
type Browser struct {
	*chromium
	t    testing.TB
	base string
}

const patience = 60 * time.Second

func skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("CI must not skip this: " + reason)
	}
	t.Skip(reason)
}

// New gives a test a browser that is not signed in. A script error, or anything
// that the content policy blocks, fails the test.
func New(t testing.TB, serverURL string) *Browser {
	t.Helper()
	b := &Browser{t: t, chromium: borrow(t), base: serverURL}
	t.Cleanup(b.giveBack)
	return b
}

// As gives a test a browser that is signed in as a member.
func As(t testing.TB, server *apptest.Server, member *apptest.Caller) *Browser {
	t.Helper()
	b := New(t, server.URL)
	b.Become(member)
	return b
}

// Do runs chromedp's own steps, for what the methods here do not cover.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.run(func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		return chromedp.Void{}, chromedp.Do(ctx, steps...)
	})
}

func (b *Browser) run[T any](action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// Eval runs a function in the page, such as `(name) => …`, and returns its result.
func (b *Browser) Eval[T any](function string, args ...string) T {
	b.t.Helper()
	quoted, _ := json.Marshal(args) //nolint:errchkjson // strings always encode
	return b.run(chromedp.Evaluate[T](fmt.Sprintf("(%s)(...(%s ?? []))", function, quoted), chromedp.EvalAwaitPromise))
}

// Go opens one of the server's pages, or any whole address, and returns the HTTP status.
func (b *Browser) Go(address string) int {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.base + address
	}
	return int(b.run(chromedp.NavigateResponse(address)).Status)
}

// Path returns the page's path and query.
func (b *Browser) Path() string {
	b.t.Helper()
	return b.Eval[string](`() => location.pathname + location.search`)
}

// Text returns all that the page shows.
func (b *Browser) Text() string {
	b.t.Helper()
	return b.Eval[string](`() => document.body.innerText`)
}

// Sees waits until the page shows each text.
func (b *Browser) Sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if !b.Eval[bool](`async (text) => {
			for (const end = Date.now() + 15000; Date.now() < end; await new Promise((go) => setTimeout(go, 25))) {
				if (document.body.innerText.includes(text)) return true;
			}
			return false;
		}`, text) {
			b.t.Fatalf("%s does not show %q:\n%s", b.Path(), text, b.Text())
		}
	}
}

// Lacks checks that the page shows none of the texts.
func (b *Browser) Lacks(texts ...string) {
	b.t.Helper()
	shown := b.Text()
	for _, text := range texts {
		if strings.Contains(shown, text) {
			b.t.Errorf("%s shows %q:\n%s", b.Path(), text, shown)
		}
	}
}

// find is page script: the first visible element that matches a selector and
// passes a test, in the open dialog if there is one, and nearest to a text if one is given.
const find = `const find = (selector, passes, near) => {
	const all = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)].filter((e) => e.checkVisibility() && passes(e));
	const distance = (e) => { let n = 0; for (; e && !e.innerText?.includes(near); e = e.parentElement) n++; return e ? n : Infinity; };
	return near ? all.sort((a, b) => distance(a) - distance(b)).find((e) => distance(e) < Infinity) : all[0];
};`

// Click presses the button or link with that text, and waits for the next page
// if it leads to one. Near picks among several, by a text close to the one meant.
func (b *Browser) Click(label string, near ...string) {
	b.t.Helper()
	kind := b.Eval[string](`(label, near) => {`+find+`
		const text = (e) => (e.ariaLabel ?? [...e.childNodes].filter((n) => n.nodeName !== "KBD").map((n) => n.textContent).join("")).trim();
		const target = find("button, a, summary", (e) => text(e) === label, near) ?? find("button, a, summary", (e) => text(e).startsWith(label), near);
		if (!target) return "is not there";
		if (target.type === "submit" && !target.form.checkValidity()) return "is blocked by an empty or bad field: " + target.form.querySelector(":invalid:not(fieldset)").name;
		window.nextClick = target;
		return target.type === "submit" || target.href ? "leaves" : "stays";
	}`, label, strings.Join(near, ""))
	click := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`nextClick.click(), true`))
		return err
	})
	switch kind {
	case "stays":
		b.Do(click)
	case "leaves":
		b.Leaves(click)
	default:
		b.t.Fatalf("on %s, %q %s:\n%s", b.Path(), label, kind, b.Text())
	}
}

// Leaves runs steps that lead to another page, and waits for it.
func (b *Browser) Leaves(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.run(func(ctx context.Context, _ *chromedp.Target) (chromedp.Void, error) {
		_, err := chromedp.RunResponse(ctx, steps...)
		return chromedp.Void{}, err
	})
}

const findField = find + `
	const called = (e, name) => e.name === name || e.name === "changes." + name || e.ariaLabel === name || [...e.labels].some((l) => l.innerText.trim() === name);
	const field = (name) => find("input:not([type=hidden]), select, textarea", (e) => called(e, name));`

// Fill sets fields, given as labels (or names) and values in turn. A select takes
// an option's text or value, and a checkbox "true" or "false".
func (b *Browser) Fill(labelsAndValues ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(labelsAndValues, 2) {
		if !b.Eval[bool](`(name, value) => {`+findField+`
			const input = field(name);
			if (input?.options) value = [...input.options].find((o) => o.text === value || o.value === value)?.value;
			if (!input || value === undefined) return false;
			if (input.type === "checkbox" || input.type === "radio") input.checked = value === "true";
			else input.value = value;
			for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
			return true;
		}`, pair...) {
			b.t.Fatalf("on %s, %q cannot be set to %q:\n%s", b.Path(), pair[0], pair[1], b.Text())
		}
	}
}

// Value returns what a field holds.
func (b *Browser) Value(label string) string {
	b.t.Helper()
	return b.Eval[string](`(name) => {`+findField+` return field(name).value; }`, label)
}
