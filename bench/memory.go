package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// withinMemory runs work that is far larger than qserver's memory limit, checks each answer, and reports the most that
// it held.
func withinMemory(ctx context.Context, o options) (err error) {
	if o.rows < fewestMemoryRows {
		return fmt.Errorf("--rows must be at least %d", fewestMemoryRows)
	}
	all := memorySteps(o.rows)
	steps, err := chosen(all, o.queries)
	if err != nil {
		return err
	}
	if steps[0].name != all[0].name {
		steps = append(all[:1], steps...)
	}
	s, err := startQserverWith(ctx, o, workload{}, "--memory-limit", o.memoryLimit)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	conn, err := pgconn.ConnectConfig(ctx, s.config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)

	var (
		rows     [][]string
		problems []error
	)
	for _, step := range steps {
		log.Println("running", step.name)
		began, verdict := time.Now(), "right"
		peak, err := peakMemory(s.processID, func() error { return step.run(ctx, conn) })
		if err != nil {
			verdict, problems = "failed", append(problems, fmt.Errorf("%s: %w", step.name, err))
		}
		rows = append(rows, []string{
			step.name, strconv.Itoa(step.rows), strconv.Itoa(peak >> 20),
			fmt.Sprintf("%.1f", time.Since(began).Seconds()), verdict,
		})
	}
	fmt.Printf("One server with --memory-limit %s.\n\n", o.memoryLimit)
	fmt.Print(markdownTable([]string{"Work", "Rows", "Peak RssAnon (MB)", "Time (s)", "Answer"}, rows))
	return errors.Join(problems...)
}

// memoryStep is some work on so many rows.
type memoryStep struct {
	name string
	rows int
	// create makes the table that load's rows, if there are any, are copied to as CSV.
	create, table string
	load          func(line []byte, row int) []byte
	// check is a script whose last query counts the rows that are as they should be, which must be all.
	check string
}

func (s memoryStep) run(ctx context.Context, conn *pgconn.PgConn) error {
	if s.load != nil {
		if err := s.copyRows(ctx, conn); err != nil {
			return err
		}
	}
	results, err := conn.Exec(ctx, s.check).ReadAll()
	if err != nil {
		return err
	}
	count := "none"
	for _, result := range results {
		if len(result.Rows) == 1 {
			count = string(result.Rows[0][0])
		}
	}
	if count != strconv.Itoa(s.rows) {
		return fmt.Errorf("of %d rows, %s are right", s.rows, count)
	}
	return nil
}

func (s memoryStep) copyRows(ctx context.Context, conn *pgconn.PgConn) error {
	if _, err := conn.Exec(ctx, s.create).ReadAll(); err != nil {
		return err
	}
	data, pipe := io.Pipe()
	defer data.Close()
	go func() {
		var (
			out  = bufio.NewWriterSize(pipe, 64<<10)
			line []byte
			err  error
		)
		for row := 0; row < s.rows && err == nil; row++ {
			line = append(s.load(line[:0], row), '\n')
			_, err = out.Write(line)
		}
		pipe.CloseWithError(out.Flush())
	}()
	_, err := conn.CopyFrom(ctx, data, "copy "+s.table+" from stdin csv")
	return err
}

var anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

// peakMemory returns the most anonymous bytes that a process was seen to hold during some work.
func peakMemory(processID int, work func() error) (peak int, _ error) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for tick := time.Tick(5 * time.Millisecond); ; {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", processID))
		match := anonymousMemory.FindSubmatch(status)
		if match == nil {
			return 0, errors.Join(<-done, errors.New("/proc does not show the server's RssAnon"))
		}
		kilobytes, _ := strconv.Atoi(string(match[1]))
		peak = max(peak, kilobytes<<10)
		select {
		case err := <-done:
			return peak, err
		case <-tick:
		}
	}
}
