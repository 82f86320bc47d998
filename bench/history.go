package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"
)

// growth is something that should cost the same however long the history is.
type growth struct {
	name  string
	value float64
}

// seededHours fill the last hour of the fleet from the buckets around it. Device 700 is silent then.
var seededHours = []query{
	{name: "seeded_hour", sql: seededHour("")},
	{name: "seeded_device", sql: seededHour("and device = 1234")},
	{name: "seeded_retired", sql: seededHour("and device = 700")},
}

func seededHour(devices string) string {
	return `select count(*), count(mean) from (
  select device, date_bin_gapfill(5m, ts), avg(temperature) as mean from readings
  where ts >= '2024-05-31 23:00' and ts < '2024-06-01' ` +
		devices + ` group by 1, 2 fill method previous seeded) filled`
}

// history measures qserver alone on a tenth of the fleet's readings and on all of them.
func history(ctx context.Context, o options) error {
	if o.data != "" {
		return errors.New("the history suite generates its own data: leave out --data")
	}
	short, err := measureHistory(ctx, o, o.readings/10)
	if err != nil {
		return err
	}
	long, err := measureHistory(ctx, o, o.readings)
	if err != nil {
		return err
	}
	var rows [][]string
	for i := range short {
		cell := func(value float64) string { return fmt.Sprintf("%.2f", value) }
		before, after := short[i].value, long[i].value
		rows = append(rows, []string{short[i].name, cell(before), cell(after), cell(after / before)})
	}
	header := []string{"Measure", fmt.Sprint(o.readings/10, " readings"), fmt.Sprint(o.readings, " readings"), "Ratio"}
	fmt.Print(markdownTable(header, rows))
	return nil
}

func measureHistory(ctx context.Context, o options, readings int) (measures []growth, err error) {
	work, err := fleetWorkload(ctx, o, readings)
	if err != nil {
		return nil, err
	}
	s, err := startQserver(ctx, o, work)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	if _, err := loadAll(ctx, []system{s}); err != nil {
		return nil, err
	}
	measures, err = measureRest(ctx, s, o.runs)
	if err != nil {
		return nil, err
	}
	asksForHistory := func(q query) bool { return !strings.Contains(q.name, "last") && q.name != "max_ts" }
	for _, q := range append(slices.DeleteFunc(work.queries, asksForHistory), seededHours...) {
		log.Println("running", q.name)
		_, took, err := method{runs: o.runs, againstFastest: true}.time(ctx, s, q.sql, nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		measures = append(measures, growth{q.name + " (ms)", milliseconds(took)})
	}
	return measures, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// measureRest restarts a server so many times, and returns its median start-up and then its idle memory.
func measureRest(ctx context.Context, s *server, runs int) (_ []growth, err error) {
	starts := make([]time.Duration, runs)
	for i := range starts {
		if starts[i], err = s.restart(ctx); err != nil {
			return nil, err
		}
	}
	idle, err := peakMemory(s.processID, func() error { time.Sleep(time.Second); return nil })
	return []growth{{"Start-up (ms)", milliseconds(median(starts))}, {"Idle RssAnon (MB)", float64(idle) / 1e6}}, err
}
