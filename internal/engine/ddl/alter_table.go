package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/depend"
	"qserver/internal/engine/ddl/policy"
	"qserver/internal/engine/ddl/replica"
	"qserver/internal/engine/ddl/trigger"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// pass orders the actions of one ALTER TABLE, which do not run as they are written.
type pass uint8

const (
	dropping pass = iota
	retyping
	addingColumns
	settingAttributes
	addingKeys
	finishing
)

// action is one of the things that ALTER TABLE can do.
type action struct {
	words string
	pass  pass
	// others are the kinds of relation, besides tables, that it can be done to.
	others string
	// run changes and saves a clone of the relation.
	run func(*Context, *catalog.Relation, *pg.AlterTableCmd) error
}

const (
	onViews        = string(catalog.View)
	onComposites   = string(catalog.CompositeType)
	onMaterialized = string(catalog.MaterializedView)
	onStored       = onMaterialized + string(catalog.IndexRelation)
	onAll          = onViews + onComposites + onStored + string(catalog.SequenceRelation)
)

var actions = map[pg.AlterTableType]action{
	pg.AlterTableType_AT_AddColumn:       {"ADD COLUMN", addingColumns, onComposites, (*Context).addTableColumn},
	pg.AlterTableType_AT_DropColumn:      {"DROP COLUMN", dropping, onComposites, (*Context).dropColumn},
	pg.AlterTableType_AT_AlterColumnType: {"ALTER COLUMN ... SET DATA TYPE", retyping, onComposites, nil},
	pg.AlterTableType_AT_ColumnDefault: {
		"ALTER COLUMN ... SET DEFAULT", finishing, onViews, ofColumn((*Context).alterDefault),
	},
	pg.AlterTableType_AT_SetNotNull: {
		"ALTER COLUMN ... SET NOT NULL", settingAttributes, "", ofColumn((*Context).setNotNull),
	},
	pg.AlterTableType_AT_DropNotNull: {
		"ALTER COLUMN ... DROP NOT NULL", dropping, "", ofColumn((*Context).dropNotNull),
	},
	pg.AlterTableType_AT_SetExpression: {
		"ALTER COLUMN ... SET EXPRESSION", settingAttributes, "", ofColumn((*Context).setExpression),
	},
	pg.AlterTableType_AT_DropExpression: {
		"ALTER COLUMN ... DROP EXPRESSION", dropping, "", ofColumn((*Context).dropExpression),
	},
	pg.AlterTableType_AT_AddIdentity: {
		"ALTER COLUMN ... ADD IDENTITY", finishing, "", ofColumn((*Context).addIdentity),
	},
	pg.AlterTableType_AT_SetIdentity: {"ALTER COLUMN ... SET", finishing, "", ofColumn((*Context).setIdentity)},
	pg.AlterTableType_AT_DropIdentity: {
		"ALTER COLUMN ... DROP IDENTITY", dropping, "", ofColumn((*Context).dropIdentity),
	},
	pg.AlterTableType_AT_AddConstraint:      {"ADD CONSTRAINT", addingKeys, "", (*Context).addTableConstraint},
	pg.AlterTableType_AT_DropConstraint:     {"DROP CONSTRAINT", dropping, "", (*Context).dropConstraint},
	pg.AlterTableType_AT_ValidateConstraint: {"VALIDATE CONSTRAINT", finishing, "", (*Context).validateConstraint},
	pg.AlterTableType_AT_AlterConstraint:    {"ALTER CONSTRAINT", finishing, "", alterConstraint},
	pg.AlterTableType_AT_AttachPartition: {
		"ATTACH PARTITION", finishing, "", ofPartition((*Context).attachPartition),
	},
	pg.AlterTableType_AT_DetachPartition: {
		"DETACH PARTITION", finishing, "", ofPartition((*Context).detachPartition),
	},
	pg.AlterTableType_AT_ClusterOn: {"CLUSTER ON", finishing, onMaterialized, (*Context).alterCluster},
	pg.AlterTableType_AT_DropCluster: {
		"SET WITHOUT CLUSTER", finishing, onMaterialized, (*Context).alterCluster,
	},
	pg.AlterTableType_AT_ReplicaIdentity: {"REPLICA IDENTITY", finishing, onMaterialized, setReplicaIdentity},
	pg.AlterTableType_AT_ChangeOwner:     {"OWNER TO", finishing, onAll, (*Context).changeOwner},
	pg.AlterTableType_AT_SetRelOptions:   {"SET", finishing, onStored + onViews, (*Context).alterOptions},
	pg.AlterTableType_AT_ResetRelOptions: {"RESET", finishing, onStored + onViews, (*Context).alterOptions},
	pg.AlterTableType_AT_SetTableSpace:   {"SET TABLESPACE", finishing, onStored, tuneStorage},
	pg.AlterTableType_AT_SetLogged:       {"SET LOGGED", finishing, "", tuneStorage},
	pg.AlterTableType_AT_SetUnLogged:     {"SET UNLOGGED", finishing, "", tuneStorage},
	pg.AlterTableType_AT_DropOids:        {"SET WITHOUT OIDS", finishing, "", tuneStorage},
	pg.AlterTableType_AT_SetStatistics:   {"ALTER COLUMN ... SET STATISTICS", finishing, onStored, tuneColumn},
	pg.AlterTableType_AT_SetStorage:      {"ALTER COLUMN ... SET STORAGE", finishing, onStored, tuneColumn},
	pg.AlterTableType_AT_SetCompression:  {"ALTER COLUMN ... SET COMPRESSION", finishing, onStored, tuneColumn},
	pg.AlterTableType_AT_SetOptions:      {"ALTER COLUMN ... SET", finishing, onStored, tuneColumn},
	pg.AlterTableType_AT_ResetOptions:    {"ALTER COLUMN ... RESET", finishing, onStored, tuneColumn},
}

// actionOf returns the action of a command in a statement, which recurses unless it has ONLY.
func actionOf(command *pg.AlterTableCmd, recurses bool) (_ action, known bool) {
	if s, switches := trigger.Switches[command.Subtype]; switches {
		return action{s.Words, finishing, "", func(c *Context, table *catalog.Relation, _ *pg.AlterTableCmd) error {
			return s.Run(c.Edit(), table, command.Name, recurses)
		}}, true
	}
	if s, switches := policy.Switches[command.Subtype]; switches {
		return action{s.Words, finishing, "", func(c *Context, table *catalog.Relation, _ *pg.AlterTableCmd) error {
			return s.Run(c.Edit(), table)
		}}, true
	}
	a, known := actions[command.Subtype]
	return a, known
}

func setReplicaIdentity(c *Context, table *catalog.Relation, command *pg.AlterTableCmd) error {
	if err := replica.SetIdentity(c.Names, table, command.Def.GetReplicaIdentityStmt()); err != nil {
		return err
	}
	return c.save(table)
}

func ofPartition(
	run func(*Context, *catalog.Relation, *pg.PartitionCmd) error,
) func(*Context, *catalog.Relation, *pg.AlterTableCmd) error {
	return func(c *Context, parent *catalog.Relation, command *pg.AlterTableCmd) error {
		return run(c, c.relation(parent.ID), command.Def.GetPartitionCmd())
	}
}

// alteredKinds has the kind of relation that each ALTER but ALTER TABLE, which takes most, insists on.
var alteredKinds = map[pg.ObjectType]catalog.RelationKind{
	pg.ObjectType_OBJECT_VIEW: catalog.View, pg.ObjectType_OBJECT_MATVIEW: catalog.MaterializedView,
	pg.ObjectType_OBJECT_SEQUENCE: catalog.SequenceRelation, pg.ObjectType_OBJECT_INDEX: catalog.IndexRelation,
	pg.ObjectType_OBJECT_TYPE: catalog.CompositeType,
}

// alteredAs is alteredRelation for a statement that says which kind of relation it means.
func (c *Context) alteredAs(said pg.ObjectType, name *pg.RangeVar, missingOK bool) (*catalog.Relation, error) {
	relation, err := c.alteredRelation(name, missingOK)
	switch kind, insists := alteredKinds[said]; {
	case relation == nil:
	case said == pg.ObjectType_OBJECT_FOREIGN_TABLE:
		return nil, pgerr.New(pgerr.WrongObjectType, `"%s" is not a foreign table`, relation.Name)
	case insists && relation.Kind != kind:
		return nil, catalog.NotA(relation, kind)
	case !insists && relation.Kind == catalog.CompositeType:
		return nil, pgerr.New(pgerr.WrongObjectType, `"%s" is a composite type`, relation.Name).
			WithHint("Use ALTER TYPE instead.")
	}
	return relation, err
}

func (c *Context) alterTable(alter *pg.AlterTableStmt) error {
	relation, err := c.alteredAs(alter.Objtype, alter.Relation, alter.MissingOk)
	if relation == nil {
		return err
	}
	if first := alter.Cmds[0].GetAlterTableCmd(); relation.Kind == catalog.IndexRelation &&
		first.Subtype == pg.AlterTableType_AT_AttachPartition {
		return c.attachIndex(relation, first.Def.GetPartitionCmd())
	}
	require := requireIdle
	if alter.Cmds[0].GetAlterTableCmd().Def.GetPartitionCmd() != nil {
		require = requireUnused
	}
	if err := require(c, relation, "ALTER TABLE"); err != nil {
		return err
	}
	// A dump says ONLY of what it takes for a plain table.
	recurses := alter.Relation.Inh || relation.IsHypertable()
	c.isOnly = !recurses && alter.Cmds[0].GetAlterTableCmd().Subtype == pg.AlterTableType_AT_AddConstraint
	var passes [finishing + 1][]*pg.AlterTableCmd
	for _, node := range alter.Cmds {
		command := node.GetAlterTableCmd()
		switch a, known := actionOf(command, recurses); {
		case !known:
			return pgerr.Unsupported("ALTER TABLE action %s", command.Subtype.String()[len("AT_"):])
		case !isTable(relation) && !slices.Contains([]catalog.RelationKind(a.others), relation.Kind):
			return wrongKind(relation, "ALTER action "+a.words+` cannot be performed on relation "%s"`)
		}
		if err := c.checkFamily(relation, command, recurses); err != nil {
			return err
		}
		passes[passOf(command)] = append(passes[passOf(command)], command)
	}
	return c.runPasses(relation.ID, passes[:], recurses)
}

func passOf(command *pg.AlterTableCmd) pass {
	switch kind := command.Def.GetConstraint().GetContype(); {
	case command.Subtype == pg.AlterTableType_AT_ColumnDefault && command.Def == nil:
		return dropping
	case kind == pg.ConstrType_CONSTR_CHECK || kind == pg.ConstrType_CONSTR_FOREIGN:
		return finishing
	}
	a, _ := actionOf(command, true)
	return a.pass
}

func (c *Context) runPasses(id types.OID, passes [][]*pg.AlterTableCmd, recurses bool) error {
	latest := func() *catalog.Relation { return catalog.AsRelation(c.Names.Catalog.Object(id)).Clone() }
	for each, commands := range passes {
		if pass(each) == retyping {
			// All of the new values are computed from the old row.
			if err := c.retypeColumns(latest(), commands); err != nil {
				return err
			}
			continue
		}
		for _, command := range commands {
			a, _ := actionOf(command, recurses)
			if err := a.run(c, latest(), command); err != nil {
				return err
			}
			if !recurses && command.Subtype == pg.AlterTableType_AT_ColumnDefault {
				continue
			}
			if err := c.alterPartitions(latest(), command); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Context) addTableConstraint(table *catalog.Relation, command *pg.AlterTableCmd) error {
	declared := command.Def.GetConstraint()
	if declared.Indexname != "" {
		return c.promoteIndex(table, declared)
	}
	return c.addDeclared(table, []*pg.Constraint{declared})
}

// addDeclared adds constraints to a table that may have rows.
func (c *Context) addDeclared(table *catalog.Relation, constraints []*pg.Constraint) error {
	keys, err := declaredKeys(table, constraints, false)
	if err != nil {
		return err
	}
	if err := c.addConstraints(table, constraints, keys, false); err != nil {
		return err
	}
	return c.addForeignKeys(table, constraints, false)
}

// promoteIndex carries out ADD PRIMARY KEY or UNIQUE with USING INDEX.
func (c *Context) promoteIndex(table *catalog.Relation, declared *pg.Constraint) error {
	index := c.Names.RelationIn(table.Schema, declared.Indexname)
	if index == nil {
		return pgerr.New(pgerr.UndefinedObject, `index "%s" does not exist`, declared.Indexname).At(declared.Location)
	}
	key, primary := table.KeyByID(index.ID), declared.Contype == pg.ConstrType_CONSTR_PRIMARY
	switch {
	case key == nil:
		return pgerr.New(pgerr.WrongObjectType, `"%s" is not a unique index`, index.Name).
			WithDetail("Cannot create a primary key or unique constraint using such an index.").At(declared.Location)
	case len(key.Hidden) > 0:
		fault := `index "%s" contains expressions`
		if key.Hidden[0].Generated == nil {
			fault = `"%s" is a partial index`
		}
		return pgerr.New(pgerr.WrongObjectType, fault, index.Name).
			WithDetail("Cannot create a primary key or unique constraint using such an index.").At(declared.Location)
	case declared.Deferrable && isReferenced(c.Names.Catalog, table, key):
		return pgerr.Unsupported("deferring a key that a foreign key refers to")
	case !key.IndexOnly:
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			`index "%s" is already associated with a constraint`, index.Name).At(declared.Location)
	case primary && table.PrimaryKey() != nil:
		return secondPrimaryKey(table)
	}
	key.IndexOnly, key.Primary, key.Deferral = false, primary, deferralOf(declared)
	if err := c.save(table); err != nil {
		return err
	}
	if primary {
		if err := c.makeNotNull(table, key.Columns...); err != nil {
			return err
		}
	}
	if declared.Conname == "" || declared.Conname == index.Name {
		return nil
	}
	c.notice(`ALTER TABLE / ADD CONSTRAINT USING INDEX will rename index "%s" to "%s"`, index.Name, declared.Conname)
	return c.renameRelation(index, declared.Conname)
}

func missingConstraint(table *catalog.Relation, name string) error {
	return pgerr.New(pgerr.UndefinedObject, `constraint "%s" of relation "%s" does not exist`, name, table.Name)
}

func (c *Context) dropConstraint(table *catalog.Relation, command *pg.AlterTableCmd) error {
	id, found := constraints(table)[command.Name]
	switch {
	case !found:
		return c.skipOrFail(command.MissingOk, pgerr.SuccessfulCompletion, missingConstraint(table, command.Name))
	case table.ConstraintTrigger(command.Name) != nil:
		part := depend.Part{Object: table.ID, Constraint: id}
		return trigger.Required(c.Edit(), part, table, table.ConstraintTrigger(command.Name))
	case table.EnforcingKey(id) != nil:
		return c.dropParts(command.Behavior, depend.Part{Object: id})
	}
	return c.dropParts(command.Behavior, depend.Part{Object: table.ID, Constraint: id})
}

func (c *Context) validateConstraint(table *catalog.Relation, command *pg.AlterTableCmd) error {
	if err := c.save(table); err != nil {
		return err
	}
	for _, check := range table.Checks {
		if check.Name == command.Name {
			check.NotValid = false
			return cmp.Or(c.validate().Check(table, check), c.save(table))
		}
	}
	for _, key := range table.ForeignKeys {
		if key.Name == command.Name {
			key.NotValid = false
			return cmp.Or(c.validate().ForeignKey(table, key), c.save(table))
		}
	}
	if table.HasConstraint(command.Name) {
		return pgerr.New(pgerr.WrongObjectType,
			`constraint "%s" of relation "%s" is not a foreign key or check constraint`, command.Name, table.Name)
	}
	return missingConstraint(table, command.Name)
}

// tuneStorage checks an action that only tunes PostgreSQL's own storage.
func tuneStorage(_ *Context, _ *catalog.Relation, command *pg.AlterTableCmd) error {
	return checkStorage(nil, command.Name, "")
}

// tuneColumn checks an action that only tunes PostgreSQL's own storage of a column, or its statistics.
func tuneColumn(_ *Context, relation *catalog.Relation, command *pg.AlterTableCmd) error {
	switch column, err := relation.ExistingColumn(command.Name); {
	case err != nil:
		return err
	case command.Subtype == pg.AlterTableType_AT_SetStatistics && command.Def.GetInteger().GetIval() < -1:
		return pgerr.New(pgerr.InvalidParameterValue, "statistics target %d is too low", command.Def.GetInteger().Ival)
	case command.Subtype == pg.AlterTableType_AT_SetOptions:
		return columnParameters.checkAll(command.Def.GetList().GetItems())
	case command.Subtype == pg.AlterTableType_AT_SetStorage:
		return checkColumnStorage(column.Type, command.Def.GetString_().GetSval(), "")
	case command.Subtype == pg.AlterTableType_AT_SetCompression:
		return checkColumnStorage(column.Type, "", command.Def.GetString_().GetSval())
	}
	return nil
}
