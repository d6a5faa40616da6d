package policytest

import (
	"net/http"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
)

const secret, plain = "Counsel advises settling.", "Left a message."

func (s *stage) addNotes() (closed, open args) {
	s.Owner.Do("add_claim_note", args{"claim": s.litigation.Claim, "body": secret})
	s.Owner.Do("add_claim_note", args{"claim": s.other.Claim, "body": plain})
	return args{"claim": s.litigation.Claim}, args{"claim": s.other.Claim}
}

// spanning checks that an area which is closed on one team stays closed in other areas' answers.
func spanning(s *stage) {
	closed, open := s.addNotes()
	admin := s.callers["admin"]
	s.shows(true, s.Bot.Do("list_claim_activity", closed), secret)
	s.shows(true, admin.Do("list_audit_entries", closed), secret)
	contact := args{"contact_id": s.Owner.Do("get_claim", closed).Str("policyholder.id")}
	s.shows(true, s.Bot.Do("get_contact", contact), s.litigation.Claim)
	email := samples.For("request_claim_email")(s.litigation)
	email["attachment_ids"] = []string{s.Owner.Do("upload_document", samples.For("upload_document")(s.litigation)).ID()}

	s.enact("p, FIRM_ID, *, notes, read, *, LITIGATION_TEAM_ID, deny", "p, FIRM_ID, *, documents, read, *, LITIGATION_TEAM_ID, deny")
	s.Bot.Do("whoami", nil).Want("access.notes", "write", "limited_areas", `["notes","documents"]`)
	s.shows(false, s.Bot.Do("list_claim_activity", closed).Want("omitted_areas", `["notes","documents","approvals"]`), secret)
	s.shows(true, s.Bot.Do("list_claim_activity", open), plain)
	s.shows(false, admin.Do("list_audit_entries", closed).Want("omitted_areas", `["notes","documents"]`), secret)
	admin.Refused("list_webhooks", nil, core.Forbidden, "notes")
	s.Bot.Refused("request_claim_email", email, core.ForbiddenArea, "documents")
	s.Bot.Refused("assign_claim", args{"claim": s.litigation.Claim, "assigned_to_team_id": s.other.Team}, core.Forbidden, "cannot move")
	s.Bot.Refused("assign_claim", args{"claim": s.litigation.Claim, "assigned_to_team_id": nil}, core.Forbidden, "cannot move")
	s.Bot.Do("assign_claim", args{"claim": s.litigation.Claim, "assigned_to_user_id": admin.ID})
	s.Bot.Do("assign_claim", args{"claim": s.other.NewClaim(), "assigned_to_team_id": s.litigation.Team})

	s.enact("p, FIRM_ID, role:bot, claims, read, *, LITIGATION_TEAM_ID, deny")
	s.shows(false, s.Bot.Do("get_contact", contact), s.litigation.Claim)

	s.enact("p, FIRM_ID, role:bot, contacts, read, *, LITIGATION_TEAM_ID, deny")
	s.Bot.Refused("create_claim", args{"policyholder_contact_id": contact["contact_id"]}, core.BadRequest, "must be the id of a contact")

	// What is allowed on one team must not open the rest.
	s.Owner.Do("send_claim_email", args{"claim": s.litigation.Claim, "to": "a@example.com", "subject": "Suit", "body": "."})
	s.Owner.Do("send_claim_email", args{"claim": s.other.Claim, "to": "a@example.com", "subject": "Roof", "body": "."})
	s.enact("p, FIRM_ID, role:accounting, email, read, *, LITIGATION_TEAM_ID, allow")
	s.shows(true, s.callers["accounting"].Do("list_claim_activity", closed), "Suit")
	s.shows(false, s.callers["accounting"].Do("list_claim_activity", open), "Roof")
}

func approvals(s *stage) {
	ask := func(operation string, scene samples.Scene) string {
		return s.Bot.Do(operation, samples.For(operation)(scene)).ID()
	}
	closedMail, openMail := ask("request_claim_email", s.litigation), ask("request_claim_email", s.other)
	closedCheck, openCheck := ask("request_payment_record", s.litigation), ask("request_payment_record", s.other)
	adjuster := s.callers["adjuster"]
	s.enact(
		"p, FIRM_ID, role:adjuster, email, read, *, LITIGATION_TEAM_ID, deny", "p, FIRM_ID, role:adjuster, money, write, *, LITIGATION_TEAM_ID, deny",
		"p, FIRM_ID, role:office, approvals, read, *, LITIGATION_TEAM_ID, deny", "p, FIRM_ID, role:bot, email, write, *, LITIGATION_TEAM_ID, deny",
		"p, FIRM_ID, role:admin, *, *, record_payment, *, deny")
	adjuster.Do("list_approval_requests", nil).Want("data.#.id", `["`+openCheck+`","`+closedCheck+`","`+openMail+`"]`)
	s.callers["office"].Do("list_approval_requests", nil).Want("data.#.id", `["`+openCheck+`","`+openMail+`"]`)
	for _, operation := range []string{"get_approval_request", "approve_request", "reject_request"} {
		adjuster.Refused(operation, args{"request_id": closedMail}, core.NotFound)
	}
	s.Bot.Refused("cancel_approval_request", args{"request_id": closedMail}, core.NotFound)
	s.callers["admin"].Refused("approve_request", args{"request_id": closedCheck}, core.Forbidden, "record_payment")
	adjuster.Refused("approve_request", args{"request_id": closedCheck}, core.Forbidden, "someone else")
	adjuster.Do("approve_request", args{"request_id": openCheck}).Want("status", "approved")
	s.Owner.Do("approve_request", args{"request_id": closedCheck}).Want("status", "approved")
}

// operations checks that one denied operation cannot be had another way.
func operations(s *stage) {
	closed, open := s.addNotes()
	link := s.Bot.Do("get_document_download_url", args{"document_id": s.Bot.Do("upload_document", samples.For("upload_document")(s.other)).ID()}).Str("url")
	download := func(want int) {
		s.t.Helper()
		if reply := s.Bot.HTTP(http.MethodGet, link[len(s.URL):], ""); (reply.Status == http.StatusOK) != (want == http.StatusOK) {
			s.t.Errorf("the link gave %d, want %d", reply.Status, want)
		}
	}
	download(http.StatusOK)
	s.enact("p, *, bot:BOT_ID, *, *, list_claim_notes, LITIGATION_TEAM_ID, deny", "p, *, bot:BOT_ID, *, *, get_document_download_url, *, deny")
	download(http.StatusForbidden)
	s.shows(false, s.Bot.Do("list_claim_activity", closed), secret)
	s.shows(true, s.Bot.Do("list_claim_activity", open), plain)
	s.Bot.Refused("assign_claim", args{"claim": s.litigation.Claim, "assigned_to_team_id": s.other.Team}, core.Forbidden, "cannot move")

	s.enact("p, *, *, *, write, *, *, allow")
	s.callers["office"].Do("list_bots", nil)
	bot, err := s.Actors.ByKey(s.t.Context(), s.Bot.Key)
	if err != nil {
		s.t.Fatal(err)
	}
	deletion, _ := s.Dispatcher.Catalogue().Find("delete_document")
	if s.Dispatcher.Offers(bot, deletion) {
		s.t.Error("a policy opened a people-only operation to a bot")
	}
	s.NewFirm(s.t).Bot.Refused("get_claim", open, core.NotFound)
}

// gathered checks the answers that are made of many operations' records.
func gathered(s *stage) {
	closed, open := s.addNotes()
	look := func(want bool) {
		s.t.Helper()
		s.shows(want, s.Bot.Do("get_claim_brief", closed), secret)
		s.shows(want, s.Bot.Do("search", args{"query": "counsel advises"}), s.litigation.Claim)
		s.shows(want, s.Bot.Do("aggregate", args{"model": "notes", "group_by": "claim_id"}), s.litigation.Claim)
		s.shows(true, s.Bot.Do("get_claim_brief", open), plain)
		s.shows(true, s.Bot.Do("search", args{"query": "left message"}), s.other.Claim)
	}
	look(true)
	for _, what := range []string{"notes, read, *", "*, *, list_claim_notes"} {
		s.enact("p, *, bot:BOT_ID, " + what + ", LITIGATION_TEAM_ID, deny")
		look(false)
	}

	s.enact("p, *, bot:BOT_ID, *, *, add_claim_note, *, deny")
	s.Bot.Try("bulk_create_notes", args{"rows": []args{{"claim": s.other.Claim, "body": "Slipped in."}}})
	s.shows(false, s.Bot.Do("list_claim_notes", open), "Slipped in.")
	s.Bot.Refused("create_claim", args{"notes": []args{{"body": "Slipped in."}}}, core.Forbidden, "add_claim_note")
}
