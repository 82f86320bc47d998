package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

const (
	pgbenchScale   = 10
	pgbenchClients = "2"
)

// shortWork is one line of the pgbench suite. Its measure is a rate, or else a time.
type shortWork struct {
	name    string
	isRate  bool
	measure func(context.Context, *server) (float64, error)
}

// shortStatements runs pgbench on qserver and PostgreSQL in turn. Both sync each commit.
func shortStatements(ctx context.Context, o options) (err error) {
	var servers [2]*server
	for i, start := range []func(context.Context, options, workload) (*server, error){startQserver, startPostgres} {
		if servers[i], err = start(ctx, o, workload{}); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, servers[i].stop()) }()
		log.Println("loading", servers[i].name())
		if _, err := printedBy(servers[i].client(ctx, "pgbench", "-i",
			"-q", "-s", strconv.Itoa(pgbenchScale*o.scale))); err != nil {
			return err
		}
	}
	works, err := chosen([]shortWork{
		{"Select-only (transactions a second)", true, transactionRate("select-only", o.seconds)},
		{"Sending a million rows of three integers to psql (ms)", false, sendingTime},
		{"TPC-B (transactions a second)", true, transactionRate("tpcb-like", o.seconds)},
	}, o.queries)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, work := range works {
		log.Println("running", work.name)
		var results [len(servers)][]float64
		for round := range o.runs * len(servers) {
			i := round % len(servers)
			result, err := work.measure(ctx, servers[i])
			if err != nil {
				return fmt.Errorf("%s: %w", servers[i].name(), err)
			}
			results[i] = append(results[i], result)
		}
		ours, theirs := median(results[0]), median(results[1])
		ratio := ours / theirs
		if work.isRate {
			ratio = 1 / ratio
		}
		rows = append(rows, []string{
			work.name, fmt.Sprintf("%.0f", ours), fmt.Sprintf("%.0f", theirs), fmt.Sprintf("%.2f", ratio),
		})
	}
	fmt.Printf("pgbench at scale %d with %s clients and prepared statements, on %d cores: median of %d runs of %d s.\n\n",
		pgbenchScale*o.scale, pgbenchClients, runtime.NumCPU(), o.runs, o.seconds)
	fmt.Print(markdownTable([]string{"Work", "qserver", "PostgreSQL", "qserver's time / PostgreSQL's"}, rows))
	return nil
}

var pgbenchRate = regexp.MustCompile(`(?s)number of failed transactions: 0 .*\ntps = ([\d.]+)`)

func transactionRate(script string, seconds int) func(context.Context, *server) (float64, error) {
	return func(ctx context.Context, s *server) (float64, error) {
		printed, err := printedBy(s.client(ctx, "pgbench", "-n", "-M", "prepared", "-b",
			script, "-c", pgbenchClients, "-j", pgbenchClients, "-T", strconv.Itoa(seconds)))
		if err != nil {
			return 0, err
		}
		match := pgbenchRate.FindStringSubmatch(printed)
		if match == nil {
			return 0, fmt.Errorf("pgbench gave no rate, or some transactions failed:\n%s", printed)
		}
		return strconv.ParseFloat(match[1], 64)
	}
}

func sendingTime(ctx context.Context, s *server) (float64, error) {
	began := time.Now()
	printed, err := printedBy(s.client(ctx, "psql", "-XAt", "-o", os.DevNull, "-c",
		"select aid, bid, abalance from pgbench_accounts limit 1000000", "-c", `\echo :ROW_COUNT`))
	if err == nil && printed != "1000000\n" {
		err = fmt.Errorf("psql did not get a million rows: %s", printed)
	}
	return float64(time.Since(began)) / float64(time.Millisecond), err
}
