package engine

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"qserver/internal/pgerr"
)

func twoVisitors(t *testing.T) (first, second *recorder) {
	e := openEngine(t, Config{})
	first, second = connect(t, e), connect(t, e)
	first.run(`create table visits (city text, day int, n int) unique key (city, day) auto partition by list (city) ();
		insert into visits values ('Oslo', 1, 1)`)
	return first, second
}

func TestWritersOfOneNewValueShareAPartition(t *testing.T) {
	for _, ending := range []string{"commit", "rollback"} {
		first, second := twoVisitors(t)
		first.run("begin; insert into visits values ('Rome', 1, 1)")
		second.run("insert into visits values ('Oslo', 2, 1), ('Lima', 1, 1)", "INSERT 0 2")
		second.stdin = strings.NewReader("Rome\t1\t5\n")
		finish := second.startWaiting("copy visits from stdin")
		first.run(ending)
		second.ok(finish(), "COPY 1")
		first.run("select tableoid::regclass, n from visits where city = 'Rome'", `"visits_pRome"|5`, "SELECT 1")
	}
}

func TestManyWritersMakeEachPartitionOnce(t *testing.T) {
	const writers, cities = 6, 20
	e := openEngine(t, Config{})
	c := connect(t, e)
	c.run("create table visits (city int, writer int) auto partition by list (city) ()")
	var group sync.WaitGroup
	for writer := range writers {
		own := connect(t, e)
		group.Go(func() {
			for i := range cities {
				if err := own.Query(fmt.Sprintf("insert into visits values (%d, %d)", (i+writer/2)%cities, writer)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	c.run("select count(*), count(distinct tableoid) from visits", fmt.Sprintf("%d|%d", writers*cities, cities), "SELECT 1")
}

func TestOverwriteIsAtomicAndKeepsWritersOut(t *testing.T) {
	first, second := twoVisitors(t)
	first.run("begin; insert into visits values ('Rome', 1, 1)")
	finish := second.startWaiting("begin; insert overwrite table visits values ('Oslo', 9, 9)")
	first.run("commit")
	second.ok(finish())
	first.run("select city, n from visits order by 1", "Oslo|1", "Rome|1", "SELECT 2")
	finish = first.startWaiting("insert into visits values ('Lima', 1, 1)")
	second.run("commit")
	first.ok(finish())
	first.run("select city, n from visits order by 1", "Lima|1", "Oslo|9", "SELECT 2")
}

func TestNewPartitionChangesWhatASerializableTransactionRead(t *testing.T) {
	first, second := twoVisitors(t)
	first.run("begin isolation level serializable; select count(*) from visits where city = 'Rome'")
	second.run("insert into visits values ('Rome', 1, 1)")
	first.run("insert into visits values ('Lima', 1, 1)")
	first.fails(first.Query("commit"), pgerr.SerializationFailure)
}

func TestRowsThatLeaveTheDefaultPartitionAreNeverLost(t *testing.T) {
	first, second := twoVisitors(t)
	first.run("create table sales (region text) partition by list (region) (partition default); insert into sales values ('it')")
	second.run("begin isolation level repeatable read; select from sales")
	first.run("alter table sales add partition south values in ('it')")
	second.run("select count(*) from sales where region = 'it'; commit", "1", "SELECT 1", "COMMIT")

	first.run("begin; insert into sales values ('es')")
	finish := second.startWaiting("begin; alter table sales add partition west values in ('es')")
	first.run("commit")
	second.ok(finish())
	finish = first.startWaiting("insert into sales values ('es')")
	second.run("commit")
	first.ok(finish())
	first.run("select count(*) from sales partition (west)", "2", "SELECT 1")
}

func BenchmarkAutoPartitions(b *testing.B) {
	for b.Loop() {
		c := connect(b, openEngine(b, Config{}))
		c.run("create table t (k int, v int check (v > 0)) unique key (k) auto partition by list (k) ()")
		c.run("insert into t select i, i from generate_series(1, 10000) i", "INSERT 0 10000")
	}
}
