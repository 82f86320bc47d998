package engine

import (
	"maps"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func (h host) CurrentRow(name string, table *catalog.Relation, objects *catalog.Catalog) ([]types.Value, error) {
	p, err := h.findPortal("cursor", name)
	switch {
	case err != nil:
		return nil, err
	case p.cursor == nil || p.statement.Query.GetSelectStmt() == nil:
		return nil, pgerr.New(pgerr.InvalidCursorState, `cursor "%s" is not a SELECT query`, name)
	case p.isHeld:
		return nil, pgerr.New(pgerr.InvalidCursorState, `cursor "%s" is held from a previous transaction`, name)
	}
	i, err := p.Tracked.Find(name, table, objects)
	if err != nil {
		return nil, err
	}
	c := p.cursor
	if c.position <= c.before || c.position > c.read {
		return nil, pgerr.New(pgerr.InvalidCursorState, `cursor "%s" is not positioned on a row`, name)
	}
	return lists.Map(c.window.Columns[len(p.Columns)+2*i:][:2], func(column *vector.Vector) types.Value {
		return column.Value(int(c.position - c.before - 1))
	}), nil
}

func (i inspected) Cursors() (list []system.Cursor) {
	for _, name := range slices.Sorted(maps.Keys(i.session.portals)) {
		if p := i.session.portals[name]; p.statement.Parsed != nil {
			list = append(list, system.Cursor{
				Name: name, Text: p.statement.Parsed.Source, Opened: p.opened, IsHoldable: p.withHold,
				IsBinary: p.isBinary, IsScrollable: p.cursor != nil && p.cursor.history > 0 && !p.Tracked.AreLocked,
			})
		}
	}
	return list
}
