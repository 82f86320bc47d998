package plan

import "qserver/internal/catalog"

// Lock is FOR UPDATE and its like. It locks stored rows as the rows of Input that show them are read.
type Lock struct {
	Input  Node
	Tables []LockedTable
}

func (n *Lock) Columns() []*Column { return n.Input.Columns() }

func (n *Lock) Traits() Traits { return Traits{KeepsValues: true, OrderOf: n.Input} }

func (n *Lock) Describe() (string, []Detail) { return "LockRows", nil }

func (n *Lock) properties() Properties { return PropertiesOf(n.Input) }

func (n Lock) rebuild(m mapper) Node {
	n.Input = m.node(n.Input)
	n.Tables = mapSlice(n.Tables, func(table LockedTable) LockedTable {
		table.RowID, table.TableID = m.read(table.RowID), m.read(table.TableID)
		return table
	})
	return &n
}

// LockedTable is one of the tables that a Lock's input reads.
type LockedTable struct {
	Table *catalog.Relation
	// RowID is NULL where an outer join found no row.
	RowID *Column
	// TableID is the partition that has the row, where Table is partitioned.
	TableID  *Column
	Strength LockStrength
	Policy   LockPolicy
}

// LockStrength says which other locks a row lock keeps out.
type LockStrength uint8

// The strengths, from the weakest.
const (
	ForKeyShare LockStrength = iota
	ForShare
	ForNoKeyUpdate
	ForUpdate
)

func (s LockStrength) String() string {
	return [...]string{"FOR KEY SHARE", "FOR SHARE", "FOR NO KEY UPDATE", "FOR UPDATE"}[s]
}

// LockPolicy says what to do about a row that another has locked.
type LockPolicy uint8

// The policies. Of two for one table, the later in this list counts.
const (
	Wait LockPolicy = iota
	SkipLocked
	NoWait
)
