package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/pipeline"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

var questionKinds = map[function.Intrinsic]table.QuestionKind{
	function.Count: table.Count, function.Min: table.Least, function.Max: table.Greatest,
}

// TallyOf returns nil unless an aggregate is just the min, max and count of a table's columns, with no groups.
func TallyOf(n *plan.Aggregate) *pipeline.Tally {
	if len(n.Keys) > 0 || len(n.Calls) == 0 {
		return nil
	}
	tally := &pipeline.Tally{}
	for _, call := range n.Calls {
		kind, ok := questionKinds[call.Function.Intrinsic]
		if !ok || call.Distinct || call.Filter != nil || len(call.OrderBy) > 0 {
			return nil
		}
		question := table.Question{Kind: kind}
		if tally.Scan, question.Column = tallied(n.Input, call); tally.Scan == nil {
			return nil
		}
		tally.Questions = append(tally.Questions, question)
	}
	return tally
}

// tallied returns the scan whose filtered rows are those of a node, and the column that a call is of, or nil.
func tallied(n plan.Node, call plan.AggregateCall) (*plan.Scan, catalog.ColumnID) {
	var arg plan.Expr
	if len(call.Args) > 0 {
		arg = plan.Bare(call.Args[0])
	}
	for {
		switch node := n.(type) {
		case *plan.Project:
			if slices.ContainsFunc(plan.Exprs(node), pipeline.IsVolatile) {
				return nil, 0
			}
			if i := slices.Index(plan.AsExprs(node.Columns()), arg); i >= 0 {
				arg = plan.Bare(node.Assignments[i].Value)
			}
			n = node.Input
		case *plan.Filter:
			if _, isScan := node.Input.(*plan.Scan); !isScan {
				return nil, 0
			}
			n = node.Input
		case *plan.Scan:
			constant, _ := arg.(*plan.Const)
			if arg == nil || (constant != nil && !constant.Value.Null && call.Function.Intrinsic == function.Count) {
				return node, catalog.RowIDColumn
			}
			if column, ok := node.StoredColumn(arg); ok {
				return node, column
			}
			return nil, 0
		default:
			return nil, 0
		}
	}
}

// startTally plans the scan of just the blocks that the aggregate above needs, if that is the quickest way.
// It reports whether it has.
func (s *tableScan) startTally(leaves []*catalog.Relation) (morsels int, ok bool, _ error) {
	hasIndex := s.node.Path != nil
	if hasIndex && (s.node.Path.Order != nil || slices.ContainsFunc(s.predicates, namesValues)) {
		return 0, false, nil
	}
	parts := make([]table.TallyPart, len(leaves))
	for i, leaf := range leaves {
		part := &parts[i]
		part.View, part.Options = s.viewFor(leaf, s.stored)
		part.Questions = slices.Clone(s.tally.Questions)
		for j, question := range part.Questions {
			part.Questions[j].Column = s.node.Table.Counterpart(question.Column, leaf)
		}
	}
	tally, err := table.NewTally(parts, len(s.tally.Questions))
	// An index may find the rows of the open blocks far sooner, but it would have to find the others too.
	const indexAdvantage = 8
	if err != nil || tally.Open == tally.Blocks || (hasIndex && tally.Open > indexAdvantage*tally.Answered) {
		return 0, false, err
	}
	s.tally.Counts = tally.Counts
	for i, scan := range tally.Scans {
		if scan != nil {
			morsels = s.addLeaf(leafScan{table: leaves[i].ID, plain: scan}, morsels)
		}
	}
	if blocks := s.Run.NewBlockTally(s.node); blocks != nil {
		blocks.Update(0, tally.Unscanned)
	}
	return morsels, true, nil
}

func namesValues(p filter.Predicate) bool {
	return p.Kind == filter.In || (p.Kind == filter.Compare && p.Op == types.Equal)
}
