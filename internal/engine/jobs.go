package engine

import (
	"cmp"
	"context"
	"time"

	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/edit"
	"qserver/internal/engine/ddl/retention"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/jobs"
	"qserver/internal/engine/statement"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/types/datetime"
)

// jobSettings keep a job to one core, and out of a lock's queue, where it would hold up the writers behind it.
var jobSettings = map[string]string{"qserver.workers": "1", "lock_timeout": "100ms"}

const (
	// longestRefresh is the time after which a refresh starts no further piece.
	longestRefresh = 10 * time.Second
	// expiryPeriod is how often a roll-up is searched for expired buckets, which no cheap test can tell of.
	expiryPeriod = 10 * time.Second
)

// listJobs returns the jobs of every database that is not being restored. A restore makes a table before it has its
// rows or its roll-ups' frozen buckets, and needs each of its partitions until the end.
func (e *Engine) listJobs() (list []jobs.Job) {
	for database, objects := range e.store.Catalogs() {
		scheduled := objects.Scheduled()
		if len(scheduled) == 0 || e.sessions.isRestoring(database) {
			continue
		}
		for _, relation := range scheduled {
			list = append(list, upkeepJobs{e, objects, relation}.list()...)
		}
	}
	return list
}

// upkeepJobs are the jobs of one relation.
type upkeepJobs struct {
	engine   *Engine
	objects  *catalog.Catalog
	relation *catalog.Relation
}

func (u upkeepJobs) list() (list []jobs.Job) {
	add := func(kind jobs.Kind, period time.Duration, hasWork func() bool, run func(*Session) error) {
		list = append(list, jobs.Job{
			ID:     jobs.ID{Database: u.objects.DatabaseID(), Object: u.relation.ID, Kind: kind},
			Period: period, HasWork: hasWork,
			Run: func(ctx context.Context) error { return u.asOwner(ctx, kind, run) },
		})
	}
	if u.relation.Rollup != nil {
		add(jobs.Refresh, time.Second, u.hasChangedBuckets, u.storeChangedBuckets)
	}
	switch {
	case u.relation.Retention == "":
	case u.relation.Rollup != nil:
		add(jobs.Retention, expiryPeriod, func() bool { return true }, u.removeExpiredBuckets)
	default:
		add(jobs.Retention, time.Second, u.hasExpiredPartition, u.dropExpiredPartitions)
	}
	return list
}

func (u upkeepJobs) asOwner(ctx context.Context, kind jobs.Kind, run func(*Session) error) error {
	s, err := u.engine.connectBackground(u.objects.DatabaseID(), u.objects.AccessTo(u.relation).Owner, "background job")
	if err != nil {
		return err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { s.Terminate(errTerminated) })()
	for name, value := range jobSettings {
		if err := s.settings.Set(name, value, false); err != nil {
			return err
		}
	}
	s.activity.update(func(a *system.Activity) { a.Query = string(kind) + " of " + u.relation.Name })
	return run(s)
}

// edit does some work on the relation as it now is, in a transaction of its own. It does none if the relation is gone.
func (u upkeepJobs) edit(s *Session, work func(*edit.Context, *catalog.Relation) error) error {
	return s.call(func() error {
		s.begin()
		s.activity.update(func(a *system.Activity) { a.State, a.Asked, a.TransactionStart = "active", now(), now() })
		err := s.runner.InSnapshot(func(snap *statement.Snapshot) error {
			if relation := snap.Names.Catalog.RelationByID(u.relation.ID); relation != nil {
				return work(definer{session: s, snap: snap}.context().Edit(), relation)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return s.commit()
	})
}

func (u upkeepJobs) hasChangedBuckets() bool {
	tx := u.engine.store.BeginIn(u.objects.DatabaseID(), storage.ReadCommitted)
	defer tx.Rollback()
	reader := tx.Statement()
	defer reader.Discard()
	view := reader.Catalog().RelationByID(u.relation.ID)
	if view == nil {
		return false
	}
	hasChanges, err := reader.HasRollupChanges(view)
	return hasChanges || err != nil
}

// storeChangedBuckets commits piece by piece, and leaves the rest of a long backlog to later runs.
func (u upkeepJobs) storeChangedBuckets(s *Session) (err error) {
	for start, more := time.Now(), true; more && err == nil && time.Since(start) < longestRefresh; {
		more = false
		err = u.edit(s, func(c *edit.Context, view *catalog.Relation) (err error) {
			more, err = rollups.RefreshPiece(c, view)
			return err
		})
	}
	return err
}

func (u upkeepJobs) removeExpiredBuckets(s *Session) error {
	return u.edit(s, func(c *edit.Context, view *catalog.Relation) error {
		if view.Retention == "" {
			return nil
		}
		cutoff, err := retention.Cutoff(c.Names.Catalog, view, c.Kernels.Env)
		if err != nil {
			return err
		}
		return rollups.Expire(c, view, cutoff)
	})
}

func (u upkeepJobs) hasExpiredPartition() bool {
	env := u.engine.defaults.Env
	env.TransactionStart = now()
	shared := u.engine.store.Catalog()
	database, _ := shared.Object(u.objects.DatabaseID()).(*catalog.Database)
	if owner := shared.RoleByID(u.objects.AccessTo(u.relation).Owner); owner != nil && database != nil {
		for _, stored := range timeZoneOf(owner, database) {
			if zone, err := datetime.LoadZone(stored.Value); err == nil {
				env.TimeZone = zone
			}
		}
	}
	expired, err := retention.Expired(u.objects, u.relation, &env)
	return len(expired) > 0 || err != nil
}

// dropExpiredPartitions drops each in a transaction of its own, so that one which a view or a writer needs keeps no
// other.
func (u upkeepJobs) dropExpiredPartitions(s *Session) (failure error) {
	for passed := 0; ; {
		isDone := true
		err := u.edit(s, func(c *edit.Context, table *catalog.Relation) error {
			expired, err := retention.Expired(c.Names.Catalog, table, c.Kernels.Env)
			isDone = err != nil || passed >= len(expired)
			if isDone {
				return err
			}
			// A bucket that was frozen before its end would never get the rest of its rows.
			isDone, err = rollups.IsInOpenBucket(c, expired[passed])
			if isDone || err != nil {
				return err
			}
			return retention.Drop(c, rollups.KeepFuture, expired[passed])
		})
		failure = cmp.Or(failure, err)
		if isDone {
			return failure
		}
		if err != nil {
			passed++
		}
	}
}

func (e *Engine) jobEnded(job jobs.Job, err error) {
	if e.observer != nil {
		e.observer.JobEnded(job.Kind, err)
	}
	if err == nil {
		return
	}
	// The detail may quote rows, which are not for the log.
	fields := []zap.Field{
		zap.String("kind", string(job.Kind)), zap.String("sqlstate", string(pgerr.From(err).Code)),
		zap.String("error", pgerr.From(err).Message),
	}
	if relation := e.store.CatalogOf(job.Database).RelationByID(job.Object); relation != nil {
		fields = append(fields, zap.String("table", relation.Name))
	}
	e.log.Warn("a job failed, and will be tried again", fields...)
}

func (i inspected) Jobs(relation *catalog.Relation) (list []system.Job) {
	e := i.session.engine
	for _, job := range (upkeepJobs{e, i.Names.Catalog, relation}).list() {
		status := e.jobs.Status(job.ID)
		shown := system.Job{
			Kind: string(job.Kind), State: "scheduled", LastRun: status.LastRun, NextRun: status.NextRun,
			Took: status.Took, LastError: status.LastError, Runs: status.Runs, Failures: status.Failures,
		}
		switch {
		case e.background.stop == nil:
			shown.State, shown.NextRun = "not served", time.Time{}
		case status.IsRunning:
			shown.State = "running"
		case e.sessions.isRestoring(job.Database):
			shown.State = "waiting for a restore"
		}
		list = append(list, shown)
	}
	return list
}
