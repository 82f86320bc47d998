package system

import (
	"slices"
	"strings"
	"sync"

	"qserver/internal/types"
)

// key is a column by which the rows of a built-in relation are found. From its values it leads to subjects: the IDs of
// the objects whose rows may have them. It may give too many, since the rows are tested again, but never too few.
type key struct {
	column string
	// One of byID and byName is set. byName takes a range that includes its ends.
	byID   func(n Namer, id types.OID) []types.OID
	byName func(n Namer, low, high string) []types.OID
	// isOptional marks a column that has 0 in the rows that it does not apply to. The key cannot find those.
	isOptional bool
	// isSchema marks the schema of the subject, which leads to many.
	isSchema bool
}

func idKey(column string, find func(Namer, types.OID) []types.OID) key {
	return key{column: column, byID: find}
}

func optionalKey(column string, find func(Namer, types.OID) []types.OID) key {
	return key{column: column, byID: find, isOptional: true}
}

func nameKey(column string, find func(Namer, string, string) []types.OID) key {
	return key{column: column, byName: find}
}

func schemaKey(column string) key { return key{column: column, byID: inSchema, isSchema: true} }

func schemaNameKey(column string) key {
	return key{column: column, byName: through(named, inSchema), isSchema: true}
}

// standardKeys are those of the columns by which the standard names the subject, such as table_name and table_schema.
func standardKeys(prefix string, find func(Namer, string, string) []types.OID) []key {
	return []key{nameKey(prefix+"_name", find), schemaNameKey(prefix + "_schema")}
}

// keys has those of each relation, by its name, with the most selective first.
var keys = sync.OnceValue(func() map[string][]key {
	byName := map[string][]key{}
	for _, groups := range []map[string][]key{catalogKeys(), standardViewKeys()} {
		for names, list := range groups {
			for name := range strings.FieldsSeq(names) {
				byName[name] = list
			}
		}
	}
	return byName
})

func catalogKeys() map[string][]key {
	return map[string][]key{
		"pg_namespace":         {idKey("oid", itself), nameKey("nspname", named)},
		"pg_class":             {idKey("oid", itself), nameKey("relname", named), schemaKey("relnamespace")},
		"pg_attribute":         {idKey("attrelid", itself)},
		"pg_attrdef":           {idKey("adrelid", itself), idKey("oid", withOwner)},
		"pg_inherits":          {idKey("inhrelid", itself), idKey("inhparent", partitionsOf)},
		"pg_partitioned_table": {idKey("partrelid", itself)},
		"pg_sequence":          {idKey("seqrelid", itself)},
		"pg_rewrite":           {idKey("oid", itself), idKey("ev_class", itself)},
		"pg_index":             {idKey("indexrelid", itself), idKey("indrelid", indexesOf)},
		"pg_depend":            {idKey("objid", withOwner), idKey("refobjid", withDependents)},
		"pg_description":       {idKey("objoid", commentsOn)},
		"pg_trigger":           {idKey("tgrelid", itself), idKey("oid", withOwner)},
		"pg_policy":            {idKey("polrelid", itself), idKey("oid", withOwner)},
		"pg_enum":              {idKey("enumtypid", itself)},
		"pg_constraint": {
			idKey("oid", withOwner), optionalKey("conrelid", itself), optionalKey("contypid", itself),
			optionalKey("confrelid", withReferrers), optionalKey("conindid", withReferrers),
			optionalKey("conparentid", withDependents), nameKey("conname", withConstraint), schemaKey("connamespace"),
		},
		"pg_type": {
			idKey("oid", withOwner), nameKey("typname", typesNamed), optionalKey("typrelid", relatedTypes),
			optionalKey("typelem", relatedTypes), optionalKey("typarray", relatedTypes), schemaKey("typnamespace"),
		},
		"pg_proc":         {idKey("oid", itself), nameKey("proname", routinesNamed), schemaKey("pronamespace")},
		"qserver_columns": {nameKey("table_name", named), schemaNameKey("schema_name")},
		"pg_tables":       {nameKey("tablename", named), schemaNameKey("schemaname")},
		"pg_policies":     {nameKey("tablename", named), schemaNameKey("schemaname")},
		"pg_views":        {nameKey("viewname", named), schemaNameKey("schemaname")},
		"pg_matviews":     {nameKey("matviewname", named), schemaNameKey("schemaname")},
		"pg_sequences":    {nameKey("sequencename", named), schemaNameKey("schemaname")},
		"pg_indexes": {
			nameKey("indexname", named), nameKey("tablename", through(named, indexesOf)), schemaNameKey("schemaname"),
		},
		"pg_stat_all_tables pg_stat_user_tables pg_statio_all_tables pg_statio_user_tables": {
			idKey("relid", itself), nameKey("relname", named), schemaNameKey("schemaname"),
		},
		"pg_stat_all_indexes pg_stat_user_indexes pg_statio_all_indexes pg_statio_user_indexes": {
			idKey("indexrelid", itself), idKey("relid", indexesOf), nameKey("indexrelname", named),
			nameKey("relname", through(named, indexesOf)), schemaNameKey("schemaname"),
		},
	}
}

func standardViewKeys() map[string][]key {
	table, constraint := standardKeys("table", named), standardKeys("constraint", withConstraint)
	specific := standardKeys("specific", withSpecificName)
	return map[string][]key{
		"tables views columns column_udt_usage column_domain_usage":               table,
		"table_privileges role_table_grants column_privileges role_column_grants": table,

		"table_constraints key_column_usage":   slices.Concat(table, constraint),
		"check_constraints domain_constraints": constraint,
		"referential_constraints": append(
			[]key{nameKey("unique_constraint_name", through(withConstraint, withReferrers))}, constraint...),
		"constraint_column_usage constraint_table_usage": append(
			[]key{nameKey("table_name", through(named, withReferrers))}, constraint...),

		"triggers triggered_update_columns": {
			nameKey("event_object_table", named), schemaNameKey("event_object_schema"),
		},
		"schemata":                           {nameKey("schema_name", named)},
		"view_table_usage view_column_usage": standardKeys("view", named),
		"sequences":                          standardKeys("sequence", named),
		"domains domain_udt_usage":           standardKeys("domain", named),
		"attributes":                         standardKeys("udt", named),
		"user_defined_types":                 standardKeys("user_defined_type", named),
		"element_types":                      standardKeys("object", named),
		"routines":                           slices.Concat(standardKeys("routine", routinesNamed), specific),
		"parameters":                         specific,
	}
}
