package write

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// shown returns the node's Output for rows that it has written, or deleted unless they remain. System columns are last.
func (t *target) shown(r *rows, remain bool) (*vector.Batch, error) {
	own := slices.Index(t.output, -1)
	if own < 0 {
		return r.at(t.output)
	}
	values, err := r.at(t.output[:own])
	if err != nil {
		return nil, err
	}
	for _, column := range t.node.Stored[own:] {
		system, err := t.systemColumn(column, r, remain)
		if err != nil {
			return nil, err
		}
		values.Columns = append(values.Columns, system)
	}
	return values, nil
}

func (t *target) systemColumn(column *catalog.Column, r *rows, remain bool) (_ *vector.Vector, err error) {
	var word uint64
	switch {
	case column == catalog.TableOID:
		word = uint64(r.table.ID)
	case column == catalog.Ctid, column == catalog.Xmin && !remain:
		fetched, err := r.view.Fetch(r.ids, []catalog.ColumnID{column.ID})
		if err != nil {
			return nil, err
		}
		return fetched.Columns[0], nil
	// In PostgreSQL, a row's xmax is whoever deleted or locked it, and ON CONFLICT locks the row that it updates.
	case column == catalog.Xmin, !remain, r.ids != nil && t.node.OnConflict != nil:
		word, err = t.statement.storage.XID()
	}
	values := vector.New(column.Type)
	values.SetConstant(types.IntValue(int64(uint32(word))), r.count())
	return values, err
}
