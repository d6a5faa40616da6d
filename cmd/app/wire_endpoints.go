package app

import (
	"context"

	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/endpoints"
)

// inBulk names the resource that each operation can make many of at once.
var inBulk = map[string]string{
	"create_claim": "claims", "create_contact": "contacts", "create_lead": "leads", "create_task": "tasks", "add_claim_note": "notes",
}

// wireEndpoints adds the operations that are about the others, so it comes after them.
func (w *wiring) wireEndpoints(context.Context) error {
	for _, each := range w.operations {
		if resource, ok := inBulk[each.Name]; ok {
			w.operations = append(w.operations, op.Bulk("bulk_create_"+resource, "/"+resource+"/bulk", each))
		}
	}
	w.register(endpoints.Module{})
	return nil
}
