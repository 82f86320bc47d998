package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

// addForeignKeys adds the foreign keys among some constraints.
func (c *Context) addForeignKeys(table *catalog.Relation, constraints []*pg.Constraint, isNew bool) error {
	for _, declared := range ofKind(constraints, pg.ConstrType_CONSTR_FOREIGN) {
		if err := requireNoConstraint(table, declared.Conname); err != nil {
			return err
		}
		key, err := c.declaredForeignKey(table, declared)
		if err != nil {
			return err
		}
		key.NotValid = declared.SkipValidation && !isNew
		if err := c.addForeignKey(table, key, false); err != nil {
			return err
		}
	}
	return nil
}

// addForeignKey gives a foreign key its ID, and a name if it has none.
// isAnnounced says that the statement has saved the referenced table already, for the table above this one.
func (c *Context) addForeignKey(table *catalog.Relation, key *catalog.ForeignKey, isAnnounced bool) error {
	if key.Name == "" {
		key.Name = chooseName(table.Name, columnNames(table, key.Columns), "fkey", c.constraintNameTaken(table))
	}
	key.ID, table.ForeignKeys = c.Store.NewOID(), append(table.ForeignKeys, key)
	if err := c.save(table); err != nil {
		return err
	}
	// A new version of the parent makes its writers wait, and then start again and see the key.
	if !isAnnounced {
		restore := c.onBehalfOf(c.ownerID(c.relation(key.Table)))
		err := c.saveFamily(c.relation(key.Table))
		if restore(); err != nil {
			return err
		}
	}
	if err := c.validate().ForeignKey(table, key); err != nil {
		return err
	}
	return c.eachPartition(table, func(child *catalog.Relation) error {
		return c.inheritForeignKey(child, table, key, true)
	})
}

func (c *Context) declaredForeignKey(table *catalog.Relation, declared *pg.Constraint) (*catalog.ForeignKey, error) {
	parent, err := c.referencedTable(table, declared.Pktable)
	if err != nil {
		return nil, err
	}
	key := &catalog.ForeignKey{
		Name: declared.Conname, Table: parent.ID, MatchFull: declared.FkMatchtype == "f",
		Deferrable: declared.Deferrable, InitiallyDeferred: declared.Initdeferred,
		OnUpdate: catalog.Action(declared.FkUpdAction[0]), OnDelete: catalog.Action(declared.FkDelAction[0]),
	}
	if key.Columns, err = foreignKeyColumns(table, declared.FkAttrs); err != nil {
		return nil, err
	}
	if key.DeleteSets, err = foreignKeyColumns(table, declared.FkDelSetCols); err != nil {
		return nil, err
	}
	for _, id := range key.DeleteSets {
		if !slices.Contains(key.Columns, id) {
			return nil, pgerr.New(pgerr.InvalidColumnReference,
				`column "%s" referenced in ON DELETE SET action must be part of foreign key`, table.ColumnByID(id).Name)
		}
	}
	if key.Referenced, err = foreignKeyColumns(parent, declared.PkAttrs); err != nil {
		return nil, err
	}
	if err := cmp.Or(findReferencedKey(parent, key), checkActions(table, key)); err != nil {
		return nil, err
	}
	if !c.rights().HoldsOnColumns(parent, privilege.References, key.Referenced) && c.relation(parent.ID) != nil {
		return nil, catalog.Denied(parent)
	}
	if len(key.Columns) != len(key.Referenced) {
		return nil, pgerr.New(pgerr.InvalidForeignKey,
			"number of referencing and referenced columns for foreign key disagree")
	}
	return key, nil
}

func (c *Context) referencedTable(table *catalog.Relation, name *pg.RangeVar) (*catalog.Relation, error) {
	parent, err := c.Names.Existing(name)
	switch {
	case err != nil:
		return nil, err
	case parent.Kind == catalog.IndexRelation || parent.Kind == catalog.CompositeType:
		return nil, parent.CannotOpen()
	case !isTable(parent):
		return nil, pgerr.New(pgerr.WrongObjectType, `referenced relation "%s" is not a table`, parent.Name)
	case c.isTemporary(table) && !c.isTemporary(parent):
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"constraints on temporary tables may reference only temporary tables")
	case !c.isTemporary(table) && c.isTemporary(parent):
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"constraints on permanent tables may reference only permanent tables")
	case c.isTemporary(table) && parent.Schema != table.Schema:
		return nil, pgerr.New(pgerr.InvalidTableDefinition,
			"constraints on temporary tables must involve temporary tables of this session")
	}
	return parent, nil
}

func foreignKeyColumns(table *catalog.Relation, list []*pg.Node) (ids []catalog.ColumnID, err error) {
	for _, name := range names.Strings(list) {
		switch column := table.Column(name); {
		case slices.Contains(catalog.SystemColumnNames, name):
			return nil, pgerr.New(pgerr.FeatureNotSupported, "system columns cannot be used in foreign keys")
		case column == nil:
			return nil, pgerr.New(pgerr.UndefinedColumn,
				`column "%s" referenced in foreign key constraint does not exist`, name)
		case len(ids) == maxIndexColumns:
			return nil, pgerr.New(pgerr.TooManyColumns,
				"cannot have more than %d keys in a foreign key", maxIndexColumns)
		default:
			ids = append(ids, column.ID)
		}
	}
	return ids, nil
}

// findReferencedKey finds the parent's key that has the referenced columns, or its primary key if there are none.
func findReferencedKey(parent *catalog.Relation, key *catalog.ForeignKey) error {
	if len(key.Referenced) == 0 {
		primary := parent.PrimaryKey()
		if primary == nil {
			return pgerr.New(pgerr.UndefinedObject, `there is no primary key for referenced table "%s"`, parent.Name)
		}
		if primary.Deferrable {
			return deferrableReferenced("primary key", parent)
		}
		key.Key, key.Referenced = primary.ID, primary.Columns
		return nil
	}
	wanted := slices.Sorted(slices.Values(key.Referenced))
	if len(slices.Compact(slices.Clone(wanted))) < len(wanted) {
		return pgerr.New(pgerr.InvalidForeignKey, "foreign key referenced-columns list must not contain duplicates")
	}
	var refusal error = pgerr.New(pgerr.InvalidForeignKey,
		`there is no unique constraint matching given keys for referenced table "%s"`, parent.Name)
	for _, unique := range parent.Keys {
		switch {
		case !slices.Equal(slices.Sorted(slices.Values(unique.Columns)), wanted):
		case unique.Deferrable:
			refusal = deferrableReferenced("unique constraint", parent)
		default:
			key.Key = unique.ID
			return nil
		}
	}
	return refusal
}

// checkActions refuses an action that would assign to a generated column.
func checkActions(table *catalog.Relation, key *catalog.ForeignKey) error {
	const message = "invalid %s action for foreign key constraint containing generated column"
	switch {
	case !slices.ContainsFunc(key.Columns, func(id catalog.ColumnID) bool {
		return table.ColumnByID(id).Generated != nil
	}):
	case key.OnUpdate != catalog.NoAction && key.OnUpdate != catalog.Restrict:
		return pgerr.New(pgerr.SyntaxError, message, "ON UPDATE")
	case key.OnDelete == catalog.SetNull || key.OnDelete == catalog.SetDefault:
		return pgerr.New(pgerr.SyntaxError, message, "ON DELETE")
	}
	return nil
}
