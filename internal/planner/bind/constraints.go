package bind

import (
	"cmp"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Constraints binds what a table asks of every write. The catalog has its foreign keys' other tables.
func (b *Binder) Constraints(table *catalog.Relation, objects *catalog.Catalog) (c *plan.Constraints, err error) {
	c = &plan.Constraints{
		Row: b.builder().ColumnsFor(table, table.Name), Generated: make([]plan.Expr, len(table.Columns)),
	}
	for i, column := range table.Columns {
		if column.Generated == nil {
			continue
		}
		if c.Generated[i], err = b.Generated(column, table, c.Row); err != nil {
			return nil, err
		}
	}
	for _, key := range table.Keys {
		values, err := b.HiddenValues(key, table, c.Row)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			c.Generated, c.HiddenTexts = append(c.Generated, value.Expr), append(c.HiddenTexts, value.Text)
		}
	}
	if table.Partitioning != nil {
		c.PartitionKeys, err = b.PartitionKeys(table, c.Row)
		return c, err
	}
	if c.Checks, err = b.checks(table, c.Row); err != nil {
		return nil, err
	}
	if c.References, err = tree.MapOrFail(table.ForeignKeys, func(key *catalog.ForeignKey) (*plan.Reference, error) {
		return b.Reference(key, table, objects.RelationByID(key.Table))
	}); err != nil {
		return nil, err
	}
	c.Referrers, err = b.referrers(table, objects)
	return c, err
}

// checks binds those of the domains in a table's columns, which raise errors of their own, and then the table's.
func (b *Binder) checks(table *catalog.Relation, row []*plan.Column) (checks []plan.Check, _ error) {
	for _, column := range row {
		if !column.Type().HasDomain() {
			continue
		}
		conforms, err := b.coercer().Conforms(column, nil)
		if err != nil {
			return nil, err
		}
		checks = append(checks, plan.Check{Constraint: &catalog.Check{}, Condition: conforms})
	}
	for _, check := range checksInOrder(table) {
		condition, err := b.Check(check, table, row)
		if err != nil {
			return nil, err
		}
		checks = append(checks, plan.Check{Constraint: check, Condition: condition})
	}
	return checks, nil
}

func checksInOrder(table *catalog.Relation) []*catalog.Check {
	return slices.SortedFunc(slices.Values(table.Checks), func(a, b *catalog.Check) int { return strings.Compare(a.Name, b.Name) })
}

// referrers are in the order in which they were made, in which PostgreSQL acts on them.
func (b *Binder) referrers(table *catalog.Relation, objects *catalog.Catalog) (references []*plan.Reference, err error) {
	for child, key := range objects.Referrers(table.ID) {
		// Each partition of a partitioned child has the key too.
		if child.Partitioning != nil {
			continue
		}
		reference, err := b.Reference(key, child, objects.RelationByID(key.Table))
		if err != nil {
			return nil, err
		}
		references = append(references, reference)
	}
	slices.SortFunc(references, func(a, b *plan.Reference) int { return cmp.Compare(a.Key.ID, b.Key.ID) })
	return references, nil
}

// Reference binds a foreign key of child.
func (b *Binder) Reference(key *catalog.ForeignKey, child, parent *catalog.Relation) (*plan.Reference, error) {
	r := &plan.Reference{Key: key, Child: child, Parent: parent}
	for i, id := range key.Columns {
		referring, referenced := child.ColumnByID(id), parent.ColumnByID(key.Referenced[i])
		ours, theirs := b.columns.New(referring.Name, referring.Type), b.columns.New(referenced.Name, referenced.Type)
		asParent, parentErr := b.equalValue(ours, theirs.Type())
		asChild, childErr := b.equalValue(theirs, ours.Type())
		cascaded, err := b.coercer().Coerce(coerce.Unlocated(theirs), ours.Type(), function.Assignment)
		if err := cmp.Or(parentErr, childErr, err); err != nil {
			return nil, err
		}
		r.ChildKey, r.ParentKey = append(r.ChildKey, ours), append(r.ParentKey, theirs)
		r.AsParent, r.AsChild, r.Cascaded = append(r.AsParent, asParent), append(r.AsChild, asChild), append(r.Cascaded, cascaded)
		if key.OnDelete == catalog.SetDefault || key.OnUpdate == catalog.SetDefault {
			value, err := b.defaultOf(referring)
			if err != nil {
				return nil, err
			}
			r.Defaults = append(r.Defaults, value)
		}
	}
	return r, nil
}

// equalValue returns the value of another type that equals a column's, or NULL if that type has none.
func (b *Binder) equalValue(column *plan.Column, t *types.Type) (plan.Expr, error) {
	from := column.Type()
	// Integers of all widths are stored alike, and so are floats.
	if from.Is(t) || (from.Rep == t.Rep && from.Category == types.CategoryNumeric && t.Category == types.CategoryNumeric) {
		return column, nil
	}
	converted, err := b.coercer().Coerce(coerce.Unlocated(column), t.Base(), function.Explicit)
	if err != nil || b.Functions.CanCoerce(from, t, function.Implicit) {
		return converted, err
	}
	isExact, err := b.resolver().Operator("=", tree.Nowhere, coerce.Unlocated(converted), coerce.Unlocated(column))
	return build.OnlyIf(isExact, converted), err
}
