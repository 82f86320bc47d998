package rules

import (
	"slices"

	"qserver/internal/plan"
	"qserver/internal/types"
)

// simplifyMergedKeys reads the merged key of a FULL JOIN from one side, once the join has been narrowed:
//
//	COALESCE(a.k, b.k) over a LEFT JOIN b ON a.k = b.k   =>   a.k
//
// Where a.k is NULL the row matched nothing, so b.k is NULL too. Over a RIGHT
// JOIN the key is b.k, but only for types whose equal values are identical: a
// matched row shows a.k, which may be 1.0 where b.k is 1.00.
func simplifyMergedKeys(_ *Context, root plan.Node) plan.Node {
	var keys mergedKeys
	return bottomUp(root, func(n plan.Node) plan.Node {
		if len(keys) > 0 {
			n = plan.MapExprs(n, keys.simplify)
		}
		if join, ok := n.(*plan.Join); ok {
			keys = append(keys, mergedKeysOf(join)...)
		}
		return n
	})
}

// mergedKey is an equality that a join has tested. It stays true above the join,
// as a later one can only make both sides NULL together.
type mergedKey struct {
	equality *plan.Compare
	kind     plan.JoinKind
}

type mergedKeys []mergedKey

func mergedKeysOf(join *plan.Join) mergedKeys {
	if join.Kind != plan.InnerJoin && join.Kind != plan.LeftJoin && join.Kind != plan.RightJoin {
		return nil
	}
	equalities, _ := join.SplitKeys(join.Condition)
	var keys mergedKeys
	for _, key := range equalities {
		if key.Op == types.Equal && isPaddedWith(key.Left, join.Left) && isPaddedWith(key.Right, join.Right) {
			keys = append(keys, mergedKey{key, join.Kind})
		}
	}
	return keys
}

// isPaddedWith reports whether e is a cast or the like of one column of a side, and so NULL wherever that is.
func isPaddedWith(e plan.Expr, side plan.Node) bool {
	read := plan.FreeColumns(e)
	return len(read) == 1 && slices.Contains(side.Columns(), read[0]) &&
		(&nullSide{columns: setOf(read...)}).propagates(e)
}

// merges reports whether e is the COALESCE of the two sides of a key.
func merges(e *plan.Coalesce, key *plan.Compare) bool {
	return slices.EqualFunc(e.Args, plan.Args(key), func(a, b plan.Expr) bool {
		return plan.Equal(withoutWidening(a), withoutWidening(b))
	})
}

func (keys *mergedKeys) simplify(e plan.Expr) plan.Expr {
	e = plan.MapArgs(e, keys.simplify)
	merged, ok := e.(*plan.Coalesce)
	if !ok {
		return e
	}
	for _, key := range *keys {
		switch {
		case !merges(merged, key.equality):
		case key.kind != plan.RightJoin:
			return retyped(merged.Args[0], merged.DataType)
		case equalIsIdentical(merged.DataType):
			return retyped(merged.Args[1], merged.DataType)
		}
	}
	return e
}
