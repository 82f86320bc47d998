package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// liftTableClauses lifts UNIQUE KEY, AUTO and inline partitions from the
// CREATE TABLE that may start at token create.
func (l *lifter) liftTableClauses(create int) error {
	c := &cursor{l.tokenList, create + 1}
	c.acceptAny("global", "local")
	c.acceptAny("temp", "temporary", "unlogged")
	if !c.accept("table") {
		return nil
	}
	c.accept("if", "not", "exists")
	table := c.index
	clauses, first := &TableClauses{}, -1
	for c.index = l.qualifiedEnd(table); !l.endsStatement(c.index) && !l.is(c.index, "as"); {
		start := c.index
		if err := readTableClause(c, clauses); err != nil {
			return err
		}
		if c.index == start {
			c.index = l.after(start)
			continue
		}
		l.replace(start, c.index, "")
		if first < 0 {
			first, clauses.Location = start, l.at(start).start
		}
	}
	if first >= 0 {
		l.register(first, anchor{anchorTarget, l.at(table).start}, func(s *Statement, node proto.Message) bool {
			statement, isCreate := node.(*pg.CreateStmt)
			put(&s.tableClauses, statement, clauses)
			return isCreate
		})
	}
	return nil
}

// readTableClause reads one extension clause, if one comes next.
func readTableClause(c *cursor, clauses *TableClauses) (err error) {
	previous := c.index - 1
	switch {
	case clauses.UniqueKey == nil && c.accept("unique", "key"):
		clauses.UniqueKey, err = readEnclosedList(c, readKeyColumn)
	case c.is(c.index, "auto", "partition", "by") && !c.is(previous, "of"):
		clauses.Auto = c.accept("auto")
	case c.is(c.index, "(") && c.is(previous, ")") && c.is(c.before(previous)-2, "partition", "by"):
		if !c.accept("(", ")") {
			clauses.Partitions, err = readEnclosedList(c, readPartitionDefinition)
		}
	}
	return err
}

func readKeyColumn(c *cursor) (KeyColumn, error) {
	location := c.current().start
	name, err := c.readName()
	return KeyColumn{name, location}, err
}

// liftAlterPartition lifts ALTER TABLE ... ADD or DROP PARTITION, and leaves a
// plain ALTER TABLE from which the grammar reads the table. A column named
// "partition" can still be added and dropped.
func (l *lifter) liftAlterPartition(alter int) error {
	c := &cursor{l.tokenList, alter + 1}
	if !c.accept("table") {
		return nil
	}
	c.accept("if", "exists")
	c.accept("only")
	table := c.index
	first := l.qualifiedEnd(table)
	c.index = first + 1
	var definition PartitionDefinition
	var err error
	switch name := first + 2; {
	case l.is(first, "add", "partition") && (l.is(name, "default") || l.is(name+1, "values")):
		definition, err = readPartitionDefinition(c)
	case l.is(first, "drop", "partition") && !l.is(name, "cascade") && !l.is(name, "restrict") &&
		(l.is(name, "default") || l.isName(name)):
		c.index = name
		definition.PartitionName, err = readPartitionName(c)
	default:
		return nil
	}
	if err != nil {
		return err
	}
	if !l.endsStatement(c.index) {
		return c.unexpected()
	}
	l.replace(first, c.index, "SET LOGGED")
	l.registerCommand(alter, func(standIn *pg.Node) Command {
		statement := standIn.GetAlterTableStmt()
		if l.is(first, "add") {
			return &AddPartition{statement.Relation, statement.MissingOk, definition}
		}
		return &DropPartition{statement.Relation, statement.MissingOk, definition.PartitionName}
	})
	return nil
}

// liftBackup turns BACKUP TO into LOAD, from which the grammar reads the string.
func (l *lifter) liftBackup(first int) error {
	c := &cursor{l.tokenList, first}
	if err := c.expect("backup", "to"); err != nil {
		return err
	}
	l.replace(first, c.index, "LOAD")
	l.registerCommand(first, func(standIn *pg.Node) Command {
		return &Backup{Directory: standIn.GetLoadStmt().GetFilename()}
	})
	return nil
}

// registerCommand records that the statement at token first only stands in for a Command.
func (l *lifter) registerCommand(first int, build func(standIn *pg.Node) Command) {
	l.register(first, anchor{anchorStatement, l.at(first).start}, func(s *Statement, _ proto.Message) bool {
		s.Node, s.Command = &pg.Node{}, build(s.Node)
		return true
	})
}
