package follow

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"

	"github.com/jackc/pglogrepl"
	"go.uber.org/zap"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

const copyBufferBytes = 64 << 10

// snapshot is a transaction on the publisher that sees just what committed before a position.
type snapshot struct {
	*publisher
	position catalog.LSN
	tables   []*published
}

// openSnapshot gets its snapshot from a temporary slot. The subscription's own slot is older, so it has all the rest.
func openSnapshot(ctx context.Context, s *catalog.Subscription) (_ *snapshot, err error) {
	p, err := dial(ctx, s)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if _, err := p.query("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ"); err != nil {
		return nil, p.failure(err, "start a transaction on the publisher")
	}
	slot, err := pglogrepl.CreateReplicationSlot(ctx, p.conn, "qserver_copy_"+strings.ToLower(rand.Text()), "pgoutput",
		pglogrepl.CreateReplicationSlotOptions{Temporary: true, SnapshotAction: "USE_SNAPSHOT"})
	if err != nil {
		return nil, p.failure(err, "create a temporary replication slot for the first copy")
	}
	snap := &snapshot{publisher: p}
	if snap.position, err = catalog.ParseLSN(slot.ConsistentPoint); err != nil {
		return nil, err
	}
	snap.tables, err = p.published()
	return snap, err
}

// copyTables makes the first copy of each table that is not ready, and commits each by itself. One that fails is
// reported, and holds up no other.
func (w *worker) copyTables(ctx context.Context, here *session) (isComplete bool, err error) {
	var snap *snapshot
	defer func() {
		if snap != nil {
			snap.Close()
		}
		w.show(func(s *system.WorkerStatus) { s.Copying = 0 })
	}()
	isComplete = true
	for _, table := range here.Catalog().SubscribedTables(w.ID) {
		if table.Ready {
			continue
		}
		w.show(func(s *system.WorkerStatus) { s.Copying = table.Table })
		if snap == nil {
			if snap, err = openSnapshot(ctx, w.Subscription); err != nil {
				return false, err
			}
		}
		rows, err := snap.copy(here, *table)
		switch {
		case err == nil:
			w.log.Info("first copy done", zap.Stringer("table", table.Source), zap.Int64("rows", rows))
			continue
		case ctx.Err() != nil:
			return false, context.Cause(ctx)
		}
		err = w.disableAt(here, pgerr.From(err).WithContext(`first copy of table "%s"`, table.Source), true)
		if errors.Is(err, engine.ErrSuperseded) || here.Catalog().Object(w.ID) != w.Subscription {
			return false, engine.ErrSuperseded
		}
		w.report(err, true)
		snap.Close()
		snap, isComplete = nil, false
		if err := here.rollback(); err != nil {
			return false, err
		}
	}
	return isComplete, nil
}

func (s *snapshot) copy(here *session, table catalog.SubscribedTable) (rows int64, err error) {
	source, target := findPublished(s.tables, table.Source), here.Catalog().RelationByID(table.Table)
	if target == nil {
		return 0, nil
	}
	if source == nil {
		return 0, pgerr.New(pgerr.UndefinedTable, `table "%s" is no longer published`, table.Source).
			WithHint("Use ALTER SUBSCRIPTION ... REFRESH PUBLICATION.")
	}
	if _, err := matchColumns(table.Source, target, source.Columns); err != nil {
		return 0, err
	}
	if err := here.beginOn(target); err != nil {
		return 0, err
	}
	data, sink := io.Pipe()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		buffered := bufio.NewWriterSize(sink, copyBufferBytes)
		_, err := s.conn.CopyTo(s.ctx, buffered, source.copyStatement())
		if err == nil {
			err = buffered.Flush()
		}
		sink.CloseWithError(s.failure(err, `copy table "%s" from the publisher`, table.Source))
	}()
	rows, err = here.copyInto(target, source.Columns, data)
	data.Close()
	<-sent
	if err != nil {
		return 0, err
	}
	table.Ready, table.CopiedAt = true, s.position
	return rows, here.commitWith(&table)
}

func (p *published) copyStatement() string {
	from := quoteName(p.Lineage[0])
	if !p.IsPartitioned {
		from = "ONLY " + from
	}
	if p.Filter != "" {
		from += " WHERE " + p.Filter
	}
	columns := strings.Join(lists.Map(p.Columns, parser.QuoteIdentifier), ", ")
	return "COPY (SELECT " + columns + " FROM " + from + ") TO STDOUT"
}
