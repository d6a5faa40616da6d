package samples

func init() {
	add(map[string]Sample{"get_claim_brief": onClaim, "get_daily_review": nothing})
}
