package recordstore

import (
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"go.uber.org/zap"

	"qserver/internal/pgerr"
	"qserver/internal/storage/disk"
)

// retryPause slows Pebble, which tries a failed flush again at once and for ever.
const retryPause = time.Second

type pebbleLogger struct {
	*zap.SugaredLogger
	fatal func(error)
}

func (l pebbleLogger) Infof(format string, args ...any) { l.Debugf(format, args...) }

func (l pebbleLogger) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	for _, arg := range args {
		if cause, isError := arg.(error); isError {
			err = cause
		}
	}
	l.fatal(err)
}

// fatal returns, since a panic in one of Pebble's goroutines would end the server. Pebble then takes its error path.
func (db *DB) fatal(err error) { db.report(db.fail(err, "write records in")) }

func (db *DB) corruption(info pebble.DataCorruptionInfo) {
	db.report(db.stop(disk.Damaged(info.Path, firstLine(info.Details)).
		WithHint("The server is read-only, and will not start again. Save its data with pg_dump before you stop it.")))
}

func (db *DB) backgroundError(err error) {
	if errors.Is(err, syscall.ENOSPC) {
		db.folder.ReleaseBallast()
	}
	if db.Failure() == nil {
		db.logger.Error("could not write out or compact the records; trying again", zap.Error(err))
	}
	db.report(err)
	time.Sleep(retryPause)
}

func (db *DB) report(err error) {
	select {
	case db.trouble <- err:
	default:
	}
}

// await runs a call that opens or closes Pebble. Such a call waits for a flush, and would
// never return from one that keeps failing, so it is left behind at the first error.
func (db *DB) await(action string, call func() error) error {
	db.forgetTrouble()
	done := make(chan error, 1)
	go func() { done <- catch(call) }()
	var err error
	select {
	case err = <-done:
	case err = <-db.trouble:
	}
	if err != nil {
		db.failure.CompareAndSwap(nil, pgerr.From(disk.Failure(err, action, db.folder.RecordsPath())))
	}
	return db.Failure()
}

func (db *DB) forgetTrouble() {
	select {
	case <-db.trouble:
	default:
	}
}

// catch runs a call of Pebble, which panics where it cannot write.
func catch(call func() error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			if err, _ = recovered.(error); err == nil {
				err = fmt.Errorf("%v", recovered)
			}
		}
	}()
	return call()
}

// Failure returns why nothing more can be written, if that is so.
func (db *DB) Failure() error {
	if failure := db.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

func (db *DB) fail(err error, action string) error {
	failure, isOurs := errors.AsType[*pgerr.Error](err)
	if !isOurs {
		failure = pgerr.From(disk.Failure(err, action, db.folder.RecordsPath()))
	}
	return db.stop(failure.WithHint("The server is read-only until it is restarted."))
}

// stop keeps the first failure, and returns it.
func (db *DB) stop(failure *pgerr.Error) error {
	if db.failure.CompareAndSwap(nil, failure) {
		db.logger.Error("the records have failed; refusing writes",
			zap.Error(failure), zap.String("hint", failure.Hint))
	}
	return db.Failure()
}
