package eval

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Projection computes a list of expressions. What they have in common is computed once.
type Projection struct {
	pacer pacer
	// shared are the common subexpressions. Each becomes a further column of extended.
	shared   []node
	picker   vector.Picker
	extended vector.Batch
	outputs  []node
	out      vector.Batch
	// joined has the results of several pieces, once there have been such, and space is its memory.
	joined *vector.Batch
	space  *space
}

// NewProjection compiles expressions over batches that have the given columns.
func (c *Context) NewProjection(exprs []plan.Expr, columns []*plan.Column) *Projection {
	p := &Projection{pacer: pacer{meter: meter{context: c}}}
	shared, rewritten := shareCommon(exprs, newCompiler(&p.pacer.meter, columns))
	compiler := newCompiler(&p.pacer.meter, slices.Concat(columns, plan.Assigned(shared)))
	p.outputs, p.out.Columns = compiler.values(rewritten), make([]*vector.Vector, len(exprs))
	for _, common := range shared {
		p.shared = append(p.shared, compiler.value(common.Value))
	}
	p.pacer.start(!slices.ContainsFunc(rewritten, compiler.isVolatile))
	return p
}

func (c *compiler) isVolatile(e plan.Expr) bool {
	return c.traitsOf(e).unrepeatable && plan.VolatilityOf(e) == function.Volatile
}

// Eval returns a column for each expression. They may be views, or columns of in, and are good
// until the next call. Wide results are charged to the budget: EvalFirst needs less.
func (p *Projection) Eval(in *vector.Batch) (*vector.Batch, error) {
	return p.evalPieces(in, vector.AllRows(in.Rows), false)
}

// EvalFirst is Eval for the first of rows, which ascend and are not empty: as many as make a batch of about
// vector.BatchBytes, and at least one. It also stops before a row that fails, unless that is the first or a call is
// volatile.
func (p *Projection) EvalFirst(in *vector.Batch, rows []int32) (*vector.Batch, error) {
	return p.evalPieces(in, rows, true)
}

// Release gives back the memory that is charged for wide values, when no more rows are expected.
func (p *Projection) Release() { p.pacer.release() }

func (p *Projection) evalPieces(in *vector.Batch, rows []int32, mayStop bool) (*vector.Batch, error) {
	work := func(piece []int32) error { return p.evalPiece(in, piece) }
	for done, width := 0, 0; ; {
		count, err := p.pacer.piece(rows[done:], mayStop, work)
		switch {
		case err != nil && done > 0 && mayStop && p.pacer.repeatable && isOfRow(err):
			return p.joined, nil
		case err != nil || count == len(rows):
			return &p.out, err
		}
		width += p.out.Width()
		isLast := done+count == len(rows) || (mayStop && width >= vector.BatchBytes/2)
		if isLast && done == 0 {
			return &p.out, nil
		}
		if err := p.join(done == 0, width); err != nil || isLast {
			return p.joined, err
		}
		done += count
	}
}

// join adds the last piece's results to joined, which is then so wide.
func (p *Projection) join(isFirst bool, width int) error {
	if p.joined == nil {
		p.joined, p.space = vector.NewBatch(p.out.Types()), p.pacer.newSpace()
	}
	if isFirst {
		p.joined.Reset(0)
	}
	if width > vector.BatchBytes {
		p.pacer.divisible = false
		if err := p.space.Reserve(width); err != nil {
			return err
		}
	}
	p.joined.Append(&p.out)
	return p.pacer.context.cancelled()
}

func (p *Projection) evalPiece(in *vector.Batch, rows []int32) error {
	if len(p.shared) > 0 {
		var err error
		if in, err = p.extend(in, rows); err != nil {
			return err
		}
		rows = vector.AllRows(len(rows))
	}
	p.out.Rows = len(rows)
	return evalAll(p.outputs, in, rows, p.out.Columns)
}

// extend returns the given rows with the common subexpressions as further columns.
func (p *Projection) extend(in *vector.Batch, rows []int32) (*vector.Batch, error) {
	in = p.picker.Select(in, rows)
	p.extended.Rows, p.extended.Columns = in.Rows, append(p.extended.Columns[:0], in.Columns...)
	for _, common := range p.shared {
		column, err := common.eval(&p.extended, vector.AllRows(in.Rows))
		if err != nil {
			return nil, err
		}
		p.extended.Columns = append(p.extended.Columns, column)
	}
	return &p.extended, nil
}

// Predicate picks the rows for which a condition is true.
type Predicate struct {
	pacer pacer
	root  selector
	// passed has the rows that passed in the last piece, and joined those of several.
	passed, joined []int32
}

// NewPredicate compiles a condition over batches that have the given columns.
func (c *Context) NewPredicate(condition plan.Expr, columns []*plan.Column) *Predicate {
	p := &Predicate{pacer: pacer{meter: meter{context: c}}}
	compiler := newCompiler(&p.pacer.meter, columns)
	p.root = compiler.condition(condition, true)
	p.pacer.start(!compiler.isVolatile(condition))
	return p
}

// Select returns the rows that pass, in order. The list is good until the next call, and must not be changed.
func (p *Predicate) Select(in *vector.Batch) ([]int32, error) {
	return p.selectPieces(in, false)
}

// SelectToFailure is Select that, with an error, returns the rows that pass before the one that fails.
// If a call is volatile, it may return fewer.
func (p *Predicate) SelectToFailure(in *vector.Batch) ([]int32, error) {
	return p.selectPieces(in, true)
}

// Release is that of a Projection.
func (p *Predicate) Release() { p.pacer.release() }

func (p *Predicate) selectPieces(in *vector.Batch, toFailure bool) ([]int32, error) {
	work := func(piece []int32) (err error) {
		p.passed, err = p.root.choose(in, piece)
		return err
	}
	p.joined = p.joined[:0]
	for rows := vector.AllRows(in.Rows); len(rows) > 0; {
		count, err := p.pacer.piece(rows, toFailure, work)
		if err != nil {
			return p.joined, err
		}
		if count == in.Rows {
			return p.passed, nil
		}
		p.joined, rows = append(p.joined, p.passed...), rows[count:]
		if err := p.pacer.context.cancelled(); err != nil {
			return nil, err
		}
	}
	return p.joined, nil
}
