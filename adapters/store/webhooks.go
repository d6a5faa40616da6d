package store

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/webhooks"
)

var (
	webhookTable  = table[webhooks.Webhook]{name: "webhooks", noun: "webhook", reach: wholeFirm}
	deliveryTable = table[webhooks.Delivery]{name: "webhook_deliveries", noun: "webhook delivery", reach: wholeFirm, unaudited: true}
)

// Webhooks implements webhooks.Store.
type Webhooks struct{}

func (Webhooks) LockFirm(ctx context.Context) error {
	_, err := Firms{}.LockFirm(ctx)
	return err
}

func (Webhooks) Get(ctx context.Context, id string) (webhooks.Webhook, error) {
	return webhookTable.get(ctx, id)
}

func (Webhooks) All(ctx context.Context) ([]webhooks.Webhook, error) {
	return webhookTable.list(ctx, orderBy("id DESC"))
}

func (Webhooks) Insert(ctx context.Context, w *webhooks.Webhook) error {
	return webhookTable.insert(ctx, w)
}

func (Webhooks) Update(ctx context.Context, w *webhooks.Webhook) error {
	return webhookTable.update(ctx, w)
}

func (Webhooks) Remove(ctx context.Context, w *webhooks.Webhook) error {
	return webhookTable.remove(ctx, w)
}

func (s Webhooks) MarkFirm(ctx context.Context) error {
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	// Locked first, so that the next statement sees what the last holder committed.
	if err := s.LockFirm(ctx); err != nil {
		return err
	}
	return h.orm.Exec("UPDATE firms SET has_webhooks = EXISTS (SELECT 1 FROM webhooks WHERE firm_id = firms.id AND enabled) WHERE id = ?", h.firmID()).Error
}

func (Webhooks) Delivery(ctx context.Context, id string) (webhooks.Delivery, error) {
	return deliveryTable.peek(ctx, id)
}

func (Webhooks) Deliveries(ctx context.Context, f webhooks.Filter) (core.Page[webhooks.Delivery], error) {
	filters := []filter{where("webhook_id = ?", f.WebhookID)}
	if f.Status != "" {
		filters = append(filters, where("status = ?", f.Status))
	}
	const allButBody = "id, version, created_at, updated_at, webhook_id, event_id, event, status, next_attempt_at, attempts"
	return deliveryTable.page(ctx, listing{page: f.PageQuery, order: newestFirst, columns: allButBody}, filters...)
}

func (Webhooks) InsertDelivery(ctx context.Context, d *webhooks.Delivery) error {
	return deliveryTable.insert(ctx, d)
}

func (Webhooks) InsertDeliveryByHand(ctx context.Context, d *webhooks.Delivery) error {
	audited := deliveryTable
	audited.unaudited = false
	return audited.insert(ctx, d)
}

func (Webhooks) UpdateDelivery(ctx context.Context, d *webhooks.Delivery) error {
	return deliveryTable.update(ctx, d)
}

func (Webhooks) NextDue(ctx context.Context, webhookID string) ([]webhooks.Delivery, error) {
	return deliveryTable.list(ctx, where("webhook_id = ? AND next_attempt_at <= ?", webhookID, core.Now(ctx)), orderBy("next_attempt_at, id"), limit(1))
}

func (Webhooks) UnderWay(ctx context.Context, webhookID string) (int, error) {
	// With the time in the WHERE clause, SQLite might choose to walk a backlog of retries.
	sending, err := deliveryTable.query(ctx, where("webhook_id = ? AND status = ?", webhookID, webhooks.Sending))
	if err != nil {
		return 0, err
	}
	var n int
	err = sending.Select("count(CASE WHEN next_attempt_at > ? THEN 1 END)", core.Now(ctx)).Scan(&n).Error
	return n, err
}

func (Webhooks) Forget(ctx context.Context, before time.Time, most int) (int, error) {
	h, err := writeHandle(ctx)
	if err != nil {
		return 0, err
	}
	old := h.scoped(deliveryTable.name, wholeFirm, where("created_at < ?", before), limit(most)).Select("id")
	result := h.orm.Exec("DELETE FROM webhook_deliveries WHERE firm_id = ? AND id IN (?)", h.firmID(), old)
	return int(result.RowsAffected), result.Error
}
