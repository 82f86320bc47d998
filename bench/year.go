package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"path/filepath"
	"time"
)

const (
	yearDays, keptDays = 364, 28
	// jobDays is how often the simulated clock moves. Each move waits for the retention job.
	jobDays = 7
)

// simulatedYear loads a year of readings, a day at a time, into a table with retention and a roll-up that has its
// own. The server's clock cannot be moved, so the readings are dated from a year ago and the retentions shrink instead.
func simulatedYear(ctx context.Context, o options) (err error) {
	s, err := startQserverWith(ctx, o, workload{}, "--memory-limit", "1GB")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	if err := statements(
		"create table readings (ts timestamptz, device int, temp float8) with (auto_partition = 'day')",
		"create index on readings (device, ts)",
		`create materialized view daily with (continuous) as
			select time_bucket('1 day', ts) as day, device, avg(temp) as temp from readings group by 1, 2`,
	)(ctx, s); err != nil {
		return err
	}
	devices := max(o.readings/yearDays/288, 1)
	var rows [][]string
	for day := 1; day <= yearDays; day++ {
		ago := yearDays - day + 1
		if _, err := s.query(ctx, fmt.Sprintf(`insert into readings
			select current_date - %d + step * interval '5 min', device, round((20 + sin(step / 40.0) + random()) * 100) / 100
			from generate_series(0, 287) step, generate_series(1, %d) device`, ago, devices)); err != nil {
			return err
		}
		if day%jobDays != 0 {
			continue
		}
		if err := expireBefore(ctx, s, ago+keptDays-1); err != nil {
			return err
		}
		if day%(2*keptDays) == 0 || day == yearDays {
			log.Println("day", day)
			if err := awaitNone(ctx, s,
				fmt.Sprintf("daily where day < current_date - %d", ago+2*keptDays-1)); err != nil {
				return err
			}
			row, err := measureFolder(ctx, s)
			if err != nil {
				return err
			}
			rows = append(rows, append([]string{fmt.Sprint(day)}, row...))
		}
	}
	fmt.Println(markdownTable([]string{
		"Day", "Rows", "Buckets", "Folder (MB)", "Of it, logs (MB)", "Files", "RssAnon (MB)",
	}, rows))
	return nil
}

// expireBefore sets the retentions, and waits until the readings that are older are gone.
func expireBefore(ctx context.Context, s *server, daysAgo int) error {
	if err := statements(
		fmt.Sprintf("alter table readings set (retention = '%d days')", daysAgo),
		fmt.Sprintf("alter materialized view daily set (retention = '%d days')", daysAgo+keptDays),
	)(ctx, s); err != nil {
		return err
	}
	return awaitNone(ctx, s, fmt.Sprintf("readings where ts < current_date - %d", daysAgo))
}

func awaitNone(ctx context.Context, s *server, rows string) error {
	for ; ; time.Sleep(50 * time.Millisecond) {
		if found, err := s.query(ctx, "select 1 from "+rows+" limit 1"); err != nil || len(found.Rows) == 0 {
			return err
		}
	}
}

// measureFolder takes the server as it runs: with no VACUUM and no restart.
func measureFolder(ctx context.Context, s *server) ([]string, error) {
	counts, err := s.query(ctx, "select (select count(*) from readings), (select count(*) from daily)")
	if err != nil {
		return nil, err
	}
	memory, memoryErr := peakMemory(s.processID, func() error { time.Sleep(3 * time.Second); return nil })
	bytes, bytesErr := folderBytes(s.folder, "*")
	logs, logsErr := folderBytes(s.folder, "*.log")
	files := 0
	err = filepath.WalkDir(s.folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		return err
	})
	megabytes := func(n int64) string { return fmt.Sprintf("%.1f", float64(n)/1e6) }
	row := []string{
		counts.Rows[0][0].Text, counts.Rows[0][1].Text,
		megabytes(bytes), megabytes(logs), fmt.Sprint(files), megabytes(int64(memory)),
	}
	return row, errors.Join(err, memoryErr, bytesErr, logsErr)
}
