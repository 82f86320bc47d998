package explain

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"qserver/internal/plan"
)

// JSON returns a plan as one JSON document, indented as PostgreSQL's is.
func JSON(statement *plan.Statement, options Options) string {
	d := newDescriber(statement, options)
	var out strings.Builder
	out.WriteString("[\n  {\n    \"Plan\": ")
	d.writeStep(&out, d.step(statement.Root), "    ")
	if d.Summary {
		fmt.Fprintf(&out, ",\n    \"Planning Time\": %.3f", milliseconds(d.PlanningTime))
		if d.Actual != nil {
			fmt.Fprintf(&out, ",\n    \"Execution Time\": %.3f", milliseconds(d.ExecutionTime))
		}
	}
	return out.String() + "\n  }\n]"
}

func (d *describer) writeStep(out *strings.Builder, s *step, indent string) {
	separator := "{\n"
	for _, f := range d.fields(s) {
		out.WriteString(separator + indent + "  " + jsonString(f.name) + ": " + f.json())
		separator = ",\n"
	}
	separator = ",\n" + indent + "  \"Plans\": [\n"
	for _, child := range s.children {
		out.WriteString(separator + indent + "    ")
		d.writeStep(out, child, indent+"    ")
		separator = ",\n"
	}
	if len(s.children) > 0 {
		out.WriteString("\n" + indent + "  ]")
	}
	out.WriteString("\n" + indent + "}")
}

func (d *describer) fields(s *step) []field {
	fields := []field{textField("Node Type", s.kind)}
	if s.relationship != "" {
		fields = append(fields, textField("Parent Relationship", s.relationship))
	}
	if s.heading != "" {
		fields = append(fields, textField("Subplan Name", s.heading))
	}
	fields = append(fields, s.attributes...)
	number := func(name string, value float64, decimals int) {
		fields = append(fields, numberField(name, strconv.FormatFloat(value, 'f', decimals, 64)))
	}
	f := d.figures(s)
	if d.Costs {
		number("Startup Cost", f.cost.Startup, 2)
		number("Total Cost", f.cost.Total, 2)
		number("Plan Rows", f.rows, 0)
		number("Plan Width", float64(f.width), 0)
	}
	if d.Actual != nil && !s.unmeasured {
		if d.Timing {
			number("Actual Startup Time", f.startupTime, 3)
			number("Actual Total Time", f.allTime, 3)
		}
		number("Actual Rows", float64(f.actualRows), 0)
		number("Actual Loops", float64(f.loops), 0)
	}
	if fields = append(fields, d.details(s)...); s.blocks != nil {
		number("Blocks Read", float64(s.blocks.Read), 0)
		number("Blocks Skipped", float64(s.blocks.Skipped), 0)
	}
	return fields
}

func (f field) json() string {
	if f.shape == numberShape {
		return f.values[0]
	}
	quoted := make([]string, len(f.values))
	for i, value := range f.values {
		quoted[i] = jsonString(value)
	}
	if f.shape == listShape {
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	return quoted[0]
}

func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Neither encoding a string nor writing to a Builder can fail.
	return strings.TrimSuffix(out.String(), "\n")
}
