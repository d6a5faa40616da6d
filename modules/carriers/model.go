package carriers

import "github.com/claimdesk/claimdesk/core"

var model = &core.Model{Name: "carriers", Description: "Insurers in the directory, and the firm's own.", Fields: []core.ModelField{
	core.TextField("name"), core.TextField("naic_code"), core.BooleanField("florida"),
	core.TextField("claims_phone"), core.TextField("claims_email"), core.TextField("claims_fax"), core.TextField("claims_mailing_address"),
	core.LongTextField("notes"),
}}

// The keys of the lists' own orders.
var (
	byKey       = core.Sort{core.IDField("key").Ascending()}
	byCloseness = core.Sort{
		core.BooleanField("exact").Descending(), core.BooleanField("florida").Descending(), core.IntegerField("closeness").Descending(),
		core.IDField("plain_name").Ascending(), byKey[0],
	}
)

var readers = core.Readers[carrier]{
	"name":                   func(c carrier) core.Value { return core.TextValue(c.Name) },
	"naic_code":              func(c carrier) core.Value { return core.TextValue(c.NAICCode) },
	"florida":                func(c carrier) core.Value { return core.BooleanValue(c.Florida) },
	"claims_phone":           func(c carrier) core.Value { return core.TextValue(c.ClaimsPhone) },
	"claims_email":           func(c carrier) core.Value { return core.TextValue(c.ClaimsEmail) },
	"claims_fax":             func(c carrier) core.Value { return core.TextValue(c.ClaimsFax) },
	"claims_mailing_address": func(c carrier) core.Value { return core.TextValue(c.ClaimsMailingAddress) },
	"notes":                  func(c carrier) core.Value { return core.TextValue(c.Notes) },
	"key":                    func(c carrier) core.Value { return core.TextValue(c.ID) },
	"exact":                  func(c carrier) core.Value { return core.BooleanValue(c.match.closeness == exactly) },
	"closeness":              func(c carrier) core.Value { return core.NumberValue(c.match.closeness) },
	"plain_name":             func(c carrier) core.Value { return core.TextValue(c.match.names[0].text) },
}
