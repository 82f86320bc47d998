package main

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"qserver/internal/tools/sqldiff"
)

func TestQueriesAreChosenByNumber(t *testing.T) {
	if all, err := chooseQueries(tpchQueries, nil); err != nil || len(all) != 22 {
		t.Errorf("found %d queries, want 22: %v", len(all), err)
	}
	if chosen, err := chooseQueries(tpchQueries, []int{12}); err != nil || chosen[0].name != "q12" {
		t.Errorf("query 12 is %v: %v", chosen, err)
	}
	if _, err := chooseQueries(tpchQueries, []int{23}); err == nil {
		t.Error("query 23 was accepted")
	}
}

func TestUntypedAnswersAreComparedAsNumbers(t *testing.T) {
	ours := sqldiff.Result{Columns: []sqldiff.Column{{Name: "avg", Type: "numeric"}}, Rows: []sqldiff.Row{{{Text: "0.33333333333333333333"}}}}
	for text, same := range map[string]bool{"0.3333333333333333": true, "0.3333334": false} {
		peer := sqldiff.Result{Rows: []sqldiff.Row{{{Text: text}}}}
		if difference := compareAnswers("select x", peer, ours); (difference == nil) != same {
			t.Errorf("%s: got the difference %v", text, difference)
		}
	}
}

func TestAFailedQueryLeavesNoMean(t *testing.T) {
	const ms = time.Millisecond
	r := report{
		systems: []string{"qserver", "a", "b"},
		load:    timing{times: []time.Duration{ms, ms, ms}},
		queries: []timing{{times: []time.Duration{2 * ms, ms, ms}}, {times: []time.Duration{8 * ms, 4 * ms, 0}}},
	}
	if want := "| **geometric mean** | 4.0 | 2.0 | - | 2.00 | - |"; !strings.Contains(r.String(), want) {
		t.Errorf("want the line %s in:\n%s", want, &r)
	}
}

func TestChartShowsALossAsLargeAsAWin(t *testing.T) {
	const ms = time.Millisecond
	r := report{
		title: "a < b", systems: []string{"qserver", "peer"}, load: timing{times: []time.Duration{ms, ms}},
		queries: []timing{{name: "win", times: []time.Duration{ms, 3 * ms}}, {name: "loss", times: []time.Duration{3 * ms, ms}}},
	}
	var chart struct {
		Bars []struct {
			Width string `xml:"width,attr"`
			Fill  string `xml:"fill,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(r.chart("peer")), &chart); err != nil {
		t.Fatal(err)
	}
	if win, loss := chart.Bars[1], chart.Bars[2]; win.Width != loss.Width || win.Fill != winColour || loss.Fill != lossColour {
		t.Errorf("the bars are %v and %v", win, loss)
	}
}

func TestTheMeanIsOverEachQuerysFasterPeer(t *testing.T) {
	const ms = time.Millisecond
	r := report{
		systems: []string{"qserver", "a", "b"}, againstFastest: true, load: timing{times: []time.Duration{ms, ms, ms}},
		queries: []timing{{times: []time.Duration{ms, 16 * ms, ms}}, {times: []time.Duration{ms, 4 * ms, 0}}},
	}
	if want := "| **geometric mean** | 1.00 | 8.00 | - | 0.50 |"; !strings.Contains(r.String(), want) {
		t.Errorf("want the line %s in:\n%s", want, &r)
	}
}

// The queries have one right answer only if no device has two readings of one time.
func TestTheFleetHasLateRowsAndNoTies(t *testing.T) {
	const readings = 200_000
	var (
		last              = map[int]int64{}
		latest            int64
		rows, late, ended int
	)
	for r := range fleetReadings(historyStart(readings), historyEnd) {
		if r.second <= last[r.device] {
			t.Fatalf("device %d reports %d after %d", r.device, r.second, last[r.device])
		}
		if rows++; r.second < latest-reportPeriod {
			late++
		}
		last[r.device], latest = r.second, max(latest, r.second)
	}
	for device := retiredShare; device <= fleetDevices; device += retiredShare {
		if last[device] < historyEnd-2*reportPeriod {
			ended++
		}
	}
	if rows < readings || late == 0 || late > rows/20 || ended < 10 {
		t.Errorf("%d rows, of which %d are late; %d devices are retired", rows, late, ended)
	}
}
