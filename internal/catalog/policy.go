package catalog

import (
	"slices"
	"strings"

	"qserver/internal/catalog/privilege"
	"qserver/internal/types"
)

// RowSecurity says which rows of a table each role may read and write. It is part of the Relation, so a plan that
// is good for the relation is good for its policies, and a table that has none costs no look-up.
type RowSecurity struct {
	// Enabled puts the policies in force, and Forced holds the table's owner to them too.
	Enabled bool `json:"enabled,omitempty"`
	Forced  bool `json:"forced,omitempty"`
	// Policies are in the order of their names. Neither the list nor a policy ever changes: see With.
	Policies []*Policy `json:"policies,omitempty"`
}

// Policy lets some roles use the rows that meet a condition. A row must pass one permissive policy, and all the
// restrictive ones.
type Policy struct {
	ID          types.OID     `json:"id"`
	Name        string        `json:"name"`
	Command     PolicyCommand `json:"command"`
	Restrictive bool          `json:"restrictive,omitempty"`
	// Roles may be just privilege.Public.
	Roles []types.OID `json:"roles"`
	// Using tests stored rows, and new ones too if Check is nil. Either may be nil.
	Using *StoredSQL `json:"using,omitempty"`
	Check *StoredSQL `json:"check,omitempty"`
}

// PolicyCommand is what a policy is for, with the letters of pg_policy.polcmd.
type PolicyCommand byte

// The commands.
const (
	ForAll    PolicyCommand = '*'
	ForSelect PolicyCommand = 'r'
	ForInsert PolicyCommand = 'a'
	ForUpdate PolicyCommand = 'w'
	ForDelete PolicyCommand = 'd'
)

// PolicyCommands has the keyword of each command.
var PolicyCommands = map[PolicyCommand]string{
	ForAll: "ALL", ForSelect: "SELECT", ForInsert: "INSERT", ForUpdate: "UPDATE", ForDelete: "DELETE",
}

// UsedColumns returns the columns of its own table that the policy reads. It may repeat some.
func (p *Policy) UsedColumns() []ColumnID {
	return slices.Concat(p.Using.OwnerColumns(), p.Check.OwnerColumns())
}

func (s RowSecurity) find(matches func(*Policy) bool) *Policy {
	if i := slices.IndexFunc(s.Policies, matches); i >= 0 {
		return s.Policies[i]
	}
	return nil
}

// Policy returns the policy with a name, or nil.
func (s RowSecurity) Policy(name string) *Policy {
	return s.find(func(p *Policy) bool { return p.Name == name })
}

// PolicyByID returns the policy with an ID, or nil.
func (s RowSecurity) PolicyByID(id types.OID) *Policy {
	return s.find(func(p *Policy) bool { return p.ID == id })
}

// Without returns a copy that lacks the policy with an ID.
func (s RowSecurity) Without(id types.OID) RowSecurity {
	s.Policies = slices.DeleteFunc(slices.Clone(s.Policies), func(p *Policy) bool { return p.ID == id })
	return s
}

// With returns a copy that has a policy, in the place of any with its ID.
func (s RowSecurity) With(policy *Policy) RowSecurity {
	s = s.Without(policy.ID)
	s.Policies = append(s.Policies, policy)
	slices.SortFunc(s.Policies, func(a, b *Policy) int { return strings.Compare(a.Name, b.Name) })
	return s
}

// Same reports whether neither has been changed since it was the other.
func (s RowSecurity) Same(other RowSecurity) bool {
	return s.Enabled == other.Enabled && s.Forced == other.Forced && slices.Equal(s.Policies, other.Policies)
}

func (s RowSecurity) appendDependencies(ids []types.OID) []types.OID {
	for _, p := range s.Policies {
		ids = append(p.Check.AppendDependencies(p.Using.AppendDependencies(ids)), droppable(slices.Clone(p.Roles))...)
	}
	return ids
}

// IsUnderPolicies reports whether a table's row security applies to the role.
func (r *Rights) IsUnderPolicies(table *Relation) bool {
	return table.Security.Enabled && !r.Superuser && !r.BypassRLS && (table.Security.Forced || !r.Owns(table))
}

// SeesAllRows reports whether no policy hides a table's rows from the role: neither its own, nor those of a table
// that it is a partition of.
func (r *Rights) SeesAllRows(table *Relation) bool {
	for ; table != nil; table = r.catalog.Parent(table) {
		if r.IsUnderPolicies(table) {
			return false
		}
	}
	return true
}

// Policies returns those of a table that apply to the role for a command, in the order of their names.
func (r *Rights) Policies(table *Relation, command PolicyCommand) []*Policy {
	isOwn := func(role types.OID) bool { return role == privilege.Public || r.Inherits(role) }
	return slices.DeleteFunc(slices.Clone(table.Security.Policies), func(p *Policy) bool {
		return p.Command != ForAll && p.Command != command || !slices.ContainsFunc(p.Roles, isOwn)
	})
}
