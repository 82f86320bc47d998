package settings

import (
	"cmp"
	"maps"
	"runtime"
	"time"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/charset"
	"qserver/internal/types/locale"
)

// Values is every setting at one moment, with the meanings that the engine
// reads. It never changes, so what is derived from one is good while the pointer stays the same.
type Values struct {
	// Env has no times set.
	Env        types.Env
	SearchPath []string
	// ClientEncoding is nil unless the client's text must be converted.
	ClientEncoding *charset.Encoding
	// BackslashEscapes says that standard_conforming_strings is off.
	BackslashEscapes bool

	// A timeout of zero is none.
	StatementTimeout, LockTimeout, TransactionTimeout time.Duration
	IdleInTransactionTimeout, IdleSessionTimeout      time.Duration

	// SlowStatement is the least time that a statement must take to be logged. If it is negative, none is.
	SlowStatement time.Duration

	// TracksNoStatements and TracksUtility are the settings of pg_stat_statements.
	TracksNoStatements, TracksUtility bool

	// IsReplica says that session_replication_role is replica.
	IsReplica     bool
	RestrictViews bool
	DisabledRules []string
	// SeqScans and IndexScans are enable_seqscan and enable_indexscan.
	SeqScans, IndexScans bool
	BatchRows            int
	// WorkMemory is in bytes, and zero sets no bound.
	WorkMemory int
	// TempFileLimit is in kilobytes, and -1 sets no bound.
	TempFileLimit int

	PartialUpdate, PartialUpdateRefusesNewKeys, AutoCreateOnOverwrite bool

	// role is 0 unless SET ROLE has chosen one.
	sessionRole, role types.OID
	// definer is 0 unless a routine is running with its owner's rights.
	definer types.OID

	workers           int
	clientMinMessages string
	defaultModes      Modes
	// changed has the values that may differ from their defaults.
	changed map[string]string
}

// Defaults returns the values that a connection starts from. The facts are
// settings that describe the server, such as port, or that it starts connections with.
func Defaults(facts map[string]string) (*Values, error) {
	v := &Values{changed: map[string]string{}}
	maps.Copy(v.changed, facts)
	for key, apply := range effects {
		if _, err := apply(v, definitions[key], v.kept(key)); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// WithLocale returns the values for a connection to a database of some locale, if the machine has that.
func (v *Values) WithLocale(l locale.Locale) (_ *Values, err error) {
	changed := *v
	changed.Env.Ctype = types.CtypeOf(l)
	if changed.Env.Order, err = l.Order(); err != nil {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "database locale is incompatible with operating system").
			WithDetail(`The database sorts by locale "%s": %s.`, cmp.Or(l.ICU, l.Collate), err).
			WithHint(locale.InstallHint)
	}
	return &changed, nil
}

func (v *Values) kept(key string) string {
	if value, found := v.changed[key]; found {
		return value
	}
	if d := definitions[key]; d != nil {
		return d.Default
	}
	return ""
}

// with returns the values with one changed, and that one as it is kept.
func (v *Values) with(key string, d *Definition, text string) (*Values, string, error) {
	value, err := d.canonical(text)
	if err != nil {
		return nil, "", err
	}
	if isUnbuilt(key) && definitions[key] != nil && value != d.Default {
		return nil, "", d.unsupported(text)
	}
	changed := *v
	if apply := effects[key]; apply != nil {
		if value, err = apply(&changed, d, value); err != nil {
			return nil, "", err
		}
	}
	if value == v.kept(key) {
		return v, value, nil
	}
	changed.changed = maps.Clone(v.changed)
	changed.changed[key] = value
	return &changed, value, nil
}

// Workers returns how many cores a statement may use.
func (v *Values) Workers() int { return cmp.Or(v.workers, runtime.GOMAXPROCS(0)) }

// Sends reports whether client_min_messages lets a notice through.
func (v *Values) Sends(severity pgerr.Severity) bool {
	switch v.clientMinMessages {
	case "error":
		return severity == pgerr.SeverityInfo
	case "warning":
		return severity == pgerr.SeverityInfo || severity == pgerr.SeverityWarning
	case "notice", "info":
		return severity != pgerr.SeverityLog && severity != pgerr.SeverityDebug
	case "log":
		return severity != pgerr.SeverityDebug
	}
	return true
}
