package main

import (
	"cmp"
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
	// againstFastest shows one ratio, to the faster peer, in place of one for each.
	againstFastest bool
}

// timing is one line of the table.
type timing struct {
	name    string
	times   []time.Duration // for each system; zero where it failed
	verdict string
	// fastest is set in the mean, where it is the mean of each query's faster peer.
	fastest time.Duration
}

func (r *report) String() string {
	header := []string{"Query"}
	for _, name := range r.systems {
		header = append(header, name+" (ms)")
	}
	peers, lines := r.systems[1:], append(slices.Clone(r.queries), r.geometricMean(), r.load)
	if r.againstFastest {
		peers = []string{"faster peer"}
	}
	for _, peer := range peers {
		header = append(header, r.systems[0]+" / "+peer)
	}
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, line.cells(r.againstFastest))
	}
	return r.title + ". " + r.method() + "\n\n" + markdownTable(append(header, "Answers"), rows)
}

func (r *report) method() string {
	return fmt.Sprintf("On %d cores (%s/%s): warm, median of %d runs.",
		runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, r.runs)
}

// markdownTable aligns to the right the columns whose first cell is a number.
func markdownTable(header []string, rows [][]string) string {
	rules := slices.Repeat([]string{"---"}, len(header))
	for i, cell := range rows[0] {
		if _, err := strconv.ParseFloat(cell, 64); err == nil || cell == "-" {
			rules[i] = "---:"
		}
	}
	var table strings.Builder
	for _, cells := range slices.Concat([][]string{header, rules}, rows) {
		table.WriteString("| " + strings.Join(cells, " | ") + " |\n")
	}
	return table.String()
}

// fastestPeer is zero if no peer has a time.
func (t timing) fastestPeer() (fastest time.Duration) {
	for _, took := range t.times[1:] {
		if took > 0 && (fastest == 0 || took < fastest) {
			fastest = took
		}
	}
	return fastest
}

func (t timing) cells(againstFastest bool) []string {
	format, peers := "%.1f", t.times[1:]
	if againstFastest {
		format, peers = "%.2f", []time.Duration{cmp.Or(t.fastest, t.fastestPeer())}
	}
	cells := []string{t.name}
	add := func(format string, dividend, divisor time.Duration) {
		if dividend == 0 || divisor == 0 {
			cells = append(cells, "-")
		} else {
			cells = append(cells, fmt.Sprintf(format, float64(dividend)/float64(divisor)))
		}
	}
	for _, took := range t.times {
		add(format, took, time.Millisecond)
	}
	for _, took := range peers {
		add("%.2f", t.times[0], took)
	}
	return append(cells, t.verdict)
}

// geometricMean is zero for a system that failed any query, since leaving that
// query out would flatter it.
func (r *report) geometricMean() timing {
	meanOf := func(timeOf func(timing) time.Duration) time.Duration {
		logarithms := 0.0
		for _, line := range r.queries {
			logarithms += math.Log(float64(timeOf(line)))
		}
		return time.Duration(math.Exp(logarithms / float64(len(r.queries))))
	}
	mean := timing{name: "**geometric mean**", fastest: meanOf(timing.fastestPeer)}
	for i := range r.systems {
		mean.times = append(mean.times, meanOf(func(line timing) time.Duration { return line.times[i] }))
	}
	return mean
}
