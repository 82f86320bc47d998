// Package secure puts row security, and the refusal of functions, into plans.
//
// A table whose policies apply is read as a security_barrier view of it would be: its scan is filtered, and a Barrier
// over the filter lets only leakproof conditions pass. No rule or operator knows of policies, so whatever is right for
// such a view is right here. The rows that a write makes or meets are tested by the plan.RowChecks of its node.
//
// Which policies apply depends on the role, so a plan is good only for the role and the catalog that it was bound for.
package secure

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
)

// Authority answers for the roles whose rights a statement uses.
type Authority interface {
	// RightsOver returns the rights of an object's owner, or for nil those of the current role.
	RightsOver(owned catalog.Object) *catalog.Rights
	// IsUnderPolicies reports whether a table's policies apply to a role. It fails where they do and cannot be used.
	IsUnderPolicies(rights *catalog.Rights, table *catalog.Relation) (bool, error)
	// Builtin returns what the grants on a function of the registry are kept under, or nil if it can have none.
	Builtin(entry *function.Function) catalog.Object
}

// Policies is the row security of one table, as it applies to one role.
type Policies struct {
	Table  *catalog.Relation
	Rights *catalog.Rights
	// Bind binds a policy's expression over row, which has a column for each of the table's.
	Bind func(stored *catalog.StoredSQL, row []*plan.Column) (plan.Expr, error)
}

// Stored returns the conditions that a stored row must meet for each of some commands.
func (p *Policies) Stored(row []*plan.Column, commands ...catalog.PolicyCommand) (all []plan.RowCheck, _ error) {
	for i, command := range commands {
		if i > 0 && slices.Equal(p.Rights.Policies(p.Table, command), p.Rights.Policies(p.Table, commands[0])) {
			continue
		}
		checks, err := p.checks(command, row, func(policy *catalog.Policy) *catalog.StoredSQL { return policy.Using })
		if err != nil {
			return nil, err
		}
		all = append(all, checks...)
	}
	return all, nil
}

// New returns the conditions that a row must meet to be written by a command. If isRead, it must be visible too.
func (p *Policies) New(row []*plan.Column, command catalog.PolicyCommand, isRead bool) ([]plan.RowCheck, error) {
	checks, err := p.checks(command, row, func(policy *catalog.Policy) *catalog.StoredSQL {
		if policy.Check != nil {
			return policy.Check
		}
		return policy.Using
	})
	if err != nil || !isRead {
		return checks, err
	}
	visible, err := p.Stored(row, catalog.ForSelect)
	return append(checks, visible...), err
}

// checks returns one condition for all the permissive policies, which is false if there is none, and then one for each
// restrictive policy.
func (p *Policies) checks(
	command catalog.PolicyCommand, row []*plan.Column, expression func(*catalog.Policy) *catalog.StoredSQL,
) (restrictive []plan.RowCheck, _ error) {
	var permissive []plan.Expr
	for _, policy := range p.Rights.Policies(p.Table, command) {
		stored := expression(policy)
		if stored == nil {
			continue
		}
		switch condition, err := p.Bind(stored, row); {
		case err != nil:
			return nil, err
		case policy.Restrictive:
			restrictive = append(restrictive, plan.RowCheck{Policy: policy.Name, Condition: condition})
		default:
			permissive = append(permissive, condition)
		}
	}
	if len(permissive) == 0 {
		return []plan.RowCheck{{Condition: plan.BoolConst(false)}}, nil
	}
	return slices.Insert(restrictive, 0, plan.RowCheck{Condition: plan.AnyOf(permissive...)}), nil
}

// Condition returns the test of whether a stored row exists for each of some commands.
func (p *Policies) Condition(row []*plan.Column, commands ...catalog.PolicyCommand) (plan.Expr, error) {
	checks, err := p.Stored(row, commands...)
	terms := make([]plan.Expr, len(checks))
	for i, check := range checks {
		terms[i] = check.Condition
	}
	return plan.AllOf(terms...), err
}

// Visible returns the rows of a scan that exist for a command. The receiver is nil if all do.
func (p *Policies) Visible(rows plan.Node, command catalog.PolicyCommand) (plan.Node, error) {
	if p == nil {
		return rows, nil
	}
	condition, err := p.Condition(rows.Columns()[:len(p.Table.Columns)], command)
	if err != nil || len(plan.Conjuncts(condition)) == 0 {
		return rows, err
	}
	return p.Behind(&plan.Filter{Input: rows, Condition: condition}), nil
}

// Behind keeps every condition that could tell of a row from those that a filter hides.
func (p *Policies) Behind(filter *plan.Filter) plan.Node {
	return &plan.Barrier{Input: filter, View: p.Table.Name, Declared: true, IsPolicy: true}
}

// ScanOf returns the scan that Visible was given.
func ScanOf(rows plan.Node) *plan.Scan {
	if barrier, isHidden := rows.(*plan.Barrier); isHidden {
		rows = barrier.Input.(*plan.Filter).Input
	}
	return rows.(*plan.Scan)
}

// Recursion returns the error for a policy whose subqueries lead back to its table, and so to such a policy again.
func Recursion(table *catalog.Relation) error {
	return pgerr.New(pgerr.InvalidObjectDefinition,
		`infinite recursion detected in policy for relation "%s"`, table.Name)
}
