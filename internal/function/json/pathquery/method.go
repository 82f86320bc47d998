package pathquery

import (
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

func number(d decimal.Decimal, err error) (Item, error) { return Item{Value: jsonb.Number(d)}, err }

func integer(n int64) Item { return Item{Value: jsonb.Number(decimal.FromInt(n))} }

func isOneNumber(items []Item) bool { return len(items) == 1 && items[0].is(jsontext.Number) }

func toInt32(d decimal.Decimal) (int32, bool) {
	n, fits := d.Int64()
	return int32(n), fits && n == int64(int32(n))
}

var operations = map[string]func(a, b decimal.Decimal) (decimal.Decimal, error){
	"+": decimal.Decimal.Add, "-": decimal.Decimal.Sub, "*": decimal.Decimal.Mul,
	"/": decimal.Decimal.Div, "%": decimal.Decimal.Mod,
}

func (e *Evaluator) arithmetic(n *jsonpath.Node) (_ Item, err error) {
	defer e.dropFrom(len(e.found))
	var sides [2][]Item
	for i, arg := range n.Args {
		if sides[i], err = e.operand(arg); err != nil {
			return Item{}, err
		}
	}
	for i, name := range [...]string{"left", "right"} {
		if !isOneNumber(sides[i]) {
			return Item{}, pgerr.New(pgerr.SingletonSQLJSONItemRequired,
				"%s operand of jsonpath operator %s is not a single numeric value", name, n.Text)
		}
	}
	return number(operations[n.Text](sides[0][0].Decimal(), sides[1][0].Decimal()))
}

func (e *Evaluator) signed(n *jsonpath.Node) error {
	height := len(e.found)
	items, err := e.operand(n.Args[0])
	items = slices.Clone(items)
	e.dropFrom(height)
	for i := 0; err == nil && i < len(items); i++ {
		switch it := items[i]; {
		case it.is(jsontext.Number):
			if n.Text == "-" {
				it.Value = jsonb.Number(it.Decimal().Neg())
			}
			err = e.follow(n.Steps, it)
		case !e.stopsAtFirst || len(n.Steps) > 0:
			err = pgerr.New(pgerr.SQLJSONNumberNotFound,
				"operand of unary jsonpath operator %s is not a numeric value", n.Text)
		}
	}
	return err
}

func inapplicable(code pgerr.Code, n *jsonpath.Node, wanted string) error {
	return pgerr.New(code, "jsonpath item method .%s() can only be applied to %s", n.Text, wanted)
}

func (e *Evaluator) method(n *jsonpath.Node, rest []*jsonpath.Node, it Item) error {
	switch {
	case n.Text == "keyvalue" && it.is(jsontext.Object):
		return e.keyValues(rest, it)
	case n.Text == "size" && !it.is(jsontext.Array) && !e.isLax():
		return e.misfit(pgerr.SQLJSONArrayNotFound, "jsonpath item method .size() can only be applied to an array")
	}
	result, err := e.apply(n, it)
	if err != nil {
		return err
	}
	return e.follow(rest, result)
}

// apply computes a method that gives one item.
func (e *Evaluator) apply(n *jsonpath.Node, it Item) (Item, error) {
	switch n.Text {
	case "keyvalue":
		return it, inapplicable(pgerr.SQLJSONObjectNotFound, n, "an object")
	case "size":
		if it.is(jsontext.Array) {
			return integer(int64(it.Len())), nil
		}
		return integer(1), nil
	case "type":
		if it.Temporal != nil {
			return Item{Value: jsonb.String(it.Temporal.SQLName)}, nil
		}
		return Item{Value: jsonb.String(it.Kind().String())}, nil
	case "string":
		if it.is(jsontext.Null) || !it.Kind().IsScalar() {
			return it, inapplicable(pgerr.NonNumericSQLJSONItem, n, "a boolean, string, numeric, or datetime value")
		}
		return Item{Value: jsonb.String(it.Text())}, nil
	case "abs", "floor", "ceiling":
		return rounded(n, it)
	case "boolean":
		return e.toBoolean(n, it)
	}
	if t, ok := numberMethods[n.Text]; ok {
		return e.toNumber(n, it, t)
	}
	return e.toTemporal(n, it)
}

func rounded(n *jsonpath.Node, it Item) (Item, error) {
	switch {
	case !it.is(jsontext.Number):
		return it, inapplicable(pgerr.NonNumericSQLJSONItem, n, "a numeric value")
	case n.Text == "abs":
		return number(it.Decimal().Abs(), nil)
	case n.Text == "floor":
		return number(it.Decimal().Round(0, decimal.Floor))
	}
	return number(it.Decimal().Round(0, decimal.Ceiling))
}

func invalidArgument(n *jsonpath.Node, it Item, t *types.Type) error {
	return pgerr.New(pgerr.NonNumericSQLJSONItem,
		`argument "%s" of jsonpath item method .%s() is invalid for type %s`, it.Text(), n.Text, t)
}

func (e *Evaluator) toBoolean(n *jsonpath.Node, it Item) (Item, error) {
	t := types.Bool
	switch {
	case it.is(jsontext.Number):
		t = types.Int4
	case !it.is(jsontext.Boolean) && !it.is(jsontext.String):
		return it, inapplicable(pgerr.NonNumericSQLJSONItem, n, "a boolean, string, or numeric value")
	}
	value, err := t.ParseText(it.Text(), e.Env)
	if err != nil || strings.Trim(it.Text(), decimal.Whitespace) != it.Text() {
		return it, invalidArgument(n, it, types.Bool)
	}
	return Item{Value: jsonb.Bool(value.Bool())}, nil
}

var numberMethods = map[string]*types.Type{
	"bigint": types.Int8, "integer": types.Int4, "double": types.Float8,
	"number": types.Numeric, "decimal": types.Numeric,
}

func (e *Evaluator) toNumber(n *jsonpath.Node, it Item, t *types.Type) (Item, error) {
	text, isNumber := it.Text(), it.is(jsontext.Number)
	switch {
	case !isNumber && !it.is(jsontext.String):
		return it, inapplicable(pgerr.NonNumericSQLJSONItem, n, "a string or numeric value")
	case isNumber && t.IsInteger():
		if whole, err := it.Decimal().Round(0, decimal.HalfAwayFromZero); err == nil {
			text = whole.String()
		}
	}
	value, err := t.ParseText(text, e.Env)
	result := value.Decimal()
	switch {
	case err != nil:
		return it, invalidArgument(n, it, t)
	case t.Is(types.Float8) && isNumber:
		return it, nil
	case t.Is(types.Float8):
		result = decimal.FromFloat(value.Float(), decimal.Float8Digits)
	}
	if !result.IsFinite() {
		return it, pgerr.New(pgerr.NonNumericSQLJSONItem,
			"NaN or Infinity is not allowed for jsonpath item method .%s()", n.Text)
	}
	if len(n.Args) > 0 {
		return fitted(n, it, result)
	}
	return number(result, nil)
}

// fitted applies the precision and scale of decimal().
func fitted(n *jsonpath.Node, it Item, d decimal.Decimal) (Item, error) {
	limits := make([]int32, len(n.Args))
	for i, arg := range n.Args {
		var fits bool
		if limits[i], fits = toInt32(arg.Value.Decimal()); !fits {
			return it, outOfRange(pgerr.NonNumericSQLJSONItem, n, [...]string{"precision", "scale"}[i])
		}
	}
	t, err := types.Numeric.Modified(limits)
	if err != nil {
		return it, fatal{err}
	}
	if d, err = d.Fit(t.NumericLimits()); err != nil {
		return it, invalidArgument(n, it, types.Numeric)
	}
	return number(d, nil)
}

func outOfRange(code pgerr.Code, n *jsonpath.Node, argument string) error {
	return pgerr.New(code, "%s of jsonpath item method .%s() is out of range for type integer", argument, n.Text)
}
