package pathquery

import (
	"cmp"

	"qserver/internal/function/temporal/template"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

// Temporal returns the item of a date or time. A timestamptz shows in the given zone.
func Temporal(t *types.Type, word int64, zone *datetime.Zone) Item {
	var text []byte
	switch t.OID {
	case types.Date.OID:
		text = datetime.AppendDate(nil, word, datetime.Settings{})
	case types.Time.OID:
		text = datetime.AppendTime(nil, word)
	case types.TimeTZ.OID:
		text = datetime.AppendTimeTZ(nil, word)
		if _, offset := datetime.UnpackTimeTZ(word); offset%datetime.Hour == 0 {
			text = append(text, ":00"...)
		}
	case types.Timestamp.OID:
		text = datetime.AppendXSDTimestamp(nil, word, nil)
	default:
		text = datetime.AppendXSDTimestamp(nil, word, zone)
	}
	return Item{Value: jsonb.String(string(text)), Temporal: t.Base(), Word: word}
}

// isoTemplates are tried in turn where a method has no template.
var isoTemplates = func() []template.Template {
	templates := []template.Template{template.Compile("yyyy-mm-dd")}
	for _, date := range []string{"", "yyyy-mm-dd ", `yyyy-mm-dd"T"`} {
		for _, tail := range []string{".USTZ", "TZ", ".US", ""} {
			templates = append(templates, template.Compile(date+"HH24:MI:SS"+tail))
		}
	}
	return templates
}()

var temporalMethods = map[string]*types.Type{
	"date": types.Date, "time": types.Time, "time_tz": types.TimeTZ,
	"timestamp": types.Timestamp, "timestamp_tz": types.TimestampTZ,
}

func notRecognized(n *jsonpath.Node, text string) error {
	err := pgerr.New(pgerr.InvalidArgumentForSQLJSONDatetimeFunction, `%s format is not recognized: "%s"`, n.Text, text)
	if n.Text == "datetime" {
		return err.WithHint("Use a datetime template argument to specify the input data format.")
	}
	return err
}

func (e *Evaluator) toTemporal(n *jsonpath.Node, it Item) (Item, error) {
	if !it.is(jsontext.String) {
		return it, inapplicable(pgerr.InvalidArgumentForSQLJSONDatetimeFunction, n, "a string")
	}
	reading, err := e.read(n, it.Text())
	if err != nil {
		return it, err
	}
	from, word, err := valueOf(reading)
	to, zone := temporalMethods[n.Text], datetime.FixedZone(reading.Offset)
	switch {
	case err != nil || to == nil:
		return Temporal(from, word, zone), err
	case !converts(from, to):
		return it, notRecognized(n, it.Text())
	case !reading.HasOffset:
		zone = e.Env.TimeZone
	}
	if word, err = e.convert(from, to, word); err == nil && len(n.Args) > 0 {
		word, err = round(n, to, word)
	}
	return Temporal(to, word, zone), err
}

func (e *Evaluator) read(n *jsonpath.Node, text string) (template.Reading, error) {
	if n.Text == "datetime" && len(n.Args) > 0 {
		if e.templates[n] == nil {
			e.templates[n] = template.Compile(n.Args[0].Value.Text())
		}
		if err := e.templates[n].CheckStandard(); err != nil {
			return template.Reading{}, fatal{err}
		}
		return e.templates[n].ParseStandard(text)
	}
	for _, iso := range isoTemplates {
		if reading, err := iso.ParseStandard(text); err == nil {
			return reading, nil
		}
	}
	return template.Reading{}, notRecognized(n, text)
}

func valueOf(r template.Reading) (t *types.Type, word int64, err error) {
	switch {
	case !r.HasClock:
		return types.Date, r.Date, nil
	case !r.HasDate && r.HasOffset:
		return types.TimeTZ, datetime.PackTimeTZ(r.Clock, r.Offset), nil
	case !r.HasDate:
		return types.Time, r.Clock, nil
	}
	word, err = datetime.Join(r.Date, r.Clock-r.Offset, nil)
	if r.HasOffset {
		return types.TimestampTZ, word, err
	}
	return types.Timestamp, word, err
}

func hasDate(t *types.Type) bool { return !t.Is(types.Time) && !t.Is(types.TimeTZ) }

func hasZone(t *types.Type) bool { return t.Is(types.TimeTZ) || t.Is(types.TimestampTZ) }

func converts(from, to *types.Type) bool {
	return hasDate(from) == hasDate(to) || from.Is(types.TimestampTZ) || (from.Is(types.Timestamp) && to.Is(types.Time))
}

// convert casts between two types for which converts holds.
func (e *Evaluator) convert(from, to *types.Type, word int64) (int64, error) {
	zone := e.Env.TimeZone
	switch {
	case from.Is(to):
		return word, nil
	case hasZone(from) != hasZone(to) && !e.UsesZone:
		return 0, pgerr.New(pgerr.FeatureNotSupported,
			"cannot convert value from %s to %s without time zone usage", from.Name, to.Name).
			WithHint("Use *_tz() function for time zone support.")
	case from.Is(types.Time):
		return datetime.PackTimeTZ(word, zone.OffsetOfLocal(e.Env.DateSettings().Today()*datetime.Day+word)), nil
	case from.Is(types.TimeTZ):
		clock, _ := datetime.UnpackTimeTZ(word)
		return clock, nil
	}
	local, err := word, error(nil)
	if from.Is(types.Date) {
		local, err = datetime.TimestampOfDate(word)
	}
	if err != nil || !datetime.IsFinite(local) {
		return local, err
	}
	if from.Is(types.TimestampTZ) {
		local = zone.Local(word)
	}
	switch date, clock := datetime.Split(local); to.OID {
	case types.Date.OID:
		return date, nil
	case types.Time.OID:
		return clock, nil
	case types.TimeTZ.OID:
		return datetime.PackTimeTZ(clock, local-word), nil
	case types.TimestampTZ.OID:
		return datetime.Join(date, clock, zone)
	}
	return local, nil
}

func round(n *jsonpath.Node, t *types.Type, word int64) (int64, error) {
	precision, fits := toInt32(n.Args[0].Value.Decimal())
	switch {
	case !fits:
		return 0, outOfRange(pgerr.InvalidArgumentForSQLJSONDatetimeFunction, n, "time precision")
	case t.Is(types.TimeTZ):
		return datetime.RoundTimeTZ(word, precision), nil
	}
	return datetime.Round(word, precision), nil
}

// compareTemporal converts the plainer side to the other's type. What is then out of range is later than all but
// infinity.
func (e *Evaluator) compareTemporal(op types.CompareOp, a, b Item) (truth, error) {
	if hasDate(a.Temporal) != hasDate(b.Temporal) {
		return unknown, nil
	}
	if hasZone(a.Temporal) || b.Temporal.Is(types.Date) {
		op, a, b = op.Flipped(), b, a
	}
	word, err := e.convert(a.Temporal, b.Temporal, a.Word)
	if CanSuppress(err) {
		word, err = datetime.Infinity-1, nil
	}
	return truthOf(op.Holds(cmp.Compare(word, b.Word))), err
}
