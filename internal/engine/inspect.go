package engine

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/restate"
	"qserver/internal/engine/settings"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/types"
)

// inspected implements system.Server.
type inspected struct {
	*statement.Snapshot
	session *Session
}

func (i inspected) restater() restate.Context {
	binder := i.Binder(&parser.Statement{})
	binder.Catalog, binder.Files = describedCatalog{binder.Catalog, &i.Names}, nil
	return restate.Context{Names: i.Inspector().Namer, Env: i.Kernels.Env, Definer: binder.Definer()}
}

// describedCatalog finds what stored text names, without asking whether the connection may read it.
type describedCatalog struct {
	bind.Catalog
	scope *names.Scope
}

func (c describedCatalog) RelationByID(id types.OID) (*catalog.Relation, error) {
	return catalog.AsRelation(c.scope.Object(id)), nil
}

func (i inspected) Expression(
	stored *catalog.StoredSQL, table *catalog.Relation, column *catalog.Column, pretty bool,
) (string, *types.Type, error) {
	return i.restater().Expression(stored, table, column, pretty)
}

func (i inspected) Query(stored *catalog.StoredSQL, view *catalog.Relation) (string, error) {
	return i.restater().Query(stored, view)
}

func (i inspected) IsUpdatable(view *catalog.Relation) bool {
	return i.restater().Definer.IsUpdatable(view)
}

func (i inspected) Extent(table *catalog.Relation) (rows, bytes int64) {
	return i.Storage.RowCount(table), max(i.Storage.Size(table), i.Storage.Pages(table)*system.PageBytes)
}

func (i inspected) Footprint(table *catalog.Relation) system.Footprint {
	named := func(u storage.Usage) system.Usage {
		return system.Usage{Bytes: u.Bytes, Encodings: u.Encodings.Names()}
	}
	stored := i.Storage.Footprint(table)
	columns := map[catalog.ColumnID]system.Usage{}
	for id, usage := range stored.Columns {
		columns[id] = named(usage)
	}
	return system.Footprint{
		Columns: columns, RowIDs: named(stored.RowIDs), Indexes: named(stored.Indexes), Xmin: named(stored.Xmin),
	}
}

func (i inspected) DatabaseBytes(id types.OID) (bytes int64) {
	// Storage knows a table by its ID, whichever database has it.
	objects := i.Names.Catalog
	if id != objects.DatabaseID() {
		objects = i.session.engine.store.CatalogOf(id)
	}
	for relation := range catalog.All[*catalog.Relation](objects) {
		if relation.Kind == catalog.Table || relation.Kind == catalog.MaterializedView {
			bytes += i.Storage.Size(relation)
		}
	}
	return bytes
}

func (i inspected) Settings() (list []system.Setting) {
	visible := i.session.settings.Visible()
	for _, extension := range i.Names.Catalog.Extensions() {
		visible = append(visible, settings.OfExtension(extension.Name)...)
	}
	for _, d := range visible {
		value, reset := i.session.settings.Kept(d)
		list = append(list, system.Setting{
			Name: d.Name, Type: d.Type, Context: d.Context, Unit: d.Unit,
			Value: value, Default: d.Default, Reset: reset,
			Min: d.Min, Max: d.Max, Choices: d.Choices,
		})
	}
	return list
}

func (i inspected) Statements() (list []system.PreparedStatement) {
	for _, name := range slices.Sorted(maps.Keys(i.session.statements)) {
		stmt := i.session.statements[name]
		if name == "" || stmt.Parsed == nil {
			continue
		}
		described := system.PreparedStatement{
			Name: name, Text: stmt.Parsed.Source, Params: stmt.Params,
			PreparedAt: stmt.preparedAt, IsFromSQL: stmt.isFromSQL, Runs: stmt.runs,
		}
		if stmt.Promised != nil {
			for _, column := range stmt.Promised.Columns {
				described.Results = append(described.Results, column.Type)
			}
		}
		list = append(list, described)
	}
	return list
}

func (i inspected) Started() int64 { return i.session.engine.started }
