package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
)

// unkept runs statements without keeping them compiled. Callers can ask for
// endlessly many, which would leave no room for those that every call uses.
// PostgreSQL then also plans each for its own values.
type unkept struct{ conn }

func (u unkept) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	u.pool.queries.Add(1)
	if !u.pool.embedded {
		args = append([]any{pgx.QueryExecModeCacheDescribe}, args...)
	}
	return u.direct().QueryContext(ctx, query, args...)
}

func once(q *gorm.DB) *gorm.DB {
	if c, kept := q.Statement.ConnPool.(conn); kept {
		q.Statement.ConnPool = unkept{c}
	}
	return q
}

// meeting narrows a query to the rows that pass the filters.
func (c columns) meeting(q *gorm.DB, filters core.Filters) *gorm.DB {
	for _, condition := range filters {
		text, args := c.test(condition)
		if condition.Not { // NOT would drop the rows that have no value
			text = "(" + text + ") IS NOT TRUE"
		}
		q = once(q.Where("("+text+")", args...))
	}
	return q
}

func (c columns) test(condition core.Condition) (text string, args []any) {
	field, column := condition.Field, c.compared(condition.Field)
	if condition.Test == core.Missing {
		return column + " IS NULL", nil
	}
	first, last := condition.Operands[0].First, condition.Operands[0].Last
	like := func(before, after string) (string, []any) {
		return column + ` LIKE ? ESCAPE '\'`, []any{before + likeEscaper.Replace(first.Text) + after}
	}
	switch condition.Test {
	case core.Below:
		return column + " < ?", []any{bound(field, first)}
	case core.AtMost:
		return column + " <= ?", []any{bound(field, last)}
	case core.Above:
		return column + " > ?", []any{bound(field, last)}
	case core.AtLeast:
		return column + " >= ?", []any{bound(field, first)}
	case core.Contains:
		return like("%", "%")
	case core.Starts:
		return like("", "%")
	case core.Ends:
		return like("%", "")
	default:
	}
	if field.Type != core.TimeType {
		for _, operand := range condition.Operands {
			args = append(args, bound(field, operand.First))
		}
		key, found := c.standIn(field)
		if !found {
			return column + " IN ?", []any{args}
		}
		keys := make([]string, len(args))
		for i, operand := range condition.Operands {
			keys[i] = key.of(operand.First.Text)
		}
		return key.name + " IN ? AND " + column + " IN ?", []any{keys, args}
	}
	for _, operand := range condition.Operands {
		args = append(args, bound(field, operand.First), bound(field, operand.Last))
	}
	return strings.Join(slices.Repeat([]string{column + " BETWEEN ? AND ?"}, len(condition.Operands)), " OR "), args
}

// within narrows and orders a query as a window asks, short of its limit.
func (c columns) within(q *gorm.DB, w core.Window) *gorm.DB {
	terms := make([]string, len(w.Order))
	for i, key := range w.Order {
		if terms[i] = c.ordered(key.Field); key.Descending != w.Backwards {
			terms[i] += " DESC"
		}
		if key.Field.Optional && w.Backwards {
			terms[i] += " NULLS FIRST"
		} else if key.Field.Optional {
			terms[i] += " NULLS LAST"
		}
	}
	if q.Name() == "sqlite" && slices.ContainsFunc(w.Filters, c.namesRows) {
		terms[0] = "+" + terms[0] // or it would walk the whole firm in that order, to spare itself sorting these few
	}
	if q = q.Order(strings.Join(terms, ", ")); len(w.Sort) > 0 {
		q = once(q)
	}
	if w.From == nil {
		return q
	}
	text, args := c.beyond(w)
	return q.Where(text, args...)
}

// beyond is the condition that a row is fetched after the window's place.
func (c columns) beyond(w core.Window) (text string, args []any) {
	past := func(key core.SortKey) string {
		if key.Descending != w.Backwards {
			return " < "
		}
		return " > "
	}
	if !slices.ContainsFunc(w.Order, func(key core.SortKey) bool { return key.Field.Optional || key.Descending != w.Order[0].Descending }) {
		// Both databases can start an index scan from a comparison of whole rows.
		keys := make([]string, len(w.Order))
		for i, key := range w.Order {
			keys[i], args = c.ordered(key.Field), append(args, bound(key.Field, w.From[i]))
		}
		return "(" + strings.Join(keys, ", ") + ")" + past(w.Order[0]) + "(?" + strings.Repeat(", ?", len(keys)-1) + ")", args
	}
	text = "FALSE"
	for i, key := range slices.Backward(w.Order) {
		column, value := c.ordered(key.Field), bound(key.Field, w.From[i])
		later, level, own := column+past(key)+"?", column+" = ?", []any{value, value}
		switch {
		case !w.From[i].Set && w.Backwards:
			later, level, own = column+" IS NOT NULL", column+" IS NULL", nil
		case !w.From[i].Set:
			later, level, own = "FALSE", column+" IS NULL", nil
		case key.Field.Optional && !w.Backwards:
			later += " OR " + column + " IS NULL"
		}
		text, args = "("+later+" OR ("+level+" AND "+text+"))", append(own, args...)
	}
	return text, args
}
