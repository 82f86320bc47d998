package ddl

import (
	"cmp"
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

const (
	defaultIndexMethod = "btree"
	maxIndexColumns    = 32
)

var indexMethods = []string{defaultIndexMethod, "hash", "brin", "gin", "gist", "spgist"}

// indexDefinition is an index that has no ID or table yet, and perhaps no name.
type indexDefinition struct {
	*catalog.Index
	// key is set if it is unique or an exclusion constraint, and says of which kind.
	key *catalog.Key
}

func (d indexDefinition) isLike(other indexDefinition) bool {
	return slices.Equal(d.Terms, other.Terms) && slices.Equal(d.Included, other.Included) &&
		actsLike(d.key, other.key)
}

func (c *Context) createIndex(create *pg.IndexStmt) error {
	table, err := c.owned(create.Relation)
	c.isOnly = !create.Relation.Inh
	switch {
	case err != nil:
		return err
	case table.Kind == catalog.IndexRelation || table.Kind == catalog.CompositeType:
		return table.CannotOpen()
	case !isTable(table) && table.Kind != catalog.MaterializedView:
		return wrongKind(table, `cannot create index on relation "%s"`)
	}
	if create.Concurrent && table.ShowsPartitions() {
		return pgerr.New(pgerr.FeatureNotSupported,
			`cannot create index on partitioned table "%s" concurrently`, table.Name)
	}
	d, err := c.declaredIndex(table, create)
	if err := cmp.Or(requireIdle(c, table, "CREATE INDEX"), err); err != nil {
		return err
	}
	if existing := c.Names.RelationIn(table.Schema, d.Name); existing != nil && create.IfNotExists {
		c.skip(pgerr.DuplicateTable, existing.Identity().Name.Taken())
		return nil
	}
	return c.addIndex(table.Clone(), d)
}

func (c *Context) declaredIndex(table *catalog.Relation, create *pg.IndexStmt) (d indexDefinition, err error) {
	d.Index = &catalog.Index{Name: create.Idxname, Method: create.AccessMethod}
	switch {
	case !slices.Contains(indexMethods, d.Method):
		return d, pgerr.New(pgerr.UndefinedObject, `access method "%s" does not exist`, d.Method)
	case create.Unique && d.Method != defaultIndexMethod:
		return d, pgerr.New(pgerr.FeatureNotSupported, `access method "%s" does not support unique indexes`, d.Method)
	case d.Method == "hash" && len(create.IndexParams) > 1:
		return d, pgerr.New(pgerr.FeatureNotSupported, `access method "hash" does not support multicolumn indexes`)
	case len(create.IndexIncludingParams) > 0 && slices.Contains([]string{"hash", "brin", "gin"}, d.Method):
		return d, pgerr.New(pgerr.FeatureNotSupported, `access method "%s" does not support included columns`, d.Method)
	case create.Unique:
		d.key = &catalog.Key{IndexOnly: true, NullsNotDistinct: create.NullsNotDistinct}
	}
	if create.WhereClause != nil {
		if d.Predicate, err = c.definer().StoreIndexPredicate(create.WhereClause, table); err != nil {
			return d, err
		}
	}
	for i, node := range slices.Concat(create.IndexParams, create.IndexIncludingParams) {
		switch term, err := c.indexTerm(table, node.GetIndexElem()); {
		case err != nil:
			return d, err
		case i < len(create.IndexParams):
			if err := c.applyTermOptions(table, &term, node.GetIndexElem(), create); err != nil {
				return d, err
			}
			d.Terms = append(d.Terms, term)
		case term.Expression != nil:
			return d, pgerr.New(pgerr.FeatureNotSupported, "expressions are not supported in included columns")
		default:
			d.Included = append(d.Included, term.Column)
		}
	}
	return d, checkIndexStorage(c.withoutChunkOption(create.Options), create.TableSpace)
}

func (c *Context) indexTerm(table *catalog.Relation, element *pg.IndexElem) (term catalog.IndexTerm, err error) {
	term.Descending = element.Ordering == pg.SortByDir_SORTBY_DESC
	term.NullsFirst = element.NullsOrdering == pg.SortByNulls_SORTBY_NULLS_FIRST ||
		term.Descending && element.NullsOrdering != pg.SortByNulls_SORTBY_NULLS_LAST
	if class := names.Strings(element.Opclass); len(class) > 0 {
		term.OperatorClass = class[len(class)-1]
		term.ClassExtension = extension.OfOperatorClass(c.Names.Catalog, term.OperatorClass)
	}
	term.Name = element.Name
	if len(element.Expr.GetColumnRef().GetFields()) == 1 {
		term.Name = names.Strings(element.Expr.GetColumnRef().Fields)[0]
	}
	switch column := table.Column(term.Name); {
	case column != nil:
		term.Column = column.ID
	case element.Expr == nil:
		err = pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, term.Name)
	default:
		term.Expression, term.Name, err = c.definer().StoreIndexTerm(element.Expr, table)
		if term.Name == "?column?" {
			term.Name = "expr"
		}
	}
	return term, err
}

// addIndex puts an index of a table, and gives the table its key if it is unique.
func (c *Context) addIndex(table *catalog.Relation, d indexDefinition) error {
	if confirmed, err := c.confirmIndex(table, d); confirmed {
		return err
	}
	if err := d.check(table); err != nil {
		return err
	}
	d.ID, d.Schema, d.Table = c.Store.NewOID(), table.Schema, table.ID
	if d.Name == "" {
		d.Name = c.indexName(table, d)
	}
	if err := c.put(d.Index); err != nil {
		return err
	}
	if d.key != nil {
		if err := c.addKey(table, d); err != nil {
			return err
		}
	} else if lacksHiddenColumns(table, d.Index) {
		if err := c.storeExpressions(table, d.Index); err != nil {
			return err
		}
	}
	return c.eachPartition(table, func(child *catalog.Relation) error { return c.inheritIndex(child, table, d.Index) })
}

func (c *Context) addKey(table *catalog.Relation, d indexDefinition) error {
	key := d.key
	key.ID, key.Name = d.ID, d.Name
	if err := hideColumns(table, key, d.Index); err != nil {
		return err
	}
	if !key.IndexOnly {
		if err := requireNoConstraint(table, key.Name); err != nil {
			return err
		}
	}
	keys := &table.Keys
	if key.IsExclusion() {
		keys = &table.Exclusions
	}
	if len(key.Hidden) > 0 {
		r := c.newRewrite(table)
		*keys = append(*keys, key)
		return r.into(table)
	}
	*keys = append(*keys, key)
	if err := c.save(table); err != nil {
		return err
	}
	if err := c.validate().Key(table, key); err != nil || !key.Primary {
		return err
	}
	return c.makeNotNull(table, key.Columns...)
}

func (d indexDefinition) check(table *catalog.Relation) error {
	switch {
	case len(d.Terms)+len(d.Included) > maxIndexColumns:
		return pgerr.New(pgerr.TooManyColumns, "cannot use more than %d columns in an index", maxIndexColumns)
	case d.key == nil:
	case d.key.Primary && table.PrimaryKey() != nil:
		return secondPrimaryKey(table)
	case d.Predicate != nil && d.key.NullsNotDistinct:
		return pgerr.Unsupported("a unique index with both NULLS NOT DISTINCT and WHERE")
	}
	return cmp.Or(checkIndexedTypes(d.Index, table), checkKeyCoversPartitioning(table, d))
}

func checkIndexedTypes(index *catalog.Index, table *catalog.Relation) error {
	for _, term := range index.Terms {
		column, isSpatial := table.ColumnByID(term.Column), index.Method == "gist" || index.Method == "spgist"
		if column != nil && !column.Type.Ordered() && (!isSpatial || !column.Type.Is(types.Point)) {
			return noOperatorClass(column.Type, index.Method)
		}
	}
	return nil
}

func noOperatorClass(t *types.Type, method string) error {
	return pgerr.New(pgerr.UndefinedObject,
		`data type %s has no default operator class for access method "%s"`, t, method).
		WithHint("You must specify an operator class for the index or define a default operator class for the data type.")
}

func (c *Context) indexName(table *catalog.Relation, d indexDefinition) string {
	var words []string
	add := func(word string) {
		distinct := word
		for number := 1; slices.Contains(words, distinct); number++ {
			distinct = word + strconv.Itoa(number)
		}
		words = append(words, distinct)
	}
	for _, term := range d.Terms {
		add(term.Name)
	}
	for _, name := range columnNames(table, d.Included) {
		add(name)
	}
	isRelation, isConstraint := c.relationNameTaken(table.Schema), c.constraintNameTaken(table)
	isEither := func(name string) bool { return isRelation(name) || isConstraint(name) }
	switch {
	case d.key == nil || d.key.IndexOnly:
		return chooseName(table.Name, words, "idx", isRelation)
	case d.key.IsExclusion():
		return chooseName(table.Name, words, "excl", isEither)
	case d.key.Primary:
		return chooseName(table.Name, nil, "pkey", isEither)
	}
	return chooseName(table.Name, words, "key", isEither)
}

// makeNotNull makes some columns NOT NULL.
func (c *Context) makeNotNull(table *catalog.Relation, ids ...catalog.ColumnID) error {
	var changed []*catalog.Column
	for _, id := range ids {
		if column := table.ColumnByID(id); !column.NotNull {
			column.NotNull, changed = true, append(changed, column)
		}
	}
	return cmp.Or(c.save(table), c.validate().NotNull(table, changed))
}
