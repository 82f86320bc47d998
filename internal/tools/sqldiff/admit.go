package sqldiff

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/lists"
)

// Refusal is the error for a statement that a Sandbox will not run.
type Refusal struct {
	Line   int
	Reason string
}

func (r Refusal) Error() string { return fmt.Sprintf("%d: refused, because %s", r.Line, r.Reason) }

// Admit refuses a script that a rollback might not undo. For any other, it puts
// what the database already holds out of the script's reach, and an empty schema in its way.
func (s *Sandbox) Admit(ctx context.Context, script Script) error {
	volatile, err := s.column(ctx,
		`select proname from pg_catalog.pg_proc where provolatile = 'v' and pronamespace = 'pg_catalog'::regnamespace`)
	if err != nil {
		return err
	}
	volatile = slices.DeleteFunc(volatile, func(name string) bool { return slices.Contains(harmlessFunctions, name) })
	for _, statement := range script {
		if reason := lastingEffect(scan(statement.ForOracle().SQL), volatile); reason != "" {
			return Refusal{statement.Line, reason}
		}
	}
	if err := s.hideSchemas(ctx, script); err != nil {
		return err
	}
	return s.commit(ctx)
}

// column runs a query of the sandbox's own that has one column.
func (s *Sandbox) column(ctx context.Context, query string) (values []string, err error) {
	rows, err := s.administer(ctx, query)
	for _, row := range rows {
		values = append(values, row[0].Text)
	}
	return values, err
}

// harmlessFunctions are the volatile ones whose effects end with the connection, or
// touch only the script's own objects. The rest signal processes, write files and the like.
var harmlessFunctions = []string{
	"random", "random_normal", "setseed", "gen_random_uuid", "array_sample", "array_shuffle", "bernoulli", "system",
	"clock_timestamp", "timeofday", "pg_sleep", "pg_sleep_for", "pg_sleep_until", "set_config", "current_query",
	"nextval", "currval", "lastval", "setval", "pg_sequence_last_value", "pg_is_in_recovery",
	"pg_relation_size", "pg_table_size", "pg_indexes_size", "pg_total_relation_size", "pg_database_size",
	"pg_partition_tree", "pg_partition_ancestors",
}

// serverObjects are those that live outside the database's own transactions, or run foreign code.
var serverObjects = []string{
	"database", "tablespace", "system", "subscription", "extension",
	"server", "foreign", "event trigger", "owned", "table all", "index all",
}

var calledName = regexp.MustCompile(`(\w+)"?\s*\(`)

// lastingEffect says why a rollback might not undo the statement, or gives "".
func lastingEffect(tokens, refusedFunctions []string) string {
	terms := topLevel(tokens)
	defines := startsWith(terms, "create", "alter", "drop", "reassign")
	isRoutine := startsWith(terms, "create function", "create procedure",
		"create or replace function", "create or replace procedure")
	switch {
	case startsWith(terms, "do", "call", "load"),
		isRoutine && holds(terms, "language") && !holds(terms, "language sql", "language 'sql'", "language plpgsql"):
		return "it runs code that could do anything"
	case startsWith(terms, "prepare transaction", "commit prepared", "rollback prepared"):
		return "a prepared transaction outlives the connection"
	case defines && startsWith(terms[1:], serverObjects...):
		return "it reaches beyond the script's own objects"
	case startsWith(terms, "copy") && !holds(terms, "from stdin", "to stdout"):
		return "it uses a file or program of the server; use STDIN or STDOUT"
	case startsWith(terms, "create") && holds(terms, "on commit drop", "on commit delete"):
		return "ON COMMIT needs a real commit"
	}
	if !isRoutine { // whose body is a string
		tokens = lists.Without(tokens, func(token string) bool {
			return strings.HasSuffix(token, "'") || token[0] == '$'
		})
	}
	for _, call := range calledName.FindAllStringSubmatch(strings.ToLower(strings.Join(tokens, " ")), -1) {
		if slices.Contains(refusedFunctions, call[1]) {
			return "a rollback may not undo what " + call[1] + "() does"
		}
	}
	return ""
}

// usesSearchPath matches what could show the search path, or lead back to the default one.
var usesSearchPath = regexp.MustCompile(`(?i)search_path|current_schema|\bset\s+(local\s+|session\s+)?schema\b|\breset\s+all\b`)

// hideSchemas renames each schema that the script could reach, which no other connection
// sees. A script that cannot reach public gets a scratch schema, and public is left alone.
func (s *Sandbox) hideSchemas(ctx context.Context, script Script) error {
	schemas, err := s.column(ctx,
		`select nspname from pg_catalog.pg_namespace where nspname !~ '^pg_|^information_schema$'`)
	if err != nil {
		return err
	}
	byDefault := []string{"public", s.conn.wire.ParameterStatus("session_authorization")}
	needsPublic := firstMatch(script, usesSearchPath)
	if needsPublic == nil {
		needsPublic = firstMatch(script, schemaMention("public"))
	}
	for _, schema := range schemas {
		cause := firstMatch(script, schemaMention(schema))
		if cause == nil && slices.Contains(byDefault, schema) {
			cause = needsPublic
		}
		if cause == nil {
			continue
		}
		_, err := s.administer(ctx, `alter schema "`+strings.ReplaceAll(schema, `"`, `""`)+`" rename to `+ScratchName())
		if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
			return Refusal{
				cause.Line, fmt.Sprintf("it could reach the existing schema %q, which cannot be set aside: %s",
					schema, reported.Message),
			}
		} else if err != nil {
			return err
		}
	}
	create := "create schema public"
	if needsPublic == nil {
		create = fmt.Sprintf("create schema %s; set search_path = %[1]s", ScratchName())
	}
	_, err = s.administer(ctx, create)
	return err
}

// schemaMention matches a name before a dot, or in a statement about schemas. It looks
// inside strings too, for the sake of nextval('name.sequence').
func schemaMention(name string) *regexp.Regexp {
	const edge = `[^\pL\w$]`
	quoted := regexp.QuoteMeta(strings.ReplaceAll(strings.ToValidUTF8(name, ""), `"`, `""`))
	return regexp.MustCompile(`(?is)` + edge + quoted +
		`"?\s*(\.|/\*|--)|(schema|search_path)\b.*` + edge + quoted + `(` + edge + `|$)`)
}

func firstMatch(script Script, pattern *regexp.Regexp) *Statement {
	for i, statement := range script {
		if pattern.MatchString(statement.ForOracle().SQL) {
			return &script[i]
		}
	}
	return nil
}
