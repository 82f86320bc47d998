package statement

import (
	"qserver/internal/function/transaction"
	"qserver/internal/types"
)

// The functions of transactions assert this of their function.Session.
var _ transaction.Host = connection{}

func (c connection) XID() (uint64, error) { return c.Storage.XID() }

func (c connection) HasXID() bool { return c.Storage.HasXID() }

func (c connection) NextXID() uint64 { return c.Storage.NextXID() }

func (c connection) Ended() types.Snapshot { return c.Storage.Ended() }

func (c connection) Mailbox() transaction.Mailbox { return c.runner.Mailbox }

func (c connection) CatalogXID() (uint64, error) { return c.Storage.CatalogXID() }
