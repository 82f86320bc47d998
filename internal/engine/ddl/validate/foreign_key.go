package validate

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// ForeignKey fails unless the types agree and, unless the key is NOT VALID, each row's parent exists.
func (c *Context) ForeignKey(table *catalog.Relation, key *catalog.ForeignKey) error {
	parent := c.Names.Catalog.RelationByID(key.Table)
	if err := checkKeyTypes(table, parent, key); err != nil || key.NotValid {
		return err
	}
	return c.scanReferences(table, key, parent, false, func(values []types.Value) error {
		nulls := len(lists.Without(values, func(v types.Value) bool { return !v.Null }))
		if nulls == len(values) || (nulls > 0 && !key.MatchFull) {
			return nil
		}
		violation := c.Violation(table, key.Name, pgerr.ForeignKeyViolation,
			`insert or update on table "%s" violates foreign key constraint "%s"`, table.Name, key.Name)
		if nulls > 0 {
			return violation.WithDetail("MATCH FULL does not allow mixing of null and nonnull key values.")
		}
		var names []string
		for _, id := range key.Columns {
			names = append(names, table.ColumnByID(id).Name)
		}
		return violation.WithDetail(`Key %s is not present in table "%s".`,
			c.describeKey(table, key.Columns, names, values), parent.Name)
	})
}

// scanReferences visits the values of a foreign key in those rows of its table that do, or do
// not, refer to a row of among, which is the referenced table or one of its partitions.
func (c *Context) scanReferences(
	table *catalog.Relation, key *catalog.ForeignKey,
	among *catalog.Relation, wanted bool, visit func([]types.Value) error,
) error {
	parent := c.Names.Catalog.RelationByID(key.Table)
	reference, err := dml.Reference(c.Binder(), key, table, parent)
	if err != nil {
		return err
	}
	asParent := c.evaluator().NewProjection(reference.AsParent, reference.ChildKey)
	return c.scan(table, key.Columns, func(rows *vector.Batch) error {
		probes, err := asParent.Eval(rows)
		if err != nil {
			return err
		}
		found := make([]bool, rows.Rows)
		for _, leaf := range c.Names.Catalog.Leaves(among) {
			if err := c.markFound(leaf, parent.Counterparts(key.Referenced, leaf), probes, found); err != nil {
				return err
			}
		}
		for row := 0; row < rows.Rows && err == nil; row++ {
			if found[row] == wanted {
				err = visit(rows.Row(row, nil))
			}
		}
		return err
	})
}

func (c *Context) markFound(
	table *catalog.Relation, columns []catalog.ColumnID, probes *vector.Batch, found []bool,
) error {
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	matches, err := view.Lookup(columns, probes.Flatten().Columns, false)
	for _, match := range matches {
		found[match.Probe] = true
	}
	return err
}

// checkKeyTypes fails unless each column of a foreign key can be looked up among the values that it refers to.
func checkKeyTypes(table, parent *catalog.Relation, key *catalog.ForeignKey) error {
	for i, id := range key.Columns {
		switch own, other := table.ColumnByID(id), parent.ColumnByID(key.Referenced[i]); {
		case own.Type.Is(types.Citext) && other.Type.IsText():
			// A parent's children are found by their own type's equality, which would take in another parent's.
			return pgerr.Unsupported("a foreign key from citext to %s", other.Type)
		case !canRefer(own.Type, other.Type):
			return pgerr.New(pgerr.DatatypeMismatch, `foreign key constraint "%s" cannot be implemented`, key.Name).
				WithDetail(`Key columns "%s" and "%s" are of incompatible types: %s and %s.`,
					own.Name, other.Name, own.Type, other.Type)
		}
	}
	return nil
}

func canRefer(from, to *types.Type) bool {
	if from.Is(to) || to.IsArray() || to.IsRecord() {
		return from.Is(to)
	}
	if to.Is(types.Varchar) {
		to = types.Text
	}
	registry := system.Functions()
	return registry.CanCoerce(from, to, function.Implicit) ||
		slices.ContainsFunc(registry.Operators("="), func(f *function.Function) bool {
			return len(f.Args) == 2 && f.Args[0].Is(to) && f.Args[1].Is(from)
		})
}
