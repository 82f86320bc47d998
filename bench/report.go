package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// report is the outcome of one run.
type report struct {
	title    string
	runs     int
	systems  []string // qserver first
	load     timing
	queries  []timing
	problems []error
}

// timing is one line of the table.
type timing struct {
	name    string
	times   []time.Duration // for each system; zero where it failed
	verdict string
}

func (r *report) String() string {
	header := []string{"Query"}
	for _, name := range r.systems {
		header = append(header, name+" (ms)")
	}
	for _, peer := range r.systems[1:] {
		header = append(header, r.systems[0]+" / "+peer)
	}
	var rows [][]string
	for _, line := range append(slices.Clone(r.queries), r.geometricMean(), r.load) {
		rows = append(rows, line.cells())
	}
	return r.title + ". " + r.method() + "\n\n" + markdownTable(append(header, "Answers"), rows)
}

func (r *report) method() string {
	return fmt.Sprintf("On %d cores (%s/%s): warm, median of %d runs.", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, r.runs)
}

// markdownTable aligns to the right the columns whose first cell is a number.
func markdownTable(header []string, rows [][]string) string {
	rules := slices.Repeat([]string{"---"}, len(header))
	for i, cell := range rows[0] {
		if _, err := strconv.ParseFloat(cell, 64); err == nil {
			rules[i] = "---:"
		}
	}
	var table strings.Builder
	for _, cells := range slices.Concat([][]string{header, rules}, rows) {
		table.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return table.String()
}

func (t timing) cells() []string {
	cells := []string{t.name}
	add := func(format string, dividend, divisor time.Duration) {
		if dividend == 0 || divisor == 0 {
			cells = append(cells, "-")
		} else {
			cells = append(cells, fmt.Sprintf(format, float64(dividend)/float64(divisor)))
		}
	}
	for _, took := range t.times {
		add("%.1f", took, time.Millisecond)
	}
	for _, took := range t.times[1:] {
		add("%.2f", t.times[0], took)
	}
	return append(cells, t.verdict)
}

// geometricMean is zero for a system that failed any query, since leaving that
// query out would flatter it.
func (r *report) geometricMean() timing {
	mean := timing{name: "**geometric mean**"}
	for i := range r.systems {
		logarithms := 0.0
		for _, line := range r.queries {
			logarithms += math.Log(float64(line.times[i]))
		}
		mean.times = append(mean.times, time.Duration(math.Exp(logarithms/float64(len(r.queries)))))
	}
	return mean
}
