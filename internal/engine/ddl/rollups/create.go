// Package rollups creates roll-ups, and stores, freezes and removes their buckets.
//
// Each function is one step from one snapshot, in the caller's statement, and may return storage.ErrRestart. All that
// change buckets first take the roll-up's turn, so none works from a state that another has left behind. None checks
// the caller's privileges; the query is run with those of the roll-up's owner.
package rollups

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/ddl/access"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/rollup"
	"qserver/internal/types/datetime"
	"qserver/internal/types/span"
)

// These options of TimescaleDB's only tune how it stores and reads one. A roll-up is exact whatever they say.
// Those for compression are the same as a table's.
var (
	tuningFlags  = []string{"materialized_only", "create_group_indexes", "finalized"}
	tuningValues = []string{"chunk_interval", "chunk_time_interval", "invalidate_using"}
)

func isTimescale(o option.Option) bool {
	return o.Defnamespace == "timescaledb" || o.Defnamespace == "tsdb"
}

func isContinuous(o option.Option) bool {
	return o.Defname == "continuous" && (o.Defnamespace == "" || isTimescale(o))
}

func isZone(o option.Option) bool { return o.Defname == "timezone" && o.Defnamespace == "" }

func isTuning(o option.Option) bool {
	return isTimescale(o) && (slices.Contains(tuningFlags, o.Defname) || slices.Contains(tuningValues, o.Defname))
}

func checkTuning(o option.Option) (err error) {
	if slices.Contains(tuningFlags, o.Defname) {
		_, err = o.Bool()
	} else {
		_, err = o.Text()
	}
	return err
}

// ReadOptions gives a new materialized view its Rollup if its options ask for one, and returns the other options.
func ReadOptions(view *catalog.Relation, parameters []*pg.Node) (others []*pg.Node, err error) {
	options := option.List(parameters)
	for _, each := range options {
		if isContinuous(each) {
			if isOn, err := each.Bool(); err != nil {
				return nil, err
			} else if isOn {
				view.Rollup = &catalog.Rollup{}
			}
		}
	}
	for i, each := range options {
		switch {
		case isContinuous(each):
		case view.Rollup != nil && isZone(each):
			if view.Rollup.TimeZone, err = zoneOf(each); err != nil {
				return nil, err
			}
		case view.Rollup != nil && isTuning(each):
			if err := checkTuning(each); err != nil {
				return nil, err
			}
		default:
			others = append(others, parameters[i])
		}
	}
	return others, nil
}

func zoneOf(o option.Option) (string, error) {
	name, err := o.Text()
	if err != nil {
		return "", err
	}
	zone, err := datetime.LoadZone(name)
	if err != nil {
		return "", err
	}
	return zone.Name(), nil
}

// AlterOptions takes the options that are about roll-ups out of a SET or RESET, and returns the others.
func AlterOptions(view *catalog.Relation, command *pg.AlterTableCmd) (others []*pg.Node, err error) {
	parameters, resets := command.Def.GetList().GetItems(), command.Subtype == pg.AlterTableType_AT_ResetRelOptions
	for i, each := range option.List(parameters) {
		switch {
		case isContinuous(each) && view.Kind == catalog.MaterializedView:
			isOn, err := each.Bool()
			if err == nil && (isOn && !resets) != (view.Rollup != nil) {
				err = pgerr.Unsupported(`changing parameter "continuous"`).WithHint(createAgainHint)
			}
			if err != nil {
				return nil, err
			}
		case view.Rollup != nil && isZone(each):
			return nil, pgerr.Unsupported(`changing parameter "timezone"`).WithHint(createAgainHint)
		case view.Rollup != nil && isTuning(each) && resets:
		case view.Rollup != nil && isTuning(each):
			if err := checkTuning(each); err != nil {
				return nil, err
			}
		default:
			others = append(others, parameters[i])
		}
	}
	return others, nil
}

const createAgainHint = "Drop the materialized view and create it again."

func define(c *edit.Context, view *catalog.Relation) (*rollup.Definition, error) {
	return c.Session.Binder().Definer().Rollup(view)
}

// Create puts a new materialized view that ReadOptions has made a roll-up, and if asked stores its buckets.
func Create(c *edit.Context, view *catalog.Relation, withData bool) (rows int64, err error) {
	r, namedZone := view.Rollup, view.Rollup.TimeZone
	r.TimeZone = cmp.Or(namedZone, c.Kernels.Env.TimeZone.Name())
	d, err := define(c, view)
	if err != nil {
		return 0, err
	}
	if r.Grain, err = d.Scale(c.Kernels).Grain(); err != nil {
		return 0, err
	}
	r.Source, r.Table, r.Time = d.Source.ID, d.Source.ID, d.Time
	if beneath := d.Source.Rollup; beneath != nil {
		r.Table, r.Time, r.Grain = beneath.Table, beneath.Time, beneath.Grain
		// Its retention must not be removing buckets, unaware that these need them.
		if err := c.Storage.TakeTurn(c.Ctx, d.Source); err != nil {
			return 0, err
		}
	}
	if !d.UsesZone {
		r.TimeZone = ""
	} else if namedZone == "" {
		c.Session.Notify(pgerr.Remark(`date_trunc in roll-up "%s" works in time zone "%s"`, view.Name, r.TimeZone).
			WithDetail("Its buckets are the same for every reader, whatever TimeZone that one has.").
			WithHint("To choose the zone, write date_trunc(unit, time, 'zone') or WITH (timezone = 'zone')."))
	}
	log, err := putParts(c, view, d)
	if err == nil {
		err = access.CheckRollup(c.Names, view, d.Source)
	}
	if err != nil {
		return 0, err
	}
	left := span.Everything()
	if withData {
		if rows, err = store(c, view, d, left); err != nil {
			return 0, err
		}
		left = span.Set{}
	}
	return rows, c.Storage.StartLog(c.Ctx, view, log, left)
}

// putParts puts a roll-up with its internal relations, and returns its log.
func putParts(c *edit.Context, view *catalog.Relation, d *rollup.Definition) (*catalog.Relation, error) {
	part := func(name string, columns []*catalog.Column) *catalog.Relation {
		return &catalog.Relation{
			ID: c.Store.NewOID(), Name: view.Name + "_" + name,
			Kind: catalog.Internal, PartOf: view.ID, Columns: columns,
		}
	}
	r, parts := view.Rollup, []*catalog.Relation{part("log", catalog.LogColumns())}
	r.Log = parts[0].ID
	if d.Shown >= 0 {
		r.Rows, r.Bucket = view.ID, view.Columns[d.Shown].ID
	} else {
		rows := part("buckets", columnsLike(view, d.BucketType(), "_bucket"))
		r.Rows, r.Bucket, parts = rows.ID, rows.Columns[len(view.Columns)].ID, append(parts, rows)
	}
	if err := c.Put(view); err != nil {
		return nil, err
	}
	defer c.OnBehalfOf(c.Names.Role)()
	for _, each := range parts {
		if err := c.Put(each); err != nil {
			return nil, err
		}
	}
	return parts[0], nil
}
