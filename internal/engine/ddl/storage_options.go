package ddl

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
)

// heapParameters, with those of autovacuum, only tune PostgreSQL's own storage.
var heapParameters = []string{
	"fillfactor", "toast_tuple_target", "parallel_workers", "vacuum_index_cleanup", "vacuum_truncate",
	"log_autovacuum_min_duration", "user_catalog_table",
}

// checkStorage checks the clauses of CREATE TABLE that say how PostgreSQL would store it.
func checkStorage(parameters []*pg.Node, tablespace, accessMethod string) error {
	switch {
	case tablespace != "" && tablespace != "pg_default":
		return pgerr.New(pgerr.UndefinedObject, `tablespace "%s" does not exist`, tablespace)
	case accessMethod != "" && accessMethod != "heap":
		return pgerr.New(pgerr.UndefinedObject, `access method "%s" does not exist`, accessMethod)
	}
	for _, parameter := range option.List(parameters) {
		if err := checkStorageParameter(parameter); err != nil {
			return err
		}
	}
	return nil
}

func checkStorageParameter(parameter option.Option) error {
	switch name := parameter.Defname; {
	case parameter.Defnamespace != "" && parameter.Defnamespace != "toast":
		return pgerr.New(pgerr.InvalidParameterValue, `unrecognized parameter namespace "%s"`, parameter.Defnamespace)
	case name == "oids":
		if withOIDs, err := parameter.Bool(); err != nil || !withOIDs {
			return err
		}
		return pgerr.New(pgerr.FeatureNotSupported, "tables declared WITH OIDS are not supported")
	case !slices.Contains(heapParameters, name) && !strings.HasPrefix(name, "autovacuum_"):
		return pgerr.New(pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, name)
	}
	return nil
}

// indexParameters only tune PostgreSQL's own indexes.
var indexParameters = []string{"fillfactor", "deduplicate_items", "buffering", "fastupdate", "gin_pending_list_limit", "pages_per_range", "autosummarize"}

func checkIndexStorage(parameters []*pg.Node, tablespace string) error {
	for _, parameter := range option.List(parameters) {
		if !slices.Contains(indexParameters, parameter.Defname) {
			return pgerr.New(pgerr.InvalidParameterValue, `unrecognized parameter "%s"`, parameter.Defname)
		}
	}
	return checkStorage(nil, tablespace, "")
}
