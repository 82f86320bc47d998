// Package jobs runs background work on a schedule. It knows no SQL.
//
// Nothing about a job is stored. Its owner lists the jobs anew at each tick, from the catalog, so a job begins with
// the commit that defines it, ends with the one that drops it, and is there again after a restart.
//
// Jobs run one at a time, and each rests for many times as long as it last ran. So together they never take more
// than one core, and one that always has work takes a small part of that.
package jobs

import (
	"context"
	"maps"
	"sync"
	"time"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Kind says what a job does.
type Kind string

// The kinds of job.
const (
	Refresh   Kind = "refresh"
	Retention Kind = "retention"
)

// ID names a job by the object that it looks after.
type ID struct {
	Database, Object types.OID
	Kind             Kind
}

// Job is some work that may be needed at any time.
type Job struct {
	ID
	// Period is the least time between two runs.
	Period time.Duration
	// HasWork is a cheap test of whether a run could do anything.
	HasWork func() bool
	// Run does the work. It may leave some for the next run.
	Run func(context.Context) error
}

// Status is what has become of a job since the server started.
type Status struct {
	IsRunning bool
	// LastRun is when the last run began, and Took how long that lasted.
	LastRun, NextRun time.Time
	Took             time.Duration
	// LastError is nil unless the last run failed.
	LastError      *pgerr.Error
	Runs, Failures int64
	// retryAfter grows with each failure in a row.
	retryAfter time.Duration
}

const (
	tick = 250 * time.Millisecond
	// restPerRun is how many times as long as it ran a job then rests, up to longestRest.
	restPerRun  = 30
	longestRest = time.Minute
)

// Scheduler runs jobs, and keeps their Status.
type Scheduler struct {
	// List returns the jobs that there are now.
	List func() []Job
	// Ended is told of each run, with its error if it failed.
	Ended func(Job, error)

	mutex    sync.Mutex
	statuses map[ID]Status
}

// Serve runs jobs until a context ends, which also cancels the one that is running.
func (s *Scheduler) Serve(ctx context.Context) {
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			s.runDue(ctx)
		}
	}
}

// Status returns that of a job. One that has not been met yet is due.
func (s *Scheduler) Status(id ID) Status {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	status, isKnown := s.statuses[id]
	if !isKnown {
		status.NextRun = time.Now()
	}
	return status
}

func (s *Scheduler) record(id ID, status Status) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.statuses == nil {
		s.statuses = map[ID]Status{}
	}
	s.statuses[id] = status
}

func (s *Scheduler) runDue(ctx context.Context) {
	listed := map[ID]bool{}
	for _, job := range s.List() {
		listed[job.ID] = true
		switch status := s.Status(job.ID); {
		case ctx.Err() != nil || status.NextRun.After(time.Now()):
		case status.Runs == 0 || status.LastError != nil || job.HasWork():
			s.run(ctx, job, status)
		default:
			status.NextRun = time.Now().Add(job.Period)
			s.record(job.ID, status)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.DeleteFunc(s.statuses, func(id ID, _ Status) bool { return !listed[id] })
}

func (s *Scheduler) run(ctx context.Context, job Job, status Status) {
	running, start := status, time.Now()
	running.IsRunning = true
	s.record(job.ID, running)
	err := job.Run(ctx)
	if ctx.Err() != nil {
		return
	}
	status.LastRun, status.Took, status.Runs = start, time.Since(start), status.Runs+1
	if err == nil {
		status.LastError, status.retryAfter = nil, 0
	} else {
		status.LastError, status.Failures = pgerr.From(err), status.Failures+1
		status.retryAfter = min(max(2*status.retryAfter, time.Second), longestRest)
	}
	status.NextRun = time.Now().Add(max(job.Period, status.retryAfter, min(restPerRun*status.Took, longestRest)))
	s.record(job.ID, status)
	s.Ended(job, err)
}
