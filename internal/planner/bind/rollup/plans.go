package rollup

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
	"qserver/internal/types/span"
)

// Expand puts the rows of each roll-up in the place of its scan, in a statement that has just been bound:
//
//	Append
//	  the frozen buckets
//	  the stored buckets, but for those that have changed or are frozen
//	  the query, over the times of the buckets that have changed and are not frozen
//
// The rules then take a reader's conditions into each arm, as they do for any union.
func Expand(binder Binder, statement *plan.Statement) (err error) {
	var inNode func(plan.Node) plan.Node
	var inExpr func(plan.Expr) plan.Expr
	inExpr = func(e plan.Expr) plan.Expr {
		e = plan.MapArgs(e, inExpr)
		if subquery, ok := e.(*plan.Subquery); ok {
			expanded := *subquery
			expanded.Query = inNode(subquery.Query)
			return &expanded
		}
		return e
	}
	inNode = func(n plan.Node) plan.Node {
		scan, isScan := n.(*plan.Scan)
		if !isScan || scan.Table.Rollup == nil || err != nil {
			return plan.MapExprs(plan.MapInputs(n, inNode), inExpr)
		}
		var d *Definition
		if d, err = define(binder, scan.Table, statement); err != nil {
			return n
		}
		if n, err = d.inPlaceOf(scan); err != nil {
			return scan
		}
		return n
	}
	statement.Root = inNode(statement.Root)
	return err
}

// inPlaceOf returns the roll-up's rows, with the columns of a scan of it.
func (d *Definition) inPlaceOf(scan *plan.Scan) (plan.Node, error) {
	union, err := d.union(scan, true)
	if err != nil {
		return nil, err
	}
	order := slices.Clone(d.order)
	united := map[*plan.Column]plan.Expr{}
	for i, column := range d.rows.From {
		united[column] = union.Output[i]
	}
	for i, key := range order {
		order[i].Value = plan.Substitute(key.Value, united)
	}
	project := &plan.Project{Input: build.Sorted(build.Barrier(d.view, union), order)}
	for i, id := range scan.Stored {
		var value plan.Expr
		switch position := slices.Index(d.view.Columns, d.view.ColumnByID(id)); {
		case position >= 0:
			value = union.Output[position]
		case id == catalog.TableColumn:
			value = &plan.Const{Value: types.IntValue(int64(d.view.ID)), DataType: types.Oid}
		default:
			// A bucket that is computed as it is read is stored nowhere.
			return nil, pgerr.New(pgerr.WrongObjectType, `cannot lock or address rows in roll-up "%s"`, d.view.Name)
		}
		project.Assignments = append(project.Assignments, plan.Assignment{Column: scan.Output[i], Value: value})
	}
	return project, nil
}

func (d *Definition) builder() build.Builder { return build.Builder{Columns: &d.statement.Source} }

// scanOf returns a scan of all columns of one of the roll-up's relations.
func (d *Definition) scanOf(relation *catalog.Relation, alias string) *plan.Scan {
	scan := &plan.Scan{Table: relation, Alias: alias, Output: d.builder().ColumnsFor(relation, alias), AnyOrder: true}
	for _, column := range relation.Columns {
		scan.Stored = append(scan.Stored, column.ID)
	}
	return scan
}

// union returns the roll-up's rows in the reader's snapshot, with the view's columns and then the bucket.
// written is the scan that the binder made of it.
func (d *Definition) union(written *plan.Scan, withFrozen bool) (*plan.Append, error) {
	union := &plan.Append{Output: d.builder().ColumnsFor(d.view, written.Alias)}
	union.Output = append(union.Output, d.statement.Source.New("bucket", d.BucketType()))
	count := len(d.view.Columns)
	rows, frozen := d.binder.Parts(d.view)
	if frozen != nil && withFrozen {
		scan := d.scanOf(frozen, frozen.Name)
		union.Arms = append(union.Arms, plan.Arm{
			Input: build.Filtered(scan, &plan.IsNull{Arg: scan.Output[count+1]}), From: scan.Output[:count+1],
		})
	}
	scan := d.scanOf(rows, written.Alias)
	if rows.ID == d.view.ID {
		scan.Expressions = written.Expressions
	}
	bucket := scan.Output[slices.Index(scan.Stored, d.view.Rollup.Bucket)]
	isStored := isWithin("is_stored", bucket, d.asRead(func(d *Division) span.Set { return d.Stored }))
	isStored.Function.IsMostlyTrue = true
	computed, err := d.computed(
		d.asRead(func(d *Division) span.Set { return d.Computed }),
		d.asRead(func(d *Division) span.Set { return d.Times }))
	union.Arms = append(union.Arms,
		plan.Arm{Input: build.Filtered(scan, isStored), From: append(scan.Output[:count:count], bucket)},
		computed)
	return union, err
}

// computed returns the rows of the query for some buckets, which have some times of the source.
func (d *Definition) computed(buckets, times spans) (_ plan.Arm, err error) {
	var source plan.Node = d.scan
	if d.beneath != nil {
		if source, err = d.beneath.inPlaceOf(d.scan); err != nil {
			return plan.Arm{}, err
		}
	}
	var condition plan.Expr = isWithin("has_changed", d.time, times)
	if len(d.zones) > 0 {
		condition = plan.AllOf(condition,
			isWithin("has_changed", plan.CloneExpr(d.bucket, &d.statement.Source), buckets))
	}
	var over func(plan.Node) plan.Node
	over = func(n plan.Node) plan.Node {
		if n == plan.Node(d.scan) {
			return build.Filtered(source, condition)
		}
		return plan.MapInputs(n, over)
	}
	return plan.Arm{Input: over(d.rows.Input), From: d.rows.From}, nil
}

// finish returns the query that gives some rows in the order of their buckets, so that blocks of them can be skipped.
func (d *Definition) finish(rows plan.Node, bucket *plan.Column, results []*plan.Column) *plan.Statement {
	query := *d.statement
	query.Root, query.ReturnsRows = build.Sorted(rows, build.Ascending(bucket)), true
	for _, column := range results {
		query.Results = append(query.Results, plan.Result{Name: column.Name, Column: column})
	}
	return &query
}

// Compute returns the query that computes some buckets from the source, with the columns of the Rollup's Rows.
func (d *Definition) Compute(buckets span.Set) (*plan.Statement, error) {
	times, err := d.scale(d.binder.Context()).Times(buckets)
	if err != nil {
		return nil, err
	}
	rows, err := d.computed(constant(buckets), constant(times))
	if err != nil {
		return nil, err
	}
	results := rows.From
	if d.Shown >= 0 {
		results = results[:len(results)-1]
	}
	return d.finish(rows.Input, rows.From[len(rows.From)-1], results), nil
}

// Read returns the query that reads some buckets which are not frozen yet, with the columns of a table of frozen ones.
func (d *Definition) Read(buckets span.Set) (*plan.Statement, error) {
	union, err := d.union(&plan.Scan{Alias: d.view.Name}, false)
	if err != nil {
		return nil, err
	}
	bucket := union.Output[len(union.Output)-1]
	rows, through := d.builder().Computed(
		build.Filtered(union, isWithin("is_due", bucket, constant(buckets))),
		[]plan.Expr{plan.NullConst(bucket.Type())})
	return d.finish(rows, bucket, slices.Concat(union.Output, through)), nil
}
