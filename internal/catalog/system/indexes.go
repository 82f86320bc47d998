package system

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/types"
)

var (
	accessMethods   = sync.OnceValue(func() []row { return recordedRows("pg_am") })
	operatorClasses = sync.OnceValue(func() []row { return recordedRows("pg_opclass") })
)

func methodOf(index *catalog.Index) types.OID { return methodNamed(index.Method) }

func methodNamed(name string) types.OID {
	for _, method := range accessMethods() {
		if method["amname"].Bytes == name {
			return idOf(method["oid"])
		}
	}
	return btreeMethod
}

// OperatorClassInput returns the ID of the type that a btree operator class takes, or 0 if there is none of the name.
func OperatorClassInput(name string) types.OID {
	for _, class := range operatorClasses() {
		if idOf(class["opcmethod"]) == btreeMethod && class["opcname"].Bytes == name {
			return idOf(class["opcintype"])
		}
	}
	return 0
}

// IndexedAs returns the type whose operator classes serve another.
func IndexedAs(t *types.Type) *types.Type {
	switch {
	case t.IsArray() && !t.Is(types.OidVector):
		return types.AnyArray
	case t.IsRecord():
		return types.Record
	case t.Category == types.CategoryEnum:
		return types.AnyEnum
	case t.IsRange():
		return types.AnyRange
	case t.IsMultirange():
		return types.AnyMultirange
	case t.Is(types.CIDR):
		return types.Inet
	case t.Is(types.Varchar):
		return types.Text
	case t.IsObjectID():
		return types.Oid
	}
	return t
}

// operatorClass returns the class with a name or, for none, the default for a type.
func (n Namer) operatorClass(method types.OID, name string, t *types.Type) types.OID {
	t = IndexedAs(t)
	classes := operatorClasses()
	for _, members := range n.allMembers() {
		classes = slices.Concat(classes, members.classes)
	}
	for _, class := range classes {
		isDefault := name == "" && class["opcdefault"].Bool() && idOf(class["opcintype"]) == t.OID
		if idOf(class["opcmethod"]) == method && (isDefault || class["opcname"].Bytes == name) {
			return idOf(class["oid"])
		}
	}
	return 0
}

func (n Namer) tableOf(index *catalog.Index) *catalog.Relation {
	return n.Catalog.RelationByID(index.Table)
}

// indexClass returns what pg_class says of an index and of no other relation.
func (n Namer) indexClass(index *catalog.Index) row {
	isPartitioned := n.tableOf(index).ShowsPartitions()
	return row{
		"relkind":     number(either(isPartitioned, partitionedIndex, catalog.IndexRelation)),
		"relam":       number(methodOf(index)),
		"relfilenode": number(either(isPartitioned, 0, index.ID)), "reltuples": types.FloatValue(0),
		"relnatts": number(len(index.Terms) + len(index.Included)), "relispartition": flag(index.Parent != 0),
	}
}

// allTerms returns the terms of an index, and then its included columns as terms.
func allTerms(index *catalog.Index) []catalog.IndexTerm {
	return slices.Concat(index.Terms, each(index.Included, func(id catalog.ColumnID) catalog.IndexTerm {
		return catalog.IndexTerm{Column: id}
	}))
}

func (in *Inspector) indexColumns(index *catalog.Index) (columns []*catalog.Column, err error) {
	table := in.tableOf(index)
	for i, term := range allTerms(index) {
		column := &catalog.Column{ID: catalog.ColumnID(i + 1), Name: term.Name}
		if term.Expression == nil {
			stored := table.ColumnByID(term.Column)
			column.Name, column.Type, column.Collation = cmp.Or(term.Name, stored.Name), stored.Type, stored.Collation
		} else if _, column.Type, err = in.Server.Expression(term.Expression, table, nil, false); err != nil {
			return nil, err
		}
		column.Collation = cmp.Or(term.Collation, column.Collation)
		columns = append(columns, column)
	}
	return columns, nil
}

func indexRows(in *Inspector, t *table) {
	for index := range subjects[*catalog.Index](t) {
		columns, err := in.indexColumns(index)
		if err != nil {
			t.err = err
			return
		}
		var collations, classes []types.OID
		var orders []int64
		for i, term := range index.Terms {
			collations = append(collations, columns[i].EffectiveCollation().OID())
			classes = append(classes, in.operatorClass(methodOf(index), term.OperatorClass, columns[i].Type))
			orders = append(orders, flag(term.Descending).Word+2*flag(term.NullsFirst).Word)
		}
		keys := each(allTerms(index), func(term catalog.IndexTerm) catalog.ColumnID { return term.Column })
		key, enforcing := in.tableOf(index).KeyByID(index.ID), in.tableOf(index).EnforcingKey(index.ID)
		t.add(row{
			"indexrelid": number(index.ID), "indrelid": number(index.Table),
			"indnatts": number(len(keys)), "indnkeyatts": number(len(index.Terms)),
			"indisunique": flag(key != nil), "indnullsnotdistinct": flag(key != nil && key.NullsNotDistinct),
			"indisprimary":   flag(key != nil && key.Primary),
			"indisclustered": flag(index.Clustered), "indisreplident": flag(in.tableOf(index).ReplicaIndex == index.ID),
			"indisexclusion": flag(enforcing != nil && enforcing.IsExclusion()),
			"indimmediate":   flag(enforcing == nil || !enforcing.Deferrable),
			"indisvalid":     yes, "indisready": yes, "indislive": yes,
			"indkey": intVector(keys), "indcollation": intVector(collations),
			"indclass": intVector(classes), "indoption": intVector(orders),
			"indexprs": when(slices.Contains(keys, 0), tree(indexTermsTree, index.ID, 0)),
			"indpred":  when(index.Predicate != nil, tree(predicateTree, index.ID, 0)),
		})
	}
}

// keyText prints a column or an expression as an index or a partition key lists it.
func (in *Inspector) keyText(
	table *catalog.Relation, column catalog.ColumnID, expression *catalog.StoredSQL, pretty bool,
) (string, error) {
	if expression == nil {
		return parser.QuoteIdentifier(table.ColumnByID(column).Name), nil
	}
	sql, _, err := in.Server.Expression(expression, table, nil, pretty)
	return either(parser.IsCall(sql), sql, "("+sql+")"), err
}

func (in *Inspector) indexDefinition(index *catalog.Index, pretty bool) (string, error) {
	table := in.tableOf(index)
	terms := make([]string, len(index.Terms))
	for i, term := range index.Terms {
		sql, err := in.keyText(table, term.Column, term.Expression, pretty)
		if err != nil {
			return "", err
		}
		terms[i] = sql + in.termOptions(term)
	}
	key := table.KeyByID(index.ID)
	sql := "CREATE " + either(key != nil, "UNIQUE ", "") + "INDEX " + parser.QuoteIdentifier(index.Name) +
		" ON " + either(table.ShowsPartitions(), "ONLY ", "") + either(pretty, in.Spell(table), in.Qualified(table)) +
		" USING " + index.Method + " (" + strings.Join(terms, ", ") + ")" + includeClause(table, index) +
		either(key != nil && key.NullsNotDistinct, " NULLS NOT DISTINCT", "")
	if index.Predicate == nil {
		return sql, nil
	}
	predicate, _, err := in.Server.Expression(index.Predicate, table, nil, pretty)
	return sql + " WHERE " + predicate, err
}

func (n Namer) termOptions(term catalog.IndexTerm) string {
	sql := n.collateClause(term.Collation) +
		either(term.OperatorClass != "", " "+n.spellClass(term), "") + either(term.Descending, " DESC", "")
	if term.NullsFirst != term.Descending {
		sql += either(term.NullsFirst, " NULLS FIRST", " NULLS LAST")
	}
	return sql
}

// spellClass returns a term's operator class, with its schema if the search path would not find it.
func (n Namer) spellClass(term catalog.IndexTerm) string {
	if extension, ok := n.object(term.ClassExtension).(*catalog.Extension); ok {
		return n.written(extension.Schema, term.OperatorClass, n.isSearched(extension.Schema))
	}
	return term.OperatorClass
}

func includeClause(table *catalog.Relation, index *catalog.Index) string {
	return either(len(index.Included) > 0, " INCLUDE ("+columnList(table, index.Included)+")", "")
}
