package system

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/function/session"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/charset"
	"qserver/internal/types/datetime"
	"qserver/internal/types/locale"
)

// Setting is a row of pg_settings. Its values are in Unit.
type Setting struct {
	Name, Type, Context, Unit string
	Value, Default, Reset     string
	Min, Max                  float64
	Choices                   []string
}

// Activity is what a connection is doing. Its times are timestamptz words, or 0 for none.
type Activity struct {
	ProcessID                                int32
	Database, User, Application              string
	State, Query, BackendType                string
	Started, TransactionStart, Asked, Change int64
	Client                                   netip.AddrPort
}

// PreparedStatement is a row of pg_prepared_statements.
type PreparedStatement struct {
	Name, Text      string
	Params, Results []*types.Type
	// PreparedAt is a timestamptz word.
	PreparedAt int64
	IsFromSQL  bool
	// Runs counts the uses of the statement's one plan, which is generic.
	Runs int64
}

func serverCatalogs() map[string]producer {
	return map[string]producer{
		"pg_database": databaseRows, "pg_locks": lockRows,
		"pg_settings": settingRows, "pg_stat_activity": activityRows, "pg_prepared_statements": preparedRows,
		"pg_cursors": cursorRows, "pg_stat_database": databaseCountRows,
		"pg_shdescription": sharedDescriptionRows, "pg_statistic_ext": statisticsRows,
		"pg_timezone_names": zoneRows, "pg_timezone_abbrevs": abbreviationRows,
	}
}

func registerServer(r *function.Registry) {
	describe(r, "pg_is_in_recovery", types.Bool, constant(flag(false))).Volatile()
	describe(r, "pg_postmaster_start_time", types.TimestampTZ,
		func(in *Inspector, _ []types.Value) (types.Value, error) {
			return number(in.Server.Started()), nil
		})
	describe(r, "pg_blocking_pids", types.ArrayOf(types.Int4), blockingProcesses, types.Int4).Volatile()
	describe(r, "pg_cancel_backend", types.Bool, signal(false), types.Int4).WithEffects()
	describe(r, "pg_terminate_backend", types.Bool, signal(true), types.Int4, types.Int8).
		WithEffects().Named("pid", "timeout").WithDefaults("0")
	describe(r, "pg_encoding_to_char", types.Name, func(_ *Inspector, args []types.Value) (types.Value, error) {
		return text(charset.NameOf(args[0].Word)), nil
	}, types.Int4)
	describe(r, "pg_char_to_encoding", types.Int4, func(_ *Inspector, args []types.Value) (types.Value, error) {
		return number(charset.Named(args[0].Bytes).Number()), nil
	}, types.Name)
	describe(r, "pg_export_snapshot", types.Text, func(in *Inspector, _ []types.Value) (types.Value, error) {
		name, err := in.Server.ExportSnapshot()
		return text(name), err
	}).Volatile()
	for _, name := range []string{"getdatabaseencoding", "pg_client_encoding"} {
		describe(r, name, types.Name, func(in *Inspector, _ []types.Value) (types.Value, error) {
			encoding, err := in.Context.Session.Setting(either(name == "pg_client_encoding",
				"client_encoding", "server_encoding"))
			return text(encoding), err
		})
	}
	// The one tablespace is the data folder, which PostgreSQL shows as no location.
	describe(r, "pg_tablespace_location", types.Text, constant(text("")), types.Oid)
	describe(r, "pg_database_size", types.Int8, databaseSize, types.Oid).Volatile()
	describe(r, "pg_database_size", types.Int8, func(in *Inspector, args []types.Value) (types.Value, error) {
		id, err := in.findDatabase(args[0].Bytes)
		if err != nil {
			return null, err
		}
		return databaseSize(in, []types.Value{number(id)})
	}, types.Name).Volatile()
}

func signal(terminate bool) describer {
	return func(in *Inspector, args []types.Value) (types.Value, error) {
		if terminate && args[1].Word != 0 {
			return null, pgerr.Unsupported("waiting for a connection to end")
		}
		found, err := in.Server.Signal(int32(args[0].Word), terminate)
		if !found && err == nil {
			in.Context.Session.Notify(pgerr.Notice(pgerr.SeverityWarning, pgerr.Warning,
				"PID %d is not a PostgreSQL backend process", args[0].Word))
		}
		return flag(found), err
	}
}

func (in *Inspector) databaseName() types.Value { return text(in.Context.Session.Identity().Database) }

func (in *Inspector) findDatabase(name string) (types.OID, error) {
	if database := in.Catalog.Database(name); database != nil {
		return database.ID, nil
	}
	return 0, pgerr.New(pgerr.InvalidCatalogName, `database "%s" does not exist`, name)
}

func databaseSize(in *Inspector, args []types.Value) (types.Value, error) {
	database, exists := in.Catalog.Object(idOf(args[0])).(*catalog.Database)
	switch {
	case !exists:
		return null, nil
	case in.rights().Held(database)&privilege.Connect == 0 && !in.rights().Inherits(catalog.ReadAllStats):
		return null, catalog.Denied(database)
	}
	return number(in.Server.DatabaseBytes(database.ID)), nil
}

func databaseRows(in *Inspector, t *table) {
	for d := range catalog.All[*catalog.Database](in.Catalog) {
		t.add(row{
			"oid": number(d.ID), "datname": text(d.Name),
			"datdba": number(in.Catalog.AccessTo(d).Owner), "datacl": in.acl(d),
			"encoding":       number(charset.UTF8.Number()),
			"datlocprovider": number(providerOf(d.Locale)),
			"datcollate":     text(cmp.Or(d.Locale.Collate, locale.Default)),
			"datctype":       text(cmp.Or(d.Locale.CType, locale.Default)),
			"datlocale":      optional(d.Locale.ICU + d.Locale.Builtin),
			"datistemplate":  flag(d.IsTemplate), "datallowconn": flag(!d.RefusesConnections),
			"datconnlimit":  number(d.ConnectionLimit),
			"dattablespace": number(defaultTablespace),
		})
	}
}

func settingRows(in *Inspector, t *table) {
	for _, s := range in.Server.Settings() {
		limit := func(value float64) types.Value {
			shown := either(s.Type == "real", strconv.FormatFloat(value, 'g', 6, 64),
				strconv.FormatFloat(value, 'f', 0, 64))
			return when(s.Type == "integer" || s.Type == "real", text(shown))
		}
		t.add(row{
			"name": text(s.Name), "setting": text(s.Value), "unit": optional(s.Unit),
			"context": text(s.Context), "vartype": text(s.Type),
			"source":  text(either(s.Value != s.Reset, "session", either(s.Value != s.Default, "client", "default"))),
			"min_val": limit(s.Min), "max_val": limit(s.Max), "enumvals": array(s.Choices, text),
			"boot_val": text(s.Default), "reset_val": text(s.Reset), "pending_restart": flag(false),
		})
	}
}

func activityRows(in *Inspector, t *table) {
	instant := func(time int64) types.Value { return when(time != 0, number(time)) }
	for _, a := range in.Server.Activities() {
		database, _ := in.findDatabase(a.Database)
		user, _ := in.roleNamed(a.User)
		isIdle := strings.HasPrefix(a.State, "idle")
		t.add(row{
			"datid": number(database), "datname": text(a.Database),
			"pid": number(a.ProcessID), "usesysid": number(user), "usename": text(a.User),
			"application_name": text(a.Application), "backend_start": instant(a.Started),
			"xact_start":  instant(a.TransactionStart),
			"query_start": instant(a.Asked), "state_change": instant(a.Change),
			"client_addr": session.AddressOf(a.Client), "client_port": session.PortOf(a.Client),
			"state": optional(a.State), "query": text(a.Query),
			"wait_event_type": when(isIdle, text("Client")),
			"wait_event":      when(isIdle, text("ClientRead")), "backend_type": text(a.BackendType),
		})
	}
}

func preparedRows(in *Inspector, t *table) {
	id := func(of *types.Type) types.Value { return number(of.DeclaredOID()) }
	for _, s := range in.Server.Statements() {
		t.add(row{
			"name": text(s.Name), "statement": text(s.Text), "prepare_time": number(s.PreparedAt),
			"from_sql":        flag(s.IsFromSQL),
			"parameter_types": types.ListOf(each(s.Params, id)).Value(), "result_types": array(s.Results, id),
			"generic_plans": number(s.Runs), "custom_plans": number(0),
		})
	}
}

func periodRow(period datetime.Period) row {
	return row{
		"abbrev":     text(period.Abbreviation),
		"utc_offset": types.IntervalValue(0, 0, period.Offset), "is_dst": flag(period.IsDaylight),
	}
}

func zoneRows(in *Inspector, t *table) {
	for _, zone := range datetime.Zones() {
		t.add(periodRow(zone.At(in.Context.Env.TransactionStart)).with(row{"name": text(zone.Name())}))
	}
}

func abbreviationRows(in *Inspector, t *table) {
	all := datetime.Abbreviations()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.add(periodRow(all[name].At(in.Context.Env.TransactionStart)).with(row{
			"abbrev": text(all[name].Abbreviation),
		}))
	}
}
