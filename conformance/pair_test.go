package conformance

import (
	"context"
	"errors"

	"qserver/internal/tools/sqldiff"
)

// WithPair calls use with connections to an empty database on each server.
func WithPair(ctx context.Context, oracle Oracle, subject Target, configuration Configuration, use func(sqldiff.Pair) error) error {
	want, err := open(ctx, oracle, Configuration{Mode: sqldiff.Simple, Locale: configuration.Locale})
	if err != nil {
		return err
	}
	got, err := open(ctx, subject, configuration)
	if err != nil {
		return errors.Join(err, want.close())
	}
	return errors.Join(use(sqldiff.Pair{Oracle: want, Subject: got}), got.close(), want.close())
}

// client is a connection to a scratch database of its own.
type client struct {
	database      database
	configuration Configuration
	conn          *sqldiff.Conn
	indexer       indexer
}

func open(ctx context.Context, target Target, configuration Configuration) (*client, error) {
	scratch, err := target.create(ctx)
	if err == nil && configuration.Locale != "" {
		scratch, err = inLocale(ctx, scratch, configuration.Locale)
	}
	if err != nil {
		return nil, err
	}
	conn, err := configuration.connect(ctx, scratch.address())
	if err != nil {
		return nil, errors.Join(err, scratch.remove())
	}
	return &client{database: scratch, configuration: configuration, conn: conn, indexer: indexer{database: scratch}}, nil
}

func (c *client) Run(ctx context.Context, statement sqldiff.Statement) (sqldiff.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	result, err := c.conn.Run(ctx, statement)
	if open, failed := c.conn.InTransaction(); err == nil && c.configuration.Indexed {
		err = c.indexer.after(ctx, statement.SQL, !open && !failed)
	}
	return result, err
}

func (c *client) Restart(ctx context.Context) error {
	if err := errors.Join(c.conn.Close(), c.database.restart(ctx)); err != nil {
		return err
	}
	conn, err := c.configuration.connect(ctx, c.database.address())
	if err == nil {
		c.conn = conn
	}
	return err
}

func (c *client) close() error { return errors.Join(c.conn.Close(), c.database.remove()) }
