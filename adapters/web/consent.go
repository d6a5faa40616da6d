package web

import (
	"cmp"
	"crypto/rand"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/firms"
	"github.com/claimdesk/claimdesk/ports"
)

// The choices of the consent page that make a bot. Any other is a bot's id.
const (
	newReader = "new-reader"
	newWriter = "new-writer"
)

// MountConsent adds the page on which a person lets an app act as a bot.
func (s *Site) MountConsent(router gin.IRouter, consent ports.Consent) {
	s.servesMCP = true
	router.Match([]string{http.MethodGet, http.MethodPost}, ports.ConsentPath, s.anyone(func(r *request) { askConsent(r, consent) }))
}

type consentView struct {
	ports.AppRequest
	// Obstacle is why the person cannot approve.
	Obstacle string
	Bots     []firms.Bot
	// Personal says that the bot will be the member's own.
	Personal bool
	// Key makes a double click act once.
	Key, Chosen, BotName string
}

func askConsent(r *request, consent ports.Consent) {
	ctx, query := r.c.Request.Context(), r.c.Request.URL.Query()
	r.Title = "Connect an app"
	asking, err := consent.Review(ctx, query, r.Actor != nil)
	v := consentView{AppRequest: asking, Key: rand.Text(), Chosen: newReader, BotName: asking.Name}
	switch {
	case r.Actor == nil && (err == nil || core.Is(err, core.Unauthorized)):
		r.redirect(signInPath + "?next=" + url.QueryEscape(r.Here()))
		return
	case r.Actor == nil: // anyone can register any address, so strangers are not led there
		v.Refusal = ""
	case err == nil:
		err = mayConsent(r)
	}
	if core.IsFault(err) {
		r.showError(err)
		return
	}
	if err != nil {
		r.posted = &submission{refusal: core.AsError(err), shown: true}
		v.Obstacle = r.posted.refusal.Message
		r.renderIn(frame{Bare: true}, "consent", v)
		return
	}

	// Browsers hold every later redirect to form-action, and an app may pass the answer on again.
	r.c.Header("Content-Security-Policy", contentPolicy)
	if r.sent() {
		v.Chosen, v.BotName = r.typed("bot"), r.typed("bot_name")
		onward, err := consent.Approve(ctx, query, r.Actor, v.choice(r.typed(metaKey)))
		if err == nil {
			r.c.Redirect(http.StatusSeeOther, onward)
			r.c.Writer.WriteHeaderNow()
			return
		}
		if core.IsFault(err) {
			r.showError(err)
			return
		}
		r.posted = &submission{refusal: core.AsError(err)}
		if problems := r.posted.problems(); len(problems) == 1 && problems[0].Field == "bot_name" {
			r.posted.refusal = core.Errorf(core.BadRequest, "The new bot needs a name, of at most 100 characters.")
		}
	}
	v.Bots, v.Personal = lendableBots(r), !r.Can("update_bot")
	r.renderIn(frame{Bare: true}, "consent", v)
}

func mayConsent(r *request) error {
	switch {
	case !r.Can("connect_app"):
		return core.Errorf(core.Forbidden, "Your account cannot connect apps at present. Whoever runs this server can say why.")
	case !r.Can("update_bot") && !r.readIf[accounts.Account]("get_my_account", nil).MayHaveBots():
		return core.Errorf(core.Forbidden, "You have no MCP access. An owner of the firm can give it to you, or connect the app themselves.")
	case !r.Actor.Firm.MCPEnabled || !r.Actor.Firm.MCPHTTP:
		return core.Errorf(core.Forbidden, "The firm has switched MCP off, so no app can connect. An owner can switch it on in Settings.")
	}
	return nil
}

func (v consentView) choice(key string) op.Args {
	choice := op.Args{op.KeyField: op.Quote(key)}
	if v.Chosen != newReader && v.Chosen != newWriter {
		choice["bot_id"] = op.Quote(v.Chosen)
		return choice
	}
	choice["bot_name"], choice["full_access"] = op.Quote(v.BotName), op.Quote(strconv.FormatBool(v.Chosen == newWriter))
	return choice
}

// Back is the address that tells the app no. Registration has refused the schemes that templates guard against.
func (v consentView) Back() template.URL { return template.URL(v.Refusal) } //nolint:gosec // as above

// BotSummary says in a line what a bot may do.
func (r *request) BotSummary(bot firms.Bot) string {
	reach := map[core.Level][]string{}
	for _, area := range core.BotAreas {
		reach[bot.Access[area]] = append(reach[bot.Access[area]], string(area))
	}
	var parts []string
	var within string
	if bot.MemberID != nil {
		within = " that you can"
	}
	for _, level := range []option{{string(core.Write), "Changes "}, {string(core.Read), "Reads "}} {
		if areas := reach[core.Level(level.Value)]; len(areas) == len(core.BotAreas) {
			parts = append(parts, level.Label+"every area"+within+".")
		} else if len(areas) > 0 {
			parts = append(parts, level.Label+strings.Join(areas, ", ")+".")
		}
	}
	if !bot.AllTeams {
		parts = append(parts, "Only the claims of "+r.TeamsNamed(bot.TeamIDs)+".")
	}
	return cmp.Or(strings.Join(parts, " "), "Every area is off.")
}
