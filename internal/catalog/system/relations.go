package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/types"
)

func relationCatalogs() map[string]producer {
	return map[string]producer{
		"pg_namespace": namespaceRows, "pg_class": classRows, "pg_attribute": attributeRows, "pg_attrdef": defaultRows,
		"pg_inherits": inheritanceRows, "pg_partitioned_table": partitionedRows,
		"pg_sequence": sequenceRows, "pg_rewrite": ruleRows,
		"pg_index": indexRows, "pg_constraint": constraintRows,
		"pg_depend": dependencyRows, "pg_description": descriptionRows,
		"pg_am": fromFacts, "pg_tablespace": fromFacts,
		"pg_ts_config": fromFacts, "pg_ts_config_map": fromFacts, "pg_ts_dict": fromFacts,
		"pg_ts_parser": fromFacts, "pg_ts_template": fromFacts,
	}
}

func (t *table) schemas() []*catalog.Schema {
	return slices.AppendSeq(slices.Collect(builtinSubjects[*catalog.Schema](t)), subjects[*catalog.Schema](t))
}

// relations returns those of some kinds, or with no kinds all, built in or not. See catalog.AsRelation.
func (t *table) relations(kinds ...catalog.RelationKind) (found []*catalog.Relation) {
	for _, objects := range []*catalog.Catalog{t.in.Catalog, Objects()} {
		for object := range subjectsIn[catalog.Object](t, objects) {
			if r := catalog.AsRelation(object); r != nil && (len(kinds) == 0 || slices.Contains(kinds, r.Kind)) {
				found = append(found, r)
			}
		}
	}
	return found
}

func namespaceRows(in *Inspector, t *table) {
	for _, schema := range t.schemas() {
		t.add(row{
			"oid": number(schema.ID), "nspname": text(schema.Name),
			"nspowner": number(in.ownerOf(schema.ID)), "nspacl": in.acl(schema),
		})
	}
}

const (
	// PageBytes is the unit of relpages.
	PageBytes        = 8192
	partitionedIndex = 'I'
)

// isStored reports whether clients see a relation as one that has rows of its own.
func isStored(r *catalog.Relation) bool {
	return r.Kind == catalog.Table || r.Kind == catalog.MaterializedView || r.IsHypertable()
}

func isTable(r *catalog.Relation) bool {
	return r.Kind == catalog.Table || r.Kind == catalog.PartitionedTable
}

// extent is Server.Extent for a relation of any kind.
func (in *Inspector) extent(r *catalog.Relation) (rows, bytes int64) {
	if !isStored(r) || Holds(r.ID) {
		return 0, 0
	}
	for _, leaf := range in.Catalog.Leaves(r) {
		leafRows, leafBytes := in.Server.Extent(leaf)
		rows, bytes = rows+leafRows, bytes+leafBytes
	}
	return rows, bytes
}

func (n Namer) hasIndexes(r *catalog.Relation) bool { return len(n.Catalog.Indexes(r.ID)) > 0 }

// hasTriggers is true too where PostgreSQL has those that enforce foreign keys. psql looks for the keys only then.
func (n Namer) hasTriggers(r *catalog.Relation) bool {
	return len(r.Triggers)+len(r.ForeignKeys) > 0 || n.Catalog.IsReferenced(r.ID) ||
		slices.ContainsFunc(r.EnforcingKeys(), func(key *catalog.Key) bool { return key.Deferrable })
}

func classRows(in *Inspector, t *table) {
	for _, r := range t.relations() {
		rows, bytes := in.extent(r)
		class := row{
			"oid": number(r.ID), "relname": text(r.Name),
			"relnamespace": number(r.Schema), "reltype": number(rowTypeOf(r)),
			"relowner":    number(in.ownerOf(r.ID)),
			"relacl":      when(!Holds(r.ID) && r.Kind != catalog.CompositeType, in.acl(r)),
			"relkind":     number(either(r.IsHypertable(), catalog.Table, r.Kind)),
			"relam":       number(either(isStored(r), heapMethod, 0)),
			"relfilenode": number(either(isStored(r) || r.Kind == catalog.SequenceRelation, r.ID, 0)),
			"relpages":    number((bytes + PageBytes - 1) / PageBytes),
			"reltuples":   types.FloatValue(either(isStored(r), float64(rows), -1)),
			"relhasindex": flag(in.hasIndexes(r)), "relisshared": flag(builtinRelations()[r.ID].isShared),
			"relpersistence": number(either(in.Catalog.IsTemporary(r), 't', 'p')),
			"relnatts":       number(r.NextColumnID() - 1),
			"relchecks":      number(len(r.Checks)), "relhasrules": flag(r.Query != nil),
			"relrowsecurity": flag(r.Security.Enabled), "relforcerowsecurity": flag(r.Security.Forced),
			"relhastriggers": flag(in.hasTriggers(r)),
			"relhassubclass": flag(in.isPartitioned(r.ID) && in.Catalog.HasPartitions(r.ID)),
			"relispopulated": flag(!r.Unpopulated),
			"relreplident":   number(cmp.Or(r.ReplicaIdentity, either(isStored(r) || isTable(r), "d", "n"))[0]),
			"relispartition": flag(r.Bound != nil),
			"reloptions":     array(in.options(r), text),
			"relpartbound":   when(r.Bound != nil, tree(boundTree, r.ID, 0)),
		}
		if index, ok := in.object(r.ID).(*catalog.Index); ok {
			class.with(in.indexClass(index))
		}
		t.add(class)
	}
}

// options returns the parameters of WITH that would make a relation again.
func (n Namer) options(r *catalog.Relation) (list []string) {
	list = r.WrittenViewOptions()
	if r.Rollup != nil {
		list = append(list, "continuous=true")
	}
	if r.Rollup != nil && r.Rollup.TimeZone != "" {
		list = append(list, "timezone="+r.Rollup.TimeZone)
	}
	if r.HoldsFrozenBuckets() {
		list = append(list, catalog.FrozenBucketsOption+"="+n.Catalog.RelationByID(r.PartOf).Name)
	}
	if r.Upsert {
		list = append(list, "unique_key="+columnList(r, r.PrimaryKey().Columns))
	}
	if p := r.Partitioning; p != nil && p.Auto {
		list = append(list, "auto_partition="+either(p.Unit == "", "true", p.Unit))
	}
	if r.IsHypertable() {
		list = append(list, "hypertable=true", "partition_column="+partition.RangeColumn(r).Name)
	}
	if r.Retention != "" {
		list = append(list, "retention="+r.Retention)
	}
	return list
}

// systemColumns has each with PostgreSQL's number for it.
var systemColumns = []struct {
	number catalog.ColumnID
	column *catalog.Column
}{{-1, catalog.Ctid}, {-2, catalog.Xmin}, {-4, catalog.Xmax}, {-6, catalog.TableOID}}

func attributeRows(in *Inspector, t *table) {
	for _, r := range t.relations() {
		if index, ok := in.object(r.ID).(*catalog.Index); ok {
			columns, err := in.indexColumns(index)
			r.Columns, t.err = columns, cmp.Or(t.err, err)
		}
		for id := range r.NextColumnID() - 1 {
			t.add(in.attribute(r, id+1, r.ColumnByID(id+1)))
		}
		if isStored(r) || isTable(r) {
			for _, c := range systemColumns {
				t.add(in.attribute(r, c.number, c.column).with(row{"attnotnull": yes}))
			}
		}
	}
}

// attribute takes nil for a column that has been dropped.
func (n Namer) attribute(r *catalog.Relation, id catalog.ColumnID, column *catalog.Column) row {
	inherited := r.Bound != nil && id > 0
	attribute := row{
		"attrelid": number(r.ID), "attnum": number(id), "attcacheoff": number(-1),
		"attislocal": flag(!inherited), "attinhcount": flag(inherited),
	}
	if column == nil {
		return attribute.with(row{
			"attname":      text(fmt.Sprintf("........pg.dropped.%d........", id)),
			"attisdropped": yes, "attlen": number(-1),
			"atttypmod": number(types.NoMod), "attalign": number('i'), "attstorage": number('p'),
		})
	}
	traits := n.traitsOf(column.Type)
	return attribute.with(row{
		"attname": text(column.Name), "atttypid": number(column.Type.DeclaredOID()),
		"atttypmod": number(declaredMod(column.Type)),
		"attndims":  flag(column.Type.IsArray() && !column.Type.IsVector() && column.Type.Domain == nil),
		"attlen":    traits["typlen"], "attbyval": traits["typbyval"],
		"attalign": traits["typalign"], "attstorage": traits["typstorage"],
		"attcollation": number(cmp.Or(column.EffectiveCollation().OID(), idOf(traits["typcollation"]))),
		"attnotnull":   flag(column.NotNull), "atthasdef": flag(column.Source() != nil),
		"attacl":       n.aclItems(n.Catalog.AccessTo(r).Columns[id]),
		"attidentity":  number(column.Identity),
		"attgenerated": number(either(column.Generated != nil, 's', 0)),
	})
}

// columnDefault is a row of pg_attrdef.
type columnDefault struct {
	id     types.OID
	table  *catalog.Relation
	column *catalog.Column
}

func (t *table) defaults() (list []columnDefault) {
	for r := range subjects[*catalog.Relation](t) {
		for _, column := range r.Columns {
			if column.Source() != nil {
				list = append(list, columnDefault{t.in.Catalog.DefaultID(r.ID, column.ID), r, column})
			}
		}
	}
	return list
}

func defaultRows(in *Inspector, t *table) {
	for _, d := range t.defaults() {
		t.add(row{
			"oid": number(d.id), "adrelid": number(d.table.ID), "adnum": number(d.column.ID),
			"adbin": tree(defaultTree, d.table.ID, types.OID(d.column.ID)),
		})
	}
}

// parentOf returns the table or index that another is a partition of, or 0.
func parentOf(object catalog.Object) types.OID {
	switch o := object.(type) {
	case *catalog.Index:
		return o.Parent
	case *catalog.Relation:
		if o.Bound != nil {
			return o.Bound.Parent
		}
	}
	return 0
}

func inheritanceRows(in *Inspector, t *table) {
	for object := range subjects[catalog.Object](t) {
		if parent := parentOf(object); parent != 0 {
			t.add(row{"inhrelid": number(object.Identity().ID), "inhparent": number(parent), "inhseqno": number(1)})
		}
	}
}

func partitionedRows(in *Inspector, t *table) {
	for _, r := range t.relations(catalog.PartitionedTable) {
		if r.IsHypertable() {
			continue
		}
		var fallback types.OID
		if rest := partition.Of(in.Catalog, r).Default; rest != nil {
			fallback = rest.ID
		}
		columns := each(r.Partitioning.Keys, func(key catalog.PartitionKey) catalog.ColumnID { return key.Column })
		method := either(r.Partitioning.Strategy == catalog.ByHash, hashMethod, btreeMethod)
		t.add(row{
			"partrelid": number(r.ID), "partstrat": number(r.Partitioning.Strategy),
			"partnatts": number(len(columns)), "partdefid": number(fallback),
			"partattrs": intVector(columns),
			"partclass": intVector(each(r.PartitionKeyTypes(), func(key *types.Type) types.OID {
				return in.operatorClass(method, "", key)
			})),
			"partcollation": intVector(keyCollations(r)),
			"partexprs":     when(slices.Contains(columns, 0), tree(partitionKeyTree, r.ID, 0)),
		})
	}
}

func keyCollations(r *catalog.Relation) (ids []types.OID) {
	for i, t := range r.PartitionKeyTypes() {
		key, inherited := r.Partitioning.Keys[i], t.Collation()
		if key.Expression == nil {
			inherited = r.ColumnByID(key.Column).EffectiveCollation()
		}
		ids = append(ids, cmp.Or(key.Collation, inherited).OID())
	}
	return ids
}

func sequenceRows(in *Inspector, t *table) {
	for s := range subjects[*catalog.Sequence](t) {
		t.add(row{
			"seqrelid": number(s.ID), "seqtypid": number(s.Type),
			"seqstart": number(s.Start), "seqincrement": number(s.Increment),
			"seqmax": number(s.Max), "seqmin": number(s.Min),
			"seqcache": number(max(s.Cache, 1)), "seqcycle": flag(s.Cycle),
		})
	}
}

// ruleRows gives the rule of each view the view's own ID.
func ruleRows(in *Inspector, t *table) {
	for r := range subjects[*catalog.Relation](t) {
		if r.Query != nil {
			t.add(row{
				"oid": number(r.ID), "rulename": text("_RETURN"), "ev_class": number(r.ID),
				"ev_type": number('1'), "ev_enabled": number('O'),
				"is_instead": yes, "ev_qual": text("<>"), "ev_action": tree(queryTree, r.ID, 0),
			})
		}
	}
}

func (n Namer) isTemporarySchema(id types.OID) bool {
	return strings.HasPrefix(n.SchemaName(id), "pg_temp_")
}

// isOthersTemporary reports whether a schema is the temporary one of another connection.
func (n Namer) isOthersTemporary(id types.OID) bool {
	return n.isTemporarySchema(id) && !slices.ContainsFunc(n.Path, func(s *catalog.Schema) bool { return s.ID == id })
}
