package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function/sampling"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/secure"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// sampledSource binds TABLESAMPLE as a filter on the IDs of a table's rows.
func (b *Binder) sampledSource(sample *pg.RangeTableSample, s *scope) (*source, error) {
	src, err := b.namedSource(sample.Relation.GetRangeVar())
	if err != nil {
		return nil, err
	}
	if relation := src.top().relation; relation == nil || relation.Kind == catalog.View {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"TABLESAMPLE clause can only be applied to tables and materialized views").At(tree.Start(sample.Relation))
	}
	if system.Holds(src.top().relation.ID) {
		return nil, pgerr.Unsupported("TABLESAMPLE on a system catalog").At(tree.Start(sample.Relation))
	}
	name := tree.LastName(sample.Method)
	method := sampling.Methods[name]
	switch {
	case method == nil:
		return nil, pgerr.New(pgerr.UndefinedObject, "tablesample method %s does not exist", name).At(sample.Location)
	case len(sample.Args) != 1:
		return nil, pgerr.New(pgerr.InvalidTablesampleArgument,
			"tablesample method %s requires 1 argument, not %d", name, len(sample.Args)).At(sample.Location)
	}
	percent, err := b.fixedValue(sample.Args[0], types.Float4, s, inSample, "TABLESAMPLE")
	if err != nil {
		return nil, err
	}
	seed, err := b.fixedValue(sample.Repeatable, types.Float8, s, inSample, "REPEATABLE")
	if err != nil {
		return nil, err
	}
	scan := secure.ScanOf(src.node)
	test := &plan.Call{
		Function: method, Args: []plan.Expr{b.builder().HiddenColumn(scan, build.RowIDColumn), percent},
		DataType: types.Bool,
	}
	if seed != nil {
		test.Args = append(test.Args, seed)
	}
	src.node = build.Filtered(src.node, test)
	return src, nil
}
