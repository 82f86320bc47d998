package main

import (
	"context"
	_ "embed" // for the SQL of the as-of joins
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

//go:embed asof/schema.sql
var asOfSchema string

// asOfCopies gives qserver the readings twice more: with an index, and with that in partitions.
const asOfCopies = `
create table indexed as select * from readings;
create index on indexed (device, ts);
create table partitioned (like readings) partition by range (ts) with (auto_partition = 'day');
create index on partitioned (device, ts);
insert into partitioned select * from readings;
vacuum;
`

// asOfJoins finds the reading before each of a few events and of many, beside DuckDB's ASOF JOIN.
func asOfJoins(ctx context.Context, o options) (w workload, err error) {
	switch {
	case slices.Contains(o.peers, "postgres"):
		return w, errors.New("PostgreSQL has no ASOF JOIN: run this suite with --peers duckdb")
	case o.readings < fewestReadings:
		return w, fmt.Errorf("a fleet needs at least %d readings: raise --readings", fewestReadings)
	}
	w = workload{title: "ASOF JOIN", schema: asOfSchema, data: o.data, ownIndexes: asOfCopies}
	const (
		start   = "select count(*), count(r.ts), max(r.ts), sum(r.temperature) from %s e "
		join    = start + "asof left join %s r on r.device = e.device and r.ts <= e.ts;"
		lateral = start + "left join lateral " +
			"(select * from %s where device = e.device and ts <= e.ts order by ts desc limit 1) r on true;"
	)
	var all []query
	for _, events := range []string{"events", "clicks"} {
		twins := map[string]string{duckDBName: fmt.Sprintf(join, events, "readings")}
		for _, table := range []string{"readings", "indexed", "partitioned"} {
			all = append(all, query{name: events + "_" + table, sql: fmt.Sprintf(join, events, table), twins: twins})
		}
		all = append(all, query{name: events + "_lateral", sql: fmt.Sprintf(lateral, events, "readings"), twins: twins})
	}
	if w.queries, err = chosen(all, o.queries); err != nil || w.data != "" {
		return w, err
	}
	w.title += fmt.Sprintf(" of %d events and %d clicks with %d readings", fleetEvents, o.readings/2, o.readings)
	w.data, err = cachedData(ctx, "asof-"+strconv.Itoa(o.readings), func(_, folder string) error {
		return errors.Join(generateFleet(folder, o.readings), generateClicks(folder, o.readings))
	})
	return w, err
}

// generateClicks writes one for every two readings, in time order.
func generateClicks(folder string, readings int) error {
	start, clicks, random := historyStart(readings), int64(readings/2), rand.New(rand.NewPCG(7, 8))
	return writeTable(folder, "clicks", func(out io.Writer) {
		for id := range clicks {
			at := time.Unix(start+id*(historyEnd-start)/clicks, 0).UTC()
			fmt.Fprintf(out, "%d,%d,%s\n", id, 1+random.IntN(fleetDevices), at.Format(time.DateTime))
		}
	})
}
