package depend

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Dropped is a part that a DROP removes: one of its targets, or a dropped dependent.
type Dropped struct {
	Part
	// Cause is the part through which the search first reached this one, and Kind is that edge's.
	Cause Part
	Kind  Kind
	// IsAutomatic says that the part goes without CASCADE: it is a target, or an Auto edge leads to it.
	IsAutomatic bool
}

// Cascade lists the targets and all that depends on them, each part after its own dependents. It leaves out a part
// of something that is listed whole.
func (g Graph) Cascade(ctx context.Context, targets []Part) ([]*Dropped, error) {
	var list []*Dropped
	found := map[Part]*Dropped{}
	var visit func(Dropped)
	visit = func(reached Dropped) {
		if ctx.Err() != nil {
			return
		}
		if known := found[reached.Part]; known != nil {
			known.IsAutomatic = known.IsAutomatic || reached.IsAutomatic
			return
		}
		found[reached.Part] = &reached
		for _, each := range slices.Backward(g.Dependents(reached.Part)) {
			visit(Dropped{Part: each.Dependent, Cause: reached.Part, Kind: each.Kind, IsAutomatic: each.Kind == Auto})
		}
		list = append(list, &reached)
	}
	for _, target := range targets {
		visit(Dropped{Part: target, IsAutomatic: true})
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return slices.DeleteFunc(list, func(each *Dropped) bool {
		return !each.IsWhole() && found[Part{Object: each.Object}] != nil ||
			each.IsDefault && found[Part{Object: each.Object, Column: each.Column}] != nil
	}), nil
}

// Summarize joins the descriptions of dependents for a message's detail. Like PostgreSQL, it shows the first 100.
func Summarize(lines []string) string {
	const limit = 100
	if len(lines) > limit {
		lines = append(lines[:limit:limit], fmt.Sprintf("and %d other objects", len(lines)-limit))
	}
	return strings.Join(lines, "\n")
}
