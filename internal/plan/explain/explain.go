// Package explain prints plans in the layout and words of PostgreSQL's EXPLAIN.
//
// As there, a projection is no line of its own, a filter is a detail of the
// step beneath it, and a hash join lists the side that it streams first and the
// side that it holds under "Hash".
package explain

import (
	"time"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/plan/estimate"
	"qserver/internal/types"
)

// Options are those of the EXPLAIN statement, and the figures to show.
type Options struct {
	Verbose, Costs bool
	// Env formats constants.
	Env *types.Env
	// Statistics feed the estimates, and may be nil.
	Statistics catalog.Statistics
	// Catalog, Value and Context are for finding the partitions that a scan reads; see prune.Pruner.
	Catalog *catalog.Catalog
	Value   func(plan.Expr) (types.Value, error)
	Context *function.Context
	// SchemaName, if set, names the schema of a table for VERBOSE.
	SchemaName func(*catalog.Relation) string

	// Actual is set for ANALYZE, and returns what a node did: nothing, if it never ran.
	Actual func(plan.Node) Actual
	// Timing shows the times of Actual, and Buffers its blocks.
	Timing, Buffers bool
	// Summary shows PlanningTime and, for ANALYZE, ExecutionTime.
	Summary                     bool
	PlanningTime, ExecutionTime time.Duration
}

// Actual is what a node did, summed over all its runs.
type Actual struct {
	Rows, Loops int64
	// Startup is the time until its first row, and Total until its last.
	Startup, Total time.Duration
	// Blocks is set for a node that reads a stored table.
	Blocks *Blocks
}

// Blocks counts the blocks of a table's rows that were read, and those that an index or a summary ruled out.
type Blocks struct{ Read, Skipped int64 }

// step is one line of a plan, with its details.
type step struct {
	// kind is the Node Type, and title the whole of the line before the figures.
	kind, title string
	// heading stands above a step that is not an input of its parent, such as "SubPlan 1".
	heading, relationship string
	// attributes are in JSON only, since the title has them. details are in both formats.
	attributes, details []field
	children            []*step
	// node is the topmost of the nodes that the step stands for, and has its figures.
	node plan.Node
	// probeOf is set for the inner step of an index join, whose estimates are those of one probe.
	probeOf *plan.IndexJoin
	// takesFilter says that a filter above the step can be shown as its detail.
	takesFilter bool
	// unmeasured says that ANALYZE has no figures for the step.
	unmeasured bool
	blocks     *Blocks
}

// field is a named text, number or list.
type field struct {
	name   string
	values []string
	shape  shape
}

type shape uint8

const (
	textShape shape = iota
	numberShape
	listShape
)

func textField(name, value string) field { return field{name: name, values: []string{value}} }

func numberField(name, value string) field {
	return field{name: name, values: []string{value}, shape: numberShape}
}

func (s *step) detail(name, value string) { s.details = append(s.details, textField(name, value)) }

func (s *step) list(name string, values []string) {
	if len(values) > 0 {
		s.details = append(s.details, field{name: name, values: values, shape: listShape})
	}
}

// figures are the estimates and measurements of a step. Times and rows are for one loop.
type figures struct {
	cost                 estimate.Cost
	rows                 float64
	width                int
	loops, actualRows    int64
	startupTime, allTime float64
}

func (d *describer) figures(s *step) figures {
	var f figures
	if d.Costs {
		f.cost, f.rows, f.width = d.estimator.Cost(s.node), d.estimator.Rows(s.node), estimate.Width(s.node.Columns())
	}
	if d.Costs && s.probeOf != nil {
		f.cost, f.rows = d.estimator.CostOfProbe(s.probeOf), max(d.estimator.Probe(s.probeOf).Kept, 1)
	}
	if d.Actual != nil {
		actual := d.Actual(s.node)
		if f.loops = actual.Loops; f.loops > 0 {
			f.actualRows = (actual.Rows + f.loops/2) / f.loops
			f.startupTime = milliseconds(actual.Startup) / float64(f.loops)
			f.allTime = milliseconds(actual.Total) / float64(f.loops)
		}
	}
	return f
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
