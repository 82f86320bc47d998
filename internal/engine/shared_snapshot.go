package engine

import (
	"fmt"
	"strconv"

	"qserver/internal/pgerr"
	"qserver/internal/storage"
)

func (i inspected) ExportSnapshot() (string, error) {
	number, err := i.Storage.Export()
	return fmt.Sprintf("%016X", number), err
}

// importSnapshot is SET TRANSACTION SNAPSHOT, by which the workers of a parallel pg_dump see the same rows.
func (s *Session) importSnapshot(name string) error {
	s.warnOutsideBlock("SET TRANSACTION")
	isolation := s.runner.Isolation()
	number, err := strconv.ParseInt(name, 16, 64)
	switch {
	case !s.settings.NoteQuery():
		return pgerr.New(pgerr.ActiveSQLTransaction, "SET TRANSACTION SNAPSHOT must be called before any query")
	case isolation == storage.ReadCommitted:
		return pgerr.New(pgerr.FeatureNotSupported,
			"a snapshot-importing transaction must have isolation level SERIALIZABLE or REPEATABLE READ")
	case err != nil:
		return pgerr.New(pgerr.InvalidParameterValue, `invalid snapshot identifier: "%s"`, name)
	}
	s.tx.storage.Isolation = isolation
	if !s.tx.storage.Import(number) {
		return pgerr.New(pgerr.UndefinedObject, `snapshot "%s" does not exist`, name)
	}
	return nil
}
