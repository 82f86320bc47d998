// Package collate derives the collation of each expression in a bound plan, by the rules of PostgreSQL's manual
// (23.2.2). All collations sort alike, so the one effect is on functions that know letters: under "C", a call is
// given the twin of its function that knows only ASCII.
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
	// ParameterCollation returns the collation of the arguments, if the statement is a routine's.
	ParameterCollation() types.Collation
	// IsRoutine reports whether a function runs a user's statements.
	IsRoutine(*function.Function) bool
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
}

func implicit(collation types.Collation) derivation {
	if collation == "" {
		return derivation{}
	}
	return derivation{collation, implicitly}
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
		return derivation{strength: indeterminately}
	}
	return d
}

// collator derives the collations of one plan.
type collator struct {
	Facts
	env     *types.Env
	sources map[*plan.Column]columnSource
	derived map[plan.Expr]derivation
	// sharedRows has the columns of each WITH query.
	sharedRows map[plan.SharedID][]*plan.Column
	err        error
}

// columnSource has the expressions from which a column takes its collation.
type columnSource struct {
	values []plan.Expr
	// isLocal says that the column only names a part of an expression, whose COLLATE stays explicit.
	isLocal bool
}

// Derive applies the collations in a plan, which it changes in place, and notes those of its results.
func Derive(root plan.Node, results []plan.Result, facts Facts, env *types.Env) error {
	c := &collator{
		Facts: facts, env: env, sources: map[*plan.Column]columnSource{}, derived: map[plan.Expr]derivation{},
		sharedRows: map[plan.SharedID][]*plan.Column{},
	}
	var exprs []plan.Expr
	plan.Walk(root, func(node plan.Node) {
		c.noteColumns(node)
		exprs = append(exprs, plan.Exprs(node)...)
	})
	for _, visit := range []func(plan.Expr){c.noteLocal, func(e plan.Expr) { c.of(e) }} {
		for _, e := range exprs {
			plan.Contains(e, func(e plan.Expr) bool { visit(e); return false })
		}
	}
	err := c.err
	for i, result := range results {
		if derived := c.of(result.Column); derived.collation != result.Column.Type().Collation() {
			results[i].Collation, results[i].LacksCollation = derived.collation, derived.strength == indeterminately
		}
	}
	return err
}

func (c *collator) define(column *plan.Column, isLocal bool, values ...plan.Expr) {
	if !slices.Contains(values, plan.Expr(column)) {
		c.sources[column] = columnSource{append(c.sources[column].values, values...), isLocal}
	}
}

func (c *collator) defineByArms(output []*plan.Column, arms ...plan.Arm) {
	for _, arm := range arms {
		for i, column := range output {
			c.define(column, false, arm.From[i])
		}
	}
}

func (c *collator) noteColumns(node plan.Node) {
	switch n := node.(type) {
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
		c.define(e.Column, true, e.Value)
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
			return implicit(c.ParameterCollation())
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
		return c.ofArguments(parameters).asColumn()
	}
	source, isComputed := c.sources[column]
	if stored := c.StoredColumn(column); stored != nil && !isComputed {
		return implicit(stored.Collation)
	}
	if source.isLocal {
		return c.combined(source.values)
	}
	for _, value := range source.values {
		d = d.with(c.of(value))
	}
	return d.asColumn()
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
		return derivation{f.Collation, explicitly}
	case f == construct.Row:
		return derivation{}
	case f == construct.Field:
		return c.ofField(call.Args[0], int(call.Args[1].(*plan.Const).Value.Word)).asColumn()
	}
	d := c.combined(call.Args)
	switch twins := call.Function.Twins; {
	case twins == nil:
	case d.strength == indeterminately && !c.IsRoutine(call.Function):
		c.fail(pgerr.New(pgerr.IndeterminateCollation, "could not determine which collation to use for %s",
			describeUse(call.Function)).
			WithHint("Use the COLLATE clause to set the collation explicitly."))
	case twins[d.collation.Ctype(c.env)] != nil:
		call.Function = twins[d.collation.Ctype(c.env)]
	}
	return d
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
// made.
func (c *collator) ofField(record plan.Expr, index int) (d derivation) {
	if id := catalog.Definer(record.Type()); id != 0 {
		if relation, ok := c.Object(id).(*catalog.Relation); ok {
			return implicit(relation.Columns[index].Collation)
		}
	}
	parts := plan.Args(record)
	if column, ok := record.(*plan.Column); ok {
		parts = c.sources[column].values
	} else if build.IsRowConstructor(record) {
		return c.of(parts[index])
	}
	for _, part := range parts {
		if t := cmp.Or(part.Type().Elem, part.Type()); index < len(t.Fields) {
			d = d.with(c.ofField(part, index))
		} else if !record.Type().IsArray() && !t.IsRecord() {
			// The columns of a built-in function have the collation of its arguments.
			d = d.with(c.of(part))
		}
	}
	return d
}

func (c *collator) combined(exprs []plan.Expr) (d derivation) {
	for _, e := range exprs {
		next := c.of(e)
		if d.strength == explicitly && next.strength == explicitly && d != next {
			c.fail(pgerr.New(pgerr.CollationMismatch, `collation mismatch between explicit collations "%s" and "%s"`,
				d.collation, next.collation))
		}
		d = d.with(next)
	}
	return d
}

func (c *collator) fail(err error) { c.err = cmp.Or(c.err, err) }
