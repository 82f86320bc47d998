package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/parser"
	"qserver/internal/types"
)

// standardViews are those of information_schema.
func standardViews() map[string]producer {
	return map[string]producer{
		"information_schema_catalog_name": func(in *Inspector, t *table) {
			t.add(row{"catalog_name": in.databaseName()})
		},
		"schemata": standardSchemas, "tables": standardTables,
		"views": standardViewRows, "sequences": standardSequences,
		"columns": standardColumns, "column_udt_usage": columnTypeUsage,
		"attributes": standardAttributes, "element_types": elementTypes,
		"user_defined_types": standardTypes, "routines": standardRoutines, "parameters": standardParameters,
		"table_constraints": standardConstraints, "check_constraints": standardChecks,
		"referential_constraints": standardReferences,
		"key_column_usage":        keyColumnUsage, "constraint_column_usage": constraintColumnUsage,
		"constraint_table_usage": constraintTableUsage,
		"view_table_usage":       viewUsage, "view_column_usage": viewUsage,
		"character_sets": characterSets, "collations": standardCollations,
		"domains": standardDomains, "domain_constraints": standardDomainConstraints,
		"domain_udt_usage": domainTypeUsage, "column_domain_usage": columnDomainUsage,
		"table_privileges": tableGrants, "role_table_grants": tableGrants,
		"column_privileges": columnGrants, "role_column_grants": columnGrants,
	}
}

func yesOrNo(condition bool) types.Value { return text(either(condition, "YES", "NO")) }

// named returns the three columns by which the standard names an object, such as table_catalog, table_schema and
// table_name.
func (in *Inspector) named(prefix string, schema types.OID, name string) row {
	return row{
		prefix + "_catalog": in.databaseName(),
		prefix + "_schema":  text(in.SchemaName(schema)), prefix + "_name": text(name),
	}
}

func (in *Inspector) namedTable(r *catalog.Relation) row { return in.named("table", r.Schema, r.Name) }

// shown returns the relations of some kinds that information_schema tells this connection of.
func (t *table) shown(kinds ...catalog.RelationKind) []*catalog.Relation {
	return slices.DeleteFunc(t.relations(kinds...), func(r *catalog.Relation) bool { return !t.in.isShown(r) })
}

func (in *Inspector) isShown(r *catalog.Relation) bool {
	return !in.isOthersTemporary(r.Schema) && r.PartOf == 0 && in.concerns(r)
}

// views returns those that are shown, with the relations of some more kinds. A roll-up counts as a view, whose answer
// it gives: the standard has no materialized ones, and dashboards offer only what they find here.
func (t *table) views(more ...catalog.RelationKind) []*catalog.Relation {
	return slices.DeleteFunc(t.shown(append(more, catalog.View, catalog.MaterializedView)...),
		func(r *catalog.Relation) bool { return r.Kind == catalog.MaterializedView && r.Rollup == nil })
}

func (t *table) tablesAndViews() []*catalog.Relation {
	return t.views(catalog.Table, catalog.PartitionedTable)
}

func (in *Inspector) isWritable(r *catalog.Relation) bool {
	return isTable(r) || (r.Query != nil && r.Rollup == nil && in.Server.IsUpdatable(r))
}

func standardSchemas(in *Inspector, t *table) {
	for _, schema := range t.schemas() {
		if in.concerns(schema) {
			t.add(row{
				"catalog_name": in.databaseName(), "schema_name": text(schema.Name),
				"schema_owner": in.ownerName(schema.ID),
			})
		}
	}
}

func standardTables(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		kind := either(in.Catalog.IsTemporary(r), "LOCAL TEMPORARY", either(isTable(r), "BASE TABLE", "VIEW"))
		t.add(in.namedTable(r).with(row{
			"table_type": text(kind), "is_insertable_into": yesOrNo(in.isWritable(r)), "is_typed": yesOrNo(false),
		}))
	}
}

func standardViewRows(in *Inspector, t *table) {
	for _, r := range t.views() {
		writable := yesOrNo(in.isWritable(r))
		t.add(in.namedTable(r).with(row{
			"view_definition": t.text(viewDefinition(in, r.ID, false)),
			"check_option":    text(cmp.Or(strings.ToUpper(string(r.CheckOption)), "NONE")),
			"is_updatable":    writable, "is_insertable_into": writable,
			"is_trigger_updatable":       yesOrNo(r.HasInsteadOf(catalog.OnUpdate)),
			"is_trigger_deletable":       yesOrNo(r.HasInsteadOf(catalog.OnDelete)),
			"is_trigger_insertable_into": yesOrNo(r.HasInsteadOf(catalog.OnInsert)),
		}))
	}
}

func viewUsage(in *Inspector, t *table) {
	for _, view := range t.views() {
		if view.Query == nil {
			continue
		}
		used := map[types.OID][]catalog.ColumnID{}
		for _, pin := range view.Query.Relations {
			used[pin.ID] = append(used[pin.ID], pin.UsedColumns()...)
		}
		for id, columns := range used {
			read := in.relation(id)
			usage := in.named("view", view.Schema, view.Name).with(in.namedTable(read))
			if t.relation.Column("column_name") == nil {
				t.add(usage)
				continue
			}
			for _, column := range slices.Compact(slices.Sorted(slices.Values(columns))) {
				t.add(usage.with(row{"column_name": text(read.ColumnByID(column).Name)}))
			}
		}
	}
}

// sequenceLimits returns the columns that describe a sequence, whose names have a prefix in the view of columns.
func sequenceLimits(s *catalog.Sequence, start, minimum, maximum, increment, cycle string) row {
	shown := func(n int64) types.Value { return text(fmt.Sprint(n)) }
	return row{
		start: shown(s.Start), minimum: shown(s.Min), maximum: shown(s.Max),
		increment: shown(s.Increment), cycle: yesOrNo(s.Cycle),
	}
}

func standardSequences(in *Inspector, t *table) {
	for _, r := range t.shown(catalog.SequenceRelation) {
		if s := in.object(r.ID).(*catalog.Sequence); !s.IsIdentity {
			t.add(in.named("sequence", s.Schema,
				s.Name).with(measures(types.ByOID(s.Type))).with(row{"data_type": text(in.NameType(s.Type))}).
				with(sequenceLimits(s, "start_value", "minimum_value", "maximum_value", "increment", "cycle_option")))
		}
	}
}

func characterSets(in *Inspector, t *table) {
	t.add(row{
		"character_set_name": text("UTF8"), "character_repertoire": text("UCS"),
		"form_of_use": text("UTF8"), "default_collate_catalog": in.databaseName(),
	})
}

func (t *table) shownConstraints() []constraint {
	return slices.DeleteFunc(t.constraints(), func(c constraint) bool {
		return c.isOfDomain() || !t.in.isShown(c.table) || constraintTypes[c.letter()] == ""
	})
}

func (in *Inspector) namedConstraint(c constraint) row {
	return in.named("constraint", c.table.Schema, c.name)
}

const notNullFormat = "%d_%d_%d_not_null"

// eachNotNull visits the NOT NULL constraints, which the standard counts as checks, under the names that PostgreSQL
// makes up for them.
func (t *table) eachNotNull(visit func(name row, table *catalog.Relation, column *catalog.Column)) {
	for _, r := range t.shown(catalog.Table, catalog.PartitionedTable) {
		for _, column := range r.Columns {
			if column.NotNull {
				name := fmt.Sprintf(notNullFormat, r.Schema, r.ID, column.ID)
				visit(t.in.named("constraint", r.Schema, name), r, column)
			}
		}
	}
}

var constraintTypes = map[byte]string{'c': "CHECK", 'f': "FOREIGN KEY", 'p': "PRIMARY KEY", 'u': "UNIQUE"}

func standardConstraints(in *Inspector, t *table) {
	add := func(name row, of *catalog.Relation, letter byte, deferral catalog.Deferral) {
		t.add(name.with(in.namedTable(of)).with(row{
			"constraint_type": text(constraintTypes[letter]), "enforced": yesOrNo(true),
			"is_deferrable":      yesOrNo(deferral.Deferrable),
			"initially_deferred": yesOrNo(deferral.InitiallyDeferred),
		}))
	}
	for _, c := range t.shownConstraints() {
		name := in.namedConstraint(c)
		if c.letter() == 'u' {
			name["nulls_distinct"] = yesOrNo(!c.key.NullsNotDistinct)
		}
		add(name, c.table, c.letter(), c.deferral())
	}
	t.eachNotNull(func(name row, of *catalog.Relation, _ *catalog.Column) {
		add(name, of, 'c', catalog.Deferral{})
	})
}

func standardChecks(in *Inspector, t *table) {
	for _, c := range t.constraints() {
		if c.check != nil && (c.isOfDomain() || in.isShown(c.table)) {
			sql, _, err := in.Server.Expression(c.check.Condition, c.table, nil, false)
			t.add(in.namedConstraint(c).with(row{"check_clause": t.text(sql, err)}))
		}
	}
	t.eachNotNull(func(name row, _ *catalog.Relation, column *catalog.Column) {
		t.add(name.with(row{"check_clause": text(parser.QuoteIdentifier(column.Name) + " IS NOT NULL")}))
	})
}

func standardReferences(in *Inspector, t *table) {
	for _, c := range t.shownConstraints() {
		if c.foreign == nil {
			continue
		}
		r := in.namedConstraint(c).with(row{
			"match_option": text(either(c.foreign.MatchFull, "FULL", "NONE")),
			"update_rule":  text(actionNames[c.foreign.OnUpdate]), "delete_rule": text(actionNames[c.foreign.OnDelete]),
		})
		if key, isConstraint := in.constraintByID(c.foreign.Key); isConstraint {
			r.with(in.named("unique_constraint", key.table.Schema, key.name))
		}
		t.add(r)
	}
}

func keyColumnUsage(in *Inspector, t *table) {
	for _, c := range t.shownConstraints() {
		for i, id := range either(c.check == nil, c.columns, nil) {
			r := in.namedConstraint(c).with(in.namedTable(c.table)).with(row{
				"column_name": text(c.table.ColumnByID(id).Name), "ordinal_position": number(i + 1),
			})
			if key := c.foreign; key != nil {
				r["position_in_unique_constraint"] = position(in.relation(key.Table).KeyByID(key.Key).Columns,
					key.Referenced[i])
			}
			t.add(r)
		}
	}
}

// usedBy returns the table and columns that a constraint is about: for a foreign key, those that it refers to.
func (n Namer) usedBy(c constraint) (*catalog.Relation, []catalog.ColumnID) {
	if c.foreign != nil {
		return n.relation(c.foreign.Table), c.foreign.Referenced
	}
	return c.table, c.columns
}

func constraintColumnUsage(in *Inspector, t *table) {
	for _, c := range t.shownConstraints() {
		used, columns := in.usedBy(c)
		for _, id := range columns {
			t.add(in.namedConstraint(c).with(in.namedTable(used)).with(row{
				"column_name": text(used.ColumnByID(id).Name),
			}))
		}
	}
}

func constraintTableUsage(in *Inspector, t *table) {
	for _, c := range t.shownConstraints() {
		if used, _ := in.usedBy(c); c.check == nil {
			t.add(in.namedConstraint(c).with(in.namedTable(used)))
		}
	}
}

func tableGrants(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		access := in.Catalog.AccessTo(r)
		for _, grant := range t.grantRows(access.Owner, access.InForce(), privilege.Table.All()) {
			grant["with_hierarchy"] = yesOrNo(grant["privilege_type"].Bytes == "SELECT")
			t.add(grant.with(in.namedTable(r)))
		}
	}
}

func columnGrants(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		access := in.Catalog.AccessTo(r)
		for _, column := range r.Columns {
			grants := access.InForce()
			for _, grant := range access.Columns[column.ID] {
				grants = grants.With(grant)
			}
			for _, grant := range t.grantRows(access.Owner, grants, privilege.OnColumns) {
				t.add(grant.with(in.namedTable(r)).with(row{"column_name": text(column.Name)}))
			}
		}
	}
}
