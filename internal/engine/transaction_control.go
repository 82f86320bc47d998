package engine

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/option"
	"qserver/internal/engine/settings"
	"qserver/internal/pgerr"
)

// leavesFailedBlock reports whether a statement may run in a failed block.
func leavesFailedBlock(control *pg.TransactionStmt) bool {
	switch control.GetKind() {
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT, pg.TransactionStmtKind_TRANS_STMT_ROLLBACK,
		pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO, pg.TransactionStmtKind_TRANS_STMT_PREPARE:
		return true
	default:
		return false
	}
}

func (s *Session) controlTransaction(control *pg.TransactionStmt) (tag string, err error) {
	switch control.Kind {
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN:
		return "BEGIN", s.beginBlock(control.Options)
	case pg.TransactionStmtKind_TRANS_STMT_START:
		return "START TRANSACTION", s.beginBlock(control.Options)
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		return s.endBlock("COMMIT", control.Chain)
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		return s.endBlock("ROLLBACK", control.Chain)
	case pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		return "SAVEPOINT", s.addSavepoint(control.SavepointName)
	case pg.TransactionStmtKind_TRANS_STMT_RELEASE:
		return "RELEASE", s.releaseSavepoint(control.SavepointName)
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return "ROLLBACK", s.rollbackToSavepoint(control.SavepointName)
	case pg.TransactionStmtKind_TRANS_STMT_PREPARE:
		return s.refusePrepare()
	default:
		return "", errTwoPhaseCommit
	}
}

var errTwoPhaseCommit = pgerr.Unsupported("two-phase commit")

// refusePrepare is PREPARE TRANSACTION. Like COMMIT, it ends the
// transaction even as it fails, so drivers send no ROLLBACK.
func (s *Session) refusePrepare() (tag string, err error) {
	if s.tx.state != failedBlock {
		err = errTwoPhaseCommit
	}
	s.rollback()
	return "ROLLBACK", err
}

func (s *Session) beginBlock(modes []*pg.Node) error {
	if s.tx.state == inBlock {
		s.runner.Warn(pgerr.ActiveSQLTransaction, "there is already a transaction in progress")
	}
	if err := s.setModes("", modes, true); err != nil {
		return err
	}
	s.tx.state = inBlock
	return nil
}

// setModes applies a list of transaction modes, to the settings whose names have a prefix.
func (s *Session) setModes(prefix string, modes []*pg.Node, local bool) error {
	for _, mode := range option.List(modes) {
		if err := s.settings.Set(prefix+mode.Defname, constantText(mode.Arg.GetAConst()), local); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) endBlock(how string, chain bool) (tag string, err error) {
	switch {
	case s.tx.state == failedBlock:
		how = "ROLLBACK"
	case s.tx.state == inBlock:
	case chain:
		return "", outsideBlock(how + " AND CHAIN")
	default:
		s.runner.Warn(pgerr.NoActiveSQLTransaction, "there is no transaction in progress")
	}
	modes := s.settings.Modes()
	if how == "COMMIT" {
		err = s.commit()
	} else {
		s.rollback()
	}
	if chain && err == nil {
		s.chain(modes)
	}
	return how, err
}

func (s *Session) chain(modes settings.Modes) {
	s.begin()
	s.tx.state = inBlock
	s.settings.RestoreModes(modes)
}

func (s *Session) addSavepoint(name string) error {
	if s.tx.state != inBlock {
		return outsideBlock("SAVEPOINT")
	}
	point := s.mark()
	point.name, point.storage = name, s.tx.storage.Savepoint()
	s.keepSavepoints(append(s.tx.savepoints, point))
	return nil
}

// mark returns how the session stands, apart from storage.
func (s *Session) mark() savepoint {
	return savepoint{
		settings: s.settings.Mark(), portals: s.portalsOpened, deferred: s.tx.deferred, advisory: s.advisory.Mark(),
		mail: s.Mailbox().Mark(),
	}
}

func (s *Session) findSavepoint(command, name string) (int, error) {
	if s.tx.state == implicitTransaction {
		return 0, outsideBlock(command)
	}
	for index, point := range slices.Backward(s.tx.savepoints) {
		if point.name == name {
			return index, nil
		}
	}
	return 0, pgerr.New(pgerr.InvalidSavepointSpecification, `savepoint "%s" does not exist`, name)
}

func (s *Session) releaseSavepoint(name string) error {
	index, err := s.findSavepoint("RELEASE SAVEPOINT", name)
	if err != nil {
		return err
	}
	// READ ONLY, unlike other settings, ends with the savepoint that it was set in.
	s.settings.RestoreModes(s.tx.savepoints[index].settings.Modes)
	s.keepSavepoints(s.tx.savepoints[:index])
	return nil
}

func (s *Session) rollbackToSavepoint(name string) error {
	index, err := s.findSavepoint("ROLLBACK TO SAVEPOINT", name)
	if err != nil {
		return err
	}
	s.rollbackTo(index)
	s.tx.state = inBlock
	return nil
}
