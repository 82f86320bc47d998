package parser

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// fromScope tracks whether a token may stand in a FROM list, so that a column
// or a type named "partition" is left alone.
type fromScope struct {
	// levels has an entry for the statement and for each open parenthesis.
	levels []bool
	// altering is set in ALTER statements, where "ADD partition int" may follow FROM or USING.
	altering bool
}

func (s *fromScope) inFrom() bool { return s.levels[len(s.levels)-1] && !s.altering }

func (s *fromScope) advance(tokens *tokenList, i int) {
	if tokens.endsStatement(i - 1) {
		s.levels, s.altering = append(s.levels[:0], false), tokens.is(i, "alter")
	}
	top := len(s.levels) - 1
	switch tokens.key(i) {
	case "from", "using", "join":
		s.levels[top] = true
	case "select", "where", "for":
		s.levels[top] = false
	case "(":
		s.levels = append(s.levels, s.levels[top] && precedesFromItem(tokens.key(i-1)))
	case ")":
		s.levels = s.levels[:max(top, 1)]
	}
}

func precedesFromItem(key string) bool {
	switch key {
	case "from", "using", "join", "only", ",", "(":
		return true
	}
	return false
}

// liftPartitionSelection lifts the clause of "FROM t PARTITION ...". Where no
// partition follows the word, it is the table's alias.
func (l *lifter) liftPartitionSelection(c *cursor) error {
	first := c.index
	table := l.qualifiedStart(first - 1)
	selects := l.is(first+1, "(") || l.is(first+1, "default") || l.isName(first+1)
	if !selects || !l.isName(table) || !precedesFromItem(l.key(table-1)) {
		return nil
	}
	c.index++
	names, err := readPartitionNames(c)
	if err != nil {
		return err
	}
	l.replace(first, c.index, "")
	c.index--
	selection := &PartitionSelection{Names: names, Location: l.at(first).start}
	l.register(first, anchor{anchorFromItem, l.at(table).start}, func(s *Statement, node proto.Message) bool {
		put(&s.partitions, node.(*pg.RangeVar), selection)
		return true
	})
	return nil
}

// liftOverwrite turns INSERT OVERWRITE TABLE into INSERT INTO.
func (l *lifter) liftOverwrite(c *cursor) (err error) {
	first, table := c.index+1, c.index+3
	if !l.is(first, "overwrite", "table") {
		return nil
	}
	l.replace(first, table, "INTO")
	overwrite := &Overwrite{Location: l.at(first).start}
	c.index = l.qualifiedEnd(table)
	if clause := c.index; c.accept("partition") {
		overwrite.Dynamic = c.accept("(", "*", ")")
		if !overwrite.Dynamic {
			if overwrite.Partitions, err = readPartitionNames(c); err != nil {
				return err
			}
		}
		l.replace(clause, c.index, "")
	}
	c.index--
	l.register(first, anchor{anchorTarget, l.at(table).start}, func(s *Statement, node proto.Message) bool {
		insert, isInsert := node.(*pg.InsertStmt)
		put(&s.overwrites, insert, overwrite)
		return isInsert
	})
	return nil
}

// readPartitionNames reads one name, or a list of them in parentheses.
func readPartitionNames(c *cursor) ([]PartitionName, error) {
	if c.is(c.index, "(") {
		return readEnclosedList(c, readPartitionName)
	}
	name, err := readPartitionName(c)
	return []PartitionName{name}, err
}

func readPartitionName(c *cursor) (partition PartitionName, err error) {
	partition.Location = c.current().start
	partition.Default = c.accept("default")
	if !partition.Default {
		partition.Name, err = c.readName()
	}
	return partition, err
}

func readPartitionDefinition(c *cursor) (definition PartitionDefinition, err error) {
	if err := c.expect("partition"); err != nil {
		return definition, err
	}
	if definition.PartitionName, err = readPartitionName(c); err != nil || definition.Default {
		return definition, err
	}
	if err := c.expect("values", "in"); err != nil {
		return definition, err
	}
	first := c.index
	if !c.is(first, "(") {
		return definition, c.unexpected()
	}
	c.index = c.after(first)
	tree, err := c.parseFragment("VALUES", first, c.index)
	if err != nil {
		return definition, err
	}
	definition.Values = tree[0].Stmt.GetSelectStmt().GetValuesLists()[0].GetList().GetItems()
	return definition, nil
}
