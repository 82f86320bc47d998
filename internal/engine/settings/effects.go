package settings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"qserver/internal/function/textsearch"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/planner"
	"qserver/internal/types"
	"qserver/internal/types/charset"
	"qserver/internal/types/datetime"
)

// effect finishes checking a value of the right type, records its meaning, and returns it as it is kept.
type effect func(v *Values, d *Definition, value string) (string, error)

var effects = map[string]effect{
	"application_name":    setApplicationName,
	"bytea_output":        flag("escape", func(v *Values) *bool { return &v.Env.ByteaEscape }),
	"client_encoding":     setClientEncoding,
	"client_min_messages": word(func(v *Values) *string { return &v.clientMinMessages }),
	"datestyle":           setDateStyle,
	"extra_float_digits":  integer(func(v *Values) *int { return &v.Env.ExtraFloatDigits }),
	"intervalstyle":       setIntervalStyle,
	"search_path":         setSearchPath,
	"timezone":            setTimeZone,

	"pg_stat_statements.track":         flag("none", func(v *Values) *bool { return &v.TracksNoStatements }),
	"pg_stat_statements.track_utility": flag("on", func(v *Values) *bool { return &v.TracksUtility }),

	"default_transaction_deferrable": flag("on", func(v *Values) *bool { return &v.defaultModes.Deferrable }),
	"default_transaction_isolation":  word(func(v *Values) *string { return &v.defaultModes.Isolation }),
	"default_transaction_read_only":  flag("on", func(v *Values) *bool { return &v.defaultModes.ReadOnly }),

	"idle_in_transaction_session_timeout": timeout(func(v *Values) *time.Duration {
		return &v.IdleInTransactionTimeout
	}),
	"idle_session_timeout":       timeout(func(v *Values) *time.Duration { return &v.IdleSessionTimeout }),
	"log_min_duration_statement": timeout(func(v *Values) *time.Duration { return &v.SlowStatement }),
	"lock_timeout":               timeout(func(v *Values) *time.Duration { return &v.LockTimeout }),
	"statement_timeout":          timeout(func(v *Values) *time.Duration { return &v.StatementTimeout }),
	"transaction_timeout":        timeout(func(v *Values) *time.Duration { return &v.TransactionTimeout }),

	"standard_conforming_strings":      flag("off", func(v *Values) *bool { return &v.BackslashEscapes }),
	"default_with_oids":                refuseOIDs,
	"backslash_quote":                  only("safe_encoding", "on"),
	"default_table_access_method":      existing("Table access method", "heap"),
	"default_tablespace":               existing("Tablespace", "", "pg_default"),
	"lc_messages":                      only(append([]string{"en_US.UTF-8", "en_US.utf8"}, plainLocales...)...),
	"lc_monetary":                      only(plainLocales...),
	"lc_numeric":                       only(plainLocales...),
	"lc_time":                          only(plainLocales...),
	"default_text_search_config":       qualifySearchConfig,
	"temp_tablespaces":                 checkTemporaryTablespaces,
	"restrict_nonsystem_relation_kind": setRestrictedKinds,

	"enable_auto_create_when_overwrite": flag("on", func(v *Values) *bool { return &v.AutoCreateOnOverwrite }),
	"enable_indexscan":                  flag("on", func(v *Values) *bool { return &v.IndexScans }),
	"session_replication_role":          flag("replica", func(v *Values) *bool { return &v.IsReplica }),
	"enable_seqscan":                    flag("on", func(v *Values) *bool { return &v.SeqScans }),
	"enable_unique_key_partial_update":  flag("on", func(v *Values) *bool { return &v.PartialUpdate }),
	"partial_update_new_key_behavior":   flag("error", func(v *Values) *bool { return &v.PartialUpdateRefusesNewKeys }),
	"qserver.batch_rows":                integer(func(v *Values) *int { return &v.BatchRows }),
	"qserver.disabled_rules":            setDisabledRules,
	"temp_file_limit":                   integer(func(v *Values) *int { return &v.TempFileLimit }),
	"qserver.work_memory":               integer(func(v *Values) *int { return &v.WorkMemory }),
	"qserver.workers":                   integer(func(v *Values) *int { return &v.workers }),
}

var plainLocales = []string{"", "C", "POSIX", "C.UTF-8", "C.utf8"}

func isUnbuilt(key string) bool {
	switch key {
	case "log_min_duration_statement":
		return false
	case "array_nulls", "createrole_self_grant", "exit_on_error", "ignore_checksum_failure", "local_preload_libraries",
		"password_encryption", "quote_all_identifiers", "scram_iterations", "seed", "session_preload_libraries",
		"timezone_abbreviations", "transform_null_equals",
		"allow_system_table_mods", "zero_damaged_pages":
		return true
	}
	return strings.HasPrefix(key, "log_") || strings.HasPrefix(key, "debug_print_") || strings.HasPrefix(key, "trace_")
}

// stored is the effect of a setting whose value only needs converting.
func stored[T any](field func(*Values) *T, convert func(string) T) effect {
	return func(v *Values, _ *Definition, value string) (string, error) {
		*field(v) = convert(value)
		return value, nil
	}
}

func word(field func(*Values) *string) effect {
	return stored(field, func(value string) string { return value })
}

func flag(whenTrue string, field func(*Values) *bool) effect {
	return stored(field, func(value string) bool { return value == whenTrue })
}

func integer(field func(*Values) *int) effect { return stored(field, canonicalInteger) }

func timeout(field func(*Values) *time.Duration) effect {
	return stored(field, func(value string) time.Duration {
		return time.Duration(canonicalInteger(value)) * time.Millisecond
	})
}

func canonicalInteger(value string) int {
	number, _ := strconv.Atoi(value)
	return number
}

// only is the effect of a setting for which several values mean what qserver does.
func only(values ...string) effect {
	return func(_ *Values, d *Definition, value string) (string, error) {
		if !slices.Contains(values, value) {
			return "", d.unsupported(value)
		}
		return value, nil
	}
}

// existing is the effect of a setting that names an object, of which there are only these.
func existing(kind string, names ...string) effect {
	return func(_ *Values, d *Definition, value string) (string, error) {
		if !slices.Contains(names, value) {
			return "", d.invalid(value).WithDetail(`%s "%s" does not exist.`, kind, value)
		}
		return value, nil
	}
}

func setApplicationName(_ *Values, _ *Definition, value string) (string, error) {
	var printable []byte
	for _, b := range []byte(parser.ClipName(value, parser.MaxNameBytes)) {
		if b < ' ' || b > '~' {
			printable = fmt.Appendf(printable, `\x%02x`, b)
		} else {
			printable = append(printable, b)
		}
	}
	return string(printable), nil
}

func refuseOIDs(_ *Values, _ *Definition, value string) (string, error) {
	if value == "on" {
		return "", pgerr.New(pgerr.FeatureNotSupported, "tables declared WITH OIDS are not supported")
	}
	return value, nil
}

func setClientEncoding(v *Values, d *Definition, value string) (string, error) {
	v.ClientEncoding = nil
	switch encoding := charset.Named(value); {
	case encoding == nil:
		return "", d.invalid(value)
	case !encoding.IsSupported():
		return "", d.unsupported(value)
	case encoding.IsSingleByte():
		v.ClientEncoding = encoding
		return encoding.Name, nil
	case value == "UNICODE":
		// Old JDBC drivers expect their own spelling back.
		return value, nil
	default:
		return encoding.Name, nil
	}
}

func setDateStyle(v *Values, _ *Definition, value string) (_ string, err error) {
	v.Env.DateStyle, v.Env.DateOrder, err = datetime.ParseDateStyle(value, v.Env.DateStyle, v.Env.DateOrder)
	return datetime.FormatDateStyle(v.Env.DateStyle, v.Env.DateOrder), err
}

func setIntervalStyle(v *Values, _ *Definition, value string) (_ string, err error) {
	v.Env.IntervalStyle, err = datetime.ParseIntervalStyle(value)
	return value, err
}

func setTimeZone(v *Values, d *Definition, value string) (_ string, err error) {
	if strings.HasPrefix(strings.ToLower(value), "interval") {
		if value, err = intervalAsHours(d, value); err != nil {
			return "", err
		}
	}
	if v.Env.TimeZone, err = datetime.LoadZone(value); err != nil {
		return "", err
	}
	return v.Env.TimeZone.Name(), nil
}

// intervalAsHours converts the value that SET TIME ZONE INTERVAL '...' stands for.
func intervalAsHours(d *Definition, value string) (string, error) {
	parts := strings.Split(value[len("interval"):], "'")
	if len(parts) != 3 || strings.TrimSpace(parts[0]) != "" || parts[2] != "" {
		return "", d.invalid(value)
	}
	interval, err := types.Interval.ParseText(parts[1], types.DefaultEnv())
	if err != nil {
		return "", err
	}
	switch months, days, micros := interval.Interval(); {
	case months != 0:
		return "", d.invalid(value).WithDetail("Cannot specify months in time zone interval.")
	case days != 0:
		return "", d.invalid(value).WithDetail("Cannot specify days in time zone interval.")
	default:
		// Half a second more keeps rounding from costing a whole one when the hours are truncated to seconds.
		seconds := float64(micros / datetime.Second)
		return strconv.FormatFloat((seconds+math.Copysign(0.5, seconds))/3600, 'f', -1, 64), nil
	}
}

func (d *Definition) names(value string) ([]string, error) {
	names, ok := parser.SplitIdentifiers(value, ',')
	if !ok {
		return nil, d.invalid(value).WithDetail("List syntax is invalid.")
	}
	return names, nil
}

func setSearchPath(v *Values, d *Definition, value string) (_ string, err error) {
	v.SearchPath, err = d.names(value)
	return value, err
}

func checkTemporaryTablespaces(_ *Values, d *Definition, value string) (string, error) {
	names, err := d.names(value)
	for _, name := range names {
		if name != "" && name != "pg_default" && name != "pg_global" {
			return "", pgerr.New(pgerr.UndefinedObject, `tablespace "%s" does not exist`, name)
		}
	}
	return value, err
}

// qualifySearchConfig takes a language that qserver lacks, which then fails only if it is used.
func qualifySearchConfig(_ *Values, d *Definition, value string) (string, error) {
	parts, ok := parser.SplitIdentifiers(value, '.')
	if !ok || len(parts) == 0 {
		return "", d.invalid(value)
	}
	if _, err := textsearch.Configs.Find(parts); pgerr.Is(err, pgerr.UndefinedObject) {
		return "", d.invalid(value)
	}
	return "pg_catalog." + parts[len(parts)-1], nil
}

func setDisabledRules(v *Values, d *Definition, value string) (_ string, err error) {
	if v.DisabledRules, err = d.names(value); err != nil {
		return "", err
	}
	return value, planner.CheckRuleNames(v.DisabledRules)
}

func setRestrictedKinds(v *Values, d *Definition, value string) (string, error) {
	kinds, err := d.names(value)
	for _, kind := range kinds {
		if kind != "view" && kind != "foreign-table" {
			return "", d.invalid(value).WithDetail(`Unrecognized key word: "%s".`, kind)
		}
	}
	v.RestrictViews = slices.Contains(kinds, "view")
	return value, err
}
