package ddl

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/engine/ddl/statistics"
	"qserver/internal/pgerr"
)

// like is a relation that a table is modelled on, with what is to be copied besides its columns.
type like struct {
	source   *catalog.Relation
	includes likeOptions
}

// likeOptions has the bits that the grammar gives the words after INCLUDING. The others concern what qserver does not
// keep.
type likeOptions uint32

const (
	likeConstraints likeOptions = 1 << (iota + 2)
	likeDefaults
	likeGenerated
	likeIdentity
	likeIndexes
	likeStatistics
)

func (c *Context) addLikeColumns(d *tableDefinition, clause *pg.TableLikeClause) error {
	source, err := c.usable(clause.Relation, privilege.Select)
	if err == nil && (source.Kind == catalog.SequenceRelation || source.Kind == catalog.IndexRelation) {
		err = wrongKind(source, `relation "%s" is invalid in LIKE clause`)
	}
	if err != nil {
		return pgerr.From(err).At(clause.Relation.Location)
	}
	return d.copyColumns(like{source, likeOptions(clause.Options)})
}

// copyColumns adds the columns of another relation, and leaves the rest for copyDetails.
func (d *tableDefinition) copyColumns(model like) error {
	d.likes = append(d.likes, model)
	for _, original := range model.source.Columns {
		column := &catalog.Column{
			Name: original.Name, Type: original.Type, Collation: original.Collation, NotNull: original.NotNull,
		}
		if model.includes&likeDefaults != 0 && original.Identity == 0 {
			column.Default = original.Default
		}
		if model.includes&likeGenerated != 0 && original.Generated != nil {
			column.Generated = &catalog.StoredSQL{}
		}
		if err := addColumn(d.table, column); err != nil {
			return err
		}
	}
	return nil
}

// copyDetails copies what needs the table to exist, with all of its columns.
func (c *Context) copyDetails(model like, table *catalog.Relation) error {
	for _, original := range model.source.Columns {
		column := table.Column(original.Name)
		if column.Generated != nil {
			column.Generated = original.Generated.Rehomed(model.source, table)
		}
		if model.includes&likeIdentity != 0 && original.Identity != 0 {
			sequence := identitySequence(c.Names.Catalog, model.source, original)
			if err := c.copyIdentity(sequence, original.Identity, table, column); err != nil {
				return err
			}
		}
	}
	if model.includes&likeConstraints != 0 {
		for _, check := range model.source.Checks {
			if err := c.addCheck(table, &catalog.Check{
				Name: check.Name, Condition: check.Condition.Rehomed(model.source, table),
			}); err != nil {
				return err
			}
		}
	}
	if model.includes&likeIndexes != 0 {
		table.Upsert = table.Upsert || model.source.Upsert
		for _, index := range c.Names.Catalog.Indexes(model.source.ID) {
			if err := c.addIndex(table, copyIndex(index, model.source, table)); err != nil {
				return err
			}
		}
	}
	if err := c.save(table); err != nil || model.includes&likeStatistics == 0 {
		return err
	}
	return statistics.Copy(c.Edit(), model.source, table)
}

func (c *Context) copyIdentity(
	original *catalog.Sequence, kind catalog.IdentityKind, table *catalog.Relation, column *catalog.Column,
) error {
	column.Identity = kind
	sequence := new(*original)
	sequence.Counter, sequence.First = c.Store.NewOID(), original.Start
	return c.addSequence(table, column, sequence, nil)
}

// copyIndex returns an unnamed index of one table that is like an index of another.
func copyIndex(original *catalog.Index, from, to *catalog.Relation) indexDefinition {
	copied := indexDefinition{Index: &catalog.Index{
		Method: original.Method, Terms: slices.Clone(original.Terms),
		Included: from.Counterparts(original.Included, to), Predicate: original.Predicate.Rehomed(from, to),
	}}
	for i, term := range copied.Terms {
		copied.Terms[i].Expression = term.Expression.Rehomed(from, to)
		if term.Expression == nil {
			copied.Terms[i].Column = from.Counterpart(term.Column, to)
		}
	}
	if key := from.EnforcingKey(original.ID); key != nil {
		copied.key = new(*key)
	}
	return copied
}
