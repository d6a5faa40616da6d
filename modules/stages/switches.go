package stages

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Switch is an item that the firm does not ask of any claim.
type Switch struct {
	core.Record
	Item Key
}

type itemSetting struct {
	Key      Key         `json:"key"`
	Label    string      `json:"label"`
	Stage    ports.Stage `json:"stage"`
	Required bool        `json:"required"`
}

var listItems = op.Spec{
	Name: "list_checklist_items", Title: "List the checklist's items",
	Description: "The items that a firm can switch off, and whether this one requires each.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
}

func (m *Module) listItems(ctx context.Context, _ op.None) (core.Page[itemSetting], error) {
	switches, err := m.Store.Switches(ctx)
	var items []itemSetting
	for _, r := range rules {
		if !r.fixed {
			items = append(items, itemSetting{r.key, r.label, r.leaving, indexOf(switches, r.key) < 0})
		}
	}
	return core.Whole(items), err
}

func indexOf(switches []Switch, key Key) int {
	return slices.IndexFunc(switches, func(off Switch) bool { return off.Item == key })
}

var switchItem = op.Spec{
	Name: "set_checklist_item", Title: "Switch a checklist item",
	Description: "Says whether the firm requires an item of every claim.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings), Overwrites: true,
}

type switchInput struct {
	Item     Key  `json:"item" is:"required"`
	Required bool `json:"required" is:"required"`
}

func (m *Module) switchItem(ctx context.Context, in switchInput) (itemSetting, error) {
	switches, err := m.Store.Switches(ctx)
	switch i := indexOf(switches, in.Item); {
	case err != nil:
	case in.Required && i >= 0:
		err = m.Store.RemoveSwitch(ctx, &switches[i])
	case !in.Required && i < 0:
		err = m.Store.InsertSwitch(ctx, &Switch{Item: in.Item})
	}
	r := ruleFor(in.Item)
	return itemSetting{r.key, r.label, r.leaving, in.Required}, err
}
