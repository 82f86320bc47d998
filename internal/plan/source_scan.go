package plan

import (
	"slices"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/types"
)

// SourceScan reads files or a system catalog, in order. A Filter directly above lets it skip rows.
type SourceScan struct {
	// Name is that of the catalog, or of the function that reads Files.
	Name  string
	Files []string
	Table rowsource.Table
	// Output[i] is the table's column Positions[i]. Those ascend.
	Output    []*Column
	Positions []int
}

func (n *SourceScan) Columns() []*Column { return n.Output }

func (n *SourceScan) Traits() Traits { return pure }

func (n SourceScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

// Position returns that of an output column in the table.
func (n *SourceScan) Position(column *Column) int { return n.Positions[slices.Index(n.Output, column)] }

// KeyValues returns about how many values an output column has, or 0 unless the table finds rows by it.
func (n *SourceScan) KeyValues(column *Column) int64 {
	if keyed, ok := n.Table.(rowsource.Keyed); ok {
		return keyed.KeyValues(n.Position(column))
	}
	return 0
}

// SourceTerm is a test by which a source may skip rows.
type SourceTerm struct {
	SimpleTerm
	// Prefix is set where the one operand is a pattern; see function.Traits. Kind and Op then mean nothing.
	Prefix func(pattern string) (prefix string, isWhole bool)
}

// TermOf recognises a simple term over the scan's rows, an OR of values for one column, or a match with a pattern.
func (n *SourceScan) TermOf(term Expr) (SourceTerm, bool) {
	switch term := term.(type) {
	case *Call:
		if term.Function.Prefix != nil {
			simple, ok := SimpleTermOf(n, &In{Arg: term.Args[0], List: term.Args[1:]})
			return SourceTerm{simple, term.Function.Prefix}, ok
		}
	case *Or:
		all := SimpleTerm{Kind: InTerm}
		for i, arm := range term.Terms {
			simple, ok := SimpleTermOf(n, arm)
			isListed := simple.Kind == InTerm || (simple.Kind == CompareTerm && simple.Op == types.Equal)
			if !ok || !isListed || (i > 0 && simple.Column != all.Column) {
				return SourceTerm{}, false
			}
			all.Column, all.Operands = simple.Column, append(all.Operands, simple.Operands...)
		}
		return SourceTerm{SimpleTerm: all}, true
	}
	simple, ok := SimpleTermOf(n, term)
	return SourceTerm{SimpleTerm: simple}, ok
}

// Selects reports whether the term names the values that pass, or may name how they begin.
func (t SourceTerm) Selects() bool {
	if t.Prefix == nil {
		return t.Kind == InTerm || t.Kind == InArrayTerm || (t.Kind == CompareTerm && t.Op == types.Equal)
	}
	pattern, isKnown := Bare(t.Operands[0]).(*Const)
	if !isKnown {
		return true
	}
	prefix, _ := t.Prefix(pattern.Value.Bytes)
	return prefix != ""
}
