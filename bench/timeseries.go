package main

import (
	"bufio"
	"context"
	_ "embed" // for the SQL of the time series
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

var (
	//go:embed timeseries/schema.sql
	timeSeriesSchema string
	//go:embed timeseries/queries.sql
	timeSeriesQueries string
	//go:embed timeseries/duckdb.sql
	timeSeriesDuckDB string
)

// The sizes of the time series at scale 1.
const (
	devices     = 500
	readings    = 5_000_000
	joinedRows  = 2_000_000
	jsonEvents  = 1_000_000
	readingStep = 30 * time.Second
)

// timeSeries has FILL and json_tuple beside DuckDB's best equivalents. Each query
// ends in an aggregate, so that sending rows is no part of its time.
func timeSeries(ctx context.Context, o options) (w workload, err error) {
	if slices.Contains(o.peers, "postgres") {
		return w, errors.New("PostgreSQL has no FILL: run the time series with --peers duckdb")
	}
	w = workload{title: "Time series", schema: timeSeriesSchema, data: o.data}
	if w.queries, err = chooseQueries(timeSeriesQueries, o.queries); err != nil {
		return w, err
	}
	w.reword(duckDBName, timeSeriesDuckDB)
	if w.data == "" {
		w.data, err = cachedData(ctx, "timeseries-"+strconv.Itoa(o.scale), func(_, folder string) error {
			return generateTimeSeries(folder, o.scale)
		})
	}
	return w, err
}

func generateTimeSeries(folder string, scale int) error {
	random := rand.New(rand.NewPCG(1, 2))
	// Each side has half of its IDs in common with the other, in no order.
	side := func(first int) func(io.Writer) {
		return func(out io.Writer) {
			for _, id := range random.Perm(scale * joinedRows) {
				fmt.Fprintf(out, "%d,%d\n", 7*(first+id), random.IntN(10_000))
			}
		}
	}
	return errors.Join(
		writeTable(folder, "readings", func(out io.Writer) { writeReadings(out, random, scale*readings) }),
		writeTable(folder, "shipped", side(0)),
		writeTable(folder, "billed", side(scale*joinedRows/2)),
		writeTable(folder, "events", func(out io.Writer) { writeEvents(out, random, scale*jsonEvents) }),
	)
}

func writeTable(folder, table string, write func(io.Writer)) error {
	file, err := os.Create(filepath.Join(folder, table+".csv"))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	write(out)
	return errors.Join(out.Flush(), file.Close())
}

// writeReadings writes in time order. Devices fall silent for some minutes, and one value in five is NULL.
func writeReadings(out io.Writer, random *rand.Rand, rows int) {
	measure := func(low, high float64) string {
		if random.IntN(5) == 0 {
			return ""
		}
		return strconv.FormatFloat(low+random.Float64()*(high-low), 'f', 2, 64)
	}
	silentFor := make([]int, devices)
	for at := time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC); rows > 0; at = at.Add(readingStep) {
		stamp := at.Format(time.DateTime)
		for device := 0; device < devices && rows > 0; device++ {
			if random.IntN(100) == 0 {
				silentFor[device] = random.IntN(20)
			}
			silentFor[device]--
			if silentFor[device] < 0 {
				fmt.Fprintf(out, "%s,sensor-%03d,%s,%s\n", stamp, device, measure(-10, 35), measure(20, 95))
				rows--
			}
		}
	}
}

func writeEvents(out io.Writer, random *rand.Rand, rows int) {
	for id := range rows {
		fmt.Fprintf(out,
			`%d,"{""user"":""user-%d"",""agent"":""client/%d.%d (linux; x86_64)"",""tags"":[""web"",""eu"",%d],""ms"":%d,""geo"":{""lat"":%.4f,""lon"":%.4f},""path"":""/items/%d""}"`+"\n",
			id, random.IntN(20_000), random.IntN(9), random.IntN(30), random.IntN(100),
			random.IntN(900), 90*random.Float64(), 180*random.Float64(), random.IntN(100_000))
	}
}
