package system

import (
	"time"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// Job is a row of qserver_jobs.
type Job struct {
	Kind, State      string
	LastRun, NextRun time.Time
	Took             time.Duration
	// LastError is nil unless the last run failed.
	LastError      *pgerr.Error
	Runs, Failures int64
}

func jobsView() builtinRelation {
	return ownView(catalog.FirstUserOID-4, "qserver_jobs", []types.Field{
		{Name: "job_id", Type: types.Int4}, {Name: "kind", Type: types.Text},
		{Name: "schema_name", Type: types.Name},
		{Name: "table_name", Type: types.Name}, {Name: "owner", Type: types.Name},
		{Name: "state", Type: types.Text},
		{Name: "last_run", Type: types.TimestampTZ}, {Name: "last_duration", Type: types.Interval},
		{Name: "next_run", Type: types.TimestampTZ},
		{Name: "last_error", Type: types.Text}, {Name: "last_sqlstate", Type: types.Text},
		{Name: "runs", Type: types.Int8}, {Name: "failures", Type: types.Int8},
	})
}

// jobRows shows an error's message only to the relation's owner, since it may quote a row.
func jobRows(in *Inspector, t *table) {
	instant := func(at time.Time) types.Value { return when(!at.IsZero(), number(datetime.FromTime(at))) }
	for _, r := range in.Catalog.Scheduled() {
		for _, job := range in.Server.Jobs(r) {
			shown := row{
				"job_id": number(int32(r.ID)), "kind": text(job.Kind), "state": text(job.State),
				"schema_name": in.schemaOf(r), "table_name": text(r.Name),
				"owner":    text(in.Catalog.RightsOf(in.ownerOf(r.ID)).Name),
				"last_run": instant(job.LastRun), "next_run": instant(job.NextRun),
				"last_duration": when(job.Runs > 0, types.IntervalValue(0, 0, job.Took.Microseconds())),
				"runs":          number(job.Runs), "failures": number(job.Failures),
			}
			if err := job.LastError; err != nil {
				shown["last_error"] = text(either(in.rights().Owns(r), err.Message, "<insufficient privilege>"))
				shown["last_sqlstate"] = text(string(err.Code))
			}
			t.add(shown)
		}
	}
}
