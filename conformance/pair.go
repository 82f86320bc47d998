package conformance

import (
	"context"
	"errors"

	"qserver/internal/tools/sqldiff"
)

// WithPair calls use with connections to an empty database on each server.
func WithPair(ctx context.Context, oracle Oracle, subject Target, configuration Configuration, use func(sqldiff.Pair) error) error {
	want, err := open(ctx, oracle, Configuration{Mode: sqldiff.Simple})
	if err != nil {
		return err
	}
	got, err := open(ctx, subject, configuration)
	if err != nil {
		return errors.Join(err, want.close())
	}
	return errors.Join(use(sqldiff.Pair{Oracle: want, Subject: got}), got.close(), want.close())
}
