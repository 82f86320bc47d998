package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Variables are what a statement in the body of a routine can name besides columns. Each is a parameter of its plan.
type Variables interface {
	// Named returns what a dotted name stands for, or nil. With isStarred, the name is that of a record, before .*.
	// An error says that the name is of a record's field, which the record does not have.
	Named(parts []string, isStarred bool) (plan.Expr, error)
	// Numbered returns what $n stands for, or nil.
	Numbered(n int) plan.Expr
	Precedence() Precedence
}

// Precedence says what a name means that is both a variable's and a column's.
type Precedence uint8

// The precedences.
const (
	ColumnFirst Precedence = iota
	VariableFirst
	// NeitherFirst makes it an error.
	NeitherFirst
)

// UseVariables gives the binder's statement some variables, whose texts have a collation.
func (b *Binder) UseVariables(variables Variables, collation types.Collation) {
	b.variables, b.parameterCollation = variables, collation
}

// inReach returns the variables that the binder's text can name, or nil.
func (b *Binder) inReach() Variables {
	if b.routine != nil {
		return b.routine
	}
	return b.variables
}

// orVariable returns the variable that a name stands for, given how the search for a column of that name has ended.
// It returns nil and no error if that search decides.
func (b *Binder) orVariable(ref *pg.ColumnRef, asColumn error) (plan.Expr, error) {
	variables := b.inReach()
	if variables == nil {
		return nil, nil
	}
	isAmbiguous := pgerr.Is(asColumn, pgerr.AmbiguousColumn) || pgerr.Is(asColumn, pgerr.AmbiguousAlias)
	if (isAmbiguous && variables.Precedence() != VariableFirst) ||
		(asColumn == nil && variables.Precedence() == ColumnFirst) {
		return nil, nil
	}
	parts, isStarred := ref.Fields, tree.EndsInStar(ref.Fields)
	if isStarred {
		parts = parts[:len(parts)-1]
	}
	variable, err := variables.Named(tree.Words(parts), isStarred)
	switch {
	case variable == nil && asColumn == nil:
		return nil, nil
	case variable != nil && asColumn == nil && variables.Precedence() == NeitherFirst:
		return nil, pgerr.New(pgerr.AmbiguousColumn, `column reference "%s" is ambiguous`, tree.Dotted(parts)).
			WithDetail("It could refer to either a PL/pgSQL variable or a table column.").At(ref.Location)
	}
	return b.noteVariable(variable), err
}

// declaredVariables are Variables that have declarations, and among which a record's field is a parameter of its own.
type declaredVariables interface {
	// Declaration returns the collation that a parameter's variable names, if any. For a field, it returns the type of
	// the record and the field's position.
	Declaration(*plan.Param) (collation types.Collation, record *types.Type, field int)
}

// declaredCollation returns that of a variable, or of the column that a field such as NEW.name stands for, or "".
func (b *Binder) declaredCollation(param *plan.Param) types.Collation {
	variables, areDeclared := b.inReach().(declaredVariables)
	if !areDeclared || param.Type().Collation() == "" {
		return ""
	}
	collation, record, field := variables.Declaration(param)
	if record == nil || catalog.Definer(record.Plain()) == 0 {
		return collation
	}
	if relation, ok := b.Definitions.Object(catalog.Definer(record.Plain())).(*catalog.Relation); ok {
		if column := relation.Column(record.Fields[field].Name); column != nil {
			return column.Collation
		}
	}
	return ""
}

func (b *Binder) noteVariable(variable plan.Expr) plan.Expr {
	if param, ok := variable.(*plan.Param); ok {
		if collation := b.declaredCollation(param); collation != "" {
			if b.variableCollations == nil {
				b.variableCollations = map[int]types.Collation{}
			}
			b.variableCollations[param.Index], b.needsCollations = collation, true
		}
	}
	if call, ok := variable.(*plan.Call); ok && call.Function.Collation != "" ||
		variable != nil && variable.Type().MayBringCollation() {
		b.needsCollations = true
	}
	return variable
}

// fieldsOf returns a target for each field of a record that costs nothing to read again.
func fieldsOf(record plan.Expr, at int32) []target {
	targets := make([]target, len(record.Type().Fields))
	for i, field := range record.Type().Fields {
		targets[i] = target{operand{Expr: build.FieldOf(record, i), At: at}, field.Name}
	}
	return targets
}

// Variable returns the one of a name, or nil.
func (q *Queries) Variable(name string) (variable plan.Expr) {
	if variables := q.Binder.inReach(); variables != nil {
		// Only the name of a field can fail.
		variable, _ = variables.Named([]string{name}, false)
	}
	return variable
}

// Row makes a whole statement whose one row has some values.
func (q *Queries) Row(values []plan.Expr) (*plan.Statement, error) {
	rows := q.Binder.projected(plan.OneRow(), values)
	row := &query{node: rows.Input}
	for _, column := range rows.From {
		row.outputs = append(row.outputs, output{column: column})
	}
	return q.Binder.finish(row)
}

// Expression binds the query that an expression in a routine's body is. If that is one unknown literal, it is read as
// the wanted type, which may be nil.
func (b *Binder) Expression(node *pg.Node, wanted *types.Type) (*plan.Statement, error) {
	list := node.GetSelectStmt().GetTargetList()
	if wanted == nil || len(list) != 1 || list[0].GetResTarget().Val.GetAConst().GetSval() == nil {
		return b.Statement(node)
	}
	return b.whole(func(b *Binder) (*query, error) {
		q, err := b.queryWith(node.GetSelectStmt(), nil, unknownsStayOpen)
		if err != nil {
			return nil, err
		}
		value, err := b.coercer().Convert(q.outputs[0].operand(), wanted.Plain(), function.Assignment)
		if err != nil {
			return nil, err
		}
		rows := b.projected(q.node, []plan.Expr{value})
		return &query{node: rows.Input, outputs: []output{{column: rows.From[0]}}}, nil
	})
}

// CallArguments binds those of a CALL.
func (q *Queries) CallArguments(site *callSite, call *pg.FuncCall) error {
	return q.Binder.bindArguments(site, call, NewScope(nil, inCallArgument))
}

// Inputs returns a value for each input of a user's routine, from the arguments of a resolved call.
func (q *Queries) Inputs(f *catalog.Function, site *callSite, args []plan.Expr) ([]plan.Expr, error) {
	return q.Binder.inputsOf(f, site, args)
}
