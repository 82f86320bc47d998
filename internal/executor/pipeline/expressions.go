package pipeline

import (
	"qserver/internal/eval"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// Where returns the wanted columns of the rows for which all terms are true, as views.
func (s *Scope) Where(input Source, columns []*plan.Column, terms []plan.Expr, wanted []*plan.Column) Source {
	if len(terms) == 0 {
		return s.Narrow(input, columns, wanted)
	}
	condition := plan.AllOf(terms...)
	return s.Pipe(input, func() Operator {
		return &selection{predicate: s.Eval.NewPredicate(condition, columns), output: NewColumnChoice(columns, wanted)}
	})
}

// selection is the operator of a condition. It puts out the rows that come before one that fails, as a
// LIMIT may want no more, and only then gives the error.
type selection struct {
	predicate *eval.Predicate
	output    *ColumnChoice
	picker    vector.Picker

	passed  *vector.Batch
	failure error
}

func (s *selection) Push(in *vector.Batch) error {
	rows, err := s.predicate.SelectToFailure(in)
	s.passed, s.failure = nil, err
	if len(rows) > 0 {
		s.passed = s.picker.Select(s.output.Of(in), rows)
	}
	return nil
}

func (s *selection) Next() (*vector.Batch, error) {
	passed := s.passed
	if passed == nil {
		return nil, s.failure
	}
	s.passed = nil
	return passed, nil
}

func (s *selection) Release() { s.predicate.Release() }

// Projector is the operator of a list of expressions. Wide results make several batches of one.
type Projector struct {
	projection *eval.Projection
	in         *vector.Batch
	// rest are the rows of in that have not been computed.
	rest []int32
}

// NewProjector returns the operator of some expressions over batches of the given columns.
func (s *Scope) NewProjector(exprs []plan.Expr, columns []*plan.Column) *Projector {
	return &Projector{projection: s.Eval.NewProjection(exprs, columns)}
}

func (p *Projector) Push(in *vector.Batch) error {
	p.in, p.rest = in, vector.AllRows(in.Rows)
	return nil
}

func (p *Projector) Next() (*vector.Batch, error) {
	if len(p.rest) == 0 {
		return nil, nil
	}
	out, err := p.projection.EvalFirst(p.in, p.rest)
	if err != nil {
		return nil, err
	}
	p.rest = p.rest[out.Rows:]
	return out, nil
}

// SourceOf returns the rows of the input from which Next has just computed out, in the memory of picker.
func (p *Projector) SourceOf(out *vector.Batch, picker *vector.Picker) *vector.Batch {
	if out.Rows == p.in.Rows {
		return p.in
	}
	end := p.in.Rows - len(p.rest)
	return picker.Slice(p.in, end-out.Rows, end)
}

func (p *Projector) Release() { p.projection.Release() }
