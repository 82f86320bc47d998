package explain

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/plan"
)

func (d *describer) step(n plan.Node) *step {
	s := d.describe(n)
	s.node = n
	d.noteBlocks(s, n)
	s.children, d.pending = append(s.children, d.pending...), nil
	return s
}

// noteBlocks has a step show the blocks that a node has read, if it reads any.
func (d *describer) noteBlocks(s *step, n plan.Node) {
	if d.Actual != nil && d.Buffers {
		s.blocks = cmp.Or(d.Actual(n).Blocks, s.blocks)
	}
}

// over returns a step with the steps of its inputs.
func (d *describer) over(kind string, inputs ...plan.Node) *step {
	s := &step{kind: kind, title: kind}
	for i, input := range inputs {
		child := d.step(input)
		switch {
		case kind == "Append":
			child.relationship = "Member"
		case i == 0:
			child.relationship = "Outer"
		default:
			child.relationship = "Inner"
		}
		s.children = append(s.children, child)
	}
	return s
}

func (d *describer) describe(n plan.Node) *step {
	switch n := n.(type) {
	case *plan.Scan:
		return d.scan(n, nil)
	case *plan.SourceScan:
		return d.sourceScan(n)
	case *plan.Values:
		return d.values(n)
	case *plan.SharedScan:
		return d.scanOf("CTE Scan", "CTE Name", n.Name, n.Output)
	case *plan.Filter:
		return d.filter(n)
	case *plan.Barrier:
		s := d.scanOf("Subquery Scan", "", n.View, nil)
		s.children = []*step{d.step(n.Input)}
		s.children[0].relationship = "Subquery"
		return s
	case *plan.Project:
		s := d.step(n.Input)
		d.assign(n.Assignments)
		s.takesFilter = s.takesFilter && plan.VolatilityOf(plan.AllOf(plan.Exprs(n)...)) != function.Volatile
		return s
	case *plan.Expand:
		return d.expand(n)
	case *plan.Join:
		return d.join(n)
	case *plan.IndexJoin:
		return d.indexJoin(n)
	case *plan.AsOfJoin:
		s := d.other(n)
		s.takesFilter = true
		return s
	case *plan.Aggregate:
		return d.aggregate(n)
	case *plan.Window:
		return d.window(n)
	case *plan.Append:
		return d.combine("Append", n, n.Arms[0])
	case *plan.SetOp:
		return d.setOp(n)
	case *plan.Recursive:
		return d.combine("Recursive Union", n, n.Start)
	case *plan.With:
		return d.with(n)
	case *plan.Fill:
		return d.fill(n)
	case *plan.Write:
		return d.write(n)
	}
	return d.other(n)
}

// other describes a node that needs no code here.
func (d *describer) other(n plan.Node) *step {
	title, details := reflect.TypeOf(n).Elem().Name(), []plan.Detail(nil)
	if described, ok := n.(plan.Described); ok {
		title, details = described.Describe()
	}
	s := d.over(title, plan.Inputs(n)...)
	for _, detail := range details {
		if detail.Value != nil {
			s.detail(detail.Name, d.printer.Expr(detail.Value))
		}
		s.list(detail.Name, append(texts(d, detail.List), d.printer.SortKeys(detail.Keys)...))
	}
	return s
}

// on adds a table to the title of a step.
func (d *describer) on(s *step, table *catalog.Relation, alias string) {
	s.title += " on "
	s.attributes = append(s.attributes, textField("Relation Name", table.Name))
	if d.Verbose && d.SchemaName != nil {
		s.title += parser.QuoteIdentifier(d.SchemaName(table)) + "."
		s.attributes = append(s.attributes, textField("Schema", d.SchemaName(table)))
	}
	s.named(table.Name, alias)
}

func (s *step) named(name, alias string) {
	s.title += parser.QuoteIdentifier(name)
	if alias != name {
		s.title += " " + parser.QuoteIdentifier(alias)
	}
	s.attributes = append(s.attributes, textField("Alias", alias))
}

// scanOf returns the step that reads something other than a table.
func (d *describer) scanOf(kind, attribute, name string, columns []*plan.Column) *step {
	s, alias := &step{kind: kind, title: kind + " on ", takesFilter: true}, name
	if len(columns) > 0 && columns[0].Table != "" && columns[0].Table == columns[len(columns)-1].Table {
		alias = columns[0].Table
	}
	if attribute != "" {
		s.attributes = []field{textField(attribute, name)}
	}
	s.named(name, d.nameTable(alias, columns))
	return s
}

func (d *describer) sourceScan(n *plan.SourceScan) *step {
	if n.Files == nil {
		return d.scanOf("Catalog Scan", "Relation Name", n.Name, n.Output)
	}
	s := d.scanOf("File Scan", "Function Name", n.Name, n.Output)
	files := parser.QuoteLiteral(n.Files[0])
	if len(n.Files) > 1 {
		files += " and " + strconv.Itoa(len(n.Files)-1) + " more"
	}
	s.detail("Files", files)
	return s
}

func (d *describer) values(n *plan.Values) *step {
	if len(n.Rows) > 1 {
		return d.scanOf("Values Scan", "", "*VALUES*", n.Output)
	}
	s := d.over("Result")
	if len(n.Rows) == 0 {
		s.detail("One-Time Filter", "false")
		return s
	}
	for i, column := range n.Output {
		d.define(column, d.printer.Expr(n.Rows[0][i]))
	}
	s.takesFilter = true
	return s
}

func (d *describer) filter(n *plan.Filter) *step {
	if scan, ok := n.Input.(*plan.Scan); ok && (scan.Table.Partitioning != nil || !plan.IsVolatile(n)) {
		return d.scan(scan, n)
	}
	s := d.step(n.Input)
	if !s.takesFilter {
		s.relationship = "Subquery"
		s = &step{kind: "Subquery Scan", title: "Subquery Scan", children: []*step{s}}
	}
	if len(s.children) == 0 && !d.Verbose {
		d.bare = n.Input.Columns()
	}
	name := "Filter"
	if s.kind == "Result" {
		name = "One-Time Filter"
	}
	s.detail(name, d.printer.Expr(n.Condition))
	s.takesFilter, d.bare = false, nil
	if d.Actual != nil {
		if read, kept := d.Actual(n.Input), d.Actual(n); kept.Loops > 0 && read.Rows > kept.Rows {
			removed := strconv.FormatInt((read.Rows-kept.Rows)/kept.Loops, 10)
			s.details = append(s.details, numberField("Rows Removed by Filter", removed))
		}
	}
	return s
}

func (d *describer) expand(n *plan.Expand) *step {
	if input, ok := n.Input.(*plan.Values); ok && len(input.Rows) == 1 && len(input.Output) == 0 {
		if call, ok := n.Calls[0].Value.(*plan.Call); ok {
			s := d.scanOf("Function Scan", "Function Name", call.Function.Name, n.Columns())
			if calls := texts(d, plan.Exprs(n)); d.Verbose {
				s.detail("Function Call", strings.Join(calls, ", "))
			}
			return s
		}
	}
	s := d.over("ProjectSet", n.Input)
	for _, call := range n.Calls {
		if text := d.printer.Expr(call.Value); !call.Spread {
			d.define(call.Output[0], text)
		}
	}
	return s
}

func (d *describer) aggregate(n *plan.Aggregate) *step {
	s, strategy := d.over("Aggregate", n.Input), "Plain"
	if len(n.Keys) > 0 {
		s.title, strategy = "HashAggregate", "Hashed"
	}
	s.attributes, s.takesFilter = []field{textField("Strategy", strategy)}, true
	d.assign(n.Keys)
	s.list("Group Key", texts(d, plan.Assigned(n.Keys)))
	if n.IsBySeries() {
		s.list("Presorted Key", texts(d, plan.PropertiesOf(n.Input).Series))
	}
	for _, call := range n.Calls {
		d.define(call.Output, d.printer.AggregateCall(call))
	}
	return s
}

func (d *describer) window(n *plan.Window) *step {
	s := d.over("WindowAgg", n.Input)
	s.list("Partition Key", texts(d, n.PartitionBy))
	if n.Presorted {
		s.list("Presorted Key", d.printer.SortKeys(n.OrderBy))
	} else {
		s.list("Sort Key", d.printer.SortKeys(n.OrderBy))
	}
	for _, call := range n.Calls {
		d.define(call.Output, d.printer.AggregateCall(call.AggregateCall)+" OVER (?)")
	}
	return s
}

// combine describes a node whose columns are shown as those of its first arm.
func (d *describer) combine(kind string, n plan.Node, first plan.Arm) *step {
	s := d.over(kind, plan.Inputs(n)...)
	for i, column := range n.Columns() {
		d.define(column, d.column(first.From[i]))
	}
	return s
}

func (d *describer) setOp(n *plan.SetOp) *step {
	s, command := d.combine("SetOp", n, n.Left), "Intersect"
	if n.Except {
		command = "Except"
	}
	if n.All {
		command += " All"
	}
	s.title = "HashSetOp " + command
	s.attributes = []field{textField("Strategy", "Hashed"), textField("Command", command)}
	return s
}

func (d *describer) with(n *plan.With) *step {
	d.estimator.Share(n.ID, n.Definition)
	definition := d.step(n.Definition.Input)
	definition.heading, definition.relationship = "CTE "+n.Name, "InitPlan"
	s := d.step(n.Input)
	s.children = append([]*step{definition}, s.children...)
	return s
}

var fillMethods = [...]string{
	plan.FillPrevious: "PREVIOUS", plan.FillNext: "NEXT", plan.FillLinear: "LINEAR", plan.FillConstant: "CONSTANT",
}

func (d *describer) fill(n *plan.Fill) *step {
	s := d.over("Fill", n.Input)
	s.detail("Method", fillMethods[n.Method])
	if n.Time != nil {
		s.detail("Time Column", d.column(n.Time))
	}
	if n.Bound != nil {
		s.detail("Time Bound", d.printer.Expr(n.Bound))
	}
	s.list("Group Key", texts(d, n.Groups))
	for _, filled := range n.Fills {
		d.define(filled.Output, "fill("+d.column(filled.Input)+")")
	}
	return s
}
