package access

import (
	"fmt"
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// columnGrant is a privilege that a statement lists with columns. It is all that columns have for ALL.
type columnGrant struct {
	privileges privilege.Set
	names      []string
}

func (g *grantChange) addColumns(listed *pg.AccessPriv) error {
	privileges := privilege.Named(listed.PrivName)
	switch {
	case g.Targtype == pg.GrantTargetType_ACL_TARGET_DEFAULTS:
		return pgerr.New(pgerr.InvalidGrantOperation, "default privileges cannot be set for columns")
	case g.class != privilege.Table:
		return pgerr.New(pgerr.InvalidGrantOperation, "column privileges are only valid for relations")
	case listed.PrivName == "":
		privileges = privilege.OnColumns
	case privileges == 0:
		return unrecognizedPrivilege(listed.PrivName)
	case privileges&privilege.OnColumns == 0:
		return invalidPrivilege(privileges, "column")
	}
	g.columns = append(g.columns, columnGrant{privileges, names.Strings(listed.Cols)})
	return nil
}

// grantOnColumns applies a statement to the columns that it lists. To revoke a privilege on a table is to revoke it
// on each of its columns too.
func (c *Context) grantOnColumns(relation *catalog.Relation, g *grantChange) error {
	wanted := map[catalog.ColumnID]privilege.Set{}
	if !g.IsGrant && g.coversWhole() {
		for id := range c.Names.Catalog.AccessTo(relation).Columns {
			wanted[id] = g.wanted(privilege.Table) & privilege.OnColumns
		}
	}
	for _, listed := range g.columns {
		for _, name := range listed.names {
			column, err := relation.ExistingColumn(name)
			if err != nil {
				return err
			}
			wanted[column.ID] |= listed.privileges
		}
	}
	for _, column := range relation.Columns {
		if wanted[column.ID] != 0 {
			if err := c.grantOnColumn(relation, column, g, wanted[column.ID]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Context) grantOnColumn(
	relation *catalog.Relation, column *catalog.Column, g *grantChange, wanted privilege.Set,
) error {
	access, subject := c.Names.Catalog.AccessTo(relation), fmt.Sprintf(`column "%s" of relation "%s"`,
		column.Name, relation.Name)
	grantor, grantable := c.rights().ColumnGrantor(relation, column.ID, wanted)
	if grantable == 0 && c.rights().HeldOnColumn(relation, column.ID)&privilege.OnColumns == 0 {
		return denied("permission denied for %s", subject)
	}
	c.warnOfShortfall(g, subject, grantable, wanted, wanted == privilege.OnColumns)
	options := c.options(access.Owner)
	options.Beside = access.Grants
	grants, err := g.apply(options, access.Columns[column.ID], grantor, grantable)
	if err != nil || slices.Equal(grants, access.Columns[column.ID]) {
		return err
	}
	return c.saveAccess(access.WithColumn(column.ID, grants))
}

// ForgetDroppedColumns drops the grants on the columns that a relation has lost, which would keep their roles in use.
func (c *Context) ForgetDroppedColumns(old, object catalog.Object) error {
	relation, isRelation := object.(*catalog.Relation)
	if !isRelation || len(relation.Columns) == len(catalog.AsRelation(old).Columns) {
		return nil
	}
	access := c.Names.Catalog.AccessTo(relation)
	if access.Object != relation.ID {
		return nil
	}
	kept := maps.Clone(access.Columns)
	maps.DeleteFunc(kept, func(id catalog.ColumnID, _ privilege.List) bool { return relation.ColumnByID(id) == nil })
	if len(kept) == len(access.Columns) {
		return nil
	}
	access.Columns = kept
	return c.saveAccess(access)
}

// describeGrants lists the object and the columns on which a role has granted or been granted something.
func (c *Context) describeGrants(access *catalog.Access, role types.OID) (lines []string) {
	switch {
	case !slices.Contains(access.Grants.AppendRoles(nil), role):
	case access.Builtin != nil && access.Class == privilege.Function:
		lines = append(lines, "privileges for function "+c.Names.Namer().NameProcedure(access.Object))
	case access.Builtin != nil:
		lines = append(lines, fmt.Sprintf("privileges for %s %s", access.Class, access.Builtin.Name))
	default:
		lines = append(lines, "privileges for "+c.Editor.Describe(depend.Part{Object: access.Object}))
	}
	for _, id := range slices.Sorted(maps.Keys(access.Columns)) {
		if slices.Contains(access.Columns[id].AppendRoles(nil), role) {
			lines = append(lines, "privileges for "+c.Editor.Describe(depend.Part{Object: access.Object, Column: id}))
		}
	}
	return lines
}
