package bind

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/types"
)

func (b *Binder) caseExpr(e *pg.CaseExpr, s *scope) (plan.Expr, error) {
	if e.Arg == nil {
		return b.caseBranches(e, s, func(when *pg.CaseWhen) (plan.Expr, error) {
			return b.condition(when.Expr, s, "CASE/WHEN")
		})
	}
	subject, err := b.operand(e.Arg, s)
	if err != nil {
		return nil, err
	}
	if subject.Expr, err = b.coercer().Known(subject); err != nil {
		return nil, err
	}
	if err := refuseSets("CASE", subject); err != nil {
		return nil, err
	}
	return b.builder().Once(subject.Expr, func(value plan.Expr) (plan.Expr, error) {
		return b.caseBranches(e, s, func(when *pg.CaseWhen) (plan.Expr, error) {
			candidate, err := b.operand(when.Expr, s)
			if err != nil {
				return nil, err
			}
			if err := refuseSets("CASE", candidate); err != nil {
				return nil, err
			}
			return b.resolver().Operator("=", when.Location, operand{Expr: value, At: subject.At}, candidate)
		})
	})
}

func (b *Binder) caseBranches(
	e *pg.CaseExpr, s *scope, condition func(*pg.CaseWhen) (plan.Expr, error),
) (plan.Expr, error) {
	branches := make([]plan.Branch, len(e.Args))
	// ELSE comes first, since that is where PostgreSQL starts to look for the common type.
	results := make([]operand, 1+len(e.Args))
	results[0] = coerce.Unlocated(plan.NullConst(types.Unknown))
	var err error
	for i, node := range e.Args {
		if branches[i].When, err = condition(node.GetCaseWhen()); err != nil {
			return nil, err
		}
		if results[i+1], err = b.operand(node.GetCaseWhen().Result, s); err != nil {
			return nil, err
		}
	}
	if e.Defresult != nil {
		if results[0], err = b.operand(e.Defresult, s); err != nil {
			return nil, err
		}
	}
	unified, t, err := b.coercer().Unify("CASE", results)
	if err != nil {
		return nil, err
	}
	for i := range branches {
		branches[i].Then = unified[i+1]
	}
	return &plan.Case{Branches: branches, Else: unified[0], DataType: t}, refuseSets("CASE", results...)
}

func (b *Binder) coalesce(e *pg.CoalesceExpr, s *scope) (plan.Expr, error) {
	args, err := b.operands(e.Args, s)
	if err != nil {
		return nil, err
	}
	unified, t, err := b.coercer().Unify("COALESCE", args)
	if err != nil {
		return nil, err
	}
	return &plan.Coalesce{Args: unified, DataType: t}, refuseSets("COALESCE", args...)
}

// extreme binds GREATEST and LEAST.
func (b *Binder) extreme(e *pg.MinMaxExpr, s *scope) (plan.Expr, error) {
	args, err := b.operands(e.Args, s)
	if err != nil {
		return nil, err
	}
	keyword := strings.TrimPrefix(e.Op.String(), "IS_")
	unified, t, err := b.coercer().Unify(keyword, args)
	if err != nil {
		return nil, err
	}
	if !t.Ordered() {
		return nil, pgerr.New(pgerr.UndefinedFunction, "could not identify a comparison function for type %s", t)
	}
	return &plan.Call{Function: b.Functions.Functions(strings.ToLower(keyword))[0], Args: unified, DataType: t}, nil
}
