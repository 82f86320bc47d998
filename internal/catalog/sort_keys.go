package catalog

import (
	"slices"

	"qserver/internal/types"
)

// SortKey is the stored columns by which an index orders a table's rows. Storage reads it in either direction,
// so the directions that were declared do not matter.
type SortKey struct {
	Index   *Index
	Columns []ColumnID
}

// SortKeys returns the indexes of a table that can find and order its rows, in the order of their IDs: those of the
// methods btree and hash, keys included. Each has every row, even if it was declared with a WHERE.
// A table of frozen buckets then has those of its roll-up, so they need no declaring, in a dump or anywhere else.
func (c *Catalog) SortKeys(table *Relation) (keys []SortKey) {
	for _, index := range c.Indexes(table.ID) {
		if columns := sortColumns(table, index); len(columns) > 0 {
			keys = append(keys, SortKey{Index: index, Columns: columns})
		}
	}
	if table.HoldsFrozenBuckets() {
		return append(keys, c.rollupKeys(table)...)
	}
	return keys
}

// rollupKeys returns the sort keys of a roll-up, in the columns of its table of frozen buckets.
func (c *Catalog) rollupKeys(frozen *Relation) (keys []SortKey) {
	view := c.RelationByID(frozen.PartOf)
	if view == nil {
		return nil
	}
	for _, key := range c.SortKeys(view) {
		own := SortKey{Index: key.Index}
		for _, id := range key.Columns {
			position := slices.Index(view.Columns, view.ColumnByID(id))
			if position < 0 {
				// Only the stored buckets have the hidden column that holds an expression.
				break
			}
			own.Columns = append(own.Columns, frozen.Columns[position].ID)
		}
		if len(own.Columns) > 0 {
			keys = append(keys, own)
		}
	}
	return keys
}

// IsOrdered reports whether storage keeps rows in the index's order. An index of any other method is only a name.
func (x *Index) IsOrdered() bool { return x.Method == "btree" || x.Method == "hash" }

// sortColumns returns an index's terms up to the first that is not stored.
func sortColumns(table *Relation, index *Index) (columns []ColumnID) {
	if !index.IsOrdered() {
		return nil
	}
	for _, key := range table.AllKeys() {
		if key.ID == index.ID && key.Predicate == nil {
			return key.Columns
		}
	}
	for _, term := range index.Terms {
		if term.Expression != nil || table.ColumnByID(term.Column) == nil {
			break
		}
		if !slices.Contains(columns, term.Column) {
			columns = append(columns, term.Column)
		}
	}
	return columns
}

// ClusterKey returns the columns in whose order compaction keeps a table, or nil: those of the index that CLUSTER
// named, or else of its first that ends in a time. One on a time alone counts only if there is no other, since rows
// mostly arrive in that order.
func (c *Catalog) ClusterKey(table *Relation) (columns []ColumnID) {
	if index := c.ClusteredIndex(table.ID); index != nil {
		return sortColumns(table, index)
	}
	for _, key := range c.SortKeys(table) {
		isWhole := key.Index.Predicate == nil && len(key.Columns) == len(key.Index.Terms)
		if !isWhole || !isTime(table.ColumnByID(key.Columns[len(key.Columns)-1]).Type) {
			continue
		}
		if len(key.Columns) > 1 {
			return key.Columns
		}
		if columns == nil {
			columns = key.Columns
		}
	}
	return columns
}

func isTime(t *types.Type) bool {
	return t.OID == types.Timestamp.OID || t.OID == types.TimestampTZ.OID || t.OID == types.Date.OID
}
