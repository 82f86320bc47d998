package system

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/types"
)

const statisticsCatalog types.OID = 3381

func statisticsRows(in *Inspector, t *table) {
	for s := range subjects[*catalog.StatisticsObject](t) {
		kinds := each(s.Kinds, func(kind string) byte {
			return catalog.StatisticsLetters[slices.Index(catalog.StatisticsKinds, kind)]
		})
		if len(s.Expressions) > 0 {
			kinds = append(kinds, 'e')
		}
		target := null
		if s.Target != nil {
			target = number(*s.Target)
		}
		t.add(row{
			"oid": number(s.ID), "stxrelid": number(s.Table), "stxname": text(s.Name), "stxnamespace": number(s.Schema),
			"stxowner": number(in.ownerOf(s.ID)), "stxkeys": intVector(s.Columns), "stxstattarget": target,
			"stxkind": array(kinds, number), "stxexprs": when(len(s.Expressions) > 0, tree(statisticsTree, s.ID, 0)),
		})
	}
}

func (d dependencies) addStatistics(self address, s *catalog.StatisticsObject) {
	d.add(self, d.addressOf(s.Schema), normalDependency)
	d.addColumns(self, s.Table, s.UsedColumns(), autoDependency)
	for _, expression := range s.Expressions {
		d.addText(self, expression)
	}
}

// SpellStatistics returns an object's name as SQL, with its schema only if the search path would not find it.
func (n Namer) SpellStatistics(s *catalog.StatisticsObject) string {
	return n.written(s.Schema, s.Name, n.isVisible(s.Identity().Name))
}

func registerStatistics(r *function.Registry) {
	add := func(name string, result *types.Type, of func(*Inspector, *catalog.StatisticsObject) (types.Value, error)) {
		describe(r, name, result, func(in *Inspector, args []types.Value) (types.Value, error) {
			if s, ok := in.object(idOf(args[0])).(*catalog.StatisticsObject); ok {
				return of(in, s)
			}
			return null, nil
		}, types.Oid)
	}
	add("pg_get_statisticsobjdef", types.Text, statisticsDefinition)
	add("pg_get_statisticsobjdef_columns", types.Text, statisticsTerms)
	add("pg_get_statisticsobjdef_expressions", types.ArrayOf(types.Text), statisticsExpressions)
	add("pg_statistics_obj_is_visible", types.Bool,
		func(in *Inspector, s *catalog.StatisticsObject) (types.Value, error) {
			return flag(in.isVisible(s.Identity().Name)), nil
		})
}

func statisticsDefinition(in *Inspector, s *catalog.StatisticsObject) (types.Value, error) {
	sql := "CREATE STATISTICS " + in.written(s.Schema, s.Name, false)
	if len(s.Kinds) > 0 && len(s.Kinds) < len(catalog.StatisticsKinds) {
		sql += " (" + strings.Join(s.Kinds, ", ") + ")"
	}
	terms, err := statisticsTerms(in, s)
	return text(sql + " ON " + terms.Bytes + " FROM " + in.Spell(in.relation(s.Table))), err
}

func statisticsTerms(in *Inspector, s *catalog.StatisticsObject) (types.Value, error) {
	table := in.relation(s.Table)
	columns := each(s.Columns, func(id catalog.ColumnID) string {
		return parser.QuoteIdentifier(table.ColumnByID(id).Name)
	})
	expressions, err := lists.MapOrFail(s.Expressions, func(expression *catalog.StoredSQL) (string, error) {
		return in.keyText(table, 0, expression, true)
	})
	return text(strings.Join(append(columns, expressions...), ", ")), err
}

func statisticsExpressions(in *Inspector, s *catalog.StatisticsObject) (types.Value, error) {
	texts, err := lists.MapOrFail(s.Expressions, func(expression *catalog.StoredSQL) (string, error) {
		sql, _, err := in.Server.Expression(expression, in.relation(s.Table), nil, false)
		return sql, err
	})
	return array(texts, text), err
}
