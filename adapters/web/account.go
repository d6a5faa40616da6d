package web

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image/png"
	"slices"
	"strings"

	"github.com/pquerna/otp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

const accountPath = "/account"

func init() {
	show(accountPath, "account", ownAccount)
	show(accountPath+"/two-step", "account_two_step", setUpTwoStep)
}

type accountView struct {
	accounts.Account
	Sessions    core.Page[accounts.Session]
	ThisSession string
	Recovery    *accounts.RecoveryCodes
}

func ownAccount(r *request) (v accountView) {
	r.Title = "Your account"
	if changed := r.outcome[accounts.PasswordChange]("change_my_password"); changed != nil {
		if changed.Session != "" { // a replay has none
			r.keepSession(changed.Session, changed.Mark)
		}
		r.flash("Password changed")
		r.redirect(accountPath)
		return v
	}
	v.Account = r.read[accounts.Account]("get_my_account", nil)
	v.Sessions = r.read[core.Page[accounts.Session]]("list_my_sessions", args{"cursor": r.Query("cursor")})
	v.ThisSession = accounts.SessionID(r.cookie(sessionCookie))
	v.Recovery = r.outcome[accounts.RecoveryCodes]("replace_recovery_codes")
	return v
}

type twoStepView struct {
	Key string
	// Spaced is the key in fours, for typing.
	Spaced   string
	Link, QR template.URL
	Recovery *accounts.RecoveryCodes
}

func setUpTwoStep(r *request) (v twoStepView) {
	r.Title = "Two-step sign-in"
	if v.Recovery = r.outcome[accounts.RecoveryCodes]("turn_on_two_step"); v.Recovery != nil {
		return v
	}
	// A refused form keeps its key, which the phone has scanned already.
	suggested := r.read[accounts.TwoStepKey]("suggest_two_step_key", args{"key": r.typed("key")})
	if r.err != nil {
		return v
	}
	for four := range slices.Chunk([]byte(suggested.Key), 4) {
		v.Spaced = strings.TrimSpace(v.Spaced + " " + string(four))
	}
	v.Key, v.Link = suggested.Key, template.URL(suggested.URL) //nolint:gosec // an otpauth address of our own making
	v.QR, r.err = qrCode(suggested.URL)
	return v
}

func qrCode(address string) (template.URL, error) {
	key, err := otp.NewKeyFromURL(address)
	if err != nil {
		return "", err
	}
	const pixels = 400
	picture, err := key.Image(pixels, pixels)
	if err != nil {
		return "", err
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err //nolint:gosec // a picture of our own making
}
