package jsonl

import (
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// output turns a key's values into a column.
type output struct {
	column
	env    *types.Env
	values *vector.Vector
	// pending is the value that the current document has, if any. Of two, the last counts, as in jsonb.
	pending jsontext.Value
	// accepted is what may be read as the type. The cast from text would also take what loses a zone or a time of day.
	accepted  shapes
	shapeOf   func(jsontext.Value) shapes
	parseWord types.WordParser
	// notify is told of the first value that is rounded. It is nil after that, and for types that round none.
	notify func(*pgerr.Error)
}

func newOutput(c column, env *types.Env, notify func(*pgerr.Error)) *output {
	out := &output{
		column: c, env: env, values: vector.New(c.Type),
		accepted: anyShape, shapeOf: shapeOf, parseWord: c.Type.WordParser(env),
	}
	if c.isGuessed && !c.Type.Is(types.Text) {
		out.accepted = heldBy(c.Type)
	}
	if c.Type.Is(types.Float8) {
		out.shapeOf = exactShapeOf
	}
	if c.Type.Rep != types.RepBytes && !c.Type.IsInteger() {
		out.notify = notify
	}
	return out
}

func (o *output) appendPending() error {
	value := types.Null()
	if o.pending != "" && o.pending[0] != 'n' {
		var err error
		if value, err = o.convert(o.pending); err != nil {
			return err
		}
	}
	o.values.AppendValue(value)
	o.pending = ""
	return nil
}

func (o *output) convert(value jsontext.Value) (types.Value, error) {
	if o.accepted != anyShape && o.shapeOf(value)&^o.accepted != 0 {
		return types.Value{}, pgerr.New(pgerr.InvalidTextRepresentation,
			"%s does not fit the type %s, which was guessed from the first rows",
			textfile.Excerpt(string(value)), o.Type)
	}
	text, err := fileformat.TextOfJSON(o.Type, value)
	if err != nil {
		return types.Value{}, err
	}
	if !o.isGuessed && o.Type.Category == types.CategoryDateTime && isAmbiguousDate(text) {
		return types.Value{}, pgerr.New(pgerr.InvalidDatetimeFormat,
			`"%s" does not start with its year`, textfile.Excerpt(text)).
			WithDetail("Read the column as text, and give its format to to_date or to_timestamp.")
	}
	if !o.isGuessed && o.losesPartOf(text) {
		return types.Value{}, pgerr.New(pgerr.InvalidDatetimeFormat,
			`"%s" would lose its time of day or its offset from UTC as %s`, textfile.Excerpt(text), o.Type).
			WithDetail("Read the column as timestamptz or timestamp, and cast it.")
	}
	if o.Type.IsInteger() && !o.isGuessed {
		// Data frames write 12 as 12.0 in a column that has a NULL.
		if whole, fraction, _ := strings.Cut(text, "."); strings.Trim(fraction, "0") == "" {
			text = whole
		}
	}
	parsed, err := o.parse(text)
	if err == nil && o.notify != nil {
		if notice := o.rounding(text, parsed); notice != nil {
			o.notify(notice)
			o.notify = nil
		}
	}
	return parsed, err
}

func (o *output) parse(text string) (types.Value, error) {
	if o.parseWord != nil {
		if word, scale, ok := o.parseWord(text); ok {
			return types.Value{Word: word, High: scale}, nil
		}
	}
	return o.Type.ParseText(text, o.env)
}

// losesPartOf reports whether the column's type would drop something of an ISO 8601 time, as the cast from text does
// without a word.
func (o *output) losesPartOf(text string) bool {
	isDate := o.Type.Is(types.Date)
	if (!isDate && !o.Type.Is(types.Timestamp)) || stringShape(text)&(localTime|zonedTime) == 0 {
		return false
	}
	dropped := text[len("yyyy-mm-ddT"):]
	if !isDate {
		dropped = strings.TrimLeft(dropped, "0123456789:.")
	}
	return strings.ContainsAny(dropped, "123456789")
}

// isAmbiguousDate reports whether a text starts as 03/04 does, which DateStyle would settle without a word.
func isAmbiguousDate(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	digits := len(text) - len(rest)
	return digits > 0 && digits <= 2 && len(rest) > 1 &&
		strings.IndexByte("/.-", rest[0]) >= 0 && rest[1] >= '0' && rest[1] <= '9'
}
