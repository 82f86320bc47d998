package bind

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/secure"
	"qserver/internal/types"
)

// Unlike the privileges on relations, policies and the privileges on functions decide what goes into the plan.

func policyOf(table *catalog.Relation) tableExpr {
	return tableExpr{table, inPolicy, func(b *Binder, value operand) (plan.Expr, error) {
		return b.coercer().ArgumentOf("POLICY", value, types.Bool)
	}}
}

// StorePolicy returns the stored form of a policy's expression.
func (d Definer) StorePolicy(node *pg.Node, table *catalog.Relation) (*catalog.StoredSQL, error) {
	d.b.isDefining = true
	return d.storeTableExpr(node, policyOf(table))
}

// rightsThrough returns the rights of a view's owner, or for nil those of the current role.
func (s *shared) rightsThrough(view *plan.Access) *catalog.Rights {
	if view == nil {
		return s.Authority.RightsOver(nil)
	}
	return s.Authority.RightsOver(view.Relation)
}

// policiesOf returns those that apply to a use of a relation, or nil if it is not subject to any.
func policiesOf(b *Binder, access *plan.Access) (*secure.Policies, error) {
	table := access.Relation
	if b.isDefining || b.Authority == nil || !table.Security.Enabled && table.Bound == nil {
		return nil, nil
	}
	p := &secure.Policies{Table: table, Rights: b.rightsThrough(b.answerable(access))}
	if applies, err := b.Authority.IsUnderPolicies(p.Rights, table); !applies {
		return nil, err
	}
	p.Bind = func(stored *catalog.StoredSQL, row []*plan.Column) (plan.Expr, error) {
		if stored.ReadsRelations() {
			if b.isInPolicyOf(table) {
				return nil, secure.Recursion(table)
			}
			defer b.open(table.ID)()
		}
		// The statement may have named these columns too, from a level of its own.
		levels := map[*plan.Column]*scope{}
		for _, column := range row {
			levels[column] = b.levels[column]
		}
		defer maps.Copy(b.levels, levels)
		return readStored(b, stored, false, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
			b.through = access.Through
			return b.tableExpr(storedExpr(query), policyOf(table), row)
		})
	}
	return p, nil
}

// isInPolicyOf reports whether a subquery of a table's policy is being bound. A function that is called there
// starts afresh, as it would if it were run.
func (s *shared) isInPolicyOf(table *catalog.Relation) bool {
	for _, id := range slices.Backward(s.openViews) {
		if _, isFunction := s.Definitions.Object(id).(*catalog.Function); isFunction || id == table.ID {
			return !isFunction
		}
	}
	return false
}

// visible returns those of the rows of a use of a relation that exist for a command.
func visible(b *Binder, access *plan.Access, rows plan.Node, command catalog.PolicyCommand) (plan.Node, error) {
	policies, err := policiesOf(b, access)
	if err != nil {
		return nil, err
	}
	return policies.Visible(rows, command)
}

// Policies returns those that apply to the table beneath a write's relation, or nil if it is not subject to any.
func (q *Queries) Policies(t *Target) (*secure.Policies, error) {
	return policiesOf(q.Binder, t.access)
}

// denial returns the error for a call of a user's function, or else of an entry of the registry, that is not allowed.
// It denies the statement too, unless that only looks at the call, as it does at a partition key.
func (s *shared) denial(f *catalog.Function, entry *function.Function, in *clause) (err error) {
	if s.isDefining || s.Authority == nil || in == inSupportFunction {
		return nil
	}
	rights := s.rightsThrough(s.invoker)
	if f != nil {
		err = rights.Require(f, privilege.Execute)
	} else if entry != nil && !rights.Superuser {
		if builtin := s.Authority.Builtin(entry); builtin != nil {
			err = rights.Require(builtin, privilege.Execute)
		}
	}
	if s.denied == nil && in != inPartitionKey && in != InIndexTerm && in != InIndexPredicate {
		s.denied = err
	}
	return err
}

// refused returns what stands in the place of a call that is not allowed.
func (b *Binder) refused(site *callSite, call plan.Call, denial error) (_ plan.Expr, err error) {
	if f := b.userFunctions[call.Function]; f != nil {
		call.DataType, err = b.resolver().CallResult(f, site)
	}
	return secure.Refused(&call, denial), err
}

// MayCall fails unless the role may run a procedure.
func (q *Queries) MayCall(entry *function.Function) error {
	return q.Binder.denial(q.UserFunctions[entry], entry, inCallArgument)
}

// checkSupport denies the statement unless an aggregate's owner may call the functions that it is made of.
func (s *shared) checkSupport(aggregate *catalog.Function) {
	for _, id := range aggregate.Aggregate.SupportFunctions() {
		if s.denied == nil && s.Authority != nil {
			s.denied = s.Authority.RightsOver(aggregate).Require(s.Definitions.Object(id), privilege.Execute)
		}
	}
}
