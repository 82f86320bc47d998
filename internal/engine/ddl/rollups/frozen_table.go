package rollups

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// columnsLike returns a roll-up's columns and some more of one type, for a relation that stores its buckets.
// They have no domains, whose checks the query has made, and which might refuse the NULLs of a row that lists a span.
func columnsLike(view *catalog.Relation, t *types.Type, more ...string) (columns []*catalog.Column) {
	for _, column := range view.Columns {
		columns = append(columns,
			&catalog.Column{Name: column.Name, Type: column.Type.Base(), Collation: column.Collation})
	}
	for _, name := range more {
		for view.Column(name) != nil {
			name = "_" + name
		}
		columns = append(columns, &catalog.Column{Name: name, Type: t})
	}
	for i, column := range columns {
		column.ID = catalog.ColumnID(i + 1)
	}
	return columns
}

func frozenColumns(objects *catalog.Catalog, view *catalog.Relation) []*catalog.Column {
	return columnsLike(view, objects.BucketOf(view).Type.Base(), "_bucket", "_through")
}

// frozenTable returns a roll-up's table of frozen buckets, which it makes if there is none yet.
func frozenTable(c *edit.Context, view *catalog.Relation) (*catalog.Relation, error) {
	objects := c.Names.Catalog
	if table := objects.FrozenBuckets(view.ID); table != nil {
		return table, nil
	}
	table := &catalog.Relation{
		ID: c.Store.NewOID(), ArrayType: c.Store.NewOID(), Schema: view.Schema, Kind: catalog.Table,
		PartOf: view.ID, Columns: frozenColumns(objects, view),
	}
	for suffix, attempt := "frozen", 1; ; suffix, attempt = "frozen"+strconv.Itoa(attempt), attempt+1 {
		table.Name = partition.TableName("_"+view.Name, suffix)
		if c.Names.RelationIn(view.Schema, table.Name) == nil && objects.TypeNamed(view.Schema, table.Name) == nil {
			break
		}
	}
	defer c.OnBehalfOf(objects.AccessTo(view).Owner)()
	return table, c.Put(table)
}

// ReadTableOptions makes a new table the holder of a roll-up's frozen buckets if its options say so, as in a dump.
// It returns the other options.
func ReadTableOptions(c *edit.Context, table *catalog.Relation, parameters []*pg.Node) ([]*pg.Node, error) {
	options := option.List(parameters)
	i := slices.IndexFunc(options, func(o option.Option) bool {
		return o.Defname == catalog.FrozenBucketsOption && o.Defnamespace == ""
	})
	if i < 0 {
		return parameters, nil
	}
	name, err := options[i].Text()
	if err != nil {
		return nil, err
	}
	view := c.Names.RelationIn(table.Schema, name)
	if view == nil || view.Rollup == nil {
		return nil, options[i].Fail(pgerr.UndefinedTable, `roll-up "%s" does not exist in the table's schema`, name)
	}
	if err := c.Names.Rights().RequireOwner(view); err != nil {
		return nil, err
	}
	if err := c.Storage.TakeTurn(c.Ctx, view); err != nil {
		return nil, err
	}
	if other := c.Names.Catalog.FrozenBuckets(view.ID); other != nil {
		return nil, pgerr.New(pgerr.DuplicateTable,
			`roll-up "%s" already has its frozen buckets in "%s"`, name, other.Name)
	}
	table.PartOf = view.ID
	return slices.Delete(slices.Clone(parameters), i, i+1), nil
}

// CheckPut refuses the definitions that the upkeep of a roll-up could not keep true, or could not work with.
func CheckPut(objects *catalog.Catalog, object catalog.Object) error {
	relation, _ := object.(*catalog.Relation)
	switch {
	case relation == nil:
	case relation.Rollup != nil && len(relation.Keys) > 0:
		return pgerr.Unsupported(`a unique index on roll-up "%s"`, relation.Name).
			WithHint("Leave out UNIQUE. A roll-up has one row for each group, and needs no such index to be refreshed.")
	case relation.HoldsFrozenBuckets():
		view := objects.RelationByID(relation.PartOf)
		suits := func(column, wanted *catalog.Column) bool {
			return column.Type.OID == wanted.Type.OID && !column.NotNull && column.Generated == nil
		}
		if relation.Schema != view.Schema || relation.Bound != nil || relation.Partitioning != nil ||
			len(relation.AllKeys())+len(relation.Checks)+len(relation.ForeignKeys) > 0 ||
			!slices.EqualFunc(relation.Columns, frozenColumns(objects, view), suits) {
			return pgerr.New(pgerr.InvalidTableDefinition,
				`table "%s" would not suit the frozen buckets of roll-up "%s"`, relation.Name, view.Name).
				WithDetail("It must be a plain table in the roll-up's schema, with the roll-up's columns and two of its bucket's type.")
		}
	}
	return nil
}
