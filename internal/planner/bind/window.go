package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/compound"
	"qserver/internal/planner/bind/frame"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// windowUses holds the windows of a query level.
type windowUses struct {
	// declared is the WINDOW clause.
	declared []*pg.WindowDef
	// nodes has one Window, without its input, for each partitioning and order in use.
	nodes []*plan.Window
	// locations has the place of each call, by its output.
	locations map[*plan.Column]int32
}

func (w *windowUses) declare(nodes []*pg.Node) error {
	for _, node := range nodes {
		def := node.GetWindowDef()
		if w.named(def.Name) != nil {
			return pgerr.New(pgerr.WindowingError, "window \"%s\" is already defined", def.Name).At(def.Location)
		}
		if def.Refname != "" && w.named(def.Refname) == nil {
			return missingWindow(def.Refname, def.Location)
		}
		w.declared = append(w.declared, def)
	}
	return nil
}

func missingWindow(name string, at int32) error {
	return pgerr.New(pgerr.UndefinedObject, "window \"%s\" does not exist", name).At(at)
}

func (w *windowUses) named(name string) *pg.WindowDef {
	if i := slices.IndexFunc(w.declared, func(def *pg.WindowDef) bool { return def.Name == name }); i >= 0 {
		return w.declared[i]
	}
	return nil
}

// among finds a window call among some columns.
func (w *windowUses) among(columns []*plan.Column) (at int32, found bool) {
	for _, column := range columns {
		if at, found := w.locations[column]; found {
			return at, true
		}
	}
	return tree.Nowhere, false
}

// inputs returns the place of each expression that the windows evaluate on their rows.
func (w *windowUses) inputs() (slots []*plan.Expr) {
	for _, node := range w.nodes {
		for i := range node.PartitionBy {
			slots = append(slots, &node.PartitionBy[i])
		}
		for i := range node.OrderBy {
			slots = append(slots, &node.OrderBy[i].Value)
		}
		for i := range node.Calls {
			call := &node.Calls[i]
			for j := range call.Args {
				slots = append(slots, &call.Args[j])
			}
			if call.Filter != nil {
				slots = append(slots, &call.Filter)
			}
		}
	}
	return slots
}

// namedWindows checks the WINDOW clause, whose entries may have errors even if nothing uses them.
func (b *Binder) namedWindows(k *block) error {
	for _, def := range k.scope.windows.declared {
		if _, _, err := b.window(def, k.scope); err != nil {
			return err
		}
	}
	return nil
}

func (b *Binder) windowCall(call *pg.FuncCall, bound plan.AggregateCall, s *scope) (plan.Expr, error) {
	if err := checkWindowCall(bound, s); err != nil {
		return nil, err.At(call.Location)
	}
	def := call.Over
	if def.Name != "" {
		def = s.windows.named(def.Name)
		if def == nil {
			return nil, missingWindow(call.Over.Name, call.Over.Location)
		}
	}
	window, frame, err := b.window(def, s)
	if err != nil {
		return nil, err
	}
	added := plan.WindowCall{AggregateCall: bound, Frame: frame, IgnoreNulls: b.statement.IgnoreNulls(call)}
	if added.IgnoreNulls && !bound.Function.Intrinsic.MayIgnoreNulls() {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"function %s does not allow IGNORE NULLS", bound.Function.Name).At(call.Location)
	}
	return s.windows.add(window, added, call.Location), nil
}

func checkWindowCall(call plan.AggregateCall, s *scope) *pgerr.Error {
	unimplemented := func(message string) *pgerr.Error { return pgerr.New(pgerr.FeatureNotSupported, "%s", message) }
	if at, nested := s.windows.among(freeColumns(inputsOf(call))); nested {
		return pgerr.New(pgerr.WindowingError, "window function calls cannot be nested").At(at)
	}
	switch {
	case call.Distinct:
		return unimplemented("DISTINCT is not implemented for window functions")
	case len(call.OrderBy) > 0:
		return unimplemented("aggregate ORDER BY is not implemented for window functions")
	case call.Filter != nil && call.Function.Kind != function.Aggregate:
		return unimplemented("FILTER is not implemented for non-aggregate window functions")
	case slices.ContainsFunc(call.Args, build.ReturnsSet):
		return unimplemented("window function calls cannot contain set-returning function calls").
			WithHint(compound.MoveToLateralHint)
	case !s.clause.windows:
		return pgerr.New(pgerr.WindowingError, "window functions are not allowed in %s", s.clause.name)
	}
	return nil
}

// add records a call, and returns its output, or that of an equal one.
func (w *windowUses) add(window *plan.Window, added plan.WindowCall, at int32) *plan.Column {
	i := slices.IndexFunc(w.nodes, func(node *plan.Window) bool {
		return slices.EqualFunc(node.PartitionBy, window.PartitionBy, plan.Equal) &&
			sameOrder(node.OrderBy, window.OrderBy)
	})
	if i < 0 {
		i, w.nodes = len(w.nodes), append(w.nodes, window)
	}
	for _, call := range w.nodes[i].Calls {
		if sameCall(call.AggregateCall, added.AggregateCall) &&
			frame.Same(call.Frame, added.Frame) && call.IgnoreNulls == added.IgnoreNulls {
			return call.Output
		}
	}
	if w.locations == nil {
		w.locations = map[*plan.Column]int32{}
	}
	w.nodes[i].Calls, w.locations[added.Output] = append(w.nodes[i].Calls, added), at
	return added.Output
}

// window binds a window definition.
func (b *Binder) window(def *pg.WindowDef, s *scope) (*plan.Window, plan.Frame, error) {
	partition, order, err := s.windows.inherited(def)
	if err != nil {
		return nil, plan.Frame{}, err
	}
	defer s.Enter(inWindow)()
	window := &plan.Window{}
	if window.OrderBy, err = lists.MapOrFail(order,
		func(node *pg.Node) (plan.SortKey, error) { return b.sortKey(node.GetSortBy(), s) }); err != nil {
		return nil, plan.Frame{}, err
	}
	window.PartitionBy, err = lists.MapOrFail(partition, func(node *pg.Node) (plan.Expr, error) {
		key, err := b.operand(node, s)
		if err != nil {
			return nil, err
		}
		if err := checkGroupable(key.Type(), key.At); err != nil {
			return nil, err
		}
		return b.coercer().Known(key)
	})
	if err != nil {
		return nil, plan.Frame{}, err
	}
	bounds, err := frame.Binder{Coercer: b.coercer(), Select: framedSelect{b, s}}.Bind(def, window)
	return window, bounds, err
}

// framedSelect implements frame.Select.
type framedSelect struct {
	binder *Binder
	level  *scope
}

var frameClauses = map[plan.FrameUnit]*clause{
	plan.FrameRows: inRowsFrame, plan.FrameRange: inRangeFrame, plan.FrameGroups: inGroupsFrame,
}

func (f framedSelect) Offset(node *pg.Node, unit plan.FrameUnit) (operand, error) {
	defer f.level.Enter(frameClauses[unit])()
	return f.binder.operand(node, f.level)
}

func (f framedSelect) Fixed(keyword string, value operand, t *types.Type) (plan.Expr, error) {
	return f.binder.fixedArgument(keyword, value, t, f.level)
}

// inherited returns a definition's PARTITION BY and ORDER BY, which may come from the window that it names.
func (w *windowUses) inherited(def *pg.WindowDef) (partition, order []*pg.Node, err error) {
	if def.Refname == "" {
		return def.PartitionClause, def.OrderClause, nil
	}
	base := w.named(def.Refname)
	if base == nil {
		return nil, nil, missingWindow(def.Refname, def.Location)
	}
	partition, order, err = w.inherited(base)
	refuse := func(format string) error {
		return pgerr.New(pgerr.WindowingError, format, def.Refname).At(def.Location)
	}
	switch {
	case len(def.PartitionClause) > 0:
		err = refuse("cannot override PARTITION BY clause of window \"%s\"")
	case len(def.OrderClause) > 0 && len(order) > 0:
		err = refuse("cannot override ORDER BY clause of window \"%s\"")
	case frame.IsWritten(base):
		err = refuse("cannot copy window \"%s\" because it has a frame clause")
	}
	return partition, slices.Concat(order, def.OrderClause), err
}

// computeWindows puts the level's Window nodes above input. As in PostgreSQL,
// the first written is computed last, so that rows mostly come out in its order.
func (b *Binder) computeWindows(k *block, input plan.Node) plan.Node {
	input = b.builder().ExpandSets(input, k.scope.windows.inputs()...)
	for _, window := range slices.Backward(k.scope.windows.nodes) {
		window.Input, input, k.order = input, window, unordered
	}
	return input
}
