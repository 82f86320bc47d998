package ddl

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/vector"
)

// hideColumns gives a new key its columns, and a hidden one for each expression and for a predicate. Those have no
// types yet.
func hideColumns(table *catalog.Relation, key *catalog.Key, index *catalog.Index) error {
	key.Columns, key.Hidden, key.Predicate = nil, nil, index.Predicate
	terms := index.Terms
	if index.Predicate != nil {
		terms = append(slices.Clip(terms), catalog.IndexTerm{})
	}
	for _, term := range terms {
		id := term.Column
		if id == 0 {
			var err error
			if id, err = table.NewHiddenID(); err != nil {
				return err
			}
			key.Hidden = append(key.Hidden, &catalog.Column{ID: id, Generated: term.Expression})
		}
		key.Columns = append(key.Columns, id)
	}
	return nil
}

// lacksHiddenColumns reports whether an index is one whose expressions a table should store, and does not yet.
// A WHERE may be all that keeps an expression from failing, so those of a partial index are not computed.
func lacksHiddenColumns(table *catalog.Relation, index *catalog.Index) bool {
	return index.IsOrdered() && index.Predicate == nil && table.Partitioning == nil &&
		slices.ContainsFunc(index.Terms, func(term catalog.IndexTerm) bool { return term.Expression != nil }) &&
		!slices.ContainsFunc(table.AllKeys(), func(key *catalog.Key) bool { return key.ID == index.ID })
}

// storeExpressions computes all the hidden columns of a clone anew, with those that some of its indexes lack.
func (c *Context) storeExpressions(table *catalog.Relation, indexes ...*catalog.Index) error {
	r := c.newRewrite(table)
	for _, index := range indexes {
		if !lacksHiddenColumns(table, index) {
			continue
		}
		key := &catalog.Key{ID: index.ID}
		if err := hideColumns(table, key, index); err != nil {
			return err
		}
		table.ExpressionKeys = append(table.ExpressionKeys, key)
	}
	return r.into(table)
}

// typeHiddenColumns gives the hidden columns of a clone the types that their expressions now have.
func (c *Context) typeHiddenColumns(table *catalog.Relation) error {
	binder := c.Session.Binder()
	for _, key := range table.AllKeys() {
		values, err := binder.HiddenValues(key, table, binder.Row(table))
		if err != nil {
			return err
		}
		key.Hidden = slices.Clone(key.Hidden)
		for i, value := range values {
			if !value.Type().Ordered() {
				return noOperatorClass(value.Type(), defaultIndexMethod)
			}
			key.Hidden[i] = &catalog.Column{
				ID: key.Hidden[i].ID, Type: value.Type().Base(), Generated: key.Hidden[i].Generated,
			}
		}
	}
	return nil
}

// appender returns the function that stores rows which have a table's listed columns. It checks no constraint.
func (c *Context) appender(table *catalog.Relation) (func(*vector.Batch) error, error) {
	binder := c.Session.Binder()
	row := binder.Row(table)
	stored := plan.AsExprs(row)
	for _, key := range table.AllKeys() {
		values, err := binder.HiddenValues(key, table, row)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			stored = append(stored, value.Expr)
		}
	}
	complete := c.evaluator().NewProjection(stored, row)
	return func(rows *vector.Batch) error {
		whole, err := complete.Eval(rows)
		if err != nil {
			return err
		}
		return c.Storage.Append(c.Ctx, table, whole)
	}, nil
}

// ownersAppender is appender for rows that were stored already. That amounts to building the table's indexes, so their
// expressions have the rights of the owner of the table that the rows come from.
// The role changes only once there are rows, since an empty AUTO partition is made while an insert's workers run.
func (c *Context) ownersAppender(table, source *catalog.Relation) func(*vector.Batch) error {
	var store func(*vector.Batch) error
	return func(rows *vector.Batch) error {
		return c.Session.AsOwnerOf(source, func() (err error) {
			if store == nil {
				if store, err = c.appender(table); err != nil {
					return err
				}
			}
			return store(rows)
		})
	}
}
