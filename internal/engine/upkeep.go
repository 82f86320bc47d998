package engine

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// These options only tune how PostgreSQL goes about the work.
var (
	analyzeTuning = []string{"skip_locked", "buffer_usage_limit"}
	vacuumTuning  = append([]string{
		"full", "freeze", "disable_page_skipping", "index_cleanup", "process_main", "process_toast", "truncate", "parallel",
		"skip_database_stats", "only_database_stats",
	}, analyzeTuning...)
)

// upkeep is a VACUUM or an ANALYZE.
type upkeep struct {
	command, doing    string
	analyzes, verbose bool
}

func readUpkeep(statement *pg.VacuumStmt) (u upkeep, err error) {
	u, tuning := upkeep{command: "ANALYZE", doing: "analyzing", analyzes: true}, analyzeTuning
	if statement.IsVacuumcmd {
		u, tuning = upkeep{command: "VACUUM", doing: "vacuuming"}, vacuumTuning
	}
	for _, each := range option.List(statement.Options) {
		switch {
		case each.Defname == "verbose":
			u.verbose, err = each.Bool()
		case each.Defname == "analyze" && statement.IsVacuumcmd:
			u.analyzes, err = each.Bool()
		case !slices.Contains(tuning, each.Defname):
			err = each.Fail(pgerr.SyntaxError, `unrecognized %s option "%s"`, u.command, each.Defname)
		}
		if err != nil {
			return u, err
		}
	}
	return u, nil
}

// vacuum runs VACUUM and ANALYZE. The latter only checks its names, since statistics are kept as rows are written.
func (s *Session) vacuum(statement *pg.VacuumStmt) (tag string, err error) {
	u, err := readUpkeep(statement)
	if err != nil {
		return "", err
	}
	if statement.IsVacuumcmd {
		if err := s.forbidBlock(u.command); err != nil {
			return "", err
		}
	}
	tables, err := s.upkeptTables(u, statement.Rels)
	if err != nil {
		return "", err
	}
	tables = slices.DeleteFunc(tables, func(table *catalog.Relation) bool { return !s.mayMaintain(table, u.command) })
	ids := make([]types.OID, len(tables))
	for i, table := range tables {
		if ids[i] = table.ID; u.verbose {
			s.notify(pgerr.Notice(pgerr.SeverityInfo, pgerr.SuccessfulCompletion, `%s "%s"`, u.doing, table.Name))
		}
	}
	if !statement.IsVacuumcmd || len(ids) == 0 {
		return u.command, nil
	}
	return u.command, s.engine.store.Vacuum(s.interrupts.ctx, ids...)
}

func (s *Session) upkeptTables(u upkeep, listed []*pg.Node) ([]*catalog.Relation, error) {
	scope := s.scope(s.tx.storage.Catalog())
	storesNothing := func(relation *catalog.Relation) bool {
		return relation.Kind != catalog.Table && relation.Kind != catalog.PartitionedTable && relation.Kind != catalog.MaterializedView
	}
	if len(listed) == 0 {
		return slices.DeleteFunc(slices.Collect(catalog.All[*catalog.Relation](scope.Catalog)), storesNothing), nil
	}
	var tables []*catalog.Relation
	for _, node := range listed {
		target := node.GetVacuumRelation()
		if len(target.VaCols) > 0 && !u.analyzes {
			return nil, pgerr.New(pgerr.FeatureNotSupported, "ANALYZE option must be specified when a column list is provided")
		}
		table, err := scope.Existing(target.Relation)
		if err != nil {
			return nil, err
		}
		if storesNothing(table) {
			s.warn(pgerr.Warning, `skipping "%s" --- cannot %s non-tables or special system tables`, table.Name, strings.ToLower(u.command))
			continue
		}
		if _, err := listedColumns(table, names.Strings(target.VaCols), false); err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

func (s *Session) checkpoint(*pg.CheckPointStmt) error {
	if !s.rights().Inherits(catalog.RunCheckpoint) {
		return pgerr.New(pgerr.InsufficientPrivilege, "permission denied to execute CHECKPOINT command").
			WithDetail(`Only roles with privileges of the "pg_checkpoint" role may execute this command.`)
	}
	return s.engine.store.Checkpoint(s.interrupts.ctx)
}

func (s *Session) backup(statement *parser.Backup) error {
	if err := s.forbidBlock("BACKUP"); err != nil {
		return err
	}
	if !s.rights().Superuser {
		return pgerr.New(pgerr.InsufficientPrivilege, "must be superuser to make a backup")
	}
	path, err := s.engine.files.Place(statement.Directory)
	if err != nil {
		return err
	}
	return s.engine.store.Backup(s.interrupts.ctx, path)
}
