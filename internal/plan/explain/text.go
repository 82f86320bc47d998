package explain

import (
	"fmt"
	"strings"

	"qserver/internal/plan"
)

// Text returns the lines of a plan in the default format.
func Text(statement *plan.Statement, options Options) []string {
	d := newDescriber(statement, options)
	lines := d.appendStep(nil, d.step(statement.Root), "", "")
	if d.Summary {
		lines = append(lines, fmt.Sprintf("Planning Time: %.3f ms", milliseconds(d.PlanningTime)))
		if d.Actual != nil {
			lines = append(lines, fmt.Sprintf("Execution Time: %.3f ms", milliseconds(d.ExecutionTime)))
		}
	}
	return lines
}

func (d *describer) appendStep(lines []string, s *step, indent, arrow string) []string {
	if s.heading != "" {
		lines = append(lines, indent+s.heading)
		indent += "  "
	}
	lines = append(lines, indent+arrow+s.title+d.figuresText(s))
	indent += strings.Repeat(" ", len(arrow)+2)
	for _, detail := range d.details(s) {
		lines = append(lines, indent+detail.name+": "+strings.Join(detail.values, ", "))
	}
	if s.blocks != nil {
		lines = append(lines, fmt.Sprintf("%sBlocks: read=%d skipped=%d", indent, s.blocks.Read, s.blocks.Skipped))
	}
	for _, child := range s.children {
		lines = d.appendStep(lines, child, indent, "->  ")
	}
	return lines
}

func (d *describer) figuresText(s *step) string {
	f, text := d.figures(s), ""
	if d.Costs {
		text = fmt.Sprintf("  (cost=%.2f..%.2f rows=%.0f width=%d)", f.cost.Startup, f.cost.Total, f.rows, f.width)
	}
	switch {
	case d.Actual == nil, s.unmeasured:
		return text
	case f.loops == 0:
		return text + " (never executed)"
	case d.Timing:
		return text + fmt.Sprintf(" (actual time=%.3f..%.3f rows=%d loops=%d)",
			f.startupTime, f.allTime, f.actualRows, f.loops)
	}
	return text + fmt.Sprintf(" (actual rows=%d loops=%d)", f.actualRows, f.loops)
}
