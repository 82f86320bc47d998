package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// Statement is one parsed statement: PostgreSQL's raw tree, plus the extension
// clauses that belong to its nodes. It is shared through a cache, so neither
// it nor its tree may be changed. Clauses are found by node identity; a copy
// of a node has none.
type Statement struct {
	// Node is the tree. It is an empty node when Command is set.
	Node *pg.Node
	// Command is set for a statement that PostgreSQL has no tree for.
	Command Command
	// Source is the whole text given to Parse, which all locations index.
	Source string
	// Start and End delimit this statement in Source, without its semicolon.
	Start, End int
	// Notices are those that reading Source gives. Its first statement has them all.
	Notices []*pgerr.Error

	fills        map[*pg.SelectStmt]*Fill
	partitions   map[*pg.RangeVar]*PartitionSelection
	overwrites   map[*pg.InsertStmt]*Overwrite
	tableClauses map[*pg.CreateStmt]*TableClauses
	asOfs        map[*pg.JoinExpr]*AsOf
	ignoreNulls  map[*pg.FuncCall]bool
}

// Text returns the statement as it was written.
func (s *Statement) Text() string { return s.Source[s.Start:s.End] }

// Fill returns the FILL clause of a query, or nil. After an unparenthesised
// set operation the clause belongs to the set operation, not to its last arm.
func (s *Statement) Fill(query *pg.SelectStmt) *Fill { return s.fills[query] }

// Partitions returns the PARTITION clause of a table in FROM, or nil.
func (s *Statement) Partitions(table *pg.RangeVar) *PartitionSelection { return s.partitions[table] }

// Overwrite returns nil for INSERT INTO, and the clause of an INSERT OVERWRITE.
func (s *Statement) Overwrite(insert *pg.InsertStmt) *Overwrite { return s.overwrites[insert] }

// TableClauses returns the extension clauses of a CREATE TABLE, or nil.
func (s *Statement) TableClauses(create *pg.CreateStmt) *TableClauses { return s.tableClauses[create] }

// AsOf returns nil unless a join is an ASOF JOIN.
func (s *Statement) AsOf(join *pg.JoinExpr) *AsOf { return s.asOfs[join] }

// IgnoreNulls reports whether a window function call has IGNORE NULLS.
func (s *Statement) IgnoreNulls(call *pg.FuncCall) bool { return s.ignoreNulls[call] }

// FillMethod says where FILL takes its values from.
type FillMethod uint8

// The methods of FILL.
const (
	FillPrevious FillMethod = iota
	FillNext
	FillLinear
	FillConstant
)

// String returns the method's keyword.
func (m FillMethod) String() string {
	return [...]string{"PREVIOUS", "NEXT", "LINEAR", "CONSTANT"}[m]
}

// Fill is a FILL clause. It holds only options that its method allows.
type Fill struct {
	Method FillMethod
	Seeded bool
	// Constant is the text of CONSTANT's literal, and nil for NULL.
	Constant *string
	// Bound is TIME_BOUND, or nil: a string cast to interval, or a parameter.
	Bound      *pg.Node
	TimeColumn *FillColumn
	Groups     []FillColumn
	Location   int32
}

// FillColumn is an output column: by Name, or by 1-based Position if Name is empty.
type FillColumn struct {
	Position int
	Name     string
	Location int32
}

// PartitionName is a partition as written: its own name, its table's, or DEFAULT.
type PartitionName struct {
	Name     string
	Default  bool
	Location int32
}

// PartitionSelection is the clause of "FROM t PARTITION (a, b)".
type PartitionSelection struct {
	Names    []PartitionName
	Location int32
}

// Overwrite is the clause of INSERT OVERWRITE. With neither field set, the
// whole table is replaced.
type Overwrite struct {
	// Partitions are those of PARTITION (a, b).
	Partitions []PartitionName
	// Dynamic stands for PARTITION (*): each partition that gets a row.
	Dynamic  bool
	Location int32
}

// TableClauses are the clauses that qserver adds to CREATE TABLE. PARTITION BY
// itself stays in the tree.
type TableClauses struct {
	UniqueKey  []KeyColumn
	Auto       bool
	Partitions []PartitionDefinition
	Location   int32
}

// KeyColumn is a column of UNIQUE KEY.
type KeyColumn struct {
	Name     string
	Location int32
}

// PartitionDefinition is "PARTITION name VALUES IN (...)", or "PARTITION
// DEFAULT", which has no values.
type PartitionDefinition struct {
	PartitionName
	Values []*pg.Node
}

// Command is a statement of qserver's own: *AddPartition, *DropPartition or *Backup.
type Command interface{ command() }

// AddPartition is ALTER TABLE ... ADD PARTITION.
type AddPartition struct {
	Table *pg.RangeVar
	// MissingOK stands for ALTER TABLE IF EXISTS.
	MissingOK bool
	Partition PartitionDefinition
}

// DropPartition is ALTER TABLE ... DROP PARTITION.
type DropPartition struct {
	Table *pg.RangeVar
	// MissingOK stands for ALTER TABLE IF EXISTS.
	MissingOK bool
	Partition PartitionName
}

// Backup is BACKUP TO 'directory'.
type Backup struct {
	Directory string
}

func (*AddPartition) command()  {}
func (*DropPartition) command() {}
func (*Backup) command()        {}
