package firms

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var listPrices = op.Spec{
	Name: "list_price_weights", Title: "Show what calls cost",
	Description: "The units that each operation takes from a bot's daily quota and MCP session budget.",
	Kind:        op.Read, Areas: op.In(core.AreaBots),
}

// Price is what one operation costs a bot, in units.
type Price struct {
	Operation string `json:"operation"`
	Title     string `json:"title"`
	Weight    int    `json:"weight"`
	Standard  int    `json:"standard"`
}

// Prices are the weights of all the operations that can have one.
type Prices struct {
	Prices []Price `json:"prices"`
}

// priced leaves out bulk calls, which cost what their rows do, and what must work with a budget spent.
func priced(o *op.Operation) bool {
	return o.Audience != op.People && o.Each == nil && o.Weight != op.Free
}

func listPriceWeights(ctx context.Context, _ op.None) (out Prices, err error) {
	offered, err := op.Offered(ctx)
	for _, o := range slices.DeleteFunc(offered, func(o *op.Operation) bool { return !priced(o) }) {
		out.Prices = append(out.Prices, Price{o.Name, o.Title, o.Price(core.ActorOf(ctx).Firm), o.StandardPrice()})
	}
	out.Prices = core.NonNil(out.Prices)
	return out, err
}

var setPrice = op.Spec{
	Name: "set_price_weight", Title: "Set what a call costs",
	Description: "Sets the units that an operation takes from a bot's daily quota and MCP session budget.",
	Kind:        op.Write, Areas: op.In(core.AreaBots), Overwrites: true,
}

type priceInput struct {
	Operation string `json:"operation" is:"required"`
	Weight    *int   `json:"weight" is:"max=1000" doc:"Leave it out for the standard weight."`
}

// findPriced is a prepare step, since a firm's plugin tools are looked up outside the transaction.
func findPriced(ctx context.Context, in priceInput) (*op.Operation, error) {
	o, err := op.FindOffered(ctx, in.Operation)
	if core.Is(err, core.NotFound) || (err == nil && !priced(o)) {
		return nil, core.Invalidf("operation", "must be one from list_price_weights")
	}
	return o, err
}

func (m *Module) setPriceWeight(ctx context.Context, in priceInput, o *op.Operation) (Price, error) {
	price := Price{o.Name, o.Title, o.StandardPrice(), o.StandardPrice()}
	firm, err := m.Store.LockFirm(ctx)
	if err != nil {
		return price, err
	}
	if delete(firm.PriceWeights, o.Name); in.Weight != nil && *in.Weight != price.Standard {
		price.Weight, firm.PriceWeights[o.Name] = *in.Weight, *in.Weight
	}
	return price, m.Store.UpdateFirm(ctx, &firm)
}
