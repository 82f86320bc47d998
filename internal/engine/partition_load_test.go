package engine

import (
	"fmt"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

const scatteredTable = `create table t (n int not null, k int, word text check (word <> 'bad'), unique (k, n))
	partition by list (k) with (auto_partition = true)`

// With little memory the rows go through the disk, and storage writes while they still come.
func TestScatteredLoadKeepsOrderInEachPartition(t *testing.T) {
	for _, limit := range []int64{0, 16 << 20} {
		s := connect(t, openEngine(t, Config{MemoryLimit: limit}))
		s.run(scatteredTable)
		// The last rows do not scatter, and must not overtake those that are held.
		s.run(`insert into t select n, case when n > 140000 then 7 else n % 200 end, 'w' || n
			from generate_series(1, 150000) n`, "INSERT 0 150000")
		wantValue(s, "select concat_ws(' ', count(*), sum(n), count(distinct tableoid)) from t where word = 'w' || n",
			"150000 11250075000 200")
		wantValue(s, "select array_agg(n) = array_agg(n order by n) from t_p7", "t")
		s.run(`insert into t select n, n % 200, 'new' from generate_series(100001, 160000) n
			on conflict (k, n) do update set word = 'again'`, "INSERT 0 60000")
		wantValue(s, "select count(*) from t where word = 'again'", "40050")
	}
}

func TestBadRowOfScatteredCopyNamesItsLine(t *testing.T) {
	s := connect(t, openEngine(t, Config{}))
	s.run(scatteredTable)
	for bad, code := range map[string]pgerr.Code{
		"1,1,x": pgerr.UniqueViolation, ",1,x": pgerr.NotNullViolation, "0,1,bad": pgerr.CheckViolation,
	} {
		var data strings.Builder
		data.WriteString("n,k,word\n-1,1,\"two\nlines\"\n")
		for n := 1; n <= 40_000; n++ {
			if fmt.Fprintf(&data, "%d,%d,x\n", n, n%50); n == 30_000 {
				fmt.Fprintln(&data, bad)
			}
		}
		s.stdin = strings.NewReader(data.String())
		if err := s.fails(s.Query("copy t from stdin (format csv, header)"), code); err.Context != "COPY t, line 30004" {
			t.Errorf("%s: the context is %q", bad, err.Context)
		}
		wantValue(s, "select count(*) from t", "0")
	}
}
