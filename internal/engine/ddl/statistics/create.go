package statistics

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/names"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
)

// maxTerms is PostgreSQL's limit on columns and expressions together.
const maxTerms = 8

func create(c *edit.Context, stmt *pg.CreateStatsStmt) error {
	table, err := tableOf(c, stmt.Relations)
	if err != nil {
		return err
	}
	s := &catalog.StatisticsObject{Schema: table.Schema, Table: table.ID}
	if len(stmt.Defnames) > 0 {
		name, err := qualified(stmt.Defnames)
		if err != nil {
			return err
		}
		// What is about a temporary table cannot outlive it.
		s.Name = name.Relname
		if name.Schemaname != "" || !c.Names.Catalog.IsTemporary(table) {
			schema, err := c.CreationSchema(name)
			if err != nil {
				return err
			}
			s.Schema = schema.ID
		}
	}
	if named(c, s.Schema, s.Name) != nil {
		return c.SkipOrFail(stmt.IfNotExists, pgerr.DuplicateObject,
			pgerr.New(pgerr.DuplicateObject, `statistics object "%s" already exists`, s.Name))
	}
	if len(stmt.Exprs) > maxTerms {
		return pgerr.New(pgerr.TooManyColumns, "cannot have more than %d columns in statistics", maxTerms)
	}
	var termNames []string
	for _, term := range stmt.Exprs {
		name, err := addTerm(c, s, table, term.GetStatsElem())
		if err != nil {
			return err
		}
		termNames = append(termNames, name)
	}
	if err := cmp.Or(setKinds(s, names.Strings(stmt.StatTypes)), checkTerms(s)); err != nil {
		return err
	}
	return put(c, s, table, termNames)
}

// put adds a new object. One with no name is called after its table and terms.
func put(c *edit.Context, s *catalog.StatisticsObject, table *catalog.Relation, termNames []string) error {
	s.ID = c.Store.NewOID()
	if s.Name == "" {
		s.Name = c.ChooseName(table.Name, termNames, "stat", func(name string) bool {
			return named(c, s.Schema, name) != nil
		})
	}
	slices.Sort(s.Columns)
	return c.Put(s)
}

func tableOf(c *edit.Context, from []*pg.Node) (*catalog.Relation, error) {
	switch {
	case len(from) > 1:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "only a single relation is allowed in CREATE STATISTICS")
	case from[0].GetRangeVar() == nil:
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"CREATE STATISTICS only supports relation names in the FROM clause")
	}
	switch table, err := c.Owned(from[0].GetRangeVar()); {
	case err != nil:
		return nil, err
	case table.Kind != catalog.Table && table.Kind != catalog.PartitionedTable &&
		table.Kind != catalog.MaterializedView:
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot define statistics for relation "%s"`, table.Name).
			WithDetail("%s", table.Kind.Refusal())
	case system.Holds(table.ID):
		return nil, system.Protected(table)
	default:
		return table, nil
	}
}

const expressionName = "expr"

// addTerm adds a column or an expression, and returns what that adds to a name that is made up.
func addTerm(
	c *edit.Context, s *catalog.StatisticsObject, table *catalog.Relation, term *pg.StatsElem,
) (string, error) {
	name := term.Name
	if fields := term.Expr.GetColumnRef().GetFields(); len(fields) == 1 {
		name = fields[0].GetString_().GetSval()
	}
	if name == "" {
		return expressionName, addExpression(c, s, table, term.Expr)
	}
	switch column := table.Column(name); {
	case slices.Contains(catalog.SystemColumnNames, name):
		return "", pgerr.New(pgerr.FeatureNotSupported, "statistics creation on system columns is not supported")
	case column == nil:
		return "", pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, name)
	case !column.Type.Ordered():
		return "", pgerr.New(pgerr.FeatureNotSupported,
			`column "%s" cannot be used in statistics because its type %s has no default btree operator class`,
			name, column.Type)
	default:
		s.Columns = append(s.Columns, column.ID)
		return name, nil
	}
}

func addExpression(c *edit.Context, s *catalog.StatisticsObject, table *catalog.Relation, node *pg.Node) error {
	stored, _, err := c.Session.Binder().Definer().StoreIndexTerm(node, table)
	s.Expressions = append(s.Expressions, stored)
	return err
}

func setKinds(s *catalog.StatisticsObject, listed []string) error {
	if len(s.Columns) == 0 && len(s.Expressions) == 1 {
		if len(listed) > 0 {
			return pgerr.New(pgerr.FeatureNotSupported,
				"when building statistics on a single expression, statistics kinds may not be specified")
		}
		return nil
	}
	for _, kind := range listed {
		if !slices.Contains(catalog.StatisticsKinds, kind) {
			return pgerr.New(pgerr.SyntaxError, `unrecognized statistics kind "%s"`, kind)
		}
	}
	s.Kinds = lists.Filter(catalog.StatisticsKinds, func(kind string) bool {
		return len(listed) == 0 || slices.Contains(listed, kind)
	})
	return nil
}

func checkTerms(s *catalog.StatisticsObject) error {
	switch {
	case len(s.Columns) == 1 && len(s.Expressions) == 0:
		return pgerr.New(pgerr.InvalidObjectDefinition, "extended statistics require at least 2 columns")
	case hasRepeats(s.Columns):
		return pgerr.New(pgerr.DuplicateColumn, "duplicate column name in statistics definition")
	case hasRepeats(lists.Map(s.Expressions, func(stored *catalog.StoredSQL) string { return stored.Text })):
		return pgerr.New(pgerr.DuplicateColumn, "duplicate expression in statistics definition")
	}
	return nil
}

func hasRepeats[T cmp.Ordered](items []T) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items)
}

// Copy gives a table statistics objects like those of another, for LIKE ... INCLUDING STATISTICS.
func Copy(c *edit.Context, from, to *catalog.Relation) error {
	for _, dependent := range c.Names.Catalog.Dependents(from.ID) {
		original, ok := dependent.(*catalog.StatisticsObject)
		if !ok || original.Table != from.ID {
			continue
		}
		s := &catalog.StatisticsObject{
			Schema: to.Schema, Table: to.ID, Columns: from.Counterparts(original.Columns, to), Kinds: original.Kinds,
		}
		termNames := lists.Map(s.Columns, func(id catalog.ColumnID) string { return to.ColumnByID(id).Name })
		for _, expression := range original.Expressions {
			s.Expressions = append(s.Expressions, expression.Rehomed(from, to))
			termNames = append(termNames, expressionName)
		}
		if err := put(c, s, to, termNames); err != nil {
			return err
		}
	}
	return nil
}
