package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"
)

// population is a kind of object of which a database may have thousands.
type population struct {
	noun string
	// few is the smaller of the two sizes that are compared. The other is ten times that.
	few int
	// create returns the statements that make so many.
	create func(count int) []string
	steps  []growthStep
}

// growthStep is some work whose time is compared between the two sizes.
type growthStep struct {
	name string
	// limit is the greatest ratio that is expected, or 0 if none is set.
	limit float64
	run   func(context.Context, *server) error
}

const (
	// onOne is the limit for work on one object, and onAll that for work on each.
	onOne, onAll = 3, 15
	// leastTimed is for how long a quick step is repeated.
	leastTimed = 200 * time.Millisecond
)

// withManyObjects measures qserver alone on a database of some tables or partitions, and on one of ten times as many.
func withManyObjects(ctx context.Context, o options) error {
	for _, p := range []population{manyTables(), manyPartitions()} {
		few, err := p.measure(ctx, o, p.few)
		if err != nil {
			return err
		}
		many, err := p.measure(ctx, o, 10*p.few)
		if err != nil {
			return err
		}
		var rows [][]string
		for i := range few {
			cell := func(value float64) string { return fmt.Sprintf("%.2f", value) }
			before, after, limit := few[i].value, many[i].value, "-"
			if i < len(p.steps) {
				limit = fmt.Sprint(p.steps[i].limit)
			}
			rows = append(rows, []string{few[i].name, cell(before), cell(after), cell(after / before), limit})
		}
		size := func(count int) string { return fmt.Sprint(count, " ", p.noun) }
		header := []string{"Measure", size(p.few), size(10 * p.few), "Ratio", "Limit"}
		fmt.Println(markdownTable(header, rows))
	}
	return nil
}

func (p population) measure(ctx context.Context, o options, count int) (measures []growth, err error) {
	s, err := startQserverWith(ctx, o, workload{}, "--memory-limit", "1GB")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	log.Println("creating", count, p.noun)
	if err := statements(p.create(count)...)(ctx, s); err != nil {
		return nil, err
	}
	resting, err := measureRest(ctx, s, o.runs)
	if err != nil {
		return nil, err
	}
	for _, step := range p.steps {
		log.Println("running", step.name)
		took, err := step.time(ctx, s, o.runs)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.name, err)
		}
		measures = append(measures, growth{step.name + " (ms)", milliseconds(took)})
	}
	return append(measures, resting...), nil
}

// time returns the median of some runs. A step that is quick gets more.
func (step growthStep) time(ctx context.Context, s *server, runs int) (time.Duration, error) {
	var times []time.Duration
	for first := time.Now(); len(times) < runs || time.Since(first) < leastTimed; {
		began := time.Now()
		if err := step.run(ctx, s); err != nil {
			return 0, err
		}
		times = append(times, time.Since(began))
	}
	return median(times), nil
}

// statements returns a step that runs some SQL. It leaves the database as it found it, but for a few rows.
func statements(list ...string) func(context.Context, *server) error {
	return func(ctx context.Context, s *server) error {
		for _, sql := range list {
			if _, err := s.query(ctx, sql); err != nil {
				return fmt.Errorf("%.80s: %w", strings.TrimSpace(sql), err)
			}
		}
		return nil
	}
}

// program returns a step that runs one of PostgreSQL's clients.
func program(name string, arguments ...string) func(context.Context, *server) error {
	return func(ctx context.Context, s *server) error {
		_, err := printedBy(s.client(ctx, name, arguments...))
		return err
	}
}
