package bind

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// target is an expression with the name that an output column would take from it.
type target struct {
	operand
	name string
}

func (b *Binder) columnRef(ref *pg.ColumnRef, s *scope) (plan.Expr, error) {
	if s.clause == inPartitionBound {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot use column reference in partition bound expression").
			At(ref.Location)
	}
	if s.clause == inDefault {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot use column reference in DEFAULT expression").
			At(ref.Location)
	}
	found, err := b.findColumn(ref, s)
	if variable, err := b.orVariable(ref, err); variable != nil || err != nil {
		return variable, err
	}
	if err == nil && s.clause == inGenerated {
		err = b.checkGeneratingColumn(found, ref.Location)
	}
	return found, err
}

func (b *Binder) findColumn(ref *pg.ColumnRef, s *scope) (plan.Expr, error) {
	names := tree.Words(ref.Fields)
	name := names[len(names)-1]
	if len(names) == 1 {
		return b.bareName(name, s, ref.Location)
	}
	it, level, err := b.qualifier(ref, s)
	if err != nil {
		return nil, err
	}
	if tree.EndsInStar(ref.Fields) {
		return b.wholeRow(it, level, ref.Location), nil
	}
	attr, err := it.find(name, ref.Location)
	switch {
	case err != nil:
		return nil, err
	case attr.column == nil:
		missing := tree.OrAbsentColumn(pgerr.New(pgerr.UndefinedColumn, "column %s.%s does not exist", it.name, name),
			name, it.isTable())
		row := operand{Expr: b.wholeRow(it, level, ref.Location), At: ref.Location}
		return b.callAsField(&callSite{Written: name, Name: name, Args: []operand{row}, At: row.At, IsWritten: true}, s,
			missing.At(ref.Location))
	}
	return b.use(level, attr, ref.Location), nil
}

// bareName finds a column at any level, or else the whole row of an item.
func (b *Binder) bareName(name string, s *scope, at int32) (plan.Expr, error) {
	for level := s; level != nil; level = level.outer {
		attr, err := level.findBare(name, at)
		if err != nil {
			return nil, err
		}
		if attr.column != nil {
			return b.use(level, attr, at), nil
		}
	}
	it, level, err := s.findItem(func(it *item) bool { return it.name == name }, at)
	switch {
	case err != nil:
		return nil, err
	case it == nil:
		return nil, tree.OrAbsentColumn(pgerr.New(pgerr.UndefinedColumn, "column \"%s\" does not exist", name),
			name, slices.ContainsFunc(s.items, (*item).isTable)).At(at)
	}
	return b.wholeRow(it, level, at), nil
}

// qualifier finds the item that all but the last name of a reference stand for.
func (b *Binder) qualifier(ref *pg.ColumnRef, s *scope) (*item, *scope, error) {
	if len(ref.Fields) > 4 {
		return nil, nil, tree.TooManyNames(ref.Fields, ref.Location)
	}
	schema, name, err := b.names().QualifiedName(ref.Fields[:len(ref.Fields)-1], ref.Location)
	if err != nil {
		return nil, nil, err
	}
	matches := func(it *item) bool { return it.name == name }
	if schema != "" {
		named, err := b.names().FindRelation(schema, name, ref.Location)
		if err != nil {
			return nil, nil, err
		}
		matches = func(it *item) bool {
			return named != nil && it.relation != nil && !it.aliased && it.relation.ID == named.ID
		}
	}
	it, level, err := s.findItem(matches, ref.Location)
	if err == nil && it == nil {
		err = s.missingItem(name, ref.Location)
	}
	return it, level, err
}

func (b *Binder) wholeRow(it *item, level *scope, at int32) plan.Expr {
	fields := b.allColumns(it, level, at)
	if it.scalar {
		return fields[0].Expr
	}
	row := recordOf(fields)
	if it.rowType != nil {
		row = &plan.Call{Function: construct.Row, Args: plan.Args(row), DataType: it.rowType}
	}
	if it.relation != nil {
		// Stored text may know fewer columns than the relation now has.
		if named := catalog.TypeOf(it.relation); named != nil && row.Type().Equal(types.RecordOf(named.Fields)) {
			row = &plan.Call{Function: construct.Row, Args: plan.Args(row), DataType: named}
		}
	}
	return b.unlessPadded(row, it, level, at)
}

func (b *Binder) allColumns(it *item, level *scope, at int32) []target {
	var targets []target
	for _, attr := range it.present() {
		targets = append(targets, target{operand{Expr: b.use(level, attr, at), At: at}, attr.name})
	}
	return targets
}

// expandStar returns the columns that a starred node stands for.
func (b *Binder) expandStar(node *pg.Node, s *scope) ([]target, error) {
	ref := node.GetColumnRef()
	if ref == nil {
		return b.expandFields(node.GetAIndirection(), s)
	}
	if len(ref.Fields) > 1 {
		it, level, asItem := b.qualifier(ref, s)
		switch record, err := b.orVariable(ref, asItem); {
		case record != nil:
			return fieldsOf(record, ref.Location), nil
		case err != nil || asItem != nil:
			return nil, cmp.Or(err, asItem)
		}
		return b.allColumns(it, level, ref.Location), nil
	}
	if len(s.items) == 0 {
		return nil, pgerr.New(pgerr.SyntaxError, "SELECT * with no tables specified is not valid").At(ref.Location)
	}
	var targets []target
	for _, it := range s.items {
		if !it.qualifiedOnly {
			targets = append(targets, b.allColumns(it, s, ref.Location)...)
		}
	}
	return targets, nil
}
