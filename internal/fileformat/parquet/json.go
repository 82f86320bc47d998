package parquet

import (
	"math"

	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
)

// defaultEnv has the settings under which files hold text. Nothing changes it.
var defaultEnv = types.DefaultEnv()

// jsonBuilder adds values to a document as to_jsonb does, in UTC.
type jsonBuilder struct {
	jsonb.Builder
	inner   jsonb.Builder
	scratch []byte
}

// text returns a string that is good until the next call.
func (b *jsonBuilder) text(t *types.Type, value types.Value) string {
	switch {
	case t.Is(types.Timestamp):
		b.scratch = datetime.AppendXSDTimestamp(b.scratch[:0], value.Word, nil)
	case t.Is(types.TimestampTZ):
		b.scratch = datetime.AppendXSDTimestamp(b.scratch[:0], value.Word, datetime.UTC)
	case t.Is(types.Bool):
		return jsonb.Bool(value.Bool()).Text()
	default:
		b.scratch = t.AppendText(b.scratch[:0], value, defaultEnv)
	}
	return types.AsText(b.scratch)
}

func (b *jsonBuilder) addScalar(t *types.Type, value types.Value) error {
	switch {
	case value.Null:
		b.Add(jsonb.Null)
	case t.Is(types.Bool):
		b.Add(jsonb.Bool(value.Bool()))
	case t.IsInteger():
		b.Add(jsonb.Number(decimal.FromInt(value.Word)))
	case t.Is(types.Numeric) && value.Decimal().IsFinite():
		b.Add(jsonb.Number(value.Decimal()))
	case t.Is(types.JSON), t.Is(types.JSONB), t.Rep == types.RepFloat && math.Abs(value.Float()) <= math.MaxFloat64:
		parsed, err := b.inner.Parse(b.text(t, value))
		if err != nil {
			return err
		}
		b.Add(parsed)
	default:
		b.Add(jsonb.String(b.text(t, value)))
	}
	return nil
}
