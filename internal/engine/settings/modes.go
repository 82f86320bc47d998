package settings

import "qserver/internal/pgerr"

// Modes are the characteristics of a transaction.
type Modes struct {
	// Isolation is spelled as in SQL, in lower case.
	Isolation            string
	ReadOnly, Deferrable bool
}

// progress is how far a transaction has come, which limits the changes to its modes.
type progress struct{ hasQueried, inSavepoint bool }

// show returns a setting that is one of the modes.
func (m *Modes) show(key string) (value string, isMode bool) {
	switch key {
	case "transaction_isolation":
		return m.Isolation, true
	case "transaction_read_only":
		return onOff(m.ReadOnly), true
	case "transaction_deferrable":
		return onOff(m.Deferrable), true
	}
	return "", false
}

func (m *Modes) set(key, value string, done progress) error {
	var inSavepoint, afterQuery string
	changed := *m
	switch key {
	case "transaction_isolation":
		changed.Isolation = value
		if value != m.Isolation {
			inSavepoint = "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction"
			afterQuery = "SET TRANSACTION ISOLATION LEVEL must be called before any query"
			done.inSavepoint = done.inSavepoint && !done.hasQueried
		}
	case "transaction_read_only":
		changed.ReadOnly = value == "on"
		if m.ReadOnly && !changed.ReadOnly {
			inSavepoint = "cannot set transaction read-write mode inside a read-only transaction"
			afterQuery = "transaction read-write mode must be set before any query"
		}
	default:
		changed.Deferrable = value == "on"
		inSavepoint = "SET TRANSACTION [NOT] DEFERRABLE cannot be called within a subtransaction"
		afterQuery = "SET TRANSACTION [NOT] DEFERRABLE must be called before any query"
	}
	switch {
	case done.inSavepoint && inSavepoint != "":
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s", inSavepoint)
	case done.hasQueried && afterQuery != "":
		return pgerr.New(pgerr.ActiveSQLTransaction, "%s", afterQuery)
	}
	*m = changed
	return nil
}
