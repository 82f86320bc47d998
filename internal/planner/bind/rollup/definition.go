// Package rollup checks the query of a roll-up, and makes the plans that read one and store its buckets.
//
// The binder takes a roll-up for a table. Once a statement is bound, Expand puts a union in the place of each such
// scan. Which buckets go to which arm is known only as the plan runs, so a prepared plan stays right.
package rollup

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// Binder is what this package asks of package bind.
type Binder interface {
	// Query binds the query of a materialized view with columns from a source. Roll-ups in it stay scans.
	// isImmutable knows the functions that are declared so.
	Query(
		view *catalog.Relation, columns *plan.ColumnSource,
	) (_ *plan.Statement, isImmutable func(plan.Expr) bool, _ error)
	// Parts returns the relation that stores a roll-up's buckets, and that of its frozen ones or nil.
	Parts(view *catalog.Relation) (rows, frozen *catalog.Relation)
	Context() *function.Context
}

// Definition is the query of a roll-up, taken apart. It serves one plan.
type Definition struct {
	view *catalog.Relation
	// Source is the relation that the query reads, and Time its column that is bucketed.
	Source *catalog.Relation
	Time   catalog.ColumnID
	// Shown is the position of the bucket among the view's columns, or -1.
	Shown int
	// UsesZone says that the query has a date_trunc that would follow the session's TimeZone.
	UsesZone bool

	bucketing
	// rows has the view's columns, and then the bucket.
	rows plan.Arm
	scan *plan.Scan
	// order is that of the query's ORDER BY, as columns of rows.
	order []plan.SortKey
	// beneath is the definition of Source, if that is a roll-up.
	beneath *Definition
	// statement has what the plans made from this one need, with the source of their columns.
	statement *plan.Statement
	binder    Binder
}

const exampleHint = "A roll-up groups one table or roll-up by a time bucket, as in: " +
	"SELECT time_bucket('1 hour', ts) AS hour, device, avg(temp) FROM readings GROUP BY 1, 2. " +
	"Put joins, windows and limits in a view over it."

func refuse(reason string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.FeatureNotSupported, "this query cannot be a roll-up: "+reason, args...).
		WithHint(exampleHint)
}

// Define binds the query of a roll-up, or of a view that is to be one and has only its TimeZone so far.
func Define(binder Binder, view *catalog.Relation) (*Definition, error) {
	return define(binder, view, &plan.Statement{})
}

func define(binder Binder, view *catalog.Relation, within *plan.Statement) (*Definition, error) {
	query, isImmutable, err := binder.Query(view, &within.Source)
	if err != nil {
		return nil, err
	}
	within.Accesses = append(within.Accesses, query.Accesses...)
	within.RunsRoutines = within.RunsRoutines || query.RunsRoutines
	d := &Definition{view: view, statement: within, binder: binder}
	if err := checkShape(view, query.Root, isImmutable); err != nil {
		return nil, err
	}
	for _, result := range query.Results {
		d.rows.From = append(d.rows.From, result.Column)
	}
	if d.rows.Input, err = d.inOwnZone(query.Root); err != nil {
		return nil, err
	}
	if err := d.findBucket(); err != nil {
		return nil, err
	}
	if d.Source.Rollup != nil {
		d.beneath, err = define(binder, d.Source, within)
	}
	return d, err
}

// BucketType returns the type of the roll-up's bucket.
func (d *Definition) BucketType() *types.Type { return d.bucket.Type().Base() }

// Scale returns the translation between the times of the roll-up's source and its buckets.
func (d *Definition) Scale(context *function.Context) *Scale { return d.scale(context) }

// findBucket picks the key by which the roll-up is kept: one that the view shows, if there is a choice.
func (d *Definition) findBucket() error {
	groups, values := d.trace()
	d.Source, d.Shown = d.scan.Table, -1
	var chosen *plan.Column
	refusal := refuse("it does not group by time_bucket, date_bin or date_trunc of a column")
	for _, key := range groups.Keys {
		b := bucketing{bucket: plan.Substitute(key.Value, values)}
		id, err := d.follow(&b)
		if err != nil {
			refusal = pgerr.From(err)
		}
		shown := slices.IndexFunc(d.rows.From, func(column *plan.Column) bool {
			return column == key.Column || values[column] == plan.Expr(key.Column)
		})
		if id != 0 && (chosen == nil || d.Shown < 0 && shown >= 0) {
			chosen, d.bucketing, d.Time, d.Shown = key.Column, b, id, shown
		}
	}
	if chosen == nil {
		return refusal
	}
	if r := d.view.Rollup; r.Source != 0 {
		rows, _ := d.binder.Parts(d.view)
		if r.Source == r.Table && r.Time != d.Time || !rows.ColumnByID(r.Bucket).Type.Is(d.BucketType()) {
			return refuse("a function that it calls has been replaced, and its bucket has changed")
		}
	}
	d.rows.Input = d.withoutOrder(d.rows.Input, values, chosen)
	d.rows.From = append(d.rows.From, chosen)
	return nil
}

// trace finds the scan and the aggregate, and what each projected column is in terms of theirs.
func (d *Definition) trace() (groups *plan.Aggregate, values map[*plan.Column]plan.Expr) {
	var path []plan.Node
	plan.Walk(d.rows.Input, func(n plan.Node) { path = append(path, n) })
	values = map[*plan.Column]plan.Expr{}
	for _, n := range slices.Backward(path) {
		switch n := n.(type) {
		case *plan.Scan:
			d.scan = n
		case *plan.Aggregate:
			groups = n
		case *plan.Project:
			for _, assignment := range n.Assignments {
				if assignment.Value != plan.Expr(assignment.Column) {
					values[assignment.Column] = plan.Substitute(assignment.Value, values)
				}
			}
		}
	}
	return groups, values
}

// withoutOrder returns the nodes down to the aggregate with one more of its columns, and with no sort. It keeps the
// leading keys of that which the view shows, to be applied as it is read.
func (d *Definition) withoutOrder(n plan.Node, values map[*plan.Column]plan.Expr, bucket *plan.Column) plan.Node {
	switch n := n.(type) {
	case *plan.Aggregate:
		return n
	case *plan.Sort:
		input := d.withoutOrder(n.Input, values, bucket)
		d.order = nil
		for _, key := range n.Keys {
			value := plan.Substitute(key.Value, values)
			i := slices.IndexFunc(d.rows.From, func(c *plan.Column) bool { return plan.Equal(value, values[c]) })
			if i < 0 {
				break
			}
			key.Value = d.rows.From[i]
			d.order = append(d.order, key)
		}
		return input
	case *plan.Project:
		assignments := n.Assignments
		if !slices.Contains(n.Columns(), bucket) {
			assignments = append(slices.Clip(assignments), plan.Assignment{Column: bucket, Value: bucket})
		}
		return &plan.Project{Input: d.withoutOrder(n.Input, values, bucket), Assignments: assignments}
	}
	return plan.MapInputs(n, func(input plan.Node) plan.Node { return d.withoutOrder(input, values, bucket) })
}

func isInstant(t *types.Type) bool {
	return t.Is(types.Date) || t.Is(types.Timestamp) || t.Is(types.TimestampTZ)
}

// follow goes from a key down to the column that it buckets, and completes b. It returns 0 for any other key.
// Each call on the way must keep the order of times.
func (d *Definition) follow(b *bucketing) (catalog.ColumnID, error) {
	hasBucket := false
	for e := b.bucket; b.time == nil; {
		if !isInstant(e.Type()) && !e.Type().IsInteger() {
			return 0, nil
		}
		call, isCall := e.(*plan.Call)
		switch {
		case !isCall:
			b.time, _ = e.(*plan.Column)
			if b.time == nil {
				return 0, nil
			}
		case call.Function.Kind == function.Conversion && isInstant(call.Args[0].Type()) == isInstant(call.Type()):
			e = call.Args[0]
		case isBucket(call),
			call.Function.Intrinsic == function.AtTimeZone && call.Type().Is(types.Timestamp) && len(call.Args) == 2:
			if err := d.readConstants(call, b); err != nil {
				return 0, err
			}
			hasBucket, e = hasBucket || isBucket(call), call.Args[1]
		default:
			return 0, nil
		}
	}
	id, isStored := d.scan.StoredColumn(b.time)
	switch r := d.Source.Rollup; {
	case !hasBucket || !isStored:
		return 0, nil
	case r != nil && (r.Rows != d.Source.ID || r.Bucket != id):
		return 0, refuse(`it does not group by the bucket of roll-up "%s"`, d.Source.Name)
	case !b.time.Type().Is(types.TimestampTZ):
		b.zones = nil
	case d.UsesZone:
		zone, err := datetime.LoadZone(d.view.Rollup.TimeZone)
		b.zones = append(b.zones, zone)
		return id, err
	}
	return id, nil
}

// readConstants checks the arguments of a call other than the time, and notes any that names a zone.
func (d *Definition) readConstants(call *plan.Call, b *bucketing) error {
	var width datetime.Interval
	for i, arg := range call.Args {
		if i == 1 {
			continue
		}
		if len(plan.FreeColumns(arg)) > 0 {
			return refuse("the width, origin or zone of its bucket is not a constant")
		}
		value, err := eval.Constant(arg, d.binder.Context(), nil)
		switch {
		case err != nil:
			return err
		case value.Null:
		case arg.Type().Is(types.Text):
			if zone, err := datetime.ResolveZone(value.Bytes); err == nil {
				b.zones = append(b.zones, zone)
			}
		case !arg.Type().Is(types.Interval):
		case i == 0:
			width = value.AsInterval()
		default:
			// A month before March 29, 30 and 31 is the same day, so their times would interleave.
			if offset := value.AsInterval(); offset.Months != 0 &&
				(width.Months == 0 || offset.Days != 0 || offset.Micros != 0) {
				return refuse("an offset in months needs a width in months, and can have no days or time")
			}
		}
	}
	return nil
}
