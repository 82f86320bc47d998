package compound

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

// Case binds CASE.
func (f Forms) Case(e *pg.CaseExpr) (plan.Expr, error) {
	if e.Arg == nil {
		return f.caseBranches(e, func(when *pg.CaseWhen) (plan.Expr, error) {
			return f.Condition(when.Expr, "CASE/WHEN")
		})
	}
	subject, err := f.Operand(e.Arg)
	if err != nil {
		return nil, err
	}
	if subject.Expr, err = f.Known(subject); err != nil {
		return nil, err
	}
	if err := refuseSets("CASE", subject); err != nil {
		return nil, err
	}
	return f.Once(subject.Expr, func(value plan.Expr) (plan.Expr, error) {
		return f.caseBranches(e, func(when *pg.CaseWhen) (plan.Expr, error) {
			candidate, err := f.Operand(when.Expr)
			if err != nil {
				return nil, err
			}
			if err := refuseSets("CASE", candidate); err != nil {
				return nil, err
			}
			return f.Operator("=", when.Location, coerce.Operand{Expr: value, At: subject.At}, candidate)
		})
	})
}

func (f Forms) caseBranches(
	e *pg.CaseExpr, condition func(*pg.CaseWhen) (plan.Expr, error),
) (plan.Expr, error) {
	branches := make([]plan.Branch, len(e.Args))
	// ELSE comes first, since that is where PostgreSQL starts to look for the common type.
	results := make([]coerce.Operand, 1+len(e.Args))
	results[0] = coerce.Unlocated(plan.NullConst(types.Unknown))
	var err error
	for i, node := range e.Args {
		if branches[i].When, err = condition(node.GetCaseWhen()); err != nil {
			return nil, err
		}
		if results[i+1], err = f.Operand(node.GetCaseWhen().Result); err != nil {
			return nil, err
		}
	}
	if e.Defresult != nil {
		if results[0], err = f.Operand(e.Defresult); err != nil {
			return nil, err
		}
	}
	unified, t, err := f.Unify("CASE", results)
	if err != nil {
		return nil, err
	}
	for i := range branches {
		branches[i].Then = unified[i+1]
	}
	return &plan.Case{Branches: branches, Else: unified[0], DataType: t}, refuseSets("CASE", results...)
}

// Coalesce binds COALESCE.
func (f Forms) Coalesce(e *pg.CoalesceExpr) (plan.Expr, error) {
	args, err := lists.MapOrFail(e.Args, f.Operand)
	if err != nil {
		return nil, err
	}
	unified, t, err := f.Unify("COALESCE", args)
	if err != nil {
		return nil, err
	}
	return &plan.Coalesce{Args: unified, DataType: t}, refuseSets("COALESCE", args...)
}

// Extreme binds GREATEST and LEAST.
func (f Forms) Extreme(e *pg.MinMaxExpr) (plan.Expr, error) {
	args, err := lists.MapOrFail(e.Args, f.Operand)
	if err != nil {
		return nil, err
	}
	keyword := strings.TrimPrefix(e.Op.String(), "IS_")
	unified, t, err := f.Unify(keyword, args)
	if err != nil {
		return nil, err
	}
	if !t.Ordered() {
		return nil, pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t)
	}
	return &plan.Call{Function: f.Functions.Functions(strings.ToLower(keyword))[0], Args: unified, DataType: t}, nil
}
