package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"

	"github.com/ory/fosite"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/connections"
	"github.com/claimdesk/claimdesk/ports"
)

var s256Challenge = regexp.MustCompile(`^[\w-]{43}$`)

// asking is an authorization request, as far as it has been checked.
type asking struct {
	ports.AppRequest
	redirect *url.URL
	state    string
	request  fosite.AuthorizeRequester
}

// Review implements ports.Consent.
func (s *Server) Review(ctx context.Context, query url.Values, signedIn bool) (ports.AppRequest, error) {
	a, err := s.review(ctx, query, signedIn)
	return a.AppRequest, forPeople(err)
}

func (s *Server) review(ctx context.Context, query url.Values, signedIn bool) (a asking, err error) {
	if err := checkOnce(query); err != nil {
		return a, err
	}
	client, err := s.applicant(ctx, query.Get("client_id"), signedIn)
	if err != nil {
		return a, err
	}
	var registered bool
	if a.redirect, registered = matchRedirect(client.RedirectURIs, query.Get("redirect_uri")); !registered {
		return a, refusal("invalid_request", "The redirect_uri is not one that the app registered.")
	}
	a.Name, a.state = client.Name, query.Get("state")
	a.Destination, a.Local = destination(a.redirect)
	if publisher, err := url.Parse(client.ID); err == nil {
		a.Publisher = publisher.Hostname()
	}

	answer := refusal("access_denied", "The request was declined.")
	if a.request, err = s.parse(ctx, query, *client, a.redirect); err != nil {
		answer = fosite.ErrorToRFC6749Error(err)
	}
	a.Refusal = s.answer(a, answer.ToValues())
	return a, err
}

// applicant finds the client that asks. Only a member can make the server fetch a document.
func (s *Server) applicant(ctx context.Context, id string, signedIn bool) (*connections.Client, error) {
	client, err := findClient(ctx, s.Connections, id)
	switch {
	case err != nil:
		return nil, err
	case !isDocument(id) || !validID(id) || s.Documents == nil:
		if client == nil || isDocument(id) {
			return nil, refusal("invalid_client", "This server does not know that client_id. Remove the connector from the app and add it again.")
		}
		return client, nil
	case client != nil && s.Connections.Runner.Now().Sub(client.LearnedAt) < documentLifetime:
		return client, nil
	case !signedIn:
		return nil, core.Errorf(core.Unauthorized, "Sign in first.")
	}
	if client, err = s.Documents.fetch(ctx, id); err != nil {
		return nil, err
	}
	return client, s.Connections.Learn(ctx, client)
}

// parse has Fosite check the request, put in the form that it accepts.
func (s *Server) parse(ctx context.Context, query url.Values, client connections.Client, redirect *url.URL) (fosite.AuthorizeRequester, error) {
	// There is one scope, whatever is asked for. Fosite insists on a state, so it gets a stand-in, and answer sends the real one.
	form := url.Values{"scope": {httpapi.Scope}, "state": {"-"}}
	for _, name := range []string{"client_id", "redirect_uri", "response_type", "response_mode", "code_challenge", "code_challenge_method"} {
		form.Set(name, query.Get(name))
	}
	// Fosite frees the port only for loopback numbers, so it is given the address that has matched.
	client.RedirectURIs = []string{form.Get("redirect_uri")}
	if form.Get("redirect_uri") == "" {
		client.RedirectURIs[0] = redirect.String()
	}
	request, err := s.provider.NewAuthorizeRequest(withExchange(ctx, &exchange{client: &client}), &http.Request{Method: http.MethodGet, Form: form})
	if err != nil {
		return nil, err
	}
	// Fosite would notice only after the person had consented.
	if form.Get("code_challenge_method") != "S256" || !s256Challenge.MatchString(form.Get("code_challenge")) {
		return nil, refusal("invalid_request", "The app must use PKCE, with a code_challenge and the code_challenge_method S256.")
	}
	request.GrantScope(httpapi.Scope)
	return request, s.checkResource(query)
}

// answer is the app's address with a code or an error added.
func (s *Server) answer(a asking, values url.Values) string {
	if values.Del("state"); a.state != "" {
		values.Set("state", a.state)
	}
	if !s.OmitIssuer {
		values.Set("iss", s.PublicURL.String())
	}
	target := *a.redirect
	target.RawQuery = core.JoinWords("&", target.RawQuery, values.Encode())
	return target.String()
}

// Approve implements ports.Consent.
func (s *Server) Approve(ctx context.Context, query url.Values, member *core.Actor, choice op.Args) (string, error) {
	a, err := s.review(ctx, query, true)
	if err != nil {
		return "", forPeople(err)
	}
	applicant, err := op.ArgsOf(connections.Applicant{ClientID: a.request.GetClient().GetID(), AppName: a.Name, Destination: a.Destination})
	if err != nil {
		return "", err
	}
	maps.Copy(choice, applicant)
	result, err := s.Dispatcher.Call(ctx, member, "connect_app", choice, op.Loose)
	if err != nil {
		return "", err
	}
	var connection core.Ref
	if err := json.Unmarshal(result.Body, &connection); err != nil {
		return "", err
	}
	approved := &exchange{token: connections.Token{FirmID: member.Firm.ID, ConnectionID: connection.ID}}
	response, err := s.provider.NewAuthorizeResponse(withExchange(ctx, approved), a.request, new(fosite.DefaultSession))
	if errors.Is(err, connections.ErrEnded) {
		return "", core.Errorf(core.Conflict, "That approval has ended. Start again from the app.")
	}
	if err != nil {
		return "", forPeople(err)
	}
	return s.answer(a, response.GetParameters()), nil
}

// checkOnce refuses a repeated parameter, which two readers might take differently.
func checkOnce(form url.Values) error {
	for name, values := range form {
		if len(values) > 1 && name != "resource" {
			return refusal("invalid_request", "Each parameter but resource can be sent only once.")
		}
	}
	return nil
}

// forPeople turns the protocol's refusal into one that a page can show.
func forPeople(err error) error {
	if refused, ok := errors.AsType[*fosite.RFC6749Error](err); ok && refused.CodeField < http.StatusInternalServerError {
		return core.Errorf(core.BadRequest, "%s", explain(err))
	}
	return err
}

func explain(err error) string { return fosite.ErrorToRFC6749Error(err).GetDescription() }
