package statement

import (
	"context"

	"qserver/internal/catalog"
	"qserver/internal/engine/settings"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
)

// Body is where the statements of one call of a routine run, or those of a DO. A session's bodies form a stack.
//
// As in PostgreSQL, each statement of a volatile body has a new snapshot, which shows all that has been written so far.
// Those of any other body read the rows that the calling statement does.
//
// An expression that reads no table needs no snapshot of its own. It is computed in the body's View, which follows the
// settings and the catalog but may show old rows. So a body that is not volatile, and is called from the view of one
// that is, takes a snapshot when it first needs rows, and keeps that to its end.
type Body struct {
	runner *Runner
	parent *Body
	// outer is the snapshot that the call came from. Without one, a body takes its own when it needs it.
	outer                 *Snapshot
	caller                caller
	isVolatile, isLasting bool
	// readsWith is the body that decides which rows a body that is not volatile reads, and isBehind says of that
	// one that its outer's are too old.
	readsWith *Body
	isBehind  bool
	// own is the snapshot that the body has taken for either reason, or nil.
	own *Snapshot

	view *Snapshot
	// isViewChecked says that nothing has run since the view was found current.
	isViewChecked bool
}

// Enter begins a body that the snapshot's statement calls. The caller must Leave it before that goes on.
// firing is nil unless the body sees a trigger's transition tables.
func (snap *Snapshot) Enter(body *Body, isVolatile bool, firing *Firing) {
	parent := snap.runner.body
	*body = Body{runner: snap.runner, parent: parent, outer: snap, caller: snap.caller, isVolatile: isVolatile}
	body.caller.firing = firing
	if body.readsWith = body; parent != nil && parent.view == snap && !isVolatile {
		if body.isBehind = parent.isVolatile; !parent.isVolatile {
			body.readsWith = parent.readsWith
		}
	}
	snap.runner.body = body
}

// Enter begins the body of a DO or a CALL. It is volatile, and within no snapshot, so it may end the transaction.
func (r *Runner) Enter(body *Body) {
	*body = Body{runner: r, parent: r.body, isVolatile: true}
	if r.body != nil {
		body.caller = r.body.caller
		body.caller.firing = nil
	}
	r.body = body
}

// Leave ends the body.
func (b *Body) Leave() {
	b.release()
	if b.runner.body = b.parent; b.parent != nil {
		b.parent.Recheck()
	}
	*b = Body{}
}

func (b *Body) release() {
	if b.own != nil {
		// It has written nothing itself, so there is nothing that could fail.
		_ = b.own.Storage.Finish()
	}
	b.own, b.view, b.isViewChecked = nil, nil, false
}

// ReleaseSnapshots comes before a body ends the transaction.
func (b *Body) ReleaseSnapshots() {
	for ; b != nil; b = b.parent {
		b.release()
	}
}

// IsInRoutine reports whether the running statement stands in a body.
func (r *Runner) IsInRoutine() bool { return r.body != nil }

// IsVolatile reports whether the body's statements may write.
func (b *Body) IsVolatile() bool { return b.isVolatile }

func (b *Body) ownSnapshot() *Snapshot {
	if b.own == nil {
		b.own = b.runner.newSnapshot()
	}
	return b.own
}

// enclose readies a new snapshot for a statement in the body, whose writes a calling statement must undo if it fails.
func (b *Body) enclose(snap *Snapshot) {
	snap.caller = b.caller
	for each := b; each != nil; each = each.parent {
		if outer := each.unwatchedCaller(); outer != nil {
			for _, write := range outer.Writes {
				each.outer.Storage.Use(write.Table.ID)
			}
		}
	}
	for b.outer == nil && b.parent != nil {
		b = b.parent
	}
	if b.isVolatile && b.outer != nil {
		b.outer.Storage.Enclose()
	}
}

// Recheck says that something has run which may have changed the settings or the catalog.
func (b *Body) Recheck() { b.isViewChecked = false }

// View returns a snapshot that has the present settings and catalog, and in which no plan may be run. It is the same
// for as long as those stay the same, in all the calls that one statement makes.
func (b *Body) View() *Snapshot {
	if !b.isViewChecked {
		b.checkView()
	}
	return b.view
}

func (b *Body) checkView() {
	from := b.outer
	if from == nil {
		from = b.ownSnapshot()
	}
	values, latest := b.runner.Settings.Current(), from.privileges()
	if b.isVolatile {
		latest = b.runner.Session.Transaction().Catalog()
	}
	b.view, b.isViewChecked = from.viewWith(values, latest), true
	if b.view != from {
		b.view.caller = b.caller
	}
}

// viewWith returns a view that shares the snapshot's statement of storage, and keeps the last few.
func (snap *Snapshot) viewWith(values *settings.Values, latest *catalog.Catalog) *Snapshot {
	const keptViews = 4
	suits := func(view *Snapshot) bool {
		return view.Values == values && view.privileges().Version() == latest.Version()
	}
	if snap.isView && suits(snap) {
		return snap
	}
	for _, view := range snap.views {
		if suits(view) {
			return view
		}
	}
	objects := snap.Names.Catalog
	if latest.Version() != snap.privileges().Version() {
		objects = snap.runner.Session.Transaction().VisibleCatalog()
	}
	view := snap.runner.snapshotWith(snap.Storage, objects, latest)
	view.isView, view.Kernels.Ctx = true, snap.Kernels.Ctx
	snap.views = append(snap.views[max(len(snap.views)+1-keptViews, 0):], view)
	return view
}

// Cancelled returns the reason if the request has been cancelled.
func (r *Runner) Cancelled() error {
	if ctx := r.Session.Context(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return nil
}

// Start is Runner.Start for one of the body's statements, whose parameters are its Variables.
func (b *Body) Start(statement *Prepared) (outcome Result, err error) {
	b.Recheck()
	if statement.IsCursor != b.isLasting {
		statement.IsCursor, statement.Cached = b.isLasting, nil
	}
	start := func(snap *Snapshot) error {
		cached, err := snap.Plan(statement)
		if err != nil {
			return err
		}
		if cached.Effect != "" && !b.isVolatile {
			return NotVolatile(cached.Effect)
		}
		outcome, err = snap.start(cached, statement.Variables.Values())
		return err
	}
	if b.isVolatile || b.isLasting {
		err = b.runner.InSnapshot(start)
	} else {
		snap := b.sharingSnapshot()
		err = snap.redactDetail(start(snap))
	}
	if err != nil && outcome.Rows != nil {
		outcome.Rows.Close()
	}
	return outcome, err
}

// NotVolatile refuses a statement that has effects.
func NotVolatile(name string) error {
	return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed in a non-volatile function", name)
}

// sharingSnapshot returns one for a statement of a body that is not volatile.
func (b *Body) sharingSnapshot() *Snapshot {
	rows := b.readsWith.outer
	if b.readsWith.isBehind {
		rows = b.readsWith.ownSnapshot()
	}
	snap := b.runner.snapshotWith(rows.Storage, rows.Names.Catalog, rows.privileges())
	snap.caller, snap.sharesStorage = b.caller, true
	return snap
}

// finishReading ends the snapshot that a query had taken over.
func (snap *Snapshot) finishReading() {
	if snap.closeSets(); !snap.sharesStorage {
		// With nothing written, there is nothing that could fail.
		_ = snap.Storage.Finish()
	}
}

// MaySendNotices reports whether a body should send the queued notices now. Those within a statement that may have to
// begin again wait for its end, lest they be sent twice, unless they are many.
func (r *Runner) MaySendNotices() bool {
	const many = 256
	for b := r.body; b != nil; b = b.parent {
		if b.outer != nil && !b.outer.isView && !b.outer.isStreaming {
			return r.queuedNotices() >= many
		}
	}
	return true
}

// Savepoint is a point of storage that a body may go back to. It is only taken before the next statement, since that
// has the calling statement's buffered rows written out, and many a block that handles errors runs none.
type Savepoint struct {
	point   storage.Savepoint
	isTaken bool
	outer   *Savepoint
}

// Save begins a Savepoint. The last to be begun is the first to end.
func (r *Runner) Save(point *Savepoint) { *point, r.savepoint = Savepoint{outer: r.savepoint}, point }

// TakeSavepoints must come before anything that changes storage or takes a lock. A new snapshot calls it.
func (r *Runner) TakeSavepoints() {
	for point := r.savepoint; point != nil && !point.isTaken; point = point.outer {
		point.point, point.isTaken = r.Session.Transaction().Savepoint(), true
	}
}

// EndSavepoint ends the last Savepoint, and first undoes what has followed it unless that is to be kept.
func (r *Runner) EndSavepoint(keeps bool) {
	point := r.savepoint
	if r.savepoint = point.outer; point.isTaken && !keeps {
		r.Session.Transaction().RollbackTo(point.point)
	}
}

// Lasting has the statements that start until it is undone take new snapshots, as those of cursors must, even if the
// body is not volatile.
func (b *Body) Lasting() (undo func()) {
	b.isLasting = true
	return func() { b.isLasting = false }
}
