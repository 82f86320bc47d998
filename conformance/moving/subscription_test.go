package moving

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

const noErrors = "select apply_error_count + sync_error_count, last_error from pg_stat_subscription_stats join qserver_subscriptions using (subid)"

func (q *target) awaitStreaming() {
	q.t.Helper()
	q.await("select distinct state from qserver_subscriptions", "streaming")
}

func TestFollowingEachKindOfChange(t *testing.T) {
	const tables = `
		create type mood as enum ('sad', 'happy');
		create table keyed (id int generated always as identity primary key, code char(3) unique, body text, m mood[], j json, n numeric(6, 2));
		create table indexed (a text not null, b int not null, c bytea); create unique index ab on indexed (a, b);
		create table twins (a int, j json, body text, f float8);
		create table parent (id int primary key); create table child (id int primary key, parent int references parent);`
	source := newSource(t, tables, `
		alter table keyed alter body set storage external; alter table twins alter body set storage external;
		alter table indexed replica identity using index ab; alter table twins replica identity full;
		insert into keyed (code, body) values ('a', repeat('x', 9000)), ('b', E'tab\t"q"\\ \n,{}'), (null, null);
		insert into twins values (1, '{}', repeat('y', 9000), 0), (1, '{}', repeat('y', 9000), 0), (null, null, null, 'NaN');
		create publication p for all tables`)
	q := newTarget(t, tables, "alter table twins add own int default 7")
	name := q.subscribe(source)
	all := []string{"keyed", "indexed", "(select a, j, body, f from twins)", "parent", "child"}
	q.agree(source, all...)
	for _, change := range []string{
		`update keyed set m = '{sad,happy}', j = '{"a": "\\"}', n = 1.5`,
		"update keyed set id = default where code = 'a'",
		"update keyed set code = 'c' where code = 'a'; update keyed set code = 'a' where code = 'b'; update keyed set code = 'b' where code = 'c'",
		`insert into indexed values ('', 1, '\x00ff'), ('NULL', 2, null), (E'\\N', 3, '')`,
		"update indexed set b = b + 10; delete from indexed where a = ''; update indexed set c = 'x'",
		"update twins set f = '-0' where ctid = (select min(ctid) from twins where a = 1)",
		"insert into twins select * from twins", "delete from twins where ctid = (select min(ctid) from twins where a is null)",
		"update twins set a = 2",
		"insert into parent values (1); insert into child values (1, 1); update child set id = 2",
		"truncate parent cascade; insert into parent values (2); insert into child values (3, 2)",
	} {
		source.run(change)
		q.agree(source, all...)
	}
	q.expect("select distinct own from twins", "7")
	q.expect(noErrors, "0|NULL")
	q.expect("select distinct srsubstate from pg_subscription_rel", "r")
	q.expect("select worker_type, pid in (select pid from pg_stat_activity) from pg_stat_subscription", "apply|t")

	q.run("drop subscription " + name)
	source.expect("select count(*) from pg_replication_slots where database = current_database() and not temporary", "0")
	q.expect("select count(*) from pg_stat_activity where backend_type like 'logical%'", "0")
}

// TestFollowingRandomChanges has many changes meet in each batch, on few rows.
func TestFollowingRandomChanges(t *testing.T) {
	const tables = "create table keyed (k int primary key, v int, body text); create table twins (k int, v int, body text);"
	source := newSource(t, tables, `alter table twins replica identity full; alter table keyed alter body set storage external;
		create table upserted (like keyed including all); create publication p for all tables`)
	q := newTarget(t, tables, "create table upserted (k int, v int, body text) unique key (k)")
	q.subscribe(source)
	q.awaitStreaming()
	random := rand.New(rand.NewPCG(1, 2))
	forms := []string{
		"insert into %[1]s values (%[2]d, %[3]d, repeat('%[3]d', 3000)) on conflict do nothing",
		"insert into %[1]s values (%[2]d, nullif(%[3]d, 0)) on conflict do nothing",
		"update %[1]s set v = %[3]d where ctid = (select min(ctid) from %[1]s where k = %[2]d)",
		"update %[1]s set k = %[3]d where k = %[2]d and not exists (select from %[1]s where k = %[3]d)",
		"delete from %[1]s where ctid = (select min(ctid) from %[1]s where k = %[2]d) and %[3]d >= 0",
	}
	names := []string{"keyed", "twins", "upserted"}
	for range 15 {
		var script []string
		for range 100 {
			script = append(script, fmt.Sprintf(forms[random.IntN(len(forms))], names[random.IntN(3)], random.IntN(5), random.IntN(5)))
		}
		source.run(strings.Join(script, ";"))
		q.agree(source, names...)
	}
	q.expect(noErrors, "0|NULL")
}

func TestFollowingIntoOtherShapes(t *testing.T) {
	source := newSource(t, `
		create table filtered (id int primary key, secret text, v text);
		create table split (day date, id int, v int, primary key (day, id)) partition by range (day);
		create table split_a partition of split for values from ('2024-01-01') to ('2024-02-01');
		create table split_b partition of split for values from ('2024-02-01') to ('2024-03-01');
		create table readings (ts timestamptz primary key, v int);
		insert into filtered select i, 's', 'v' from generate_series(1, 20) i;
		insert into split values ('2024-01-05', 1, 1), ('2024-02-05', 2, 2); insert into readings values ('2024-01-01', 1);
		create publication p for table filtered (id, v) where (id > 10), split, readings`)
	q := newTarget(t, `create table filtered (own text default 'mine', v varchar(9), id bigint primary key);
		create table split (v int, id int, day date); create table audit (id int, op text);
		create table readings (ts timestamptz primary key, v int) auto partition by range (date_trunc(ts, 'day')) ();
		create function audit() returns trigger language plpgsql as
			$$ begin insert into public.audit values (new.id, tg_name || tg_op); return new; end $$;
		create trigger usual after insert or update on filtered for each row execute function audit();
		create trigger replica after update on filtered for each row execute function audit();
		alter table filtered enable replica trigger replica`)
	name := q.subscribe(source)
	check := func() {
		t.Helper()
		q.agree(source, "(select day, id, v from split)", "readings")
		q.await("select id, v from filtered order by id", source.run("select id, v from filtered where id > 10 order by id")...)
	}
	check()
	source.run(`update filtered set id = 30 where id = 1; update filtered set id = 0 where id = 20;
		update filtered set v = 'w' where id = 11; update filtered set v = 'x' where id = 11;
		update split set day = '2024-02-09' where id = 1; update readings set ts = '2024-03-01';
		insert into readings select '2024-02-01'::timestamptz + i * interval '1 hour', i from generate_series(1, 99) i`)
	check()
	q.expect("select * from audit", "11|replicaUPDATE", "11|replicaUPDATE")
	source.run("create table split_c partition of split default", "insert into split values ('2030-01-01', 3, 3)", "update split set v = v + 1")
	check()
	source.run("truncate split")
	check()

	source.run("create table late as select 1 as a; alter publication p add table late", "insert into readings values ('2020-01-01')")
	q.fails("alter subscription "+name+" refresh publication", "42P01")
	q.run("create table late (a int)", "alter subscription "+name+" refresh publication")
	source.run("insert into late values (2)")
	q.agree(source, "late", "readings")
	q.expect(noErrors, "0|NULL")
}

func TestFollowingIntoRollups(t *testing.T) {
	const tables = `create extension hstore; create table tagged (tags hstore primary key, v int);
		create table meter (ts timestamp primary key, kw int);`
	const hourly = " hourly %s as select date_bin('1 hour', ts, '2000-01-01') as hour, sum(kw) from meter group by 1"
	source := newSource(t, tables, "create view"+fmt.Sprintf(hourly, ""), `insert into tagged values ('a=>b', 1);
		insert into meter select '2024-01-01'::timestamp + i * interval '7 minutes', i from generate_series(1, 500) i;
		create publication p for all tables`)
	q := newTarget(t, tables)
	q.subscribe(source)
	q.agree(source, "meter")
	q.run("alter table meter set (auto_partition = 'day')", "create materialized view"+fmt.Sprintf(hourly, "with (continuous)"))
	source.run(`update meter set kw = 0 where kw % 9 = 0; delete from meter where kw between 100 and 150;
		insert into meter values ('2023-01-01', 1); update tagged set v = 2`)
	q.agree(source, "meter", "hourly", "tagged")
	q.expect(noErrors, "0|NULL")
}

func TestErrorsAreShownAndRetried(t *testing.T) {
	source := newSource(t, `create table t (id int primary key); create table stuck as select 1 as a;
		insert into t values (1); create publication p for all tables`)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	q := serve(t, t.TempDir(), []string{"--http", listener.Addr().String()},
		"create table t (id int primary key); create table stuck (a int constraint never check (false))")
	name := q.subscribe(source)
	q.await("select sync_error_count > 1 from pg_stat_subscription_stats", "t")
	source.run("insert into t values (2)")
	q.agree(source, "t")
	q.run("alter table stuck drop constraint never")
	q.agree(source, "stuck")
	q.awaitStreaming()

	q.run("insert into t values (4)", "alter subscription "+name+" disable")
	source.run("insert into t values (3)", "insert into t values (4), (5)", "insert into t values (6)")
	q.run("alter subscription " + name + " enable")
	q.await("select state, last_error like '%duplicate key%' from qserver_subscriptions", "failing|t")
	q.expect("select id from t order by id", "1", "2", "3", "4")
	answer, err := http.Get("http://" + listener.Addr().String() + "/metrics")
	must(t, err)
	defer answer.Body.Close()
	metrics, err := io.ReadAll(answer.Body)
	must(t, err)
	contains(t, string(metrics), `qserver_subscription_state{state="failing"`, `qserver_subscription_errors_total{phase="apply"`, "qserver_subscription_lag_seconds{")

	position := regexp.MustCompile(`finished at (\S+)`).FindStringSubmatch(q.run("select last_error from qserver_subscriptions")[0])[1]
	q.run(fmt.Sprintf("alter subscription %s skip (lsn = '%s')", name, position))
	q.await("select id from t order by id", "1", "2", "3", "4", "6")
	q.await("select subskiplsn from pg_subscription", "0/0")

	q.run("alter subscription " + name + " set (disable_on_error)")
	source.run("alter table t add v int", "insert into t values (7, 7)")
	q.await("select subenabled from pg_subscription", "f")
	q.expect(`select last_error like '%is missing replicated column: "v"%' from qserver_subscriptions`, "t")
	q.run("alter table t add v int", "alter subscription "+name+" enable")
	q.await("select v from t where id = 7", "7")
	q.awaitStreaming()
}

func TestPasswordsAndRights(t *testing.T) {
	source := newSource(t, "create table t (id int primary key); create publication p for all tables")
	c := source.config
	// The server's own environment would complete each of the strings below.
	t.Setenv("PGHOST", c.Host)
	t.Setenv("PGPORT", fmt.Sprint(c.Port))
	t.Setenv("PGUSER", c.User)
	t.Setenv("PGPASSWORD", c.Password)
	q := serve(t, t.TempDir(), []string{"--log-slow", "1ns"}, "create role ann login in role pg_monitor", "create extension pg_stat_statements",
		`create table t (id int primary key, who text default current_user); alter table t owner to ann`)
	create := func(connection string) string {
		return "create subscription s connection '" + connection + "' publication p"
	}
	whole := fmt.Sprintf("host=%s port=%d dbname=%s user=%s password=%s", c.Host, c.Port, c.Database, c.User, c.Password)
	for _, keyword := range []string{"host", "user", "password"} {
		q.fails(create(regexp.MustCompile(keyword+`=\S+`).ReplaceAllString(whole, "")), "08006")
	}
	said := q.fails(create(whole+" sslmode=nonesuch"), "08006") + q.fails(create(whole+"x"), "08006") + q.fails(create("password=a "+c.Password), "42601")

	ann := q.as("ann", "")
	ann.fails(create(whole), "42501")
	name := q.subscribe(source)
	said += strings.Join(ann.run("select query from pg_stat_activity union all select query from pg_stat_statements"), "\n")
	for _, sql := range []string{
		"select subconninfo from pg_subscription", "select s from pg_subscription s", "drop subscription " + name,
		"select subname from pg_subscription where subconninfo > 'a'", "alter subscription " + name + " disable",
	} {
		ann.fails(sql, "42501")
	}
	ann.expect("select subname from pg_subscription", name)
	q.fails("alter subscription "+name+" owner to ann", "42501")

	source.run("insert into t values (1)")
	q.await("select * from t", "1|ann")
	// The table's owner cannot climb back to the worker's role.
	ann.run("alter table t alter who set default set_config('role', 'none', true)")
	source.run("insert into t values (2)")
	q.await(`select last_error like '%cannot set parameter "role"%' from qserver_subscriptions`, "t")
	if said += q.server.Log(); strings.Contains(said, c.Password) {
		t.Errorf("the password is in:\n%s", said)
	}
}

func TestDumpOfSubscription(t *testing.T) {
	const create = `create subscription "S 1" connection 'dbname=d password=''a b''' publication a, "B"
		with (connect = false, slot_name = none, binary, streaming = parallel, origin = none, disable_on_error, synchronous_commit = local);
		comment on subscription "S 1" is 'note'`
	statements := regexp.MustCompile(`(?m)^[A-Z ]+SUBSCRIPTION.*\n`)
	want := strings.Join(statements.FindAllString(newSource(t, create).dump(), -1), "")
	q := newTarget(t, create)
	restored := q.another()
	restored.run(statements.FindAllString(q.dump(), -1)...)
	if got := strings.Join(statements.FindAllString(restored.dump(), -1), ""); got != want || want == "" {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	restored.disconnect()
	q.fails("drop database "+restored.config.Database+" (force)", "55006")
}

func TestImportAndFollow(t *testing.T) {
	source := newSource(t, createAnn, fixture(t, "shop.sql"), fixture(t, "legacy.sql"), `
		create table log (line text); alter table capitals add primary key (name); drop rule quiet on places`)
	folder := t.TempDir()
	output := load(t, "", 0, "--data", folder, "--follow", source.url())
	contains(t, output, "follows the source", "later updates and deletes of public.log", "later children or chunks of public.cities")
	source.run(`insert into log values ('a'); update log set line = line; update capitals set people = 100 where name = 'Albany';
		update places set area = '(2,2),(0,0)'; update customers set email = email || '.'; delete from customers where id = 11;
		insert into "Sales Dept".orders (customer, day) values (10, '2024-05-05')`)

	// A command has the folder to itself, and follows nothing.
	program, err := binary()
	must(t, err)
	printed, _ := execute(t, "", program, "query", "--data", folder, "--format", "csv", "--memory-limit", "256MB",
		"select pg_sleep(0.5); select state, (select count(*) from log) from qserver_subscriptions")
	contains(t, printed, "starting,0")

	q := serve(t, folder, nil)
	q.agree(source, "log", "customers", `"Sales Dept".orders`, "(select id, area from places)", "(select name, people from cities)")
	q.expect(noErrors, "0|NULL")

	// An import that fails leaves nothing on the source.
	const made = "select (select count(*) from pg_publication), count(*) from pg_replication_slots where database = current_database()"
	contains(t, load(t, "", 1, "--to", q.url(), "--follow", source.url()), "already exists")
	source.expect(made, "2|1")
}
