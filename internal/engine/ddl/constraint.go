package ddl

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
)

// The functions that add something to a table take a clone of it, which they change and save.

// addConstraints adds the checks and exclusions among some constraints, and the keys that declaredKeys found there.
func (c *Context) addConstraints(
	table *catalog.Relation, constraints []*pg.Constraint, keys []indexDefinition, isNew bool,
) error {
	for _, declared := range ofKind(constraints, pg.ConstrType_CONSTR_CHECK) {
		condition, err := c.definer().StoreCheck(declared.RawExpr, table)
		switch {
		case err != nil:
			return err
		case declared.IsNoInherit && table.Partitioning != nil:
			return pgerr.New(pgerr.InvalidTableDefinition,
				`cannot add NO INHERIT constraint to partitioned table "%s"`, table.Name)
		case isNew && table.HasConstraint(declared.Conname):
			return pgerr.New(pgerr.DuplicateObject, `check constraint "%s" already exists`, declared.Conname)
		}
		if err := c.addCheck(table, &catalog.Check{
			Name: declared.Conname, Condition: condition, NotValid: declared.SkipValidation && !isNew,
		}); err != nil {
			return err
		}
	}
	for _, key := range keys {
		if err := c.addIndex(table, key); err != nil {
			return err
		}
	}
	for _, declared := range ofKind(constraints, pg.ConstrType_CONSTR_EXCLUSION) {
		d, err := declaredExclusion(c, table, declared)
		if err == nil {
			err = c.addIndex(table, d)
		}
		if err != nil {
			return err
		}
	}
	return c.save(table)
}

// addCheck gives a check its ID, and a name if it has none.
func (c *Context) addCheck(table *catalog.Relation, check *catalog.Check) error {
	if check.Name == "" {
		read := check.Condition.OwnerColumns()
		if len(read) != 1 {
			read = nil
		}
		check.Name = chooseName(table.Name, columnNames(table, read), "check", c.constraintNameTaken(table))
	}
	if err := requireNoConstraint(table, check.Name); err != nil {
		return err
	}
	check.ID, table.Checks = c.Store.NewOID(), append(table.Checks, check)
	if err := c.save(table); err != nil {
		return err
	}
	if err := c.validate().Check(table, check); err != nil {
		return err
	}
	return c.eachPartition(table, func(child *catalog.Relation) error {
		condition := check.Condition.Rehomed(table, child)
		return c.inheritCheck(child, &catalog.Check{Name: check.Name, Condition: condition, NotValid: check.NotValid})
	})
}

// inheritCheck gives a partition its parent's new check. One that it has already, by name and condition, serves for it.
func (c *Context) inheritCheck(child *catalog.Relation, check *catalog.Check) error {
	own := child.Check(check.Name)
	if own == nil {
		return c.addCheck(child, check)
	}
	switch same, err := c.sameCondition(child, own.Condition, check.Condition); {
	case err != nil || !same:
		return cmp.Or(err, requireNoConstraint(child, check.Name))
	case own.NotValid && !check.NotValid:
		return pgerr.New(pgerr.InvalidObjectDefinition,
			`constraint "%s" conflicts with NOT VALID constraint on relation "%s"`, check.Name, child.Name)
	}
	return nil
}

func requireNoConstraint(table *catalog.Relation, name string) error {
	if table.HasConstraint(name) {
		return pgerr.New(pgerr.DuplicateObject, `constraint "%s" for relation "%s" already exists`, name, table.Name)
	}
	return nil
}

// declaredKeys returns the primary and unique keys among some constraints, the primary first. Of those that are alike,
// it keeps one.
func declaredKeys(
	table *catalog.Relation, constraints []*pg.Constraint, isNew bool,
) (keys []indexDefinition, err error) {
	for _, declared := range constraints {
		switch {
		case declared.Contype != pg.ConstrType_CONSTR_PRIMARY && declared.Contype != pg.ConstrType_CONSTR_UNIQUE:
			continue
		case declared.Indexname != "":
			return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot use an existing index in CREATE TABLE").
				At(declared.Location)
		case declared.Contype == pg.ConstrType_CONSTR_PRIMARY && len(keys) > 0 && keys[0].key.Primary:
			return nil, secondPrimaryKey(table).At(declared.Location)
		}
		key, err := declaredKey(table, declared, isNew)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
		if key.key.Primary {
			keys = slices.Insert(keys[:len(keys)-1], 0, key)
		}
	}
	for i := len(keys) - 1; i > 0; i-- {
		if first := slices.IndexFunc(keys[:i], keys[i].isLike); first >= 0 {
			keys[first].Name = cmp.Or(keys[first].Name, keys[i].Name)
			keys = slices.Delete(keys, i, i+1)
		}
	}
	return keys, nil
}

func secondPrimaryKey(table *catalog.Relation) *pgerr.Error {
	return pgerr.New(pgerr.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, table.Name)
}

func declaredKey(table *catalog.Relation, declared *pg.Constraint, isNew bool) (d indexDefinition, err error) {
	d.Index = &catalog.Index{Name: declared.Conname, Method: defaultIndexMethod}
	d.key = &catalog.Key{
		Primary: declared.Contype == pg.ConstrType_CONSTR_PRIMARY, NullsNotDistinct: declared.NullsNotDistinct,
		Deferral: deferralOf(declared),
	}
	kind := "unique"
	if d.key.Primary {
		kind = "primary key"
	}
	listed := names.Strings(declared.Keys)
	for i, name := range slices.Concat(listed, names.Strings(declared.Including)) {
		switch column := table.Column(name); {
		case column == nil && isNew:
			return d, missingKeyColumn(name).At(declared.Location)
		case column == nil && d.key.Primary && i < len(listed):
			_, err := table.ExistingColumn(name)
			return d, err
		case column == nil:
			return d, missingKeyColumn(name)
		case i >= len(listed):
			d.Included = append(d.Included, column.ID)
		case slices.Contains(listed[:i], name):
			return d, pgerr.New(pgerr.DuplicateColumn, `column "%s" appears twice in %s constraint`, name, kind).
				At(declared.Location)
		default:
			d.Terms = append(d.Terms, catalog.IndexTerm{Column: column.ID, Name: name})
		}
	}
	return d, checkIndexStorage(declared.Options, declared.Indexspace)
}

func missingKeyColumn(name string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedColumn, `column "%s" named in key does not exist`, name)
}
