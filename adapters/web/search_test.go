package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
)

func TestSearchFromAnyPage(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	claim := f.NewClaim(args{
		"policyholder_first_name": "José", "policyholder_last_name": "Muñoz", "loss_address_line1": "418 Heron Ct", "carrier_name": "Edison",
		"notes": []args{{"body": "Mr Muñoz says that the <b>tarp</b> has held."}},
	})
	f.Owner.Do("create_lead", args{"first_name": "Rita", "last_name": "Munoz"})
	b := webtest.As(t, f.Server, f.NewMember(args{"role": "accounting"}))
	b.Go("/tasks")
	b.Fill("Search the firm", "munoz")
	b.Leaves(chromedp.Submit(".side form"))
	b.Sees("418 Heron Ct", "Note by Olive Owner", "the <b>tarp</b> has held", "does not cover them: leads")
	b.Lacks("Rita")
	b.Inspect("search")
	b.Click("Note by Olive Owner")
	if b.Path() != "/claims/"+claim {
		t.Errorf("the note led to %s", b.Path())
	}
}
