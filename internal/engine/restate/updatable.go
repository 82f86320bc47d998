package restate

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser"
)

// updatableView is a view that can be written through. It has one table in FROM, its base, and must be restated
// with no subquery there, or a restored copy would refuse writes and its CHECK OPTION.
type updatableView struct {
	query *pg.SelectStmt
	// written are the names that the text gives the view's columns, and wanted those that they now have.
	written, wanted []string
	// starLabels has the wanted names of the columns that each * stands for.
	starLabels map[*pg.ColumnRef][]string
}

func (d *draft) isBase(e *entry) bool {
	return d.updatable != nil && d.updatable.query.FromClause[0].GetRangeVar() == e.name
}

// relabel gives each entry of the select list its wanted name, and reports whether that could be done.
func (d *draft) relabel(base *entry) bool {
	v := d.updatable
	_, known := base.knownColumns()
	if len(known) == 0 || slices.ContainsFunc(v.query.TargetList, spreadsOtherRow) {
		return false
	}
	v.starLabels = map[*pg.ColumnRef][]string{}
	column := 0
	for i, node := range v.query.TargetList {
		target := node.GetResTarget()
		if ref := target.Val.GetColumnRef(); isStar(ref) {
			v.starLabels[ref], column = v.wanted[column:][:len(known)], column+len(known)
			continue
		}
		if v.written[column] != v.wanted[column] {
			next := d.Table(base.name).Whole.Start
			if i+1 < len(v.query.TargetList) {
				next = v.query.TargetList[i+1].GetResTarget().Location
			}
			d.Replace(d.Label(next, target.Name != ""), " AS "+parser.QuoteIdentifier(v.wanted[column]))
		}
		column++
	}
	d.restateSortKeys(base)
	return true
}

// spreadsOtherRow reports whether an entry of a select list has a * that expandStars leaves, as (record).* is.
func spreadsOtherRow(node *pg.Node) bool {
	value := node.GetResTarget().Val
	steps := value.GetAIndirection().GetIndirection()
	return len(steps) > 0 && steps[len(steps)-1].GetAStar() != nil ||
		isStar(value.GetColumnRef()) && len(value.GetColumnRef().Fields) > 2
}

// restateSortKeys keeps the meaning of each bare name in ORDER BY, which is first sought among the labels.
func (d *draft) restateSortKeys(base *entry) {
	v := d.updatable
	for _, key := range v.query.SortClause {
		ref := key.GetSortBy().Node.GetColumnRef()
		if len(ref.GetFields()) != 1 {
			continue
		}
		name, span := ref.Fields[0].GetString_().GetSval(), d.Name(ref.Location, 0)
		switch i := slices.Index(v.written, name); {
		case i >= 0 && v.wanted[i] != name:
			d.Replace(span, strconv.Itoa(i+1))
		case i < 0 && slices.Contains(v.wanted, name):
			d.Replace(span, parser.QuoteIdentifier(base.alias)+"."+parser.QuoteIdentifier(name))
		}
	}
}

// starList returns the select list that takes the place of a *.
func (d *draft) starList(star *pg.ColumnRef, columns []string) string {
	if d.updatable == nil || d.updatable.starLabels[star] == nil {
		return quotedList(columns)
	}
	list := make([]string, len(columns))
	for i, label := range d.updatable.starLabels[star] {
		list[i] = parser.QuoteIdentifier(columns[i])
		if label != columns[i] {
			list[i] += " AS " + parser.QuoteIdentifier(label)
		}
	}
	return strings.Join(list, ", ")
}

// outOfReach returns aliases for some columns, of which no name that is taken finds any.
func outOfReach(columns []string, isTaken func(string) bool) []string {
	aliases := slices.Clone(columns)
	for i, alias := range aliases {
		for number := 1; isTaken(alias) || alias != columns[i] && slices.Contains(aliases, alias); number++ {
			alias = "unused_" + strconv.Itoa(number)
		}
		aliases[i] = alias
	}
	return aliases
}
