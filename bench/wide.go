package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/sync/errgroup"

	"qserver/internal/pgerr"
)

// wideStep is a statement whose values, or whose clients together, are far larger than the memory limit.
type wideStep struct {
	name string
	// setup is run first, and is not measured.
	setup, statement string
	// clients run the statement at once, if there are more than one.
	clients int
	// check, if set, is a query that gives the answer in place of the statement.
	check string
	// want is the first value of the answer. With none, only 53200 is right.
	want string
}

var wideSteps = []wideStep{
	{
		name: "A 4 MB string joined to 2,000 rows",
		statement: "select max(length(s || g)) from (select repeat('x', 4000000) s offset 0) d, " +
			"generate_series(1, 2000) g",
		want: "4000004",
	},
	{
		name:      "CREATE TABLE AS of 1,500 strings of 1 MB",
		statement: "create table big as select repeat(md5(g::text), 32000) from generate_series(1, 1500) g",
		check:     "select sum(length(repeat)) from big", want: "1536000000",
	},
	{
		name: "ORDER BY 20,000 keys of 51 kB",
		setup: "create table docs as select g id, repeat(lpad(g::text, 32, '0'), 1600) body " +
			"from generate_series(1, 20000) g",
		statement: "select * from docs order by body offset 19999", want: "20000",
	},
	{
		name:      "array_fill of 300,000 elements for 2,000 rows",
		statement: "select sum(cardinality(array_fill(g, array[300000]))) from generate_series(1, 2000) g",
		want:      "600000000",
	},
	{
		name:      "A string that a recursion doubles without end",
		statement: "with recursive r(s) as (select 'x'::text union all select s || s from r) select count(*) from r",
	},
	{
		name: "200 clients in INSERT ... SELECT of 100,000 rows",
		setup: `create table source as select g id, md5(g::text) label from generate_series(1, 100000) g;
			create table target as table source with no data`,
		statement: "insert into target table source", clients: 200,
		check: "select count(*) from target", want: "20000000",
	},
	{
		name: "A SETOF function of two statements and 20 million rows",
		setup: `create function many() returns setof int language sql
			as 'select 1; select generate_series(1, 20000000)'`,
		statement: "select count(*) from many()", want: "20000000",
	},
	{
		name:      "regexp_matches with 20 million matches",
		statement: "select count(*) from regexp_matches(repeat('x', 20000000), 'x', 'g')", want: "20000000",
	},
	{
		name: "jsonb_path_query with 30 million results",
		statement: `select count(*) from jsonb_path_query((select jsonb_agg(g) from generate_series(1, 5000) g),
			('$[' || repeat('0 to last,', 5999) || '0 to last]')::jsonpath)`,
		want: "30000000",
	},
	{
		name: "A million subscripts of one array",
		statement: `select sum(a[g]) from (select array_agg(g) a from generate_series(1, 1000000) g) z,
			generate_series(1, 1000000) g`,
		want: "500000500000",
	},
	{name: "A string of 1 GB", statement: "select length(repeat('x', 1000000000))", want: "1000000000"},
}

// wideValues runs each step on a server of its own, first to cancel it and then to its end.
func wideValues(ctx context.Context, o options) error {
	steps, err := chosen(wideSteps, o.queries)
	if err != nil {
		return err
	}
	var (
		rows     [][]string
		problems []error
	)
	for _, step := range steps {
		log.Println("running", step.name)
		figures, err := step.measure(ctx, o)
		if err != nil {
			figures, problems = []string{"failed", "-", "-"}, append(problems, fmt.Errorf("%s: %w", step.name, err))
		}
		rows = append(rows, append([]string{step.name}, figures...))
	}
	fmt.Printf("Each on a new server with --memory-limit %s.\n\n", o.memoryLimit)
	fmt.Print(markdownTable([]string{"Work", "Answer", "Peak RssAnon (MB)", "Time to cancel (ms)"}, rows))
	return errors.Join(problems...)
}

func (w wideStep) measure(ctx context.Context, o options) (figures []string, err error) {
	s, err := startQserverWith(ctx, o, workload{}, "--memory-limit", o.memoryLimit)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	clients := make([]*pgconn.PgConn, max(w.clients, 1))
	for i := range clients {
		if clients[i], err = pgconn.ConnectConfig(ctx, s.config); err != nil {
			return nil, err
		}
		defer clients[i].Close(ctx)
	}
	if _, err := clients[0].Exec(ctx, w.setup).ReadAll(); err != nil {
		return nil, err
	}
	var delay, answer string
	peak, err := peakMemory(s.processID, func() (err error) {
		if delay, err = w.cancel(ctx, clients); err == nil {
			answer, err = w.finish(ctx, clients)
		}
		return err
	})
	return []string{answer, strconv.Itoa(peak >> 20), delay}, err
}

// cancel returns how many milliseconds the statement outlasts a cancel, or "-" if it ends before that is sent.
// It leaves nothing behind either way.
func (w wideStep) cancel(ctx context.Context, clients []*pgconn.PgConn) (string, error) {
	// A cancel that comes before its statement has started is lost, so many clients get longer.
	headStart := 200*time.Millisecond + time.Duration(len(clients)-1)*10*time.Millisecond
	ended := make(chan error, 1)
	go func() {
		ended <- onEach(clients, func(client *pgconn.PgConn) error {
			_, err := client.Exec(ctx, "begin; "+w.statement).ReadAll()
			if hasCode(err, pgerr.QueryCanceled) || hasCode(err, pgerr.OutOfMemory) {
				return nil
			}
			return err
		})
	}()
	delay := "-"
	var err error
	select {
	case err = <-ended:
	case <-time.After(headStart):
		sent := time.Now()
		err = onEach(clients, func(client *pgconn.PgConn) error { return client.CancelRequest(ctx) })
		err = errors.Join(err, <-ended)
		delay = strconv.FormatInt(time.Since(sent).Milliseconds(), 10)
	}
	return delay, errors.Join(err, onEach(clients, func(client *pgconn.PgConn) error {
		return client.Exec(ctx, "rollback").Close()
	}))
}

// finish runs the statement to its end, and returns "right" or "53200".
func (w wideStep) finish(ctx context.Context, clients []*pgconn.PgConn) (string, error) {
	query := w.statement
	var err error
	if w.check != "" {
		query = w.check
		err = onEach(clients, func(client *pgconn.PgConn) error { return client.Exec(ctx, w.statement).Close() })
	}
	var results []*pgconn.Result
	if err == nil {
		results, err = clients[0].Exec(ctx, query).ReadAll()
	}
	switch {
	case hasCode(err, pgerr.OutOfMemory):
		return string(pgerr.OutOfMemory), nil
	case err != nil:
		return "", err
	case len(results[0].Rows) != 1 || string(results[0].Rows[0][0]) != w.want:
		return "", fmt.Errorf("got %.40q, want %q", results[0].Rows, w.want)
	}
	return "right", nil
}

// onEach does some work on all clients at once.
func onEach(clients []*pgconn.PgConn, work func(*pgconn.PgConn) error) error {
	var group errgroup.Group
	for _, client := range clients {
		group.Go(func() error { return work(client) })
	}
	return group.Wait()
}

func hasCode(err error, code pgerr.Code) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == string(code)
}
