package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/overload"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// functionSource binds a function in FROM, or ROWS FROM. Either is LATERAL, said or not.
func (b *Binder) functionSource(from *pg.RangeFunction, s *scope) (*source, error) {
	for _, entry := range from.Functions {
		call := entry.GetList().Items[0].GetFuncCall()
		if format := b.fileArgs().FormatCalled(call); format != nil {
			return b.fileSource(format, call, from)
		}
	}
	calls, err := b.tableCalls(from, s)
	if err != nil {
		return nil, err
	}
	return b.expandedSource(calls, from.Alias, from.Ordinality)
}

func (b *Binder) expandedSource(calls []overload.TableCall, alias *pg.Alias, withOrdinality bool) (*source, error) {
	expand := &plan.Expand{Input: plan.OneRow()}
	it := &item{name: calls[0].Name}
	for _, call := range calls {
		if len(calls) == 1 && alias != nil {
			call.Name = alias.Aliasname
		}
		set, err := b.resolver().SetCall(call)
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

func (b *Binder) tableCalls(from *pg.RangeFunction, s *scope) (calls []overload.TableCall, err error) {
	defer s.Enter(inFromFunction)()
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
			calls = append(calls, overload.TableCall{
				Operand: value, Name: b.subqueryNames.OutputName(node), Definitions: pair[1].GetList().GetItems(),
			})
		}
	}
	if len(from.Coldeflist) == 0 {
		return calls, nil
	}
	if len(calls) > 1 || from.Ordinality || calls[0].Definitions != nil {
		return nil, pgerr.New(pgerr.SyntaxError,
			"a column definition list cannot follow several functions, WITH ORDINALITY or another list").
			WithHint("Put a separate column definition list for each function inside ROWS FROM().").
			At(tree.Start(from.Coldeflist[0]))
	}
	calls[0].Definitions = from.Coldeflist
	return calls, nil
}
