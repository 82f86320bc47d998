package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
)

// maxArguments is PostgreSQL's limit for a function.
const maxArguments = 100

func (b *Binder) call(call *pg.FuncCall, s *scope) (plan.Expr, error) {
	site := &callSite{Written: tree.Dotted(call.Funcname), At: call.Location, IsWritten: true}
	var err error
	if site.Schema, site.Name, err = b.names().QualifiedName(call.Funcname, call.Location); err != nil {
		return nil, err
	}
	if call.Over == nil && slices.ContainsFunc(b.resolver().Overloads(site),
		func(f *function.Function) bool { return f.Kind == function.Aggregate }) {
		defer func(was bool) { s.inAggregate = was }(s.inAggregate)
		s.inAggregate = true
	}
	if err := b.bindArguments(site, call, s); err != nil {
		return nil, err
	}
	return b.applyCall(call, site, s)
}

// applyCall binds a call whose arguments have been bound.
func (b *Binder) applyCall(call *pg.FuncCall, site *callSite, s *scope) (plan.Expr, error) {
	if cast, err := b.resolver().CastInDisguise(site); cast != nil || err != nil {
		return cast, err
	}
	resolve := b.resolver().ResolveCall
	if call.FuncVariadic {
		resolve = b.resolver().SpreadCall
	}
	resolved, err := resolve(site)
	if err != nil {
		if field := fieldAsCall(call, site); field != nil {
			return field, nil
		}
		return nil, err
	}
	denial := b.denial(b.userFunctions[resolved.Function], site.Chosen.Function, s.clause)
	switch kind := resolved.Function.Kind; {
	case kind == function.Aggregate || kind == function.Window:
		return b.aggregateOrWindow(call, site, resolved, s)
	case tree.Decoration(call, site.Written) != "":
		return nil, tree.NotAggregate(call, site.Written)
	case kind == function.SetReturning && !s.clause.sets:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "set-returning functions are not allowed in %s",
			s.clause.name).At(site.At)
	case denial != nil:
		return b.refused(site, *resolved, denial)
	case resolved.Function.Intrinsic.FillsGaps():
		return b.filler(resolved, site.At, s)
	case resolved.Function.Comparison != 0:
		return b.resolver().Comparison(resolved.Function.Comparison, resolved.Args[0], resolved.Args[1], site.At)
	}
	if f := b.userFunctions[resolved.Function]; f != nil {
		return b.expandCall(f, site, resolved, s)
	}
	b.runsQueries = b.runsQueries || resolved.Function.RunsStatements
	return b.resolver().Populated(resolved, site.At)
}

func (b *Binder) bindArguments(site *callSite, call *pg.FuncCall, s *scope) error {
	nodes := slices.Clone(call.Args)
	if len(nodes) > maxArguments {
		return pgerr.New(pgerr.TooManyArguments, "cannot pass more than %d arguments to a function", maxArguments).
			At(site.At)
	}
	for i, node := range nodes {
		named := node.GetNamedArgExpr()
		switch {
		case named == nil && len(site.ArgNames) > 0:
			return pgerr.New(pgerr.SyntaxError, "positional argument cannot follow named argument").At(tree.Start(node))
		case named == nil:
		case slices.Contains(site.ArgNames, named.Name):
			return pgerr.New(pgerr.SyntaxError, "argument name \"%s\" used more than once", named.Name).
				At(named.Location)
		default:
			site.ArgNames, nodes[i] = append(site.ArgNames, named.Name), named.Arg
		}
	}
	if call.AggWithinGroup {
		for _, node := range call.AggOrder {
			nodes = append(nodes, node.GetSortBy().Node)
		}
	}
	var err error
	site.Args, err = b.operands(nodes, s)
	return err
}

func mergeAction(call *pg.MergeSupportFunc, s *scope) (plan.Expr, error) {
	for level := s; level != nil; level = level.outer {
		if level.mergeAction != nil {
			return level.mergeAction, nil
		}
	}
	return nil, pgerr.New(pgerr.SyntaxError,
		"MERGE_ACTION() can only be used in the RETURNING list of a MERGE command").At(call.Location)
}
