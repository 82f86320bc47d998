// Package policy has the statements of row security: CREATE, ALTER and DROP POLICY, and the switches of ALTER TABLE.
//
// A policy is part of its table, so each of these puts a changed copy of that. None reaches a partition: the policies
// that count are those of the table that a statement names.
package policy

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/ddl/access"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Command returns the runner of a statement, or nil if it is not one of this package's.
func Command(node *pg.Node) edit.Runner {
	switch {
	case node.GetCreatePolicyStmt() != nil:
		return edit.Untagged(create, node.GetCreatePolicyStmt())
	case node.GetAlterPolicyStmt() != nil:
		return edit.Untagged(alter, node.GetAlterPolicyStmt())
	case node.GetDropStmt().GetRemoveType() == pg.ObjectType_OBJECT_POLICY:
		return edit.Untagged(drop, node.GetDropStmt())
	case node.GetRenameStmt().GetRenameType() == pg.ObjectType_OBJECT_POLICY:
		return func(c *edit.Context) (string, error) { return "ALTER POLICY", rename(c, node.GetRenameStmt()) }
	}
	return nil
}

// Switch is an action of ALTER TABLE.
type Switch struct {
	Words        string
	forces, isOn bool
}

// Switches has the actions that are about row security.
var Switches = map[pg.AlterTableType]Switch{
	pg.AlterTableType_AT_EnableRowSecurity:  {"ENABLE ROW SECURITY", false, true},
	pg.AlterTableType_AT_DisableRowSecurity: {"DISABLE ROW SECURITY", false, false},
	pg.AlterTableType_AT_ForceRowSecurity:   {"FORCE ROW SECURITY", true, true},
	pg.AlterTableType_AT_NoForceRowSecurity: {"NO FORCE ROW SECURITY", true, false},
}

// Run changes and saves a clone of a table.
func (s Switch) Run(c *edit.Context, table *catalog.Relation) error {
	if s.forces {
		table.Security.Forced = s.isOn
	} else {
		table.Security.Enabled = s.isOn
	}
	if s.isOn {
		if err := access.CheckRollups(c.Names, table); err != nil {
			return err
		}
	}
	return c.Put(table)
}

func ownedTable(c *edit.Context, name *pg.RangeVar) (*catalog.Relation, error) {
	table, err := c.Owned(name)
	if err == nil && table.Kind != catalog.Table && table.Kind != catalog.PartitionedTable {
		return nil, catalog.NotA(table, catalog.Table)
	}
	return table, err
}

func existing(table *catalog.Relation, name string) (*catalog.Policy, error) {
	if p := table.Security.Policy(name); p != nil {
		return new(*p), nil
	}
	return nil, pgerr.New(pgerr.UndefinedObject, `policy "%s" for table "%s" does not exist`, name, table.Name)
}

func requireFree(table *catalog.Relation, name string) error {
	if table.Security.Policy(name) != nil {
		return pgerr.New(pgerr.DuplicateObject, `policy "%s" for table "%s" already exists`, name, table.Name)
	}
	return nil
}

func save(c *edit.Context, table *catalog.Relation, p *catalog.Policy) error {
	table = table.Clone()
	table.Security = table.Security.With(p)
	return c.Put(table)
}

func create(c *edit.Context, create *pg.CreatePolicyStmt) (err error) {
	p := &catalog.Policy{Name: create.PolicyName, Restrictive: !create.Permissive}
	for command, keyword := range catalog.PolicyCommands {
		if strings.EqualFold(keyword, create.CmdName) {
			p.Command = command
		}
	}
	err = checkClauses(p.Command, create.Qual, create.WithCheck, "WITH CHECK cannot be applied to SELECT or DELETE")
	if err != nil {
		return err
	}
	if p.Roles, err = roles(c, create.Roles); err != nil {
		return err
	}
	table, err := ownedTable(c, create.Table)
	if err != nil {
		return err
	}
	if err := store(c, table, p, create.Qual, create.WithCheck); err != nil {
		return err
	}
	if err := requireFree(table, p.Name); err != nil {
		return err
	}
	p.ID = c.Store.NewOID()
	return save(c, table, p)
}

func alter(c *edit.Context, alter *pg.AlterPolicyStmt) error {
	table, err := ownedTable(c, alter.Table)
	if err != nil {
		return err
	}
	p, err := existing(table, alter.PolicyName)
	if err != nil {
		return err
	}
	if len(alter.Roles) > 0 {
		if p.Roles, err = roles(c, alter.Roles); err != nil {
			return err
		}
	}
	if err := store(c, table, p, alter.Qual, alter.WithCheck); err != nil {
		return err
	}
	err = checkClauses(p.Command, alter.Qual, alter.WithCheck, "only USING expression allowed for SELECT, DELETE")
	if err != nil {
		return err
	}
	return save(c, table, p)
}

// checkClauses refuses the clause that a command has no row for. CREATE and ALTER word one of the errors differently.
func checkClauses(command catalog.PolicyCommand, using, check *pg.Node, noCheck string) error {
	switch {
	case check != nil && (command == catalog.ForSelect || command == catalog.ForDelete):
		return pgerr.New(pgerr.SyntaxError, "%s", noCheck)
	case using != nil && command == catalog.ForInsert:
		return pgerr.New(pgerr.SyntaxError, "only WITH CHECK expression allowed for INSERT")
	}
	return nil
}

// store gives a policy those of two expressions that are not nil.
func store(c *edit.Context, table *catalog.Relation, p *catalog.Policy, using, check *pg.Node) (err error) {
	if using != nil {
		p.Using, err = c.Session.Binder().Definer().StorePolicy(using, table)
	}
	if check != nil && err == nil {
		p.Check, err = c.Session.Binder().Definer().StorePolicy(check, table)
	}
	return err
}

func roles(c *edit.Context, specs []*pg.Node) (ids []types.OID, _ error) {
	for _, node := range specs {
		if node.GetRoleSpec().Roletype == pg.RoleSpecType_ROLESPEC_PUBLIC {
			if len(specs) > 1 {
				c.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.InvalidParameterValue,
					"ignoring specified roles other than PUBLIC").WithHint("All roles are members of the PUBLIC role."))
			}
			return []types.OID{privilege.Public}, nil
		}
		role, err := (&access.Context{Names: c.Names}).Role(node.GetRoleSpec())
		if err != nil {
			return nil, err
		}
		ids = append(ids, role.ID)
	}
	return slices.Clip(ids), nil
}

func rename(c *edit.Context, rename *pg.RenameStmt) error {
	table, err := ownedTable(c, rename.Relation)
	if err != nil {
		return err
	}
	if err := requireFree(table, rename.Newname); err != nil {
		return err
	}
	p, err := existing(table, rename.Subname)
	if err != nil {
		return err
	}
	p.Name = rename.Newname
	return save(c, table, p)
}

// Subject returns the policy that DROP or COMMENT names, if the role owns its table.
func Subject(c *edit.Context, name *pg.Node) (none catalog.Subject, _ error) {
	parts := names.Strings(name.GetList().Items)
	table, err := c.Names.ExistingDotted(parts[:len(parts)-1])
	if err != nil {
		return none, err
	}
	switch p, err := existing(table, parts[len(parts)-1]); {
	case err != nil:
		return none, err
	case !c.Names.Rights().Owns(table):
		return none, pgerr.New(pgerr.InsufficientPrivilege, "must be owner of relation %s", table.Name)
	default:
		return catalog.Subject{Object: table.ID, Constraint: p.ID}, nil
	}
}

func drop(c *edit.Context, drop *pg.DropStmt) error {
	subject, err := Subject(c, drop.Objects[0])
	parts := names.Strings(drop.Objects[0].GetList().Items)
	switch {
	case drop.MissingOk && pgerr.Is(err, pgerr.UndefinedObject):
		c.Notice(`policy "%s" for relation "%s" does not exist, skipping`,
			parts[len(parts)-1], strings.Join(parts[:len(parts)-1], "."))
		return nil
	case pgerr.Is(err, pgerr.UndefinedTable) || pgerr.Is(err, pgerr.InvalidSchemaName):
		return c.SkipOrFail(drop.MissingOk, pgerr.SuccessfulCompletion, err)
	case err != nil:
		return err
	}
	return c.Drop(drop.Behavior, depend.Part{Object: subject.Object, Constraint: subject.Constraint})
}
