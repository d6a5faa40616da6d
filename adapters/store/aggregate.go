package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/queries"
)

// Queries implements queries.Store.
type Queries struct{}

// source is a table's part of a model.
type source struct {
	table string
	rows  func(ctx context.Context, filters ...filter) (*gorm.DB, error)
	only  []filter
}

func (t table[T]) source(only ...filter) source { return source{t.name, t.query, only} }

var notVoid = where("voided IS NULL")

// sources holds the rows of each model that can be aggregated.
var sources = map[string][]source{
	"claims":      {claimTable.source()},
	"contacts":    {contactTable.source()},
	"leads":       {{table: leadTable.name, rows: leadRows}},
	"tasks":       {taskTable.source()},
	"notes":       {noteTable.source()},
	"documents":   {documentTable.source(documentIsLive)},
	"emails":      {claimEmailTable.source(where("claim_id IS NOT NULL"))},
	"inspections": {inspectionTable.source()},
	"dates":       {deadlineTable.source(), keyDateTable.source()},
	"financials":  {feeAccountTable.source()},
	"fees":        {feeEntryTable.source()},
	"checks":      {checkTable.source(notVoid)},
	"invoices":    {invoiceTable.source(notVoid, where("issued_at IS NOT NULL"))},
	"costs":       {costTable.source(notVoid)},
}

func leadRows(ctx context.Context, filters ...filter) (*gorm.DB, error) {
	filters, err := leadsInReach(ctx, filters...)
	if err != nil {
		return nil, err
	}
	return leadTable.query(ctx, filters...)
}

// tallyRow has room for queries.MaxGroupBy labels.
type tallyRow struct {
	Label0, Label1, Label2, Figure *string
	Records, Measured, AllGroups   int
}

func (Queries) Tally(ctx context.Context, question queries.Question) (tallies []queries.Tally, all int, err error) {
	q, err := tallied(ctx, question)
	if err != nil {
		return nil, 0, err
	}
	figure := map[queries.Fn]string{queries.Least: "MIN(measure)", queries.Most: "MAX(measure)", queries.Count: "COUNT(measure)"}[question.Fn]
	if figure == "" {
		figure = "CAST(SUM(measure) AS BIGINT)" // PostgreSQL would sum to a decimal
	}
	selected := []string{"COUNT(*) AS records, COUNT(measure) AS measured, COUNT(*) OVER () AS all_groups", figure + " AS figure"}
	switch {
	case len(question.GroupBy) == 0, question.Dated():
	case question.Fn == queries.Average:
		q = q.Order("CAST(SUM(measure) AS DOUBLE PRECISION) / NULLIF(COUNT(measure), 0) DESC NULLS LAST")
	case question.Fn == queries.Sum:
		q = q.Order("COALESCE(SUM(measure), 0) DESC")
	default:
		q = q.Order(figure + " DESC NULLS LAST")
	}
	for i, field := range question.GroupBy {
		label := fmt.Sprintf("key%d", i)
		if q = q.Group(label).Order(label + " NULLS LAST"); field.Folds() {
			label = fmt.Sprintf("MIN(spelling%d)", i)
		}
		selected = append(selected, fmt.Sprintf("%s AS label%d", label, i))
	}
	var rows []tallyRow
	if err := q.Select(selected).Limit(question.Limit).Scan(&rows).Error; err != nil {
		return nil, 0, fmt.Errorf("aggregate %s: %w", question.Model.Name, err)
	}
	for _, row := range rows {
		tally, err := row.tally(question)
		if err != nil {
			return nil, 0, fmt.Errorf("aggregate %s: %w", question.Model.Name, err)
		}
		tallies, all = append(tallies, tally), row.AllGroups
	}
	return tallies, all, nil
}

// tallied starts a query on the measure and the keys of every row that passes the filters.
func tallied(ctx context.Context, question queries.Question) (*gorm.DB, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var parts []any
	for _, s := range sources[question.Model.Name] {
		q, err := s.rows(ctx, s.only...)
		if err != nil {
			return nil, err
		}
		c := columns{s.table, h.call}
		selected := []string{c.compared(question.Measure) + " AS measure"}
		for i, field := range question.GroupBy {
			key := c.ordered(field)
			switch {
			case field.Type == core.TimeType:
				key = fmt.Sprintf("first_day(local_date(%s, %s), '%s')", key, c.zone(), question.Bucket)
			case field.Type == core.DateType:
				key = fmt.Sprintf("first_day(%s, '%s')", key, question.Bucket)
			case field.Folds():
				selected = append(selected, fmt.Sprintf("%s AS spelling%d", bytewise("NULLIF("+c.stored(field)+", '')"), i))
				key = c.compared(field)
			}
			selected = append(selected, fmt.Sprintf("%s AS key%d", key, i))
		}
		parts = append(parts, c.meeting(q, question.Filters).Select(selected))
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("the model %s has no source", question.Model.Name)
	}
	return once(h.orm.Table("("+strings.Join(slices.Repeat([]string{"?"}, len(parts)), " UNION ALL ")+") AS tallied", parts...)), nil
}

func (row tallyRow) tally(question queries.Question) (t queries.Tally, err error) {
	t = queries.Tally{Rows: row.Records, Measured: row.Measured, Keys: make([]core.Value, len(question.GroupBy))}
	for i, field := range question.GroupBy {
		if field.Dated() {
			field.Type = core.DateType
		}
		if t.Keys[i], err = scanned(field, []*string{row.Label0, row.Label1, row.Label2}[i]); err != nil {
			return t, err
		}
	}
	if question.Fn != queries.Count {
		t.Value, err = scanned(question.Measure, row.Figure)
	}
	return t, err
}
