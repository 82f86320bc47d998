package engine

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/notify"
)

// notifyCapacity returns the bytes that undelivered notifications may take, under a limit on memory or none.
func notifyCapacity(memoryLimit int64) int {
	const least, most = 8 << 20, 512 << 20
	if memoryLimit == 0 {
		return most
	}
	return int(min(max(memoryLimit/8, least), most))
}

// Mailbox has the notifications for the session's client, who should be given them only between transactions.
func (s *Session) Mailbox() *notify.Mailbox { return s.runner.Mailbox }

func (s *Session) listen(stmt *pg.ListenStmt) error {
	s.Mailbox().Listen(stmt.Conditionname)
	return nil
}

func (s *Session) unlisten(stmt *pg.UnlistenStmt) error {
	if stmt.Conditionname == "" {
		s.Mailbox().UnlistenAll()
	} else {
		s.Mailbox().Unlisten(stmt.Conditionname)
	}
	return nil
}

func (s *Session) notify(stmt *pg.NotifyStmt) error {
	return s.Mailbox().Notify(stmt.Conditionname, stmt.Payload)
}
