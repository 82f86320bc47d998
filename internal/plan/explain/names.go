package explain

import (
	"slices"
	"strconv"

	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/plan/sqltext"
)

// describer turns nodes into steps, from the leaves up, and so learns the text of each column before it is read.
type describer struct {
	Options
	estimator *estimate.Estimator
	printer   sqltext.Printer

	labels map[*plan.Column]label
	// aliases counts the uses of each table name, so that a second use is told from the first.
	aliases map[string]int
	// qualify says that the plan reads several relations, so columns need their table's name.
	qualify bool
	// bare are the columns of the scan whose filter is being printed, which need none.
	bare []*plan.Column

	subPlans map[*plan.Subquery]string
	// pending are the subqueries met in the expressions of the step being described.
	pending []*step
	marks   int
}

// label is the text of a column: a name in a table, or the expression that defines it.
type label struct{ table, text string }

// longestLabel bounds the expression that stands for a column, which could otherwise double with each projection.
const longestLabel = 2000

func newDescriber(statement *plan.Statement, options Options) *describer {
	d := &describer{
		Options:   options,
		estimator: estimate.New(options.Statistics),
		labels:    map[*plan.Column]label{},
		aliases:   map[string]int{},
		subPlans:  map[*plan.Subquery]string{},
		qualify:   options.Verbose || relations(statement.Root) > 1,
	}
	d.printer = sqltext.Printer{Env: options.Env, FoldsLists: true, Column: d.column, Subquery: d.subquery}
	if d.Costs {
		d.estimator.Rows(statement.Root)
	}
	return d
}

func relations(root plan.Node) int {
	count := 0
	plan.Walk(root, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan, *plan.SourceScan, *plan.SharedScan, *plan.Expand:
			count++
		case *plan.Values:
			count += min(len(n.Output), 1)
		}
	})
	return count
}

func (d *describer) column(c *plan.Column) string {
	l, ok := d.labels[c]
	if !ok {
		l = label{table: c.Table, text: columnName(c)}
	}
	if l.table == "" || !d.qualify || slices.Contains(d.bare, c) {
		return l.text
	}
	return parser.QuoteIdentifier(l.table) + "." + l.text
}

func columnName(c *plan.Column) string {
	if c.Name == "" {
		return "column" + strconv.Itoa(int(c.ID))
	}
	return parser.QuoteIdentifier(c.Name)
}

// nameTable labels the columns of a relation, and returns the alias that it is shown under.
func (d *describer) nameTable(alias string, columns []*plan.Column) string {
	if d.aliases[alias]++; d.aliases[alias] > 1 {
		alias += "_" + strconv.Itoa(d.aliases[alias]-1)
	}
	for _, column := range columns {
		d.labels[column] = label{table: alias, text: columnName(column)}
	}
	return alias
}

func (d *describer) define(column *plan.Column, text string) {
	if len(text) <= longestLabel {
		d.labels[column] = label{text: text}
	}
}

func (d *describer) assign(assignments []plan.Assignment) {
	for _, assignment := range assignments {
		if assignment.Value != plan.Expr(assignment.Column) {
			d.define(assignment.Column, d.printer.Expr(assignment.Value))
		}
	}
}

// subquery describes a subquery the first time it is met, and returns the text that stands for it.
func (d *describer) subquery(s *plan.Subquery) string {
	if text, ok := d.subPlans[s]; ok {
		return text
	}
	relationship := "SubPlan"
	if len(plan.OuterColumns(s.Query)) == 0 {
		relationship = "InitPlan"
	}
	d.subPlans[s] = ""
	heading := relationship + " " + strconv.Itoa(len(d.subPlans))
	pending, bare := d.pending, d.bare
	d.pending, d.bare = nil, nil
	sub := d.step(s.Query)
	sub.heading, sub.relationship = heading, relationship
	text := "(" + heading + ")"
	switch s.Kind {
	case plan.ExistsSubquery:
		text = "EXISTS" + text
	case plan.AnySubquery:
		text = "(ANY " + d.printer.Expr(s.Value) + " " + text + ")"
	case plan.ArraySubquery:
		text = "ARRAY" + text
	}
	sub.children = append(sub.children, d.pending...)
	pending = append(pending, sub)
	d.pending, d.bare, d.subPlans[s] = pending, bare, text
	return text
}

func texts[E plan.Expr](d *describer, list []E) []string {
	printed := make([]string, len(list))
	for i, e := range list {
		printed[i] = d.printer.Expr(e)
	}
	return printed
}

// details returns the details of a step, after its output if that is asked for.
func (d *describer) details(s *step) []field {
	if !d.Verbose {
		return s.details
	}
	var output step
	output.list("Output", texts(d, s.node.Columns()))
	return append(output.details, s.details...)
}
