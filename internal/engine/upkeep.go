package engine

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

func (s *Session) lockTables(*pg.LockStmt) error { return pgerr.Unsupported("LOCK TABLE") }

func (s *Session) vacuum(*pg.VacuumStmt) (string, error) { return "", pgerr.Unsupported("VACUUM") }

func (s *Session) checkpoint(*pg.CheckPointStmt) error { return pgerr.Unsupported("CHECKPOINT") }

func (s *Session) backup(*parser.Backup) error { return pgerr.Unsupported("BACKUP") }
