package engine

import (
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/notify"
	"qserver/internal/engine/settings"
	"qserver/internal/executor/write"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
)

type transactionState uint8

const (
	noTransaction transactionState = iota
	// implicitTransaction ends with the query string, or at Sync.
	implicitTransaction
	// inBlock lasts from BEGIN to COMMIT or ROLLBACK.
	inBlock
	// failedBlock has been undone to its last savepoint, or altogether, and takes only the commands that leave it.
	failedBlock
)

// transaction is the transaction that a session is in. Its zero value is none.
type transaction struct {
	state   transactionState
	storage *storage.Transaction
	// start is a timestamptz.
	start int64
	// outermost is how things stood at the start. It has no name and no point of storage.
	outermost  savepoint
	savepoints []savepoint
	// isBatch says that a string of several statements is running, which counts as a block.
	isBatch bool
	// commands counts those that have been started.
	commands int
	deferred write.Deferred
}

type savepoint struct {
	name     string
	storage  storage.Savepoint
	settings settings.Mark
	portals  int
	deferred write.Deferred
	// advisory is a mark of the advisory locks.
	advisory int
	mail     notify.Mark
}

var errFailedBlock = pgerr.New(pgerr.InFailedSQLTransaction,
	"current transaction is aborted, commands ignored until end of transaction block")

// Status returns the state of the transaction.
func (s *Session) Status() TransactionStatus {
	switch s.tx.state {
	case inBlock:
		return InTransaction
	case failedBlock:
		return FailedTransaction
	default:
		return Idle
	}
}

// Sync ends a batch of extended-protocol calls, and commits it unless BEGIN has opened a block.
func (s *Session) Sync() error {
	if s.tx.state != implicitTransaction {
		return nil
	}
	return s.call(s.commit)
}

// Fail fails the transaction for an error that arose outside the session, such as a malformed message.
func (s *Session) Fail() {
	switch {
	case s.tx.state == implicitTransaction:
		s.rollback()
	case s.tx.state != inBlock:
	case len(s.tx.savepoints) > 0:
		s.rollbackTo(len(s.tx.savepoints) - 1)
		s.tx.state = failedBlock
	default:
		// Undoing all now gives up the locks, however long the client takes to say ROLLBACK.
		s.undo()
		s.tx.state = failedBlock
	}
}

// begin starts an implicit transaction, unless one of any kind is open.
func (s *Session) begin() {
	if s.tx.state != noTransaction {
		return
	}
	s.tx = transaction{
		state:   implicitTransaction,
		storage: s.engine.store.BeginIn(s.databaseID, storage.ReadCommitted), start: s.statementStart,
		outermost: savepoint{settings: s.settings.Begin(), portals: s.portalsOpened},
	}
	s.tx.storage.ShowAs(s.id)
}

func (s *Session) endImplicit() error {
	if s.tx.state != implicitTransaction {
		return nil
	}
	return s.commit()
}

// commit ends the transaction, whether or not it succeeds.
func (s *Session) commit() error {
	var err error
	if !s.tx.deferred.IsEmpty() {
		err = s.runner.CheckDeferred(true)
	}
	if err == nil {
		err = s.holdCursors()
	}
	if err == nil {
		s.closePortals(func(p *portal) bool { return !p.isHeld })
		if s.hasCommitActions {
			err = s.tidy((*ddl.Context).BeforeCommit)
		}
	}
	if err == nil {
		if s.Mailbox().HasPending() {
			s.tx.storage.OnCommit = s.Mailbox().Commit
		}
		err = s.tx.storage.Commit()
	}
	if err != nil {
		s.rollback()
		return err
	}
	s.countTransaction(system.Commits)
	s.settings.Commit()
	s.runner.EndTransaction()
	s.advisory.ReleaseTo(0)
	s.tx = transaction{}
	return nil
}

func (s *Session) rollback() {
	if s.tx.state != noTransaction {
		s.undo()
		s.countTransaction(system.Rollbacks)
		s.tx = transaction{}
	}
}

func (s *Session) undo() {
	s.restore(s.tx.outermost)
	s.tx.storage.Rollback()
	s.runner.EndTransaction()
}

// rollbackTo undoes what followed a savepoint, and leaves it as the last.
func (s *Session) rollbackTo(index int) {
	point := s.tx.savepoints[index]
	s.restore(point)
	s.tx.storage.RollbackTo(point.storage)
	s.keepSavepoints(s.tx.savepoints[:index+1])
}

func (s *Session) restore(point savepoint) {
	s.closePortals(func(p *portal) bool { return p.number > point.portals })
	s.settings.Restore(point.settings)
	s.tx.deferred = point.deferred
	s.advisory.ReleaseTo(point.advisory)
	s.Mailbox().RollbackTo(point.mail)
}

func (s *Session) keepSavepoints(savepoints []savepoint) {
	s.tx.savepoints = savepoints
	s.settings.NoteSavepoints(len(savepoints) > 0)
}

// isActive reports whether there is a transaction, and it has not failed.
func (tx *transaction) isActive() bool { return tx.state == implicitTransaction || tx.state == inBlock }

// isInBlock reports whether the transaction will outlast the running statement.
func (tx *transaction) isInBlock() bool { return tx.state == inBlock || tx.isBatch }

func outsideBlock(what string) *pgerr.Error {
	return pgerr.New(pgerr.NoActiveSQLTransaction, "%s can only be used in transaction blocks", what)
}

func (s *Session) requireBlock(what string) error {
	if !s.tx.isInBlock() && !s.runner.IsInRoutine() {
		return outsideBlock(what)
	}
	return nil
}

func (s *Session) warnOutsideBlock(what string) {
	if err := s.requireBlock(what); err != nil {
		s.runner.Warn(pgerr.NoActiveSQLTransaction, "%s", err)
	}
}

// forbidBlock fails unless the running statement, which cannot be undone, is alone in its transaction.
func (s *Session) forbidBlock(what string) error {
	switch {
	case s.tx.isInBlock():
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s cannot run inside a transaction block", what)
	case s.runner.IsInRoutine():
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s cannot be executed from a function", what)
	case s.tx.commands > 1:
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s cannot be executed within a pipeline", what)
	}
	return nil
}
