package core

import (
	"cmp"
	"encoding/json"
	"strconv"
	"time"
)

// Value is what a model's field holds, in a form that compares. The zero Value is none.
type Value struct {
	Set bool
	// Number is cents, thousandths of a percent, days or microseconds since 1970, or 1 for yes.
	Number int64
	Text   string
}

// TextValue is the value of text, a choice or an id.
func TextValue[S ~string](s S) Value { return Value{Set: true, Text: string(s)} }

// NumberValue is the value of an integer, an amount or a rate.
func NumberValue[N ~int | ~int64](n N) Value { return Value{Set: true, Number: int64(n)} }

// DateValue is the value of a day.
func DateValue(d Date) Value { return NumberValue(int64(d.days)) }

// TimeValue is the value of an instant.
func TimeValue(t time.Time) Value { return NumberValue(t.UnixMicro()) }

// BooleanValue is the value of a yes or no.
func BooleanValue(yes bool) Value {
	if yes {
		return NumberValue(1)
	}
	return NumberValue(0)
}

// Date is the inverse of DateValue.
func (v Value) Date() Date { return Date{}.AddDays(int(v.Number)) }

// Time is the inverse of TimeValue.
func (v Value) Time() time.Time { return time.UnixMicro(v.Number).UTC() }

// Compare orders two values of one field, text by its bytes.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Number, other.Number), cmp.Compare(v.Text, other.Text))
}

// JSON writes a value of the field as replies have it.
func (f ModelField) JSON(v Value) json.RawMessage {
	text := v.Text
	switch {
	case !v.Set:
		return json.RawMessage("null")
	case f.Type == BooleanType:
		return strconv.AppendBool(nil, v.Number != 0)
	case f.Type == IntegerType:
		return strconv.AppendInt(nil, v.Number, 10)
	case f.Type == MoneyType:
		return json.RawMessage(Money(v.Number).Decimal())
	case f.Type == PercentType:
		return json.RawMessage(Percent(v.Number).Decimal())
	case f.Type == DateType:
		text = v.Date().String()
	case f.Type == TimeType:
		text = v.Time().Format(time.RFC3339Nano)
	}
	quoted, _ := json.Marshal(text) //nolint:errchkjson // strings always encode
	return quoted
}
