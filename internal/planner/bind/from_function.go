package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// tableCall is one function in FROM.
type tableCall struct {
	operand
	name string
	// definitions is its column definition list.
	definitions []*pg.Node
}

// functionSource binds a function in FROM, or ROWS FROM. Either is LATERAL, said or not.
func (b *Binder) functionSource(from *pg.RangeFunction, s *scope) (*source, error) {
	for _, entry := range from.Functions {
		call := entry.GetList().Items[0].GetFuncCall()
		if format := b.formatCalled(call); format != nil {
			return b.fileSource(format, call, from)
		}
	}
	calls, err := b.tableCalls(from, s)
	if err != nil {
		return nil, err
	}
	return b.expandedSource(calls, from.Alias, from.Ordinality)
}

func (b *Binder) expandedSource(calls []tableCall, alias *pg.Alias, withOrdinality bool) (*source, error) {
	expand := &plan.Expand{Input: plan.OneRow()}
	it := &item{name: calls[0].name}
	for _, call := range calls {
		if len(calls) == 1 && alias != nil {
			call.name = alias.Aliasname
		}
		set, err := b.setCall(call)
		if err != nil {
			return nil, err
		}
		expand.Calls = append(expand.Calls, set)
	}
	if withOrdinality {
		expand.Ordinality = b.columns.New("ordinality", types.Int8)
	}
	for _, column := range expand.Columns() {
		it.attributes = append(it.attributes, attribute{name: column.Name, column: column})
	}
	it.scalar = len(it.attributes) == 1 && !expand.Calls[0].Spread
	if t := expand.Calls[0].Value.Type(); t.Category == types.CategoryComposite && len(calls) == 1 && !withOrdinality {
		it.rowType = t
	}
	return &source{node: expand, items: []*item{it}, order: givenOrder, isFunction: true}, it.nameColumns(alias)
}

// nameColumns applies the alias of a function, to its columns too.
func (it *item) nameColumns(alias *pg.Alias) error {
	err := it.applyAlias(alias, "table")
	for _, attr := range it.attributes {
		attr.column.Table, attr.column.Name = it.name, attr.name
	}
	return err
}

func (b *Binder) tableCalls(from *pg.RangeFunction, s *scope) (calls []tableCall, err error) {
	defer s.enter(inFromFunction)()
	s.lateral = true
	defer func() { s.lateral = false }()
	for _, entry := range from.Functions {
		pair := entry.GetList().Items
		for _, node := range tree.SplitUnnest(pair[0]) {
			value, err := b.operand(node, s)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(plan.Args(value.Expr), build.ReturnsSet) {
				return nil, pgerr.New(pgerr.FeatureNotSupported,
					"set-returning functions must appear at top level of FROM").At(value.At)
			}
			calls = append(calls, tableCall{value, b.subqueryNames.OutputName(node), pair[1].GetList().GetItems()})
		}
	}
	if len(from.Coldeflist) == 0 {
		return calls, nil
	}
	if len(calls) > 1 || from.Ordinality || calls[0].definitions != nil {
		return nil, pgerr.New(pgerr.SyntaxError, "a column definition list cannot follow several functions, WITH ORDINALITY or another list").
			WithHint("Put a separate column definition list for each function inside ROWS FROM().").
			At(tree.Start(from.Coldeflist[0]))
	}
	calls[0].definitions = from.Coldeflist
	return calls, nil
}

func (b *Binder) setCall(call tableCall) (set plan.SetCall, err error) {
	if set.Value, err = b.coercer().Known(call.operand); err != nil {
		return set, err
	}
	if set.Value, err = b.withDefinedColumns(set.Value, call); err != nil {
		return set, err
	}
	t := set.Value.Type()
	if set.Spread = t.IsRecord(); set.Spread {
		for _, field := range t.Fields {
			set.Output = append(set.Output, b.columns.New(field.Name, field.Type))
		}
		return set, nil
	}
	name := call.name
	if resolved, ok := set.Value.(*plan.Call); ok && resolved.Function.ResultName != "" {
		name = resolved.Function.ResultName
	}
	set.Output = []*plan.Column{b.columns.New(name, t)}
	return set, nil
}

// withDefinedColumns gives a function that returns plain "record" the fields that its column definition list names.
func (b *Binder) withDefinedColumns(value plan.Expr, call tableCall) (plan.Expr, error) {
	t := value.Type()
	resolved, isCall := value.(*plan.Call)
	needsList := isCall && t.IsRecord() && t.Fields == nil
	// A polymorphic function such as unnest may give records whose fields a list names, and so may the body of a user's.
	mayRename := t.Is(types.Record) && (!isCall || resolved.Function.Result == nil || resolved.Function.Result.IsPolymorphic())
	refuse := func(message string) error { return pgerr.New(pgerr.SyntaxError, "%s", message).At(call.At) }
	switch {
	case call.definitions == nil && needsList:
		return nil, refuse("a column definition list is required for functions returning \"record\"")
	case call.definitions == nil:
		return value, nil
	case !t.IsRecord():
		return nil, refuse("a column definition list is only allowed for functions returning \"record\"")
	case t.Category == types.CategoryComposite:
		return nil, refuse("a column definition list is redundant for a function returning a named composite type")
	case !needsList && !mayRename:
		return nil, refuse("a column definition list is redundant for a function with OUT parameters")
	}
	fields, err := b.names().DefinedFields(call.definitions)
	if err != nil {
		return nil, err
	}
	if !needsList && !slices.EqualFunc(fields, t.Fields, func(a, b types.Field) bool { return a.Type.Is(b.Type) }) {
		return nil, pgerr.New(pgerr.DatatypeMismatch, "function return row and query-specified return row do not match")
	}
	if !isCall {
		return &plan.Call{Function: construct.Relabel, Args: []plan.Expr{value}, DataType: types.RecordOf(fields)}, nil
	}
	return &plan.Call{Function: resolved.Function, Args: resolved.Args, DataType: types.RecordOf(fields)}, nil
}
