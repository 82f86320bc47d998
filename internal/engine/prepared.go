package engine

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/engine/settings"
	"qserver/internal/executor"
	"qserver/internal/function/builtin"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner"
	"qserver/internal/planner/bind"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
)

// prepared is a statement whose parameters have types, with the last plan of its query.
type prepared struct {
	// parsed is nil for blank text.
	parsed *parser.Statement
	command
	params []*types.Type
	// promised is the result that the client was told of, which no later plan may
	// change. It is set only for a query or a write that was prepared.
	promised *Description
	// isUntold marks an unnamed statement that the client has not had described, so that its result may yet change.
	// Queries take no lock, so DDL can commit between Parse and Bind, where PostgreSQL would have it wait.
	isUntold bool
	cached   *cachedPlan
	// preparedAt, isFromSQL and runs are for pg_prepared_statements.
	preparedAt int64
	isFromSQL  bool
	runs       int64
	// routine is set for a statement in the body of a function.
	routine *preparedRoutine
}

// cachedPlan is a plan, with what it was made from.
type cachedPlan struct {
	catalogs catalogVersions
	values   *settings.Values
	bound    *plan.Statement
	Description
	// command is SELECT, INSERT or the like. A SELECT writes if something in its WITH does.
	command string
	writes  bool
	// effect names the statement for a read-only transaction, and is empty unless it writes or locks rows.
	effect string
	// locks are those that it needs on the tables whose rows it writes or locks.
	locks []storage.TableLock

	optimized *plan.Statement
	// lookup can run the optimized plan. It is nil if that is no look-up by key, and while a portal has it.
	lookup *executor.Lookup
	// tableRows has the size of each table when it was optimized, if there was a join to order.
	tableRows map[*catalog.Relation]int64
}

// catalogVersions are those of the catalogs in which a plan's objects and its privileges were found.
type catalogVersions struct{ objects, privileges uint64 }

func (snap *snapshot) catalogVersions() catalogVersions {
	return catalogVersions{snap.names.Catalog.Version(), snap.storage.CatalogAtStart().Version()}
}

// prepare finds the types of a statement's parameters, and its result if it is a query.
func (s *Session) prepare(statement *prepared) error {
	if statement.query == nil {
		if missing := slices.Index(statement.params, nil); missing >= 0 {
			return pgerr.New(pgerr.IndeterminateDatatype, "could not determine data type of parameter $%d", missing+1)
		}
		return nil
	}
	return s.describing(func(snap *snapshot) (err error) {
		if statement.cached, err = snap.bind(statement, true); err != nil {
			return err
		}
		// As in PostgreSQL, a write waits for DDL now, so that the types that the client is told still hold when it runs.
		if err := snap.storage.LockFirst(snap.kernels.Ctx, statement.cached.locks); err != nil {
			return err
		}
		statement.params = statement.cached.bound.Params
		return nil
	})
}

func (snap *snapshot) bind(statement *prepared, inferParams bool) (*cachedPlan, error) {
	bound, err := resolving(snap, func(snap *snapshot) (*plan.Statement, error) {
		return statement.bindWith(snap.binder(statement.parsed, statement.params, inferParams))
	})
	if err != nil {
		return nil, err
	}
	cached := &cachedPlan{catalogs: snap.catalogVersions(), values: snap.values, bound: bound}
	cached.command = nodeName(statement.query)
	cached.noteEffects()
	cached.ReturnsRows = bound.ReturnsRows
	for _, result := range bound.Results {
		cached.Columns = append(cached.Columns, Column{
			Name: result.Name, Type: result.Column.Type(), Table: result.Table, Attribute: int16(result.Attribute),
		})
	}
	return cached, nil
}

func (p *prepared) bindWith(binder *bind.Binder) (*plan.Statement, error) {
	if r := p.routine; r != nil {
		return binder.RoutineStatement(r.Routine, p == r.statements[len(r.statements)-1])
	}
	return binder.Statement(p.query)
}

func (c *cachedPlan) noteEffects() {
	plan.Walk(c.bound.Root, func(node plan.Node) {
		switch node := node.(type) {
		case *plan.Write:
			c.writes, c.effect = true, c.command
			// INSERT OVERWRITE takes a stronger lock, and two that held this one first would deadlock.
			if node.Overwrite == nil {
				c.locks = append(c.locks, storage.TableLock{Table: node.Table, Mode: lock.RowExclusive})
			}
		case *plan.Lock:
			for _, locked := range node.Tables {
				c.locks = append(c.locks, storage.TableLock{Table: locked.Table, Mode: lock.RowShare})
			}
			if !c.writes {
				c.effect = c.command + " " + node.Tables[0].Strength.String()
			}
		}
	})
}

// current returns the statement's plan, bound again if the catalog or the settings have changed, or files may have.
func (snap *snapshot) current(statement *prepared) (*cachedPlan, error) {
	if c := statement.cached; c != nil && c.catalogs == snap.catalogVersions() && c.values == snap.values && !c.bound.ReadsFiles {
		return c, nil
	}
	cached, err := snap.bind(statement, false)
	if err != nil {
		return nil, pgerr.From(err).Locate(statement.parsed.Source)
	}
	sameColumn := func(a, b Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }
	if statement.isUntold {
		statement.promised = &cached.Description
	}
	if statement.promised != nil && !slices.EqualFunc(statement.promised.Columns, cached.Columns, sameColumn) {
		stale := pgerr.New(pgerr.FeatureNotSupported, "cached plan must not change result type")
		return nil, stale.InRoutine(pgerr.RevalidateCachedQuery)
	}
	statement.cached = cached
	return cached, nil
}

// plan returns the statement's plan, current and optimized.
func (snap *snapshot) plan(statement *prepared) (*cachedPlan, error) {
	cached, err := snap.current(statement)
	if err != nil || (cached.optimized != nil && !snap.hasOutgrown(cached)) {
		return cached, err
	}
	if cached.optimized, err = snap.optimize(cached.bound); err != nil {
		return nil, err
	}
	cached.lookup = executor.NewLookup(cached.optimized)
	var tables []*catalog.Relation
	plan.Walk(cached.optimized.Root, func(node plan.Node) {
		if scan, ok := node.(*plan.Scan); ok {
			tables = append(tables, scan.Table)
		}
	})
	if len(tables) > 1 {
		cached.tableRows = map[*catalog.Relation]int64{}
		for _, table := range tables {
			cached.tableRows[table] = snap.storage.RowCount(table)
		}
	}
	return cached, nil
}

// hasOutgrown reports whether a table has changed size so much that another join order may be better.
func (snap *snapshot) hasOutgrown(cached *cachedPlan) bool {
	const slack = 100
	for table, before := range cached.tableRows {
		if rows := snap.storage.RowCount(table); rows > 2*before+slack || before > 2*rows+slack {
			return true
		}
	}
	return false
}

func (snap *snapshot) optimize(bound *plan.Statement) (*plan.Statement, error) {
	if err := snap.authorize(bound); err != nil {
		return nil, err
	}
	return planner.Optimize(bound, planner.Options{
		Statistics: snap.storage, Context: &snap.kernels, Registry: builtin.Registry(), Disabled: snap.values.DisabledRules,
	})
}

// describeStatement returns what a statement would give if it ran now.
func (s *Session) describeStatement(statement *prepared) (description Description, err error) {
	switch {
	case statement.promised == nil && statement.describe == nil:
	case s.tx.state == failedBlock:
		if statement.promised == nil || statement.promised.ReturnsRows {
			err = errFailedBlock
		}
	case statement.promised == nil:
		description, err = statement.describe(s)
	case statement.promised.ReturnsRows:
		err = s.describing(func(snap *snapshot) error {
			cached, err := snap.current(statement)
			if err == nil {
				description = cached.Description
			}
			return err
		})
	}
	return description, err
}

func (s *Session) findStatement(name string) (*prepared, error) {
	switch statement := s.statements[name]; {
	case statement != nil:
		return statement, nil
	case name == "":
		return nil, pgerr.New(pgerr.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	missing := pgerr.New(pgerr.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
	return nil, missing.InRoutine(pgerr.FetchPreparedStatement)
}

func (s *Session) addStatement(name string, statement *prepared) error {
	if s.statements[name] != nil {
		return pgerr.New(pgerr.DuplicatePreparedStatement, `prepared statement "%s" already exists`, name)
	}
	s.statements[name], statement.preparedAt = statement, s.statementStart
	return nil
}

// checkRunnable fails if the transaction has, unless the statement is a way out of it.
func (s *Session) checkRunnable(statement *prepared) error {
	if s.tx.state == failedBlock && statement.parsed != nil && !leavesFailedBlock(statement.parsed.Node.GetTransactionStmt()) {
		return errFailedBlock
	}
	return nil
}

// prepareEffect readies the snapshot for a plan that writes or locks rows.
func (snap *snapshot) prepareEffect(cached *cachedPlan) error {
	if err := snap.session.checkWritable(cached.effect); err != nil {
		return err
	}
	return snap.storage.LockFirst(snap.kernels.Ctx, cached.locks)
}
