package dml

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// assignee is a column, or a part of one, that a statement gives a value.
type assignee struct {
	column *catalog.Column
	// name is the column's in the statement's target, which may be a view.
	name string
	// parts lead to the element, slice or field that is meant, and are nil for the whole column.
	parts []part
	at    int32
}

func (a assignee) valueType() *types.Type {
	if a.parts != nil {
		return a.parts[len(a.parts)-1].read.DataType
	}
	return a.column.Type
}

// assignee finds the column that an entry of a SET or of an INSERT's list names.
func (b *binder) assignee(
	t *writeTarget, named *pg.ResTarget, command plan.Command, s *bind.Scope,
) (a assignee, err error) {
	position := slices.IndexFunc(t.relation.Columns, func(column *catalog.Column) bool {
		return column.Name == named.Name
	})
	if position < 0 {
		missing := pgerr.New(pgerr.UndefinedColumn, "column \"%s\" of relation \"%s\" does not exist", named.Name,
			t.relation.Name).At(named.Location)
		if command != plan.Insert && named.Name == t.alias() && len(named.Indirection) > 0 {
			missing = missing.WithHint("SET target columns cannot be qualified with the relation name.")
		}
		return a, missing
	}
	if a, err = t.assigneeAt(position, command); err != nil {
		return a, err
	}
	a.at = named.Location
	if len(named.Indirection) > 0 {
		a.parts, err = b.assignedParts(a, named.Indirection, s)
	}
	return a, err
}

func (t *writeTarget) assigneeAt(position int, command plan.Command) (assignee, error) {
	stored := t.stored[position]
	if stored.Column == nil {
		return assignee{}, pgerr.New(pgerr.FeatureNotSupported, `cannot %s column "%s" of view "%s"`,
			verbs[command].plain, stored.name, stored.view.Name).
			WithDetail("View columns that are not columns of their base relation are not updatable.")
	}
	return assignee{column: stored.Column, name: t.relation.Columns[position].Name, at: tree.Nowhere}, nil
}

// valueFor converts a value for an assignee. DEFAULT, which has no expression, gives the column's.
func (b *binder) valueFor(a assignee, value coerce.Operand) (plan.Expr, error) {
	switch {
	case value.Expr == nil && a.field() != "":
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot set a subfield to DEFAULT").At(value.At)
	case value.Expr == nil && a.parts != nil:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot set an array element to DEFAULT").At(value.At)
	case value.Expr == nil:
		return b.Binder.Default(a.column)
	}
	wanted := a.valueType()
	if !b.Functions.CanCoerce(value.Type(), wanted, function.Assignment) {
		if a.parts == nil {
			return nil, coerce.ColumnMismatch(a.name, wanted, value, "expression").
				InRoutine(pgerr.TransformAssignedExpr)
		}
		message := `subscripted assignment to "%s" requires type %s but expression is of type %s`
		if a.field() != "" {
			message = `subfield "%s" is of type %s but expression is of type %s`
		}
		return nil, pgerr.New(pgerr.DatatypeMismatch, message, a.lastName(), wanted, value.Type()).
			WithHint(coerce.RewriteOrCastHint).At(a.at)
	}
	return b.Coerce(value, wanted, function.Assignment)
}

// assignments is the new values of some columns.
type assignments struct {
	columns []*catalog.Column
	values  []plan.Expr
	// shared is computed first, for values that are fields of one subquery's row.
	shared []plan.Assignment
}

// combine makes one value for each column of those for its parts, which change what before returns.
func (b *binder) combine(
	assignees []assignee, values []plan.Expr, before func(*catalog.Column) plan.Expr,
) (set assignments, err error) {
	for i, a := range assignees {
		position := slices.Index(set.columns, a.column)
		if position < 0 {
			position = len(set.columns)
			set.columns, set.values = append(set.columns, a.column), append(set.values, before(a.column))
		} else if first := slices.IndexFunc(assignees, func(other assignee) bool {
			return other.column == a.column
		}); a.parts == nil || assignees[first].parts == nil {
			return set, pgerr.New(pgerr.SyntaxError, `multiple assignments to same column "%s"`, a.column.Name)
		}
		set.values[position] = b.withPart(set.values[position], a.parts, values[i])
	}
	return set, nil
}

// setClause binds the SET of an UPDATE, a MERGE or ON CONFLICT. old returns what a column holds before.
func (b *binder) setClause(
	t *writeTarget, list []*pg.Node, command plan.Command, s *bind.Scope, old func(*catalog.Column) plan.Expr,
) (set assignments, err error) {
	defer s.Enter(bind.InUpdate)()
	operands, shared, err := b.setOperands(list, s)
	if err != nil {
		return set, err
	}
	var (
		assignees []assignee
		values    []plan.Expr
	)
	for i, node := range list {
		a, err := b.assignee(t, node.GetResTarget(), command, s)
		if err != nil {
			return set, err
		}
		t.assign(privilege.Update, a)
		value, err := b.valueFor(a, operands[i])
		if err != nil {
			return set, err
		}
		if operands[i].Expr != nil && isComputed(a.column) {
			return set, computedColumnError(a.column, `column "%s" can only be updated to DEFAULT`)
		}
		if a.column.Generated == nil {
			assignees, values = append(assignees, a), append(values, value)
		}
	}
	set, err = b.combine(assignees, values, old)
	set.shared = shared
	return set, err
}

// isComputed reports whether a statement may give a column no value of its own.
func isComputed(column *catalog.Column) bool {
	return column.Generated != nil || column.Identity == catalog.IdentityAlways
}

func computedColumnError(column *catalog.Column, format string) *pgerr.Error {
	err := pgerr.New(pgerr.GeneratedAlways, format, column.Name)
	if column.Generated != nil {
		return err.WithDetail(`Column "%s" is a generated column.`, column.Name)
	}
	return err.WithDetail(`Column "%s" is an identity column defined as GENERATED ALWAYS.`, column.Name)
}

// setOperands returns the value of each entry of a SET, and the rows of subqueries that some read.
func (b *binder) setOperands(
	list []*pg.Node, s *bind.Scope,
) (operands []coerce.Operand, shared []plan.Assignment, err error) {
	for len(operands) < len(list) {
		value := list[len(operands)].GetResTarget().Val
		var next []coerce.Operand
		switch several := value.GetMultiAssignRef(); {
		case several != nil:
			next, err = b.assignedRow(several, s, &shared)
		case value.GetSetToDefault() != nil:
			next = []coerce.Operand{{At: tree.Start(value)}}
		default:
			next = make([]coerce.Operand, 1)
			next[0], err = b.Operand(value, s)
		}
		if err != nil {
			return nil, nil, err
		}
		operands = append(operands, next...)
	}
	return operands, shared, nil
}

// assignedRow binds the right side of SET (a, b) = ....
func (b *binder) assignedRow(
	several *pg.MultiAssignRef, s *bind.Scope, shared *[]plan.Assignment,
) (values []coerce.Operand, err error) {
	at := tree.Start(several.Source)
	switch row, link := several.Source.GetRowExpr(), several.Source.GetSubLink(); {
	case row != nil:
		values, err = b.cells(row.Args, s)
	case link.GetSubLinkType() == pg.SubLinkType_EXPR_SUBLINK:
		values, err = b.subqueryFields(link, s, shared)
	default:
		err = pgerr.New(pgerr.FeatureNotSupported,
			"source for a multiple-column UPDATE item must be a sub-SELECT or ROW() expression").At(at)
	}
	if err == nil && len(values) != int(several.Ncolumns) {
		err = pgerr.New(pgerr.SyntaxError, "number of columns does not match number of values").At(at)
	}
	return values, err
}

func (b *binder) subqueryFields(link *pg.SubLink, s *bind.Scope, shared *[]plan.Assignment) ([]coerce.Operand, error) {
	row, err := b.RowSubquery(link, s)
	if err != nil {
		return nil, err
	}
	record := b.Columns.New("", row.Type())
	*shared = append(*shared, plan.Assignment{Column: record, Value: row})
	values := make([]coerce.Operand, len(record.Type().Fields))
	for i := range values {
		values[i] = coerce.Operand{Expr: build.FieldOf(record, i), At: link.Location}
	}
	return values, nil
}

// cells binds a row of values to be stored. DEFAULT is an operand without an expression.
func (b *binder) cells(nodes []*pg.Node, s *bind.Scope) ([]coerce.Operand, error) {
	cells := make([]coerce.Operand, 0, len(nodes))
	for i, node := range nodes {
		if node.GetSetToDefault() != nil {
			cells = append(cells, coerce.Operand{At: tree.Start(node)})
			continue
		}
		values, err := b.SpreadOperands(nodes[i:i+1], s)
		if err != nil {
			return nil, err
		}
		cells = append(cells, values...)
	}
	return cells, nil
}
