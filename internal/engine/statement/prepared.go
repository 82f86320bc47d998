package statement

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/settings"
	"qserver/internal/executor/scan"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/currentof"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// Prepared is a statement whose parameters have types, with the last plan of its query.
type Prepared struct {
	// Parsed is nil for blank text.
	Parsed *parser.Statement
	// Query is the part of the statement that is planned and may have parameters, or nil.
	Query  *pg.Node
	Params []*types.Type
	// Bind, if set, binds the statement in place of Binder.Statement, as one in the body of a routine needs.
	Bind func(*bind.Binder) (*plan.Statement, error)
	// Variables is set for a statement in the body of a routine, which has no Params.
	Variables Variables

	// Promised is the result that the client was told of, which no later plan may
	// change. It is set only for a query or a write that was prepared.
	Promised *Description
	// IsUndescribed marks an unnamed statement that the client has not had described, so that its result may
	// yet change. Queries take no lock, so DDL can commit between Parse and Bind, where PostgreSQL would have it wait.
	IsUndescribed bool
	// IsNamed marks a statement that the client keeps, and may well run after the catalog has changed.
	IsNamed bool
	// IsCursor marks the query of a cursor, whose rows have more columns than it describes: see Result.Tracked.
	IsCursor bool
	// Cached is the last plan, or nil. It may be out of date: Snapshot.Bound and Snapshot.Plan check.
	Cached *Plan
}

// Plan is a statement's bound and optimized plans, with the catalogs and the settings that they are good for.
type Plan struct {
	validity validity
	values   *settings.Values
	bound    *plan.Statement
	Description
	tracked currentof.Tracked
	// command is SELECT, INSERT or the like.
	command string
	// Writes is true of a SELECT too, if something in its WITH writes.
	Writes bool
	// Effect names the statement for a read-only transaction, and is empty unless it writes or locks rows.
	Effect string
	// locks are those that it needs on the tables whose rows it writes or locks.
	locks []storage.TableLock

	// Optimized is nil until Snapshot.Plan has returned this plan.
	Optimized *plan.Statement
	// expression is nil unless Snapshot.Expression has found one.
	expression plan.Expr
	// lookup can run the optimized plan. It is nil if that is no look-up by key, and while a portal has it.
	lookup *scan.Lookup
	// tableRows has the size of each table when it was optimized, unless the plan is a look-up.
	tableRows map[*catalog.Relation]int64
}

// Prepare finds the types of a statement's parameters, and its result if it is a query.
func (r *Runner) Prepare(statement *Prepared) error {
	if statement.Query == nil {
		if missing := slices.Index(statement.Params, nil); missing >= 0 {
			return pgerr.New(pgerr.IndeterminateDatatype, "could not determine data type of parameter $%d", missing+1)
		}
		return nil
	}
	return r.describing(func(snap *Snapshot) (err error) {
		if statement.Cached, err = snap.newPlan(statement, true); err != nil {
			return err
		}
		// As in PostgreSQL, a write waits for DDL now, so that the types that the client is told
		// still hold when it runs.
		if err := snap.Storage.LockFirst(snap.Kernels.Ctx, statement.Cached.locks); err != nil {
			return err
		}
		statement.Params = statement.Cached.bound.Params
		return nil
	})
}

// Describe returns what a statement would give if it ran now.
func (r *Runner) Describe(statement *Prepared) (description Description, err error) {
	err = r.describing(func(snap *Snapshot) error {
		cached, err := snap.Bound(statement)
		if err == nil {
			description = cached.Description
		}
		return err
	})
	return description, err
}

// Bind binds a statement without looking at its cached plan, or replacing it.
func (snap *Snapshot) Bind(statement *Prepared) (*plan.Statement, error) {
	return snap.bind(statement, false)
}

func (snap *Snapshot) bind(statement *Prepared, inferParams bool) (*plan.Statement, error) {
	return Resolving(snap, func(snap *Snapshot) (*plan.Statement, error) {
		binder := snap.binder(statement.Parsed, statement.Params, inferParams)
		if statement.Variables != nil {
			binder.UseVariables(statement.Variables, statement.Variables.Collation())
		}
		if statement.Bind != nil {
			return statement.Bind(binder)
		}
		return binder.Statement(statement.Query)
	})
}

func (snap *Snapshot) newPlan(statement *Prepared, inferParams bool) (*Plan, error) {
	valid := snap.newValidity(statement.IsNamed || statement.Cached != nil)
	bound, err := valid.recording(snap).bind(statement, inferParams)
	if err != nil {
		return nil, err
	}
	cached := &Plan{validity: valid, values: snap.Values, bound: bound}
	cached.command = NodeName(statement.Query)
	cached.noteEffects()
	cached.ReturnsRows = bound.ReturnsRows
	for _, result := range bound.Results {
		cached.Columns = append(cached.Columns, Column{
			Name: result.Name, Type: result.Column.Type(), Table: result.Table, Attribute: int16(result.Attribute),
		})
	}
	if statement.IsCursor && statement.Query.GetSelectStmt() != nil {
		cached.tracked = currentof.Track(bound)
	}
	return cached, nil
}

func (c *Plan) noteEffects() {
	plan.Walk(c.bound.Root, func(node plan.Node) {
		switch node := node.(type) {
		case *plan.Write:
			c.Writes, c.Effect = true, c.command
			// INSERT OVERWRITE takes a stronger lock, and two that held this one first would deadlock.
			if node.Overwrite == nil {
				c.locks = append(c.locks, storage.TableLock{Table: node.Table, Mode: lock.RowExclusive})
			}
		case *plan.Lock:
			for _, locked := range node.Tables {
				c.locks = append(c.locks, storage.TableLock{Table: locked.Table, Mode: lock.RowShare})
			}
			if !c.Writes {
				c.Effect = c.command + " " + node.Tables[0].Strength.String()
			}
		}
	})
}

// Bound returns the statement's plan, bound again if its objects or the settings have changed, or files may have.
func (snap *Snapshot) Bound(statement *Prepared) (*Plan, error) {
	c := statement.Cached
	if c != nil && c.values == snap.Values && !c.bound.ReadsFiles && c.validity.holds(snap) {
		return c, nil
	}
	cached, err := snap.newPlan(statement, false)
	if err != nil {
		return nil, pgerr.From(err).Locate(statement.Parsed.Source)
	}
	sameColumn := func(a, b Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
	if statement.IsUndescribed {
		statement.Promised = &cached.Description
	}
	if statement.Promised != nil && !slices.EqualFunc(statement.Promised.Columns, cached.Columns, sameColumn) {
		stale := pgerr.New(pgerr.FeatureNotSupported, "cached plan must not change result type")
		return nil, stale.InRoutine(pgerr.RevalidateCachedQuery)
	}
	statement.Cached = cached
	return cached, nil
}

// Plan returns the statement's plan, current and optimized.
func (snap *Snapshot) Plan(statement *Prepared) (*Plan, error) {
	cached, err := snap.Bound(statement)
	if err != nil || (cached.Optimized != nil && !snap.hasOutgrown(cached)) {
		return cached, err
	}
	planning := cached.validity.recording(snap)
	if cached.Optimized, err = planning.Optimize(cached.bound); err != nil {
		return nil, err
	}
	if planning != snap {
		planning.lookUpIndexes(cached.bound)
	}
	cached.lookup = scan.NewLookup(cached.Optimized)
	var tables []*catalog.Relation
	plan.Walk(cached.Optimized.Root, func(node plan.Node) {
		if leaf, ok := node.(*plan.Scan); ok {
			tables = append(tables, leaf.Table)
		}
	})
	if len(tables) > 0 && cached.lookup == nil {
		cached.tableRows = map[*catalog.Relation]int64{}
		for _, table := range tables {
			cached.tableRows[table] = snap.Storage.RowCount(table)
		}
	}
	return cached, nil
}

// lookUpIndexes makes a plan depend on the indexes of its tables, even those that the planner learned of from storage.
func (snap *Snapshot) lookUpIndexes(bound *plan.Statement) {
	for _, access := range bound.Accesses {
		snap.Names.Catalog.Indexes(access.Relation.ID)
	}
}

// hasOutgrown reports whether a table has changed size so much that another join order or path may be better.
func (snap *Snapshot) hasOutgrown(cached *Plan) bool {
	const slack = 100
	for table, before := range cached.tableRows {
		if rows := snap.Storage.RowCount(table); rows > 2*before+slack || before > 2*rows+slack {
			return true
		}
	}
	return false
}

// Optimize checks the privileges that a bound statement needs, and returns its optimized plan.
func (snap *Snapshot) Optimize(bound *plan.Statement) (*plan.Statement, error) {
	if err := snap.authorize(bound); err != nil {
		return nil, err
	}
	options := planner.Options{
		Statistics: snap.Storage, Context: &snap.Kernels, Registry: system.Functions(),
		Disabled: snap.Values.DisabledRules, PrefersIndexes: !snap.Values.SeqScans,
	}
	if snap.Values.IndexScans {
		options.Catalog = snap.Names.Catalog
	}
	return planner.Optimize(bound, options)
}

// PrepareEffect readies the snapshot for a plan that has an Effect, and must come before Execute.
func (snap *Snapshot) PrepareEffect(cached *Plan) error {
	if err := cmp.Or(snap.runner.checkUnwatched(cached.bound), snap.runner.CheckWritable(cached.Effect)); err != nil {
		return err
	}
	return snap.Storage.LockFirst(snap.Kernels.Ctx, cached.locks)
}
