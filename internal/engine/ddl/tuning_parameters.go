package ddl

import (
	"math"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/option"
	"qserver/internal/engine/settings"
	"qserver/internal/pgerr"
)

// tuningParameters are parameters of WITH or SET that only tune PostgreSQL's own storage. They are checked, so that
// a script that runs here runs there too, and are not kept.
type tuningParameters map[string]parameterRange

// parameterRange is what a parameter takes. Its kind is named as messages name it.
type parameterRange struct {
	kind            string
	least, greatest float64
}

func integerFrom(least, greatest float64) parameterRange {
	return parameterRange{"integer", least, greatest}
}

func realFrom(least, greatest float64) parameterRange {
	return parameterRange{"floating point", least, greatest}
}

var (
	onOrOff     = parameterRange{kind: "boolean"}
	onOffOrAuto = parameterRange{kind: "enum"}
)

var heapParameters = tuningParameters{
	"fillfactor":                            integerFrom(10, 100),
	"toast_tuple_target":                    integerFrom(128, 8160),
	"parallel_workers":                      integerFrom(0, 1024),
	"user_catalog_table":                    onOrOff,
	"vacuum_index_cleanup":                  onOffOrAuto,
	"vacuum_truncate":                       onOrOff,
	"log_autovacuum_min_duration":           integerFrom(-1, math.MaxInt32),
	"autovacuum_enabled":                    onOrOff,
	"autovacuum_analyze_threshold":          integerFrom(0, math.MaxInt32),
	"autovacuum_analyze_scale_factor":       realFrom(0, 100),
	"autovacuum_vacuum_threshold":           integerFrom(0, math.MaxInt32),
	"autovacuum_vacuum_scale_factor":        realFrom(0, 100),
	"autovacuum_vacuum_insert_threshold":    integerFrom(-1, math.MaxInt32),
	"autovacuum_vacuum_insert_scale_factor": realFrom(0, 100),
	"autovacuum_vacuum_cost_delay":          realFrom(0, 100),
	"autovacuum_vacuum_cost_limit":          integerFrom(1, 10000),
	"autovacuum_freeze_min_age":             integerFrom(0, 1e9),
	"autovacuum_freeze_max_age":             integerFrom(1e5, 2e9),
	"autovacuum_freeze_table_age":           integerFrom(0, 2e9),
	"autovacuum_multixact_freeze_min_age":   integerFrom(0, 1e9),
	"autovacuum_multixact_freeze_max_age":   integerFrom(1e4, 2e9),
	"autovacuum_multixact_freeze_table_age": integerFrom(0, 2e9),
}

var indexParameters = tuningParameters{
	"fillfactor": integerFrom(10, 100), "deduplicate_items": onOrOff, "buffering": onOffOrAuto, "fastupdate": onOrOff,
	"gin_pending_list_limit": integerFrom(64, math.MaxInt32), "pages_per_range": integerFrom(1, 131072),
	"autosummarize": onOrOff,
}

var columnParameters = tuningParameters{
	"n_distinct": realFrom(-1, math.MaxFloat64), "n_distinct_inherited": realFrom(-1, math.MaxFloat64),
}

func (p tuningParameters) checkAll(nodes []*pg.Node) error {
	for _, given := range option.List(nodes) {
		if err := p.check(given); err != nil {
			return err
		}
	}
	return nil
}

func (p tuningParameters) check(given option.Option) error {
	takes, isKnown := p[given.Defname]
	if !isKnown {
		return pgerr.New(pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, given.Defname)
	}
	text, err := given.Text()
	if err != nil {
		// A name alone stands for this.
		text = "true"
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	isValid := err == nil
	if takes == onOrOff || takes == onOffOrAuto {
		_, isBool := settings.ParseBool(text)
		number, isValid = 0, isBool || takes == onOffOrAuto && strings.EqualFold(text, "auto")
	}
	switch {
	case !isValid:
		return pgerr.New(pgerr.InvalidParameterValue,
			`invalid value for %s option "%s": %s`, takes.kind, given.Defname, text)
	case number < takes.least || number > takes.greatest:
		return pgerr.New(pgerr.InvalidParameterValue, `value %s out of bounds for option "%s"`, text, given.Defname)
	}
	return nil
}
