package ddl

import (
	"cmp"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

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
	}
	return heapParameters.check(parameter)
}

// checkColumnStorage checks a column's STORAGE and COMPRESSION, either of which may be empty.
func checkColumnStorage(t *types.Type, storage, compression string) error {
	isFixed, storage := t.Length > 0, strings.ToLower(storage)
	switch {
	case isFixed && compression != "" && compression != "default":
		return pgerr.New(pgerr.FeatureNotSupported, "column data type %s does not support compression", t)
	case !slices.Contains([]string{"", "default", "pglz", "lz4"}, compression):
		return pgerr.New(pgerr.InvalidParameterValue, `invalid compression method "%s"`, compression)
	case storage == "" || storage == "default" || storage == "plain":
	case !slices.Contains([]string{"external", "extended", "main"}, storage):
		return pgerr.New(pgerr.InvalidParameterValue, `invalid storage type "%s"`, storage)
	case isFixed:
		return pgerr.New(pgerr.FeatureNotSupported, "column data type %s can only have storage PLAIN", t)
	}
	return nil
}

func checkIndexStorage(parameters []*pg.Node, tablespace string) error {
	return cmp.Or(indexParameters.checkAll(parameters), checkStorage(nil, tablespace, ""))
}
