package scan

import (
	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
)

var predicateKinds = [...]filter.Kind{
	plan.CompareTerm: filter.Compare, plan.InTerm: filter.In, plan.InArrayTerm: filter.In,
	plan.NullTerm: filter.IsNull, plan.NotNullTerm: filter.IsNotNull,
}

// PredicateOf computes the operands of a term, which tests a column of that ID.
func PredicateOf(context *eval.Context, term plan.SimpleTerm, column catalog.ColumnID) (_ filter.Predicate, err error) {
	predicate := filter.Predicate{Column: column, Kind: predicateKinds[term.Kind], Op: term.Op}
	switch term.Kind {
	case plan.CompareTerm:
		predicate.Value, err = context.Value(term.Operands[0])
	case plan.InArrayTerm:
		predicate.Values, err = context.Elements(term.Operands[0])
	case plan.InTerm:
		predicate.Values, err = context.Values(term.Operands)
	}
	return predicate, err
}

// storedTerm is a term that storage applies to a column.
type storedTerm struct {
	plan.SimpleTerm
	column catalog.ColumnID
}
