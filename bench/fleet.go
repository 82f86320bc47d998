package main

import (
	"context"
	_ "embed" // for the SQL of the fleet
	"errors"
	"fmt"
	"iter"
	"log"
	"strconv"
	"time"
)

var (
	//go:embed fleet/schema.sql
	fleetSchema string
	//go:embed fleet/queries.sql
	fleetQueries string
	//go:embed fleet/duckdb.sql
	fleetDuckDB string
	//go:embed fleet/postgres.sql
	fleetPostgres string
)

const (
	fleetIndex = "create index on readings (device, ts);\n"
	// Live readings come so many to an INSERT, and so many INSERTs come before the first query is timed.
	liveRows, leadingBatches = 200, 500
	// fewestReadings gives every device a few.
	fewestReadings = 10 * fleetDevices
)

func fleetWorkload(ctx context.Context, o options, readings int) (w workload, err error) {
	if readings < fewestReadings {
		return w, fmt.Errorf("a fleet needs at least %d readings: raise --readings", fewestReadings)
	}
	w = workload{
		title: "Fleet", schema: fleetSchema, data: o.data,
		indexes: fleetIndex + "vacuum analyze;\n", ownIndexes: fleetIndex + "vacuum;\n",
	}
	if w.queries, err = chooseQueries(fleetQueries, o.queries); err != nil {
		return w, err
	}
	w.reword(duckDBName, fleetDuckDB)
	w.reword(postgresName, fleetPostgres)
	if w.data == "" {
		w.title += fmt.Sprintf(" of %d readings", readings)
		generate := func(_, folder string) error { return generateFleet(folder, readings) }
		w.data, err = cachedData(ctx, "fleet-"+strconv.Itoa(readings), generate)
	}
	return w, err
}

// fleet times a fleet's dashboards against the faster peer: after a load and VACUUM, and then as readings arrive.
func fleet(ctx context.Context, o options) error {
	work, err := fleetWorkload(ctx, o, o.readings)
	if err != nil {
		return err
	}
	return withSystems(ctx, o, work, func(systems []system) error {
		loaded, err := loadAll(ctx, systems)
		if err != nil {
			return err
		}
		if err := printFootprint(ctx, work.title, systems); err != nil {
			return err
		}
		method := method{runs: o.runs, againstFastest: true}
		resting := method.measure(ctx, work.title+", after VACUUM", systems, work.queries)
		resting.load = loaded
		fmt.Println(resting)

		var stop func()
		method.nextBatch, stop = iter.Pull(liveBatches(liveRows))
		defer stop()
		ingested, err := ingest(ctx, systems, take(method.nextBatch, leadingBatches))
		if err != nil {
			return err
		}
		live := method.measure(ctx, work.title+", as batches arrive", systems, work.queries)
		live.load = ingested
		fmt.Print(live)
		return errors.Join(append(resting.problems, append(live.problems, ctx.Err())...)...)
	})
}

// ingest commits each batch on each system.
func ingest(ctx context.Context, systems []system, batches []string) (timing, error) {
	line := timing{name: fmt.Sprintf("%d INSERTs of %d rows", len(batches), liveRows)}
	line.times = make([]time.Duration, len(systems))
	// qserver comes last, so that its background work has no time to rest before the queries.
	for i := len(systems) - 1; i >= 0; i-- {
		log.Println("inserting into", systems[i].name())
		began := time.Now()
		for _, batch := range batches {
			if _, err := systems[i].query(ctx, batch); err != nil {
				return line, fmt.Errorf("inserting into %s: %w", systems[i].name(), err)
			}
		}
		line.times[i] = time.Since(began)
	}
	return line, nil
}

func take(next func() (string, bool), count int) []string {
	batches := make([]string, count)
	for i := range batches {
		batches[i], _ = next()
	}
	return batches
}
