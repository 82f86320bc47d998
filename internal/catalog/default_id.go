package catalog

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"qserver/internal/types"
)

// A column's default is stored without an ID, and pg_attrdef must show one. It is derived from a hash of the table and
// the column, so that it stays the same whatever else changes, unless two hash alike. Those share a slot of IDs.
const defaultsInSlot = 16

// defaultSlot returns the first ID of a default's slot. The slots lie above the IDs that objects get, and fit an int4.
func defaultSlot(table types.OID, column ColumnID) types.OID {
	const first, count = 1 << 30, 1 << 29
	key := binary.BigEndian.AppendUint64(nil, uint64(table)<<32|uint64(uint16(column)))
	return first + types.OID(xxh3.Hash(key)%count)&^(defaultsInSlot-1)
}

type tableColumn struct {
	table  types.OID
	column ColumnID
}

func (c *Catalog) defaultsIn(slot types.OID) (defaults []tableColumn) {
	for _, table := range linked[*Relation](c, toDefaulted, slot, "") {
		for _, column := range table.Columns {
			if column.Source() != nil && defaultSlot(table.ID, column.ID) == slot {
				defaults = append(defaults, tableColumn{table.ID, column.ID})
			}
		}
	}
	return defaults
}

// DefaultID returns the ID of the Source of a table's column.
func (c *Catalog) DefaultID(table types.OID, column ColumnID) types.OID {
	slot := defaultSlot(table, column)
	return slot + types.OID(slices.Index(c.defaultsIn(slot), tableColumn{table, column}))
}

// Source returns the expression that pg_attrdef has for a column: its default or what generates it. It may be nil.
func (c *Column) Source() *StoredSQL {
	if c.Generated != nil || c.Identity != 0 {
		return c.Generated
	}
	return c.Default
}
