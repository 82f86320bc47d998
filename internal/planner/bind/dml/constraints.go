package dml

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Constraints binds what a table asks of every write. The catalog has its foreign keys' other tables.
func Constraints(of *bind.Binder, table *catalog.Relation, objects *catalog.Catalog) (c *plan.Constraints, err error) {
	b := &binder{bind.QueriesOf(of)}
	c = &plan.Constraints{
		Row: b.ColumnsFor(table, table.Name), Generated: make([]plan.Expr, len(table.Columns)),
	}
	for i, column := range table.Columns {
		if column.Generated == nil {
			continue
		}
		if c.Generated[i], err = b.Binder.Generated(column, table, c.Row); err != nil {
			return nil, err
		}
	}
	for _, key := range table.AllKeys() {
		values, err := b.Binder.HiddenValues(key, table, c.Row)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			c.Generated, c.HiddenTexts = append(c.Generated, value.Expr), append(c.HiddenTexts, value.Text)
		}
	}
	if err := b.triggers(c, table); err != nil {
		return nil, err
	}
	if table.Partitioning != nil {
		c.PartitionKeys, err = b.Binder.PartitionKeys(table, c.Row)
		return c, err
	}
	if c.Checks, err = b.checks(table, c.Row); err != nil {
		return nil, err
	}
	if c.Exclusions, err = lists.MapOrFail(table.Exclusions, func(key *catalog.Key) (*plan.Exclusion, error) {
		return b.exclusion(key, table)
	}); err != nil {
		return nil, err
	}
	if c.References, err = lists.MapOrFail(table.ForeignKeys, func(key *catalog.ForeignKey) (*plan.Reference, error) {
		return b.reference(key, table, objects.RelationByID(key.Table))
	}); err != nil {
		return nil, err
	}
	c.Referrers, err = b.referrers(table, objects)
	return c, err
}

// checks binds those of the domains in a table's columns, which raise errors of their own, and then the table's.
func (b *binder) checks(table *catalog.Relation, row []*plan.Column) (checks []plan.Check, _ error) {
	for _, column := range row {
		if !column.Type().HasDomain() {
			continue
		}
		conforms, err := b.Conforms(column, nil)
		if err != nil {
			return nil, err
		}
		checks = append(checks, plan.Check{Constraint: &catalog.Check{}, Condition: conforms})
	}
	for _, check := range bind.ChecksInOrder(table) {
		condition, err := b.Binder.Check(check, table, row)
		if err != nil {
			return nil, err
		}
		checks = append(checks, plan.Check{Constraint: check, Condition: condition})
	}
	return checks, nil
}

// referrers are in the order in which they were made, in which PostgreSQL acts on them.
func (b *binder) referrers(
	table *catalog.Relation, objects *catalog.Catalog,
) (references []*plan.Reference, err error) {
	for child, key := range objects.Referrers(table.ID) {
		// Each partition of a partitioned child has the key too.
		if child.Partitioning != nil {
			continue
		}
		reference, err := b.reference(key, child, objects.RelationByID(key.Table))
		if err != nil {
			return nil, err
		}
		for declared := key; declared.Parent != 0 && reference.Declarer.Bound != nil; {
			reference.Declarer = objects.Parent(reference.Declarer)
			keys := reference.Declarer.ForeignKeys
			isAbove := func(each *catalog.ForeignKey) bool { return each.ID == declared.Parent }
			declared = keys[slices.IndexFunc(keys, isAbove)]
		}
		references = append(references, reference)
	}
	slices.SortFunc(references, func(a, b *plan.Reference) int { return cmp.Compare(a.Key.ID, b.Key.ID) })
	return references, nil
}

// Reference binds a foreign key of child.
func Reference(of *bind.Binder, key *catalog.ForeignKey, child, parent *catalog.Relation) (*plan.Reference, error) {
	return (&binder{bind.QueriesOf(of)}).reference(key, child, parent)
}

func (b *binder) reference(key *catalog.ForeignKey, child, parent *catalog.Relation) (*plan.Reference, error) {
	r := &plan.Reference{Key: key, Child: child, Parent: parent, Declarer: child}
	for i, id := range key.Columns {
		referring, referenced := child.ColumnByID(id), parent.ColumnByID(key.Referenced[i])
		ours, theirs := b.Columns.New(referring.Name, referring.Type), b.Columns.New(referenced.Name, referenced.Type)
		asParent, parentErr := b.equalValue(ours, theirs.Type())
		asChild, childErr := b.equalValue(theirs, ours.Type())
		cascaded, err := b.Coerce(coerce.Unlocated(theirs), ours.Type(), function.Assignment)
		if err := cmp.Or(parentErr, childErr, err); err != nil {
			return nil, err
		}
		r.ChildKey, r.ParentKey = append(r.ChildKey, ours), append(r.ParentKey, theirs)
		r.AsParent, r.AsChild, r.Cascaded = append(r.AsParent, asParent), append(r.AsChild, asChild),
			append(r.Cascaded, cascaded)
		if key.OnDelete == catalog.SetDefault || key.OnUpdate == catalog.SetDefault {
			value, err := b.Binder.Default(referring)
			if err != nil {
				return nil, err
			}
			r.Defaults = append(r.Defaults, value)
		}
	}
	return r, nil
}

// equalValue returns the value of another type that equals a column's, or NULL if that type has none.
func (b *binder) equalValue(column *plan.Column, t *types.Type) (plan.Expr, error) {
	from := column.Type()
	// Integers of all widths are stored alike, and so are floats.
	if from.Is(t) || (from.Rep == t.Rep && from.Category == types.CategoryNumeric &&
		t.Category == types.CategoryNumeric) {
		return column, nil
	}
	converted, err := b.Coerce(coerce.Unlocated(column), t.Base(), function.Explicit)
	if err != nil || b.Functions.CanCoerce(from, t, function.Implicit) {
		return converted, err
	}
	isExact, err := b.Operator("=", tree.Nowhere, coerce.Unlocated(converted), coerce.Unlocated(column))
	return build.OnlyIf(isExact, converted), err
}
