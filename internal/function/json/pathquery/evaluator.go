// Package pathquery runs SQL/JSON paths over jsonb documents.
//
// Each item is pushed through the remaining steps as soon as it is found, so a
// test for existence stops at the first, and the items found before an error
// are kept. Items share the document's memory.
package pathquery

import (
	"errors"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/pattern/regex"
	"qserver/internal/function/temporal/template"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsonpath"
	"qserver/internal/types/jsontext"
)

// Item is a JSON value, or a date or time. That is also held as the string that it becomes in a result.
type Item struct {
	jsonb.Value
	// Temporal is the type of a date or time, and Word its value.
	Temporal *types.Type
	Word     int64
}

func (it Item) is(kind jsontext.Kind) bool { return it.Temporal == nil && it.Kind() == kind }

// Evaluator runs paths for one goroutine, and keeps the latest one parsed.
type Evaluator struct {
	*function.Call
	// UsesZone allows the conversions that depend on TimeZone.
	UsesZone bool
	// Variable returns the value of a variable, which is empty if there is none.
	Variable func(name string) Item

	text      string
	path      *jsonpath.Path
	regexps   map[*jsonpath.Node]*regex.Regexp
	templates map[*jsonpath.Node]template.Template

	root    jsonb.Value
	current Item
	// lastIndex is what "last" stands for.
	lastIndex int
	// forgiving passes over items of the wrong shape: in lax mode, and after .** in either.
	forgiving bool
	// base is the document that the items come from, and bases counts those so far. Both serve keyvalue().
	base  origin
	bases int64

	// found is a stack: the results, and above them the operands being worked on.
	found []Item
	// stopsAtFirst is set while any one item answers the question.
	stopsAtFirst  bool
	depth, visits int
}

const (
	maxDepth             = 50_000
	visitsPerCancelCheck = 1024
)

// errFoundOne unwinds a search that stops at the first item.
var errFoundOne = errors.New("found an item")

// fatal marks a data exception that is the path's fault, and so is never suppressed.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// CanSuppress reports whether an error is one that "silent" and ON ERROR hide.
func CanSuppress(err error) bool {
	return err != nil && !errors.As(err, new(fatal)) && strings.HasPrefix(string(pgerr.From(err).Code), "22")
}

// Query returns the items that a path finds, even with an error. They are good until the next call.
func (e *Evaluator) Query(path string, doc jsonb.Value) ([]Item, error) {
	if err := e.start(path, doc); err != nil {
		return nil, err
	}
	return e.collect(e.path.Root, false)
}

// Exists reports whether a path finds any item.
func (e *Evaluator) Exists(path string, doc jsonb.Value) (bool, error) {
	if err := e.start(path, doc); err != nil {
		return false, err
	}
	return e.exists(e.path.Root)
}

func (e *Evaluator) start(text string, doc jsonb.Value) error {
	if e.path == nil || text != e.text {
		e.path, e.text = nil, strings.Clone(text)
		e.regexps, e.templates = map[*jsonpath.Node]*regex.Regexp{}, map[*jsonpath.Node]template.Template{}
		path, err := jsonpath.Parse(e.text)
		if err == nil {
			err = e.compileRegexps(path.Root)
		}
		if err != nil {
			return fatal{err}
		}
		e.path = path
	}
	e.root, e.found, e.forgiving, e.bases = doc, e.found[:0], e.isLax(), 1
	return nil
}

func (e *Evaluator) isLax() bool { return !e.path.IsStrict }

// collect pushes the items of an expression on the stack, and returns them.
func (e *Evaluator) collect(n *jsonpath.Node, stopsAtFirst bool) ([]Item, error) {
	start, outer, base := len(e.found), e.stopsAtFirst, e.base
	e.stopsAtFirst = stopsAtFirst
	err := e.head(n)
	e.stopsAtFirst, e.base = outer, base
	return e.found[start:], err
}

// operand is collect that, in lax mode, gives the elements of each array in its place.
func (e *Evaluator) operand(n *jsonpath.Node) ([]Item, error) {
	items, err := e.collect(n, false)
	if err != nil || !e.isLax() {
		return items, err
	}
	start := len(e.found)
	for _, it := range items {
		if !it.is(jsontext.Array) {
			e.found = append(e.found, it)
			continue
		}
		for element := range it.Elements() {
			if err := e.push(Item{Value: element}); err != nil {
				return nil, err
			}
		}
	}
	return e.found[start:], nil
}

func (e *Evaluator) push(it Item) error {
	e.found = append(e.found, it)
	return e.ReserveList(len(e.found))
}

func (e *Evaluator) dropFrom(height int) { e.found = e.found[:height] }

// exists looks at all items in strict mode, where a later one may be an error.
func (e *Evaluator) exists(n *jsonpath.Node) (bool, error) {
	defer e.dropFrom(len(e.found))
	items, err := e.collect(n, e.isLax())
	if errors.Is(err, errFoundOne) {
		return true, nil
	}
	return len(items) > 0, err
}

func (e *Evaluator) head(n *jsonpath.Node) (err error) {
	var it Item
	switch n.Op {
	case jsonpath.Literal:
		it.Value = n.Value
	case jsonpath.Root:
		it.Value, e.base = e.root, origin{doc: e.root}
	case jsonpath.Current:
		it = e.current
	case jsonpath.Last:
		it = integer(int64(e.lastIndex))
	case jsonpath.Variable:
		it = e.Variable(n.Text)
		if it.Value == "" {
			return pgerr.New(pgerr.UndefinedObject, `could not find jsonpath variable "%s"`, n.Text)
		}
		e.base = origin{doc: it.Value, number: 1}
	case jsonpath.Sign:
		return e.signed(n)
	case jsonpath.Sum, jsonpath.Product:
		it, err = e.arithmetic(n)
	default:
		var result truth
		result, err = e.test(n)
		it.Value = [...]jsonb.Value{no: jsonb.False, unknown: jsonb.Null, yes: jsonb.True}[result]
	}
	if err != nil {
		return err
	}
	return e.follow(n.Steps, it)
}

// follow sends an item through some steps.
func (e *Evaluator) follow(steps []*jsonpath.Node, it Item) error {
	e.visits++
	if e.visits%visitsPerCancelCheck == 0 && e.Ctx.Err() != nil {
		return e.Ctx.Err()
	}
	switch {
	case len(steps) == 0 && e.stopsAtFirst:
		return errFoundOne
	case len(steps) == 0 && len(e.found) > types.MaxArrayElems/4:
		return jsonb.ErrTooLarge
	case len(steps) == 0:
		return e.push(it)
	case !e.isLax() || !it.is(jsontext.Array) || takesArrays(steps[0]):
		return e.deeper(func() error { return e.step(steps[0], steps[1:], it) })
	}
	for element := range it.Elements() {
		if err := e.deeper(func() error { return e.step(steps[0], steps[1:], Item{Value: element}) }); err != nil {
			return err
		}
	}
	return nil
}

func (e *Evaluator) deeper(run func() error) error {
	if e.depth >= maxDepth {
		return jsonpath.ErrTooDeep
	}
	e.depth++
	err := run()
	e.depth--
	return err
}
