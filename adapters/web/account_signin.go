package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/ports"
)

var (
	emailField       = doorField{Name: "email", Label: "Email", Type: "email", Autocomplete: "username"}
	newPasswordField = doorField{
		Name: "password", Label: "Password", Type: "password", Autocomplete: "new-password",
		Hint: "At least 8 characters. A few unrelated words work well.",
	}
	backToSignIn = option{signInPath, "Back to sign in"}
)

func (d doors) signIn(r *request) {
	ctx := r.c.Request.Context()
	page := door{
		Heading: "Sign in", Submit: "Sign in", Links: []option{{forgotPath, "Forgot your password?"}},
		Fields: []doorField{emailField, {Name: "password", Label: "Password", Type: "password", Autocomplete: "current-password"}},
	}
	switch {
	case r.sent():
		typed := accounts.Credentials{Email: r.typed("email"), Password: r.typed("password"), Mark: r.cookie(markCookie)}
		admission, err := d.accounts.SignIn(ctx, typed, r.Client())
		d.answer(r, page, admission, err)
	case r.Actor != nil:
		r.redirect(r.Query("next"))
	default:
		empty, err := d.accounts.AwaitsFirstRun(ctx)
		if empty {
			page = door{Heading: "Claimdesk is ready to be set up", Intro: "Open the link that the server printed when it started. It makes your firm and its owner."}
		}
		r.showDoor(page, err)
	}
}

func (d doors) answer(r *request, page door, admission accounts.Admission, err error) {
	if err != nil {
		r.showDoor(page, err)
		return
	}
	d.admit(r, admission)
}

func (d doors) secondStep(r *request) {
	again := []option{{r.onward(signInPath), backToSignIn.Label}}
	page := door{
		Heading: "Enter your code", Intro: "Open your authenticator app and enter the six digits that it shows for Claimdesk.", Submit: "Continue", Links: again,
		Fields: []doorField{{Name: "code", Label: "Code", Type: "text", Autocomplete: "one-time-code", Hint: "No phone? Enter one of your recovery codes."}},
	}
	switch ticket := r.cookie(secondStepCookie); {
	case r.sent():
		admission, err := d.accounts.SecondStep(r.c.Request.Context(), ticket, r.typed("code"), r.Client())
		if core.Is(err, core.Unauthorized) {
			page = door{Heading: "Start again", Links: again}
		}
		d.answer(r, page, admission, err)
	case ticket == "":
		r.redirect(r.onward(signInPath))
	default:
		r.showDoor(page, nil)
	}
}

// signOut asks first when it is only opened, since any site can link to it.
func (d doors) signOut(r *request) {
	page := door{Heading: "Sign out of this browser?", Submit: "Sign out"}
	if !r.sent() {
		r.showDoor(page, nil)
		return
	}
	if err := d.endSession(r); err != nil {
		r.showDoor(page, err)
		return
	}
	r.setCookie(sessionCookie, "", 0)
	r.flash("Signed out")
	r.redirect(r.onward(signInPath))
}

func (d doors) forgot(r *request) {
	page := door{Heading: "Reset your password", Links: []option{backToSignIn}}
	if !d.accounts.Mail.Configured() {
		page.Intro = "This server does not send email, so ask an owner or admin of your firm for a reset link. " +
			"If you are the only owner, whoever runs the server can make you one."
		r.showDoor(page, nil)
		return
	}
	page.Intro, page.Submit, page.Fields = "We will email you a link to choose a new one.", "Send the link", []doorField{emailField}
	var err error
	if r.sent() {
		if err = d.accounts.Forgot(r.c.Request.Context(), r.typed("email"), r.Client()); err == nil {
			page = door{
				Heading: "Check your email", Links: page.Links,
				Intro: "If " + r.typed("email") + " has an account, a link is on its way. It works once, within an hour.",
			}
		}
	}
	r.showDoor(page, err)
}

func (d doors) useLink(r *request) {
	ctx, token := r.c.Request.Context(), r.c.Param("token")
	link, err := d.accounts.OpenLink(ctx, token)
	if err != nil {
		r.showDoor(door{Heading: "This link no longer works", Links: []option{{signInPath, "Sign in"}, {forgotPath, "Get a new link"}}}, err)
		return
	}
	account := emailField
	account.Value, account.ReadOnly = link.Email, true
	page := door{
		Heading: "Choose a new password", Intro: "This signs you out of " + link.Firm + " everywhere else.",
		Submit: "Save password", Fields: []doorField{account, newPasswordField},
	}
	if link.Purpose == accounts.Invitation {
		page.Heading, page.Intro, page.Submit = "Join "+link.Firm, "Welcome, "+link.Name+". Choose a password to get started.", "Join"
	}
	if !r.sent() {
		r.showDoor(page, nil)
		return
	}
	admission, err := d.accounts.UseLink(ctx, token, r.typed("password"), r.Client())
	if err == nil {
		r.flash("Password saved")
	}
	d.answer(r, page, admission, err)
}

func (d doors) firstRun(r *request) {
	ctx, token := r.c.Request.Context(), r.c.Param("token")
	if err := d.accounts.CheckFirstRun(ctx, token); err != nil {
		r.showDoor(door{Heading: "This link does not work", Links: []option{{signInPath, "Sign in"}}}, err)
		return
	}
	email := emailField
	email.Name = "owner_email"
	page := door{
		Heading: "Set up your firm", Intro: "You will be its owner, and can invite others next.", Submit: "Create firm",
		Fields: []doorField{
			{Name: "name", Label: "Firm name", Type: "text", Autocomplete: "organization"},
			{Name: "timezone", Label: "Time zone", Options: firmZones, Hint: "Deadlines fall due by this clock."},
			{Name: "owner_name", Label: "Your name", Type: "text", Autocomplete: "name"},
			email, newPasswordField,
		},
	}
	if !r.sent() {
		r.showDoor(page, nil)
		return
	}
	admission, err := d.accounts.FirstRun(ctx, token, ports.NewFirm{
		Name: r.typed("name"), Timezone: r.typed("timezone"), OwnerName: r.typed("owner_name"), OwnerEmail: r.typed("owner_email"), Password: r.typed("password"),
	}, r.Client())
	d.answer(r, page, admission, err)
}
