package pathquery

import (
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

// takesArrays reports whether a step applies to an array itself. In lax mode the others apply to its elements.
func takesArrays(step *jsonpath.Node) bool {
	switch step.Op {
	case jsonpath.EachElement, jsonpath.Subscripts, jsonpath.Descendants:
		return true
	default:
		return step.Op == jsonpath.Method && (step.Text == "type" || step.Text == "size")
	}
}

// misfit is the error for an item of the wrong shape, unless those are passed over.
func (e *Evaluator) misfit(code pgerr.Code, message string) error {
	if e.forgiving {
		return nil
	}
	return pgerr.New(code, "%s", message)
}

func (e *Evaluator) step(n *jsonpath.Node, rest []*jsonpath.Node, it Item) error {
	switch n.Op {
	case jsonpath.Member:
		return e.member(n.Text, rest, it)
	case jsonpath.EachMember:
		if !it.is(jsontext.Object) {
			return e.misfit(pgerr.SQLJSONObjectNotFound,
				"jsonpath wildcard member accessor can only be applied to an object")
		}
		return e.followEach(rest, it)
	case jsonpath.EachElement:
		if it.is(jsontext.Array) {
			return e.followEach(rest, it)
		}
		if e.isLax() {
			return e.follow(rest, it)
		}
		return e.misfit(pgerr.SQLJSONArrayNotFound, "jsonpath wildcard array accessor can only be applied to an array")
	case jsonpath.Subscripts:
		return e.subscripts(n.Args, rest, it)
	case jsonpath.Descendants:
		defer func(was bool) { e.forgiving = was }(e.forgiving)
		e.forgiving = true
		return e.descend(n, rest, it, 0)
	case jsonpath.Filter:
		return e.filter(n.Args[0], rest, it)
	default:
		return e.method(n, rest, it)
	}
}

func (e *Evaluator) member(key string, rest []*jsonpath.Node, it Item) error {
	switch member := it.Field(key); {
	case member != "":
		return e.follow(rest, Item{Value: member})
	case e.forgiving:
		return nil
	case it.is(jsontext.Object):
		return pgerr.New(pgerr.SQLJSONMemberNotFound, `JSON object does not contain key "%s"`, key)
	}
	return pgerr.New(pgerr.SQLJSONMemberNotFound, "jsonpath member accessor can only be applied to an object")
}

func (e *Evaluator) followEach(rest []*jsonpath.Node, container Item) error {
	for element := range container.Elements() {
		if err := e.follow(rest, Item{Value: element}); err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) filter(condition *jsonpath.Node, rest []*jsonpath.Node, it Item) error {
	outer := e.current
	e.current = it
	result, err := e.test(condition)
	e.current = outer
	if err != nil || result != yes {
		return err
	}
	return e.follow(rest, it)
}

// descend reads {last} alone as the scalars at any level below the first.
func (e *Evaluator) descend(n *jsonpath.Node, rest []*jsonpath.Node, it Item, level int) error {
	isLeaf := it.Kind().IsScalar()
	if level >= n.From || (isLeaf && level > 0 && n.From == jsonpath.LastLevel && n.To == n.From) {
		if err := e.follow(rest, it); err != nil {
			return err
		}
	}
	if isLeaf || level >= n.To {
		return nil
	}
	for element := range it.Elements() {
		if err := e.deeper(func() error { return e.descend(n, rest, Item{Value: element}, level+1) }); err != nil {
			return err
		}
	}
	return nil
}

// subscripts reads, in lax mode, any other item as an array of itself.
func (e *Evaluator) subscripts(bounds, rest []*jsonpath.Node, it Item) error {
	length, isArray := 1, it.is(jsontext.Array)
	if isArray {
		length = it.Len()
	} else if !e.isLax() {
		return e.misfit(pgerr.SQLJSONArrayNotFound, "jsonpath array accessor can only be applied to an array")
	}
	defer func(was int) { e.lastIndex = was }(e.lastIndex)
	for e.lastIndex = length - 1; len(bounds) > 0; bounds = bounds[2:] {
		from, err := e.index(bounds[0])
		to := from
		if err == nil && bounds[1] != nil {
			to, err = e.index(bounds[1])
		}
		if err == nil && (from < 0 || from > to || to >= length) {
			err = e.misfit(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is out of bounds")
		}
		for i := max(from, 0); err == nil && i <= min(to, length-1); i++ {
			element := it
			if isArray {
				element.Value = it.Element(i)
			}
			err = e.follow(rest, element)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) index(n *jsonpath.Node) (int, error) {
	defer e.dropFrom(len(e.found))
	items, err := e.collect(n, false)
	if err != nil {
		return 0, err
	}
	if !isOneNumber(items) {
		return 0, pgerr.New(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is not a single numeric value")
	}
	whole, err := items[0].Decimal().Round(0, decimal.TowardZero)
	index, fits := toInt32(whole)
	if err != nil || !fits {
		return 0, pgerr.New(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is out of integer range")
	}
	return int(index), nil
}

// origin is a document that items are parts of.
type origin struct {
	doc    jsonb.Value
	number int64
}

// identify numbers an object by its document and the place where it ends, which no other object shares.
func (o origin) identify(object jsonb.Value) int64 {
	const idsPerDocument = 10_000_000_000
	end := func(v jsonb.Value) int64 {
		return int64(uintptr(unsafe.Pointer(unsafe.StringData(string(v))))) + int64(len(v))
	}
	return o.number*idsPerDocument + end(o.doc) - end(object)
}

func (e *Evaluator) keyValues(rest []*jsonpath.Node, object Item) error {
	defer func(was origin) { e.base = was }(e.base)
	id := integer(e.base.identify(object.Value))
	for key, value := range object.Members() {
		var b jsonb.Builder
		b.Open(jsontext.Object)
		b.AddMember("id", id.Value)
		b.AddMember("key", jsonb.String(key))
		b.AddMember("value", value)
		b.Close()
		pair, err := b.Finish()
		if err != nil {
			return err
		}
		e.bases++
		e.base = origin{doc: pair, number: e.bases}
		if err := e.follow(rest, Item{Value: pair}); err != nil {
			return err
		}
	}
	return nil
}
