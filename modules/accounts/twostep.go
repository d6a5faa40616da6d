package accounts

import (
	"context"
	"crypto/rand"
	"encoding/base32"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	periodSeconds = 30
	codeDigits    = 6
	keyBytes      = 20
	recoveryCodes = 10
)

// TwoStep is a member's authenticator. Its id is the member's.
type TwoStep struct {
	core.Record
	SealedKey string `audit:"secret"`
	// LastPeriod is that of the last code accepted. No code up to it works again.
	LastPeriod int64 `audit:"-"`
	// RecoveryCodes are the hashes of those not yet used.
	RecoveryCodes []string `gorm:"serializer:json" audit:"secret"`
}

// plain drops the spaces, dashes and case that codes are shown and typed with.
func plain(code string) string {
	return strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(code, "-", " ")), ""))
}

// misread undoes copying by hand: a recovery code has these letters, and never these digits.
var misread = strings.NewReplacer("0", "O", "1", "L")

// periodOf finds a code among the periods after one, allowing the phone's clock to be a period out.
func periodOf(key, code string, now time.Time, after int64) (period int64, found bool) {
	current := now.Unix() / periodSeconds
	for period = current + 1; period >= current-1 && period > after; period-- {
		if hotp.Validate(code, uint64(period), key) { //nolint:gosec // after is not negative
			return period, true
		}
	}
	return 0, false
}

func (m *Module) useCode(ctx context.Context, typed string) error {
	twoStep, err := m.Store.TwoStep(ctx, core.ActorOf(ctx).ID)
	if err != nil {
		return err
	}
	if twoStep == nil {
		return errSignInLapsed
	}
	code, found := plain(typed), false
	if len(code) == codeDigits {
		key, err := m.openKey(twoStep)
		if err != nil {
			return err
		}
		twoStep.LastPeriod, found = periodOf(key, code, core.Now(ctx), twoStep.LastPeriod)
	} else if i := slices.Index(twoStep.RecoveryCodes, hashToken(twoStep.ID+misread.Replace(code))); i >= 0 {
		twoStep.RecoveryCodes, found = slices.Delete(twoStep.RecoveryCodes, i, i+1), true
	}
	if !found {
		return core.Invalidf("code", "is wrong or was used already: enter the next one from your app, or an unused recovery code")
	}
	return m.Store.UpdateTwoStep(ctx, twoStep)
}

// sealKey binds the key to its member, so that it cannot be moved to another's row.
func (m *Module) sealKey(memberID, key string) string {
	return m.Vault.Seal(key, memberID)
}

func (m *Module) openKey(twoStep *TwoStep) (string, error) {
	key, err := m.Vault.Open(twoStep.SealedKey, twoStep.ID)
	if err != nil {
		return "", core.Invalidf("code", "cannot be checked, because the server's secret has changed: enter a recovery code, then set up your app again")
	}
	return key, nil
}

// RecoveryCodes are shown once. Each stands in for the authenticator once.
type RecoveryCodes struct {
	Codes []string `json:"recovery_codes" is:"secret"`
}

// renew gives each code 80 bits, too many to find from its hash. They need no key, and so outlive the server's secret.
func (t *TwoStep) renew() (shown RecoveryCodes) {
	t.RecoveryCodes = nil
	for range recoveryCodes {
		code := rand.Text()[:16]
		t.RecoveryCodes = append(t.RecoveryCodes, hashToken(t.ID+code))
		shown.Codes = append(shown.Codes, strings.ToLower(code[:4]+"-"+code[4:8]+"-"+code[8:12]+"-"+code[12:]))
	}
	return shown
}

var suggestTwoStepKey = op.Spec{
	Name: "suggest_two_step_key", Title: "Start setting up two-step sign-in",
	Description: "Returns a random key for an authenticator app. Nothing is kept until turn_on_two_step.",
	Kind:        op.Read, Areas: ownAccount,
}

type suggestInput struct {
	Key string `json:"key" is:"secret" doc:"An earlier suggestion, to show again."`
}

// TwoStepKey is what an authenticator app needs.
type TwoStepKey struct {
	Key string `json:"key" is:"secret"`
	// URL is the otpauth address that a QR code holds.
	URL string `json:"url" is:"secret"`
	// ServerTime is what codes are checked against.
	ServerTime time.Time `json:"server_time"`
}

func decodeKey(key string) ([]byte, error) {
	raw, err := base32.StdEncoding.DecodeString(key)
	if err != nil || len(raw) != keyBytes {
		return nil, core.Invalidf("key", "must be one from suggest_two_step_key, unchanged")
	}
	return raw, nil
}

func (m *Module) suggestTwoStepKey(ctx context.Context, in suggestInput) (TwoStepKey, error) {
	member, err := m.Roster.Member(ctx, core.ActorOf(ctx).ID)
	options := totp.GenerateOpts{Issuer: "Claimdesk", AccountName: member.Email, SecretSize: keyBytes, Period: periodSeconds}
	if err == nil && in.Key != "" {
		options.Secret, err = decodeKey(in.Key)
	}
	if err != nil {
		return TwoStepKey{}, err
	}
	key, err := totp.Generate(options)
	if err != nil {
		return TwoStepKey{}, err
	}
	return TwoStepKey{Key: key.Secret(), URL: key.URL(), ServerTime: core.Now(ctx)}, nil
}

var turnOnTwoStep = op.Spec{
	Name: "turn_on_two_step", Title: "Turn on two-step sign-in",
	Description: "Keeps a key once a code shows that your app has it, in place of any earlier one. Returns recovery codes, this once.",
	Kind:        op.Write, Areas: ownAccount,
}

type turnOnInput struct {
	confirmation
	Key  string `json:"key" is:"required,secret"`
	Code string `json:"code" is:"required,max=40"`
}

func (m *Module) turnOnTwoStep(ctx context.Context, in turnOnInput, _ op.None) (RecoveryCodes, error) {
	if _, err := decodeKey(in.Key); err != nil {
		return RecoveryCodes{}, err
	}
	period, found := periodOf(in.Key, plain(in.Code), core.Now(ctx), 0)
	if !found {
		return RecoveryCodes{}, core.Invalidf("code", "is not the one that your app should show now: try the next, and check that your phone sets its own clock")
	}
	member, err := m.lockSelf(ctx)
	if err == nil {
		err = m.Store.RemoveTwoStep(ctx, member.ID)
	}
	if err != nil {
		return RecoveryCodes{}, err
	}
	twoStep := &TwoStep{ID: member.ID, SealedKey: m.sealKey(member.ID, in.Key), LastPeriod: period}
	shown := twoStep.renew()
	return shown, m.Store.InsertTwoStep(ctx, twoStep)
}

// lockTwoStep is lockSelf, for a caller who must have it on.
func (m *Module) lockTwoStep(ctx context.Context) (*TwoStep, error) {
	member, err := m.lockSelf(ctx)
	if err != nil {
		return nil, err
	}
	twoStep, err := m.Store.TwoStep(ctx, member.ID)
	if err == nil && twoStep == nil {
		err = core.Errorf(core.Conflict, "Two-step sign-in is off for your account.")
	}
	return twoStep, err
}

var turnOffTwoStep = op.Spec{
	Name: "turn_off_two_step", Title: "Turn off two-step sign-in",
	Description: "Forgets your authenticator and recovery codes, so that your password alone signs you in.",
	Kind:        op.Write, Areas: ownAccount,
}

func (m *Module) turnOffTwoStep(ctx context.Context, _ confirmation, _ op.None) (Account, error) {
	twoStep, err := m.lockTwoStep(ctx)
	if err == nil {
		err = m.Store.RemoveTwoStep(ctx, twoStep.ID)
	}
	if err != nil {
		return Account{}, err
	}
	return m.getAccount(ctx, op.None{})
}

var replaceRecoveryCodes = op.Spec{
	Name: "replace_recovery_codes", Title: "Make new recovery codes",
	Description: "Returns ten new recovery codes, this once. The earlier ones stop working.",
	Kind:        op.Write, Areas: ownAccount,
}

func (m *Module) replaceRecoveryCodes(ctx context.Context, _ confirmation, _ op.None) (RecoveryCodes, error) {
	twoStep, err := m.lockTwoStep(ctx)
	if err != nil {
		return RecoveryCodes{}, err
	}
	shown := twoStep.renew()
	return shown, m.Store.UpdateTwoStep(ctx, twoStep)
}
