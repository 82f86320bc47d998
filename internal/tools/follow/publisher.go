package follow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/catalog"
	"qserver/internal/engine/conninfo"
	"qserver/internal/engine/ddl/subscription"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// SourceSettings make a PostgreSQL write values so that they read back the same, refuse to leave out rows that a policy
// hides, and let a long copy finish.
var SourceSettings = map[string]string{
	"client_encoding": "UTF8", "DateStyle": "ISO", "IntervalStyle": "postgres", "TimeZone": "UTC",
	"extra_float_digits": "3", "bytea_output": "hex", "lc_monetary": "C", "standard_conforming_strings": "on",
	"search_path": "", "row_security": "off", "statement_timeout": "0", "idle_in_transaction_session_timeout": "0",
}

// driverDefaults has each keyword that pgconn would otherwise take from the environment or from the home folder.
var driverDefaults = conninfo.Settings{
	"host": "", "port": "5432", "dbname": "", "user": "", "password": "", "passfile": "", "connect_timeout": "30",
	"sslmode": "prefer", "sslcert": "", "sslkey": "", "sslpassword": "", "sslcertmode": "allow", "sslrootcert": "",
	"sslsni": "1", "sslnegotiation": "", "channel_binding": "", "require_auth": "", "target_session_attrs": "any",
	"min_protocol_version": "", "max_protocol_version": "",
}

// unsupportedKeywords ask for a protection or a look-up that pgconn lacks. Its other missing keywords only tune.
var unsupportedKeywords = strings.Fields("service sslcrl sslcrldir requirepeer requiressl ssl_max_protocol_version")

// configOf returns how to connect to a publisher, from the subscription's connection string alone.
func configOf(s *catalog.Subscription) (*pgconn.Config, error) {
	given, err := conninfo.Parse(s.Connection)
	if err != nil {
		return nil, err
	}
	for _, keyword := range unsupportedKeywords {
		if given[keyword] != "" {
			return nil, pgerr.Unsupported(`the connection option "%s"`, keyword)
		}
	}
	if given["gssencmode"] == "require" || given["ssl_min_protocol_version"] == "TLSv1.3" {
		return nil, pgerr.Unsupported("requiring GSSAPI encryption or TLS 1.3 of a publisher")
	}
	settings := maps.Clone(driverDefaults)
	for keyword := range settings {
		settings[keyword] = cmp.Or(given[keyword], settings[keyword])
	}
	settings["host"] = cmp.Or(given["host"], given["hostaddr"])
	settings["dbname"] = cmp.Or(given["dbname"], given["user"])
	hosts, addresses := strings.Split(settings["host"], ","), strings.Split(given["hostaddr"], ",")
	if slices.Contains(hosts, "") || settings["user"] == "" {
		return nil, cannotConnect("the connection string must name a host and a user").
			WithHint("Nothing is taken from the server's environment, or from the files of its account.")
	}
	config, err := pgconn.ParseConfig(settings.Pairs())
	if err != nil {
		// The driver's message has the whole string.
		return nil, cannotConnect("the connection string has an invalid value, or names a file that cannot be read")
	}
	if given["hostaddr"] != "" && len(addresses) == len(hosts) {
		config.LookupFunc = func(_ context.Context, host string) ([]string, error) {
			return []string{cmp.Or(addresses[max(slices.Index(hosts, host), 0)], host)}, nil
		}
	}
	config.RuntimeParams = maps.Clone(SourceSettings)
	config.RuntimeParams["replication"] = "database"
	config.RuntimeParams["application_name"] = cmp.Or(given["application_name"], s.Name)
	if given["options"] != "" {
		config.RuntimeParams["options"] = given["options"]
	}
	return config, nil
}

func cannotConnect(reason string) *pgerr.Error {
	return pgerr.New(pgerr.ConnectionFailure, "could not connect to the publisher: %s", reason)
}

// remoteError gives whatever goes wrong at the publisher, or on the way, the one code that isRemote knows.
func remoteError(err error, doing string, args ...any) error {
	if err == nil {
		return nil
	}
	doing = fmt.Sprintf(doing, args...)
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		failure := pgerr.New(pgerr.ConnectionFailure, "could not %s: %s:  %s", doing, sent.Severity, sent.Message)
		failure.Detail, failure.Hint = sent.Detail, sent.Hint
		return failure
	}
	return pgerr.New(pgerr.ConnectionFailure, "could not %s: %v", doing, err)
}

func isRemote(err error) bool { return pgerr.Is(err, pgerr.ConnectionFailure) }

// publisher is a replication connection, which also takes SQL. It implements subscription.Publisher.
type publisher struct {
	ctx          context.Context
	config       *pgconn.Config
	conn         *pgconn.PgConn
	subscription *catalog.Subscription
}

// Connect implements engine.Replicator.
func (*Replicator) Connect(ctx context.Context, s *catalog.Subscription) (subscription.Publisher, error) {
	return dial(ctx, s)
}

func dial(ctx context.Context, s *catalog.Subscription) (*publisher, error) {
	config, err := configOf(s)
	if err != nil {
		return nil, err
	}
	p := &publisher{ctx: ctx, config: config, subscription: s}
	if p.conn, err = pgconn.ConnectConfig(ctx, config); err != nil {
		return nil, p.failure(err, "connect to the publisher")
	}
	return p, nil
}

func (p *publisher) failure(err error, doing string, args ...any) error {
	if err != nil && p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	return remoteError(err, doing, args...)
}

func (p *publisher) Close() { _ = p.conn.Close(p.ctx) } // The publisher undoes what is unfinished either way.

func (p *publisher) version() int {
	major, _, _ := strings.Cut(p.conn.ParameterStatus("server_version"), ".")
	number, _ := strconv.Atoi(strings.TrimRightFunc(major, func(r rune) bool { return r < '0' || r > '9' }))
	return number
}

// query returns the rows of a command.
func (p *publisher) query(sql string) ([][][]byte, error) {
	results, err := p.conn.Exec(p.ctx, sql).ReadAll()
	if err != nil || len(results) == 0 {
		return nil, err
	}
	return results[0].Rows, nil
}

// alwaysQuoted is for replication commands, whose keywords are not SQL's.
func alwaysQuoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (p *publisher) slot() string { return alwaysQuoted(p.subscription.Slot) }

func (p *publisher) CreateSlot() error {
	options := "NOEXPORT_SNAPSHOT"
	if p.subscription.Failover {
		options = "(SNAPSHOT 'nothing', FAILOVER)"
	}
	_, err := p.query("CREATE_REPLICATION_SLOT " + p.slot() + " LOGICAL pgoutput " + options)
	return p.failure(err, "create replication slot %s", p.slot())
}

func (p *publisher) AlterSlot() error {
	_, err := p.query(fmt.Sprintf("ALTER_REPLICATION_SLOT %s (FAILOVER %t)", p.slot(), p.subscription.Failover))
	return p.failure(err, "alter replication slot %s", p.slot())
}

func (p *publisher) DropSlot() error {
	_, err := p.query("DROP_REPLICATION_SLOT " + p.slot() + " WAIT")
	return p.failure(err, "drop replication slot %s on publisher", p.slot())
}

func (p *publisher) publications() string {
	return strings.Join(lists.Map(p.subscription.Publications, parser.QuoteLiteral), ", ")
}

func (p *publisher) MissingPublications() ([]string, error) {
	rows, err := p.query("SELECT name FROM unnest(ARRAY[" + p.publications() + "]) name " +
		"WHERE NOT EXISTS (SELECT FROM pg_publication WHERE pubname = name)")
	names := lists.Map(rows, func(row [][]byte) string { return string(row[0]) })
	return names, p.failure(err, "receive list of publications from the publisher")
}

// published is what the subscription's publications say of one table.
type published struct {
	// Lineage has the table's name, and then its ancestors'.
	Lineage       []catalog.PublishedName
	IsPartitioned bool
	IsPartition   bool
	Columns       []string
	// Filter is empty if all rows are published.
	Filter string
}

// publishedQuery reads column lists and row filters through JSON, since publishers before 15 have no such columns.
const publishedQuery = `
SELECT json_build_object('Lineage', (
		WITH RECURSIVE up(id, depth) AS (
			SELECT c.oid, 0
			UNION ALL SELECT inhparent, depth + 1 FROM up JOIN pg_inherits ON inhrelid = id AND inhseqno = 1)
		SELECT json_agg(json_build_object('schema', nspname, 'name', relname) ORDER BY depth)
		FROM up JOIN pg_class a ON a.oid = id JOIN pg_namespace an ON an.oid = a.relnamespace),
	'IsPartitioned', c.relkind = 'p', 'IsPartition', c.relispartition, 'Filter', to_jsonb(t) ->> 'rowfilter',
	'Columns', ARRAY(
		SELECT attname FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
		AND coalesce(to_jsonb(t) -> 'attnames' ? attname::text, true)
		AND (coalesce(to_jsonb(a) ->> 'attgenerated', '') = '' OR current_setting('server_version_num')::int >= 180000)
		ORDER BY attnum))
FROM pg_publication_tables t JOIN pg_namespace n ON n.nspname = t.schemaname
JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = t.tablename
WHERE t.pubname IN (%s) ORDER BY t.schemaname, t.tablename`

// published returns each table once, however many publications have it or the partitioned table above it.
func (p *publisher) published() ([]*published, error) {
	const doing = "receive list of replicated tables from the publisher"
	rows, err := p.query(fmt.Sprintf(publishedQuery, p.publications()))
	if err != nil {
		return nil, p.failure(err, doing)
	}
	var tables []*published
	byName := map[catalog.PublishedName]*published{}
	for _, row := range rows {
		table := new(published)
		if err := json.Unmarshal(row[0], table); err != nil {
			return nil, p.failure(err, doing)
		}
		switch earlier := byName[table.Lineage[0]]; {
		case earlier == nil:
			byName[table.Lineage[0]], tables = table, append(tables, table)
		case !slices.Equal(earlier.Columns, table.Columns):
			return nil, pgerr.New(pgerr.FeatureNotSupported,
				`cannot use different column lists for table "%s" in different publications`, table.Lineage[0])
		case earlier.Filter == "" || table.Filter == "":
			earlier.Filter = ""
		default:
			earlier.Filter += " OR " + table.Filter
		}
	}
	return slices.DeleteFunc(tables, func(table *published) bool {
		return table.IsPartition &&
			slices.ContainsFunc(table.Lineage[1:], func(name catalog.PublishedName) bool { return byName[name] != nil })
	}), nil
}

func (p *publisher) Tables() ([][]catalog.PublishedName, error) {
	tables, err := p.published()
	return lists.Map(tables, func(table *published) []catalog.PublishedName { return table.Lineage }), err
}

func findPublished(tables []*published, name catalog.PublishedName) *published {
	if at := slices.IndexFunc(tables, func(table *published) bool { return table.Lineage[0] == name }); at >= 0 {
		return tables[at]
	}
	return nil
}
