package eval

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// node is a compiled expression.
type node interface {
	// eval returns a value for each of the listed rows, of which there is at least
	// one. The result may be a view, and is good until the node is next used.
	eval(in *vector.Batch, rows []int32) (*vector.Vector, error)
}

// selector is a compiled condition.
type selector interface {
	// choose returns those of the listed rows that pass. There is at least one to
	// test. The result is good until the selector is next used.
	choose(in *vector.Batch, rows []int32) ([]int32, error)
}

func evalAll(nodes []node, in *vector.Batch, rows []int32, results []*vector.Vector) (err error) {
	for i, n := range nodes {
		if results[i], err = n.eval(in, rows); err != nil {
			return err
		}
	}
	return nil
}

// compiler compiles expressions over batches of one list of columns.
type compiler struct {
	*Context
	meter   *meter
	columns []*plan.Column
	// hoisted is set beneath a node that already saves repeated work, where another would add nothing.
	hoisted bool
	known   map[plan.Expr]traits
}

func newCompiler(m *meter, columns []*plan.Column) *compiler {
	return &compiler{Context: m.context, meter: m, columns: columns}
}

func newHoistedCompiler(m *meter, columns []*plan.Column) *compiler {
	return &compiler{Context: m.context, meter: m, columns: columns, hoisted: true}
}

// newOutput returns a vector for a node to write its results to.
func (c *compiler) newOutput(t *types.Type) *vector.Vector { return c.meter.guard(vector.New(t)) }

// traits is what a subtree reads and does.
type traits struct {
	// column is one that it reads from the batch, and several says that there are others.
	column  *plan.Column
	several bool
	// readsOuter is also set by the columns that the subtree itself defines.
	readsOuter bool
	// unrepeatable is set by volatile calls, and by subqueries, which keep their own results.
	unrepeatable bool
	mayFail      bool
	// operands counts the expressions beneath it.
	operands int
}

func (t traits) isConstant() bool { return t.column == nil && !t.unrepeatable }

func (c *compiler) traitsOf(e plan.Expr) traits {
	var t traits
	switch e := e.(type) {
	case *plan.Const, *plan.Param:
		return t
	case *plan.Column:
		if slices.Contains(c.columns, e) {
			return traits{column: e}
		}
		return traits{readsOuter: true}
	case *plan.Subquery:
		return traits{unrepeatable: true, mayFail: true}
	case *plan.Call:
		t.unrepeatable, t.mayFail = e.Function.Volatility == function.Volatile, e.Function.NewKernel != nil
	}
	if known, ok := c.known[e]; ok {
		return known
	}
	for _, arg := range plan.Args(e) {
		t.include(c.traitsOf(arg))
	}
	if c.known == nil {
		c.known = map[plan.Expr]traits{}
	}
	c.known[e] = t
	return t
}

func (t *traits) include(part traits) {
	if t.column == nil {
		t.column = part.column
	}
	t.several = t.several || part.several || (part.column != nil && part.column != t.column)
	t.readsOuter = t.readsOuter || part.readsOuter
	t.unrepeatable = t.unrepeatable || part.unrepeatable
	t.mayFail = t.mayFail || part.mayFail
	t.operands += 1 + part.operands
}

// suitsDictionary reports whether e is worth computing for each entry of a dictionary, in place of each row.
func (c *compiler) suitsDictionary(e plan.Expr) bool {
	if _, bare := withoutRelabels(e).(*plan.Column); bare || c.hoisted {
		return false
	}
	t := c.traitsOf(e)
	return t.column != nil && t.column.DataType.Rep == types.RepBytes && !t.several && !t.unrepeatable &&
		!t.readsOuter && !plan.Contains(e, runsStatements)
}

// runsStatements finds the calls that must not see all of a dictionary, which has the values of hidden rows too.
func runsStatements(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Function.RunsStatements
}

// withoutRelabels returns what is beneath the casts that change no value.
func withoutRelabels(e plan.Expr) plan.Expr {
	for {
		call, ok := e.(*plan.Call)
		if !ok || call.Function.Kind != function.Conversion || call.Function.NewKernel != nil {
			return e
		}
		e = call.Args[0]
	}
}

func (c *compiler) values(exprs []plan.Expr) []node {
	return lists.Map(exprs, c.value)
}

// value compiles an expression, so that it is computed no more often than it must be.
func (c *compiler) value(e plan.Expr) node {
	switch t := c.traitsOf(e); {
	case t.isConstant() && len(plan.Args(e)) > 0 && (len(c.columns) > 0 || !c.hoisted):
		return c.constant(e, t)
	case c.suitsDictionary(e):
		return c.perDictionary(e, t.column)
	}
	return c.operation(e)
}

// operation compiles the top of an expression as it stands.
func (c *compiler) operation(e plan.Expr) node {
	switch e := e.(type) {
	case *plan.Column:
		return c.column(e)
	case *plan.Const:
		return c.scalar(e.DataType, &e.Value, nil)
	case *plan.Param:
		if e.Index >= len(c.Params) {
			return failure{pgerr.New(pgerr.UndefinedParameter, "there is no parameter $%d", e.Index+1)}
		}
		return c.scalar(e.DataType, &c.Params[e.Index], nil)
	case *plan.Call:
		return c.call(e)
	case *plan.Compare:
		return c.comparison(e.Op, e.Left, e.Right)
	case *plan.And:
		return &connective{terms: c.values(e.Terms), decisive: false, out: vector.New(types.Bool)}
	case *plan.Or:
		return &connective{terms: c.values(e.Terms), decisive: true, out: vector.New(types.Bool)}
	case *plan.Not:
		return &negation{arg: c.value(e.Arg), out: vector.New(types.Bool)}
	case *plan.IsNull:
		return &nullTest{arg: c.value(e.Arg), want: true}
	case *plan.In:
		return c.in(e)
	case *plan.Case:
		return c.choice(e)
	case *plan.Coalesce:
		return &coalesce{args: c.values(e.Args), merger: c.newMerger(e.DataType)}
	case *plan.Let:
		return c.let(e)
	case *plan.AnyElement:
		return c.anyElement(e)
	case *plan.MapArray:
		return &mapArray{elements: c.elements(e.Array, e.Element, e.Body), out: c.newOutput(e.DataType)}
	case *plan.Subquery:
		return c.subquery(e)
	}
	return failure{pgerr.New(pgerr.InternalError, "cannot evaluate an expression of type %T", e)}
}

func (c *compiler) column(column *plan.Column) node {
	if i := slices.Index(c.columns, column); i >= 0 {
		return &columnRef{position: i, dataType: column.DataType}
	}
	if value := c.Outer.find(column); value != nil {
		return c.scalar(column.DataType, value, c.Outer)
	}
	return failure{pgerr.New(pgerr.InternalError, "column %q (%d) is not in scope", column.Name, column.ID)}
}

// condition compiles the choice of the rows for which e is want, and so not NULL.
func (c *compiler) condition(e plan.Expr, want bool) selector {
	if c.traitsOf(e).isConstant() || c.suitsDictionary(e) {
		return &truthTest{arg: c.value(e), want: want}
	}
	switch e := e.(type) {
	case *plan.Not:
		return c.condition(e.Arg, !want)
	case *plan.And:
		return c.junction(e.Terms, want, want)
	case *plan.Or:
		return c.junction(e.Terms, want, !want)
	case *plan.IsNull:
		return &nullTest{arg: c.value(e.Arg), want: want}
	case *plan.Compare:
		if want {
			return c.comparison(e.Op, e.Left, e.Right)
		}
		return c.comparison(e.Op.Negated(), e.Left, e.Right)
	}
	return &truthTest{arg: c.value(e), want: want}
}

// failure stands for what cannot be computed, and fails if a row reaches it.
type failure struct{ err error }

func (f failure) eval(*vector.Batch, []int32) (*vector.Vector, error) { return nil, f.err }

// columnRef reads a column of the batch.
type columnRef struct {
	position int
	dataType *types.Type
	view     *vector.Vector
}

func (r *columnRef) eval(in *vector.Batch, rows []int32) (*vector.Vector, error) {
	column := in.Columns[r.position]
	if len(rows) == in.Rows && column.Type.OID == r.dataType.OID {
		return column, nil
	}
	if r.view == nil {
		r.view = vector.New(r.dataType)
	}
	r.view.Pick(column, rows)
	return r.view, nil
}
