package engine

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// These switches only tune how PostgreSQL goes about the work.
var (
	analyzeSwitches = []string{"skip_locked"}
	vacuumSwitches  = []string{
		"skip_locked", "full", "freeze", "disable_page_skipping", "process_main", "process_toast", "truncate",
		"skip_database_stats",
	}
)

// upkeep is a VACUUM or an ANALYZE.
type upkeep struct {
	command, doing    string
	analyzes, verbose bool
	// skipsTables is ONLY_DATABASE_STATS, with which vacuumdb ends its run.
	skipsTables bool
}

func readUpkeep(statement *pg.VacuumStmt) (u upkeep, err error) {
	u, switches := upkeep{command: "ANALYZE", doing: "analyzing", analyzes: true}, analyzeSwitches
	if statement.IsVacuumcmd {
		u, switches = upkeep{command: "VACUUM", doing: "vacuuming"}, vacuumSwitches
	}
	for _, each := range option.List(statement.Options) {
		switch name, isVacuum := each.Defname, statement.IsVacuumcmd; {
		case name == "verbose":
			u.verbose, err = each.Bool()
		case name == "analyze" && isVacuum:
			u.analyzes, err = each.Bool()
		case name == "only_database_stats" && isVacuum:
			u.skipsTables, err = each.Bool()
		case slices.Contains(switches, name):
			_, err = each.Bool()
		case name == "buffer_usage_limit", isVacuum && (name == "index_cleanup" || name == "parallel"):
		default:
			err = each.Fail(pgerr.SyntaxError, `unrecognized %s option "%s"`, u.command, name)
		}
		if err != nil {
			return u, err
		}
	}
	if u.skipsTables && len(statement.Rels) > 0 {
		return u, pgerr.New(pgerr.FeatureNotSupported, "ONLY_DATABASE_STATS cannot be specified with a list of tables")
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
	if u.skipsTables {
		return u.command, nil
	}
	tables, err := s.upkeptTables(u, statement.Rels)
	if err != nil {
		return "", err
	}
	tables = slices.DeleteFunc(tables, func(table *catalog.Relation) bool { return !s.mayMaintain(table, u.command) })
	var ids []types.OID
	for _, table := range tables {
		// A system catalog stores no rows.
		if !system.Holds(table.ID) {
			for _, member := range s.tx.storage.Catalog().Family(table) {
				ids = append(ids, member.ID)
			}
		}
		if u.verbose {
			s.runner.Notify(pgerr.Notice(pgerr.SeverityInfo, pgerr.SuccessfulCompletion, `%s "%s"`, u.doing,
				table.Name))
		}
	}
	if !statement.IsVacuumcmd || len(ids) == 0 {
		return u.command, nil
	}
	slices.Sort(ids)
	return u.command, s.engine.store.Vacuum(s.interrupts.ctx, slices.Compact(ids)...)
}

func (s *Session) upkeptTables(u upkeep, listed []*pg.Node) ([]*catalog.Relation, error) {
	scope := s.runner.Scope(s.tx.storage.Catalog())
	storesNothing := func(relation *catalog.Relation) bool {
		return relation.Kind != catalog.Table && relation.Kind != catalog.PartitionedTable &&
			relation.Kind != catalog.MaterializedView && relation.Kind != catalog.Internal
	}
	if len(listed) == 0 {
		return slices.DeleteFunc(slices.Collect(catalog.All[*catalog.Relation](scope.Catalog)), storesNothing), nil
	}
	var tables []*catalog.Relation
	for _, node := range listed {
		target := node.GetVacuumRelation()
		if len(target.VaCols) > 0 && !u.analyzes {
			return nil, pgerr.New(pgerr.FeatureNotSupported,
				"ANALYZE option must be specified when a column list is provided")
		}
		table, err := scope.Readable(target.Relation)
		if err != nil {
			return nil, err
		}
		if storesNothing(table) {
			s.runner.Warn(pgerr.Warning, `skipping "%s" --- cannot %s non-tables or special system tables`,
				table.Name, strings.ToLower(u.command))
			continue
		}
		if _, err := names.ListedColumns(table, names.Strings(target.VaCols), false); err != nil {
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
