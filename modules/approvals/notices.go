package approvals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	noticeChore = "notify_approvers"
	// noticeDelay outlasts the transaction that files a request, so that none slips in behind a notice.
	noticeDelay = time.Minute
	// noticeGap is the least time between two notices to one member.
	noticeGap = time.Hour
	// noticeLines is how many requests a notice lists.
	noticeLines = 10
)

// Told is how far a member has been told of requests: of all that were filed by Through.
type Told struct {
	core.Record
	MemberID string
	Through  time.Time `gorm:"column:told_through"`
}

// NoticeStore keeps what members have been told.
type NoticeStore interface {
	List(ctx context.Context, filter Filter) (core.Page[ports.Request], error)
	AllTold(ctx context.Context) ([]Told, error)
	// SaveTold is a Conflict if another server has told the member meanwhile.
	SaveTold(ctx context.Context, told *Told) error
}

// Notices emails approvers about what waits for them. It is a chore, so filing a request pays nothing for it.
type Notices struct {
	Store  NoticeStore
	Roster ports.Roster
	Actors ports.Actors
	Mail   ports.AccountMail
	Runner *op.Runner
	// Offers reports whether a member may call an operation.
	Offers    func(member *core.Actor, operation string) bool
	PublicURL string
}

// Chore sends the notices that are due.
func (n *Notices) Chore() ports.Chore {
	return ports.Chore{Name: noticeChore, Every: 5 * time.Minute, Run: n.run}
}

func (n *Notices) run(ctx context.Context, system *core.Actor) error {
	if system.Firm.Subscription != core.Active { // nobody can approve
		return nil
	}
	var members []ports.Member
	var told []Told
	through := n.Runner.Now().Add(-noticeDelay)
	err := n.Runner.Read(ctx, system, &op.Spec{Name: noticeChore}, func(ctx context.Context) error {
		waiting, err := n.Store.List(ctx, Filter{Status: onlyPending, Page: core.PageQuery{Limit: 1}})
		if err != nil || len(waiting.Data) == 0 {
			return err
		}
		if members, err = n.Roster.Members(ctx); err != nil {
			return err
		}
		told, err = n.Store.AllTold(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for _, member := range members {
		last := Told{MemberID: member.ID}
		if i := slices.IndexFunc(told, func(t Told) bool { return t.MemberID == member.ID }); i >= 0 {
			last = told[i]
		}
		if !member.Disabled && through.Sub(last.Through) >= noticeGap {
			err = errors.Join(err, n.tell(ctx, system, member, last, through))
		}
	}
	return err
}

var onlyPending = []ports.RequestStatus{ports.RequestPending}

func (n *Notices) tell(ctx context.Context, system *core.Actor, member ports.Member, told Told, through time.Time) error {
	actor, err := n.Actors.ByID(ctx, core.Member, member.ID)
	if err != nil || !n.Offers(actor, approveRequest.Name) {
		return err
	}
	// Read as the member, so that their teams and areas decide what they hear of.
	var news core.Page[ports.Request]
	err = n.Runner.Read(ctx, actor, &approveRequest, func(ctx context.Context) (err error) {
		filter := visible(ctx)
		kinds := slices.DeleteFunc(filter.Kinds, func(kind ports.RequestKind) bool { return !n.Offers(actor, kind.Operation()) })
		if len(kinds) > 0 {
			news, err = n.Store.List(ctx, Filter{
				Kinds: kinds, Reach: filter.Reach, Status: onlyPending, FiledAfter: told.Through, FiledBy: through, Page: core.PageQuery{Limit: noticeLines},
			})
		}
		return err
	})
	if err != nil || len(news.Data) == 0 {
		return err
	}
	return n.Runner.Write(ctx, system, &op.Spec{Name: noticeChore}, func(ctx context.Context) error {
		saved := told // a write may be run again
		saved.Through = through
		if err := n.Store.SaveTold(ctx, &saved); err != nil {
			return err
		}
		return n.Mail.Queue(ctx, n.notice(member, news))
	})
}

var asks = map[ports.RequestKind]string{
	ports.EmailRequest: "send an email", ports.DeletionRequest: "delete a document", ports.PaymentRequest: "record a check",
}

// notice holds nothing that a bot wrote, which would otherwise leave the firm unapproved.
func (n *Notices) notice(member ports.Member, news core.Page[ports.Request]) ports.Notice {
	subject := fmt.Sprintf("%d new requests wait for your approval", len(news.Data))
	if news.NextCursor != nil {
		subject = "More than " + subject
	} else if len(news.Data) == 1 {
		subject = "A new request waits for your approval"
	}
	var body strings.Builder
	for _, request := range news.Data {
		fmt.Fprintf(&body, "%s asks to %s on %s:\n%s\n\n", request.RequestedBy.Name, asks[request.Kind], request.ClaimNumber, n.PublicURL+inboxPath+"/"+request.ID)
	}
	fmt.Fprintf(&body, "Everything that is waiting:\n%s\n\nYou get at most one of these notices an hour.\n", n.PublicURL+inboxPath)
	return ports.Notice{To: member.Email, Subject: subject, Body: body.String()}
}
