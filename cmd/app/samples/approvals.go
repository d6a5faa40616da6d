package samples

func init() {
	pending := func(s Scene) Args {
		const ask = "request_payment_record"
		return Args{"request_id": s.Bot(ask, For(ask)(s)).Get("id").Str}
	}
	add(map[string]Sample{
		"list_approval_requests":  nothing,
		"get_approval_request":    pending,
		"cancel_approval_request": pending,
		"approve_request":         pending,
		"reject_request":          pending,
	})
}
