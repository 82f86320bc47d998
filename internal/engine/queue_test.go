package engine

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Whatever becomes of a queue, a worker gets its first jobs, less those that another has locked.
func TestSkipLockedGivesTheFirstFreeJobs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for _, queue := range []struct{ index, where, order string }{
		{"(id) where not done", "not done", "id"},
		{"(done, id)", "done = false", "id desc"},
		{"(rank, id)", "not done and rank <= 5", "rank, id"},
		{"(done, rank, id)", "not done", "rank desc, id desc"},
		{"(tag, id)", "done = false", "tag nulls first, id"},
		{"(rank desc, id)", "not done", "rank desc, id"},
		{"(tag)", "not done", "rank + 0, id"},
	} {
		e := openEngine(t, Config{})
		worker, slow := connect(t, e), connect(t, e)
		worker.run(`create table jobs (id int primary key, done bool, rank int, tag text); set enable_seqscan = off;
			insert into jobs select i, false, nullif(i % 9, 8), nullif(i % 3, 0) from generate_series(1, 9000) i;
			create index on jobs ` + queue.index)
		rows := func(s *recorder, format string, args ...any) []string {
			if err := s.Query(fmt.Sprintf(format, args...)); err != nil {
				t.Fatal(err)
			}
			lines := s.lines[:len(s.lines)-1]
			s.lines = nil
			return lines
		}
		take := "select id from jobs where " + queue.where + " order by " + queue.order +
			" limit %d for update skip locked"
		locked, finished, added := []string{"0"}, []string{"0"}, 9000
		free := func() string { return "id not in (" + strings.Join(locked, ",") + ")" }
		for range 120 {
			if worker.Status() == Idle && random.IntN(4) == 0 {
				worker.run("begin")
			}
			switch random.IntN(14) {
			case 0:
				slow.run("begin")
				locked = append(locked, rows(slow, take, 1+random.IntN(120))...)
			case 1:
				slow.run("rollback")
				locked = locked[:1]
			case 2:
				worker.run(fmt.Sprintf("update jobs set done = false where id = %s and %s", pick(finished...), free()))
			case 3:
				worker.run(fmt.Sprintf("update jobs set %s where id %% 500 = %d and %s",
					pick("rank = null", "rank = 0", "rank = 9", "tag = null", "tag = '0'"), random.IntN(500), free()))
			case 4:
				count := 1 + random.IntN(2)*300
				worker.run(fmt.Sprintf("insert into jobs select %si, false, 0 from generate_series(%d, %d) i",
					pick("", "-"), added+1, added+count))
				added += count
			case 5:
				worker.run(pick("commit", "rollback"))
				worker.run(pick("vacuum", "select"))
			}
			count := 1 + random.IntN(40)
			want := rows(worker, "select id from (select * from jobs offset 0) j where %s and %s order by %s limit %d",
				queue.where, free(), queue.order, count)
			if got := rows(worker, take, count); !slices.Equal(got, want) {
				t.Fatalf("%v: got the jobs %v, want %v", queue, got, want)
			}
			finished = append(finished, want...)
			worker.run(pick("delete from jobs", "update jobs set done = true", "update jobs set done = true") +
				" where id in (" + strings.Join(append(want, "0"), ",") + ")")
		}
	}
}

func TestAWorkerDoesNotWalkOverFinishedJobs(t *testing.T) {
	const take = "select id from jobs where state = 'new' order by id limit %d for update skip locked"
	blocksRead := regexp.MustCompile(`Blocks: read=(\d+)`)
	for _, finish := range []string{"update jobs set state = 'done'", "delete from jobs"} {
		worker, slow := twoSessions(t)
		worker.run(`create table jobs (id int primary key, state text);
			insert into jobs select i, 'new' from generate_series(1, 100000) i`)
		slow.run("begin;" + fmt.Sprintf(take, 1))
		for range 6 {
			worker.run(fmt.Sprintf("%s where id in ("+take+")", finish, 2000))
		}
		err := worker.Query("explain (analyze, buffers) " + fmt.Sprintf(take, 1))
		match := blocksRead.FindStringSubmatch(strings.Join(worker.lines, "\n"))
		if match == nil {
			t.Fatalf("got %q and the error %v", worker.lines, err)
		}
		if read, _ := strconv.Atoi(match[1]); read > 3 {
			t.Errorf("after %s: %q", finish, worker.lines)
		}
		worker.lines = nil
		worker.run(fmt.Sprintf(take, 1), "12002", "SELECT 1")
	}
}
