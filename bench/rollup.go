package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"qserver/internal/tools/sqldiff"
)

// The suite's readings come from 100 devices, every 30 seconds, so an hour's bucket has 120 of each.
const (
	rollupTable = "create table readings (ts timestamptz not null, device int not null, temp float8)"
	rollupQuery = "select time_bucket('1 hour', ts) as hour, device, avg(temp) as temp, count(*) as n " +
		"from readings group by 1, 2"
	threeRollups = "create materialized view hourly with (continuous) as " + rollupQuery + `;
		create materialized view five_minutes with (continuous) as
			select time_bucket('5 minutes', ts), max(temp) from readings group by 1;
		create materialized view daily with (continuous) as
			select time_bucket('1 day', hour), device, sum(n) from hourly group by 1, 2`
	readingsPerHour = 100 * 120
)

// rollups measures qserver alone: reading a roll-up beside its query, refreshing one, and ingest beneath three.
func rollups(ctx context.Context, o options) error {
	for _, measure := range []func(context.Context, options, *server) (string, error){
		readAndRefresh, ingestBeneathRollups,
	} {
		s, err := startQserverWith(ctx, o, workload{}, "--memory-limit", "2GB")
		if err != nil {
			return err
		}
		tables, err := measure(ctx, o, s)
		if err := errors.Join(err, s.stop()); err != nil {
			return err
		}
		fmt.Println(tables)
	}
	return nil
}

func inMilliseconds(d time.Duration) string { return fmt.Sprintf("%.2f", milliseconds(d)) }

// lateRows returns the INSERT of one row into each of so many hours, spread over the history.
func lateRows(hours, readings int) string {
	return fmt.Sprintf("insert into readings select timestamptz '2025-01-01Z' + (i * %d / %d) * interval '1 hour', 1, 20 "+
		"from generate_series(0, %[2]d - 1) i", readings/readingsPerHour, hours)
}

// timeAfter returns the median time of a statement, each run of which follows another statement. Both are in one
// transaction, so that no background job can store the change in between.
func timeAfter(ctx context.Context, s *server, runs int, before, sql string) (sqldiff.Result, time.Duration, error) {
	var answer sqldiff.Result
	times := make([]time.Duration, runs+1)
	for i := range times {
		_, err := s.query(ctx, "begin; "+before)
		began := time.Now()
		if err == nil {
			answer, err = s.query(ctx, sql)
		}
		times[i] = time.Since(began)
		if err == nil {
			_, err = s.query(ctx, "rollback")
		}
		if err != nil {
			return answer, 0, fmt.Errorf("%s: %w", sql, err)
		}
	}
	return answer, median(times[1:]), nil
}

func readAndRefresh(ctx context.Context, o options, s *server) (string, error) {
	log.Println("loading", o.readings, "readings")
	for _, sql := range []string{
		rollupTable,
		fmt.Sprintf(`insert into readings select timestamptz '2025-01-01Z' + i / 100 * interval '30 seconds', i %% 100,
			i %% 977 / 10.0::float8 from generate_series(0, %d) i`, o.readings-1),
		"create materialized view hourly with (continuous) as " + rollupQuery,
	} {
		if _, err := s.query(ctx, sql); err != nil {
			return "", err
		}
	}
	const summary = "select count(*), max(hour), max(device), round(avg(temp)::numeric, 6), sum(n) from "
	var reads, refreshes [][]string
	for _, hours := range []int{0, 1, 10} {
		change := lateRows(hours, o.readings)
		if hours == 0 {
			change = ""
		}
		want, slow, err := timeAfter(ctx, s, o.runs, change, summary+"("+rollupQuery+") q")
		if err != nil {
			return "", err
		}
		got, fast, err := timeAfter(ctx, s, 10*o.runs, change, summary+"hourly")
		if err != nil {
			return "", err
		}
		if got.Rows[0].String() != want.Rows[0].String() {
			return "", fmt.Errorf("the roll-up gives %v, and its query %v", got.Rows, want.Rows)
		}
		reads = append(reads, []string{
			fmt.Sprint(hours), inMilliseconds(slow), inMilliseconds(fast),
			fmt.Sprintf("%.0f", float64(slow)/float64(fast)),
		})
	}
	for hours := 1; hours <= o.readings/readingsPerHour; hours *= 8 {
		_, took, err := timeAfter(ctx, s, o.runs, lateRows(hours, o.readings), "refresh materialized view hourly")
		if err != nil {
			return "", err
		}
		refreshes = append(refreshes,
			[]string{fmt.Sprint(hours), inMilliseconds(took), inMilliseconds(took / time.Duration(hours))})
	}
	return markdownTable([]string{"Hours with a late row", "Query (ms)", "Roll-up (ms)", "Times faster"},
		reads) + "\n" +
		markdownTable([]string{"Changed hours", "REFRESH (ms)", "For each (ms)"}, refreshes), nil
}

// ingestBeneathRollups runs each load with no roll-up and with three in turn, while the server's jobs keep them up.
func ingestBeneathRollups(ctx context.Context, o options, s *server) (string, error) {
	const copiedRows, smallStatements = 100_000, 5_000
	start := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	timeOf := func(i int) string { return start.Add(time.Duration(i/100) * 30 * time.Second).Format(time.RFC3339) }
	var copies, inserts, upserts sqldiff.Script
	for first := 0; first < o.readings/2; first += copiedRows {
		var data strings.Builder
		for i := first; i < first+copiedRows; i++ {
			fmt.Fprintf(&data, "%s\t%d\t%d.5\n", timeOf(i), i%100, i%97)
		}
		copies = append(copies, sqldiff.Statement{SQL: "copy readings from stdin", CopyData: data.String()})
	}
	for i := range smallStatements {
		const insert = "insert into readings values ('%s', %d, 20)"
		inserts = append(inserts, sqldiff.Statement{SQL: fmt.Sprintf(insert, timeOf(i), i%100)})
		upserts = append(upserts, sqldiff.Statement{SQL: fmt.Sprintf(insert, timeOf(i/2), i/2%100)})
	}
	var rows [][]string
	for _, load := range []struct {
		name, table string
		script      sqldiff.Script
	}{
		{fmt.Sprint(len(copies), " COPYs of 100,000 rows"), rollupTable, copies},
		{"5,000 INSERTs of one row", rollupTable, inserts},
		{"5,000 upserts, half of which replace a row", rollupTable + " unique key (device, ts)", upserts},
	} {
		log.Println("running", load.name)
		var times [2][]time.Duration
		for run := range 2 * o.runs {
			took, err := timeLoad(ctx, s, load.table+";"+[]string{"", threeRollups}[run%2], load.script)
			if err != nil {
				return "", err
			}
			times[run%2] = append(times[run%2], took)
		}
		bare, beneath := median(times[0]), median(times[1])
		rows = append(rows, []string{
			load.name, inMilliseconds(bare), inMilliseconds(beneath),
			fmt.Sprintf("%.2f", float64(beneath)/float64(bare)),
		})
	}
	return markdownTable([]string{"Load", "No roll-up (ms)", "Three roll-ups (ms)", "Ratio"}, rows), nil
}

func timeLoad(ctx context.Context, s *server, schema string, script sqldiff.Script) (time.Duration, error) {
	if _, err := s.query(ctx, "drop table if exists readings cascade; "+schema); err != nil {
		return 0, err
	}
	began := time.Now()
	for _, statement := range script {
		result, err := s.conn.Run(ctx, statement)
		if err == nil && result.Error != nil {
			err = errors.New(result.Error.String())
		}
		if err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}
