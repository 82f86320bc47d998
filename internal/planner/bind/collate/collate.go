// Package collate derives the collation of each expression in a bound plan, by the rules of PostgreSQL's manual
// (23.2.2), and then applies it. A function that knows letters gives way to its twin for the collation, and whatever
// orders text under a linguistic one is rewritten, as order.go says. Nothing after this pass knows of collations.
package collate

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/function/construct"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// Facts is what the binder knows of a plan that the plan does not show.
type Facts interface {
	// StoredColumn returns the table's column that a column shows unchanged, or nil.
	StoredColumn(*plan.Column) *catalog.Column
	// ParameterList returns all the parameters of the inlined call that a column is one of, or nil.
	ParameterList(*plan.Column) []*plan.Column
	// IsOfAtomicBody reports whether a parameter is read by a body that is not a string. As in PostgreSQL, the
	// collations in that were settled when it was written.
	IsOfAtomicBody(*plan.Column) bool
	// ParameterCollation returns that of a variable, or else of the arguments, if the statement is a routine's.
	ParameterCollation(*plan.Param) types.Collation
	Object(types.OID) catalog.Object
}

// strength says how an expression came by its collation. The greater prevails.
type strength uint8

const (
	notCollated strength = iota
	implicitly
	// indeterminately is for two implicit collations, of which neither is the default.
	indeterminately
	explicitly
)

type derivation struct {
	collation types.Collation
	strength  strength
	// rivals are the two collations that make it indeterminate.
	rivals [2]types.Collation
}

func implicit(collation types.Collation) derivation {
	if collation == "" {
		return derivation{}
	}
	return derivation{collation: collation, strength: implicitly}
}

// asColumn returns the derivation as it is seen from outside its query.
func (d derivation) asColumn() derivation {
	if d.strength == explicitly {
		d.strength = implicitly
	}
	return d
}

func (d derivation) with(other derivation) derivation {
	switch {
	case other.strength > d.strength, other.strength == implicitly && d == implicit(types.DefaultCollation):
		return other
	case other.strength == implicitly && d.strength == implicitly && other != d &&
		other.collation != types.DefaultCollation:
		return derivation{strength: indeterminately, rivals: [2]types.Collation{d.collation, other.collation}}
	}
	return d
}

// collator derives the collations of one plan.
type collator struct {
	Facts
	collations catalog.Collations
	columns    *plan.ColumnSource
	sources    map[*plan.Column]columnSource
	derived    map[plan.Expr]derivation
	// fixed has the columns whose collation is declared. Facts knows none of a part of the plan that was cloned.
	fixed map[*plan.Column]*catalog.Column
	// sharedRows has the columns of each WITH query.
	sharedRows map[plan.SharedID][]*plan.Column
	err        error
}

// columnSource has the expressions from which a column takes its collation.
type columnSource struct {
	values []plan.Expr
	// isLocal says that the column only names a part of an expression, whose COLLATE stays explicit.
	isLocal bool
	// isSetResult says that the values are the results of the arms of a set operation.
	isSetResult bool
}

// Derive applies the collations in a plan, which it changes in place, and notes those of its results.
func Derive(statement *plan.Statement, facts Facts, env *types.Env) error {
	c := &collator{
		Facts: facts, collations: catalog.Collations{Env: env, Find: facts.Object}, columns: &statement.Source,
		sources: map[*plan.Column]columnSource{}, derived: map[plan.Expr]derivation{},
		sharedRows: map[plan.SharedID][]*plan.Column{}, fixed: map[*plan.Column]*catalog.Column{},
	}
	var nodes []plan.Node
	var exprs []plan.Expr
	plan.Walk(statement.Root, func(node plan.Node) {
		c.noteColumns(node)
		nodes, exprs = append(nodes, node), append(exprs, plan.Exprs(node)...)
	})
	for _, visit := range []func(plan.Expr){c.noteLocal, func(e plan.Expr) { c.of(e) }, c.orderExpr} {
		for _, e := range exprs {
			plan.Contains(e, func(e plan.Expr) bool { visit(e); return false })
		}
	}
	// A node may copy its expressions, so those are rewritten first, and so are the nodes of their subqueries.
	for _, node := range slices.Backward(nodes) {
		c.orderNode(node)
	}
	err := c.err
	for i := range statement.Results {
		result := &statement.Results[i]
		if derived := c.of(result.Column); derived.collation != result.Column.Type().Collation() {
			result.Collation, result.LacksCollation = derived.collation, derived.strength == indeterminately
		}
	}
	return err
}

// OfExpr is Derive for an expression that is part of no plan. It returns the collation where that is not the type's.
func OfExpr(e plan.Expr, columns *plan.ColumnSource, facts Facts, env *types.Env) (types.Collation, error) {
	value := plan.Assignment{Column: &plan.Column{DataType: e.Type()}, Value: e}
	statement := &plan.Statement{
		Root: &plan.Project{Input: &plan.Values{}, Assignments: []plan.Assignment{value}}, Source: *columns,
		Results: []plan.Result{{Column: value.Column}},
	}
	err := Derive(statement, facts, env)
	*columns = statement.Source
	return statement.Results[0].Collation, err
}

func (c *collator) define(column *plan.Column, isLocal bool, values ...plan.Expr) {
	if !slices.Contains(values, plan.Expr(column)) {
		c.sources[column] = columnSource{values: append(c.sources[column].values, values...), isLocal: isLocal}
	}
}

func (c *collator) defineByArms(output []*plan.Column, arms ...plan.Arm) {
	for _, arm := range arms {
		for i, column := range output {
			if column == arm.From[i] {
				continue
			}
			c.sources[column] = columnSource{values: append(c.sources[column].values, arm.From[i]), isSetResult: true}
		}
	}
}

func (c *collator) noteColumns(node plan.Node) {
	switch n := node.(type) {
	case *plan.Scan:
		for i, id := range n.Stored {
			c.fixed[n.Output[i]] = n.Table.ColumnByID(id)
		}
	case *plan.Project:
		for _, each := range n.Assignments {
			c.define(each.Column, false, each.Value)
		}
	case *plan.Values:
		for _, row := range n.Rows {
			for i, value := range row {
				c.define(n.Output[i], false, value)
			}
		}
	case *plan.Expand:
		for _, call := range n.Calls {
			c.defineBySet(call)
		}
	case *plan.Aggregate:
		for _, key := range n.Keys {
			c.define(key.Column, true, key.Value)
		}
		for _, call := range n.Calls {
			c.define(call.Output, true, call.Args...)
		}
	case *plan.Window:
		for _, call := range n.Calls {
			c.define(call.Output, true, call.Args...)
		}
	case *plan.Fill:
		for _, filled := range n.Fills {
			c.define(filled.Output, true, filled.Input)
		}
	case *plan.Append:
		c.defineByArms(n.Output, n.Arms...)
	case *plan.SetOp:
		c.defineByArms(n.Output, n.Left, n.Right)
	case *plan.Recursive:
		c.sharedRows[n.ID] = n.Start.From
		c.defineByArms(n.Output, n.Start)
	case *plan.With:
		c.sharedRows[n.ID] = n.Definition.From
	case *plan.SharedScan:
		for i, position := range n.Positions {
			c.define(n.Output[i], false, c.sharedRows[n.ID][position])
		}
	}
}

func (c *collator) defineBySet(call plan.SetCall) {
	for i, column := range call.Output {
		if call.Spread {
			c.define(column, false, build.FieldOf(call.Value, i))
		} else {
			c.define(column, false, call.Value)
		}
	}
}

func (c *collator) noteLocal(e plan.Expr) {
	switch e := e.(type) {
	case *plan.Let:
		if c.fixed[e.Column] == nil {
			c.define(e.Column, true, e.Value)
		}
	case *plan.Call:
		if e.Function == construct.RequireOfDomain {
			// The value in a domain's check takes no collation from what it is given.
			if check, ok := e.Args[0].(*plan.Let); ok {
				c.fixed[check.Column] = &catalog.Column{}
			}
		}
	case *plan.AnyElement:
		c.define(e.Element, true, e.Array)
	case *plan.MapArray:
		c.define(e.Element, true, e.Array)
	}
}

func (c *collator) of(e plan.Expr) derivation {
	d, isKnown := c.derived[e]
	if isKnown {
		return d
	}
	d = c.ofInputs(e)
	switch {
	case e.Type().Collation() == "" && !e.Type().Is(types.Unknown):
		d = derivation{}
	case d.strength == notCollated:
		d = implicit(e.Type().Collation())
	}
	c.derived[e] = d
	return d
}

func (c *collator) ofInputs(e plan.Expr) derivation {
	switch e := e.(type) {
	case *plan.Column:
		return c.ofColumn(e)
	case *plan.Param:
		if e.Type().Collation() != "" {
			return implicit(c.ParameterCollation(e))
		}
	case *plan.Subquery:
		if e.Value == nil {
			return derivation{}
		}
		return c.of(e.Value).asColumn()
	case *plan.Let:
		if parameters := c.ParameterList(e.Column); parameters != nil {
			return c.ofArguments(parameters)
		}
		return c.of(e.Body)
	case *plan.MapArray:
		return c.of(e.Body)
	case *plan.Call:
		return c.ofCall(e)
	}
	return c.combined(plan.Args(e))
}

func (c *collator) ofColumn(column *plan.Column) (d derivation) {
	if parameters := c.ParameterList(column); parameters != nil {
		if c.IsOfAtomicBody(column) {
			return derivation{}
		}
		return c.ofArguments(parameters).asColumn()
	}
	source, isComputed := c.sources[column]
	if stored := cmp.Or(c.StoredColumn(column), c.fixed[column]); stored != nil && !isComputed {
		return implicit(stored.Collation)
	}
	if source.isLocal {
		return c.combined(source.values)
	}
	for _, value := range source.values {
		if column, ok := value.(*plan.Column); ok && source.isSetResult {
			d = c.joined(d, c.ofResult(column))
		} else {
			d = d.with(c.of(value))
		}
	}
	return d.asColumn()
}

// ofResult is for a column of an arm of a set operation, to which COLLATE in the select list is still explicit.
func (c *collator) ofResult(column *plan.Column) derivation {
	if values := c.sources[column].values; len(values) == 1 && c.of(values[0]).strength == explicitly {
		return c.of(values[0])
	}
	return c.of(column)
}

// ofArguments returns the one collation of a call of a user's function, which its parameters and its result all have.
func (c *collator) ofArguments(parameters []*plan.Column) derivation {
	var args []plan.Expr
	for _, parameter := range parameters {
		args = append(args, c.sources[parameter].values...)
	}
	return c.combined(args)
}

func (c *collator) ofCall(call *plan.Call) derivation {
	switch f := call.Function; {
	case f.Collation != "":
		return derivation{collation: f.Collation, strength: explicitly}
	case f == construct.Row:
		return derivation{}
	case f == construct.Field:
		return c.ofField(call.Args[0], fieldIndex(call)).asColumn()
	}
	d := c.combined(call.Args)
	c.giveTwin(call, d)
	if f, t := call.Function, call.DataType; t.Domain != nil && t.Collation() != t.Plain().Collation() &&
		(f.Kind == function.Conversion || f == construct.Relabel || f == construct.Verified) {
		return implicit(t.Collation())
	}
	return d
}

func fieldIndex(call *plan.Call) int { return int(call.Args[1].(*plan.Const).Value.Word) }

// giveTwin applies the collation of a call's arguments, unless the function only orders them.
func (c *collator) giveTwin(call *plan.Call, d derivation) {
	switch f := call.Function; {
	case f.Collates == function.UsesLetters && d.strength == indeterminately:
		c.fail(indeterminate(describeUse(f)))
	case f.Collates == function.UsesLetters && c.collations.Ctype(d.collation) != types.LocaleCtype:
		call.Function = f.Under(function.Collating{Ctype: c.collations.Ctype(d.collation)})
	case f.Collates == function.PassesCollation && !d.collation.IsDefault(), f.Collates == function.ShowsCollation:
		call.Function = f.Under(function.Collating{Collation: d.collation})
	}
}

func indeterminate(use string) error {
	return pgerr.New(pgerr.IndeterminateCollation, "could not determine which collation to use for %s", use).
		WithHint("Use the COLLATE clause to set the collation explicitly.")
}

func describeUse(f *function.Function) string {
	switch name := cmp.Or(f.AliasOf, f).Name; name {
	case "lower", "upper", "initcap":
		return name + "() function"
	case "~~*", "!~~*":
		return "ILIKE"
	}
	return "regular expression"
}

// ofField returns the collation of a record's field: as its type declares it, or else as it was when the record was
// made. The path leads on to a field of that field.
func (c *collator) ofField(record plan.Expr, path ...int) (d derivation) {
	index := path[0]
	if stored := c.declaredField(record.Type(), path); stored != nil {
		return implicit(stored.Collation)
	}
	parts := plan.Args(record)
	switch e := record.(type) {
	case *plan.Column:
		parts = c.sources[e].values
	case *plan.Call:
		switch {
		case e.Function == construct.Field:
			return c.ofField(parts[0], append([]int{fieldIndex(e)}, path...)...)
		case e.Function == construct.Row && len(path) > 1:
			return c.ofField(parts[index], path[1:]...)
		case e.Function == construct.Row:
			return c.of(parts[index])
		}
	}
	for _, part := range parts {
		if t := cmp.Or(part.Type().Elem, part.Type()); index < len(t.Fields) && len(t.Fields) == fieldCount(record) {
			d = d.with(c.ofField(part, path...))
		} else if !record.Type().IsArray() && !t.IsRecord() {
			// The columns of a built-in function have the collation of its arguments.
			d = d.with(c.of(part))
		}
	}
	return d
}

func fieldCount(record plan.Expr) int { return len(cmp.Or(record.Type().Elem, record.Type()).Fields) }

// declaredField returns the column of a composite type that a path leads to, or nil if the record is anonymous.
func (c *collator) declaredField(t *types.Type, path []int) (field *catalog.Column) {
	for _, index := range path {
		id := catalog.Definer(cmp.Or(t.Elem, t).Plain())
		if id == 0 {
			return nil
		}
		relation, ok := c.Object(id).(*catalog.Relation)
		if !ok {
			return nil
		}
		field = relation.Columns[index]
		t = field.Type
	}
	return field
}

func (c *collator) combined(exprs []plan.Expr) (d derivation) {
	for _, e := range exprs {
		d = c.joined(d, c.of(e))
	}
	return d
}

func (c *collator) joined(d, next derivation) derivation {
	if d.strength == explicitly && next.strength == explicitly && d != next {
		c.fail(c.mismatch("explicit", d.collation, next.collation))
	}
	return d.with(next)
}

func (c *collator) mismatch(kind string, a, b types.Collation) *pgerr.Error {
	return pgerr.New(pgerr.CollationMismatch, `collation mismatch between %s collations "%s" and "%s"`,
		kind, c.collations.Name(a), c.collations.Name(b))
}

func (c *collator) fail(err error) { c.err = cmp.Or(c.err, err) }
