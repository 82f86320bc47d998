package system

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// summaryViews are the views of pg_catalog that sum up the catalogs.
func summaryViews() map[string]producer {
	views := map[string]producer{
		"pg_tables": tableSummaries, "pg_views": viewSummaries, "pg_matviews": materializedSummaries,
		"pg_indexes": indexSummaries, "pg_sequences": sequenceSummaries,
		"qserver_columns": footprintRows, "qserver_jobs": jobRows,
	}
	for _, family := range []string{"pg_stat_", "pg_statio_"} {
		for _, scope := range []string{"all", "user", "sys"} {
			views[family+scope+"_tables"], views[family+scope+"_indexes"] = tableStatistics, indexStatistics
		}
	}
	return views
}

func (n Namer) schemaOf(relation *catalog.Relation) types.Value {
	return text(n.SchemaName(relation.Schema))
}

func tableSummaries(in *Inspector, t *table) {
	for _, r := range t.relations(catalog.Table, catalog.PartitionedTable) {
		if r.HoldsFrozenBuckets() {
			continue
		}
		t.add(row{
			"schemaname": in.schemaOf(r), "tablename": text(r.Name), "tableowner": in.ownerName(r.ID),
			"hasindexes": flag(in.hasIndexes(r)),
			"hasrules":   flag(false), "hastriggers": flag(in.hasTriggers(r)), "rowsecurity": flag(r.Security.Enabled),
		})
	}
}

func viewSummaries(in *Inspector, t *table) {
	for _, r := range t.relations(catalog.View) {
		t.add(row{
			"schemaname": in.schemaOf(r), "viewname": text(r.Name),
			"viewowner": in.ownerName(r.ID), "definition": t.text(viewDefinition(in, r.ID, false)),
		})
	}
}

func materializedSummaries(in *Inspector, t *table) {
	for _, r := range t.relations(catalog.MaterializedView) {
		t.add(row{
			"schemaname": in.schemaOf(r), "matviewname": text(r.Name), "matviewowner": in.ownerName(r.ID),
			"hasindexes":  flag(in.hasIndexes(r)),
			"ispopulated": flag(!r.Unpopulated), "definition": t.text(viewDefinition(in, r.ID, false)),
		})
	}
}

func indexSummaries(in *Inspector, t *table) {
	for index := range subjects[*catalog.Index](t) {
		indexed := in.tableOf(index)
		t.add(row{
			"schemaname": in.schemaOf(indexed), "tablename": text(indexed.Name),
			"indexname": text(index.Name), "indexdef": t.text(in.indexDefinition(index, false)),
		})
	}
}

func sequenceSummaries(in *Inspector, t *table) {
	for s := range subjects[*catalog.Sequence](t) {
		if in.isOthersTemporary(s.Schema) {
			continue
		}
		last, called, err := in.Context.Sequences.Position(s.ID)
		t.add(row{
			"schemaname": text(in.SchemaName(s.Schema)), "sequencename": text(s.Name),
			"sequenceowner": in.ownerName(s.ID), "data_type": number(s.Type),
			"start_value": number(s.Start), "min_value": number(s.Min),
			"max_value": number(s.Max), "increment_by": number(s.Increment),
			"cycle": flag(s.Cycle), "cache_size": number(max(s.Cache, 1)),
			"last_value": when(called && err == nil, number(last)),
		})
	}
}

// statistics returns a row in which every counter is 0, as in PostgreSQL without track_counts.
// It returns nil where the view is of user's tables and this is built in, or the other way round.
func (in *Inspector) statistics(view, of *catalog.Relation) row {
	if strings.Contains(view.Name, either(Holds(of.ID), "_user_", "_sys_")) {
		return nil
	}
	r := row{"relid": number(of.ID), "schemaname": in.schemaOf(of), "relname": text(of.Name)}
	for _, column := range view.Columns {
		if column.Type.Is(types.Int8) {
			r[column.Name] = number(0)
		}
	}
	return r
}

func tableStatistics(in *Inspector, t *table) {
	for _, of := range t.relations(catalog.Table, catalog.PartitionedTable, catalog.MaterializedView) {
		r := in.statistics(t.relation, of)
		if _, isCounted := r["n_live_tup"]; isCounted {
			rows, _ := in.extent(of)
			r["n_live_tup"] = number(rows)
		}
		if r != nil {
			t.add(r)
		}
	}
}

func indexStatistics(in *Inspector, t *table) {
	for index := range subjects[*catalog.Index](t) {
		if r := in.statistics(t.relation, in.tableOf(index)); r != nil && !in.tableOf(index).ShowsPartitions() {
			t.add(r.with(row{"indexrelid": number(index.ID), "indexrelname": text(index.Name)}))
		}
	}
}
