// Package load brings files into tables, for the import command. Each file is one transaction.
//
// CSV, JSON and Parquet are read by SQL's own read_csv and its like, in an embedded engine. If that engine has the
// data folder, the rows go from there into the table as columns. Otherwise they are sent to the server by COPY.
// A MySQL dump goes through package mysqldump, and a PostgreSQL dump or database through package pgimport, to either.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"go.uber.org/zap"

	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/tools/follow"
	"qserver/internal/tools/local"
	"qserver/internal/tools/mysqldump"
)

// Options say where files go, and how they are read.
type Options struct {
	// Engine has the data folder, unless Server is set. Its Files and SpellOption are set by Run.
	Engine   engine.Config
	Database string
	Server   *pgconn.Config

	// Table takes all files, and is written as in SQL. Without it each is named after its file.
	Table string
	// Schema is that of the tables. It is created if it is missing.
	Schema string
	// Replace drops a table that was there before, in place of adding to it.
	Replace bool
	// Follow has the target subscribe to each live database that is copied.
	Follow bool
	// Format is one of Formats, or empty to have it told from each file.
	Format string
	// Reader has the readers' options, by their names in SQL. It is an error if no file has a use for one, unless it is
	// in Defaults.
	Reader, Defaults map[string]string

	// Stdin is the file named "-".
	Stdin io.Reader
	// Progress is told as the reading of a file starts, and the function that it returns as that ends.
	// size is negative if it is unknown, and read may be called from any goroutine. Progress may be nil.
	Progress func(name string, size int64, read func() int64) (end func())
	// Loaded is told of each file once it is committed.
	Loaded func(Result)
}

// Result is what one file did.
type Result struct {
	File string
	mysqldump.Report
	// Notices say what the reader assumed, changed or passed over.
	Notices []*pgerr.Error
	// Omitted and Lost name the definitions and the data of a PostgreSQL database that were not carried over.
	Omitted, Lost []string
}

type loader struct {
	Options
	ctx   context.Context
	files *fileformat.Files
	// reader reads the files. It is also the target, unless there is a server.
	reader *embedded
	server *remote
	target connection
	// made has the tables that this run has created, which a later file adds to in spite of Replace.
	made map[string]bool
}

// Run loads the files that some patterns stand for, in order, and stops at the first that fails.
func Run(ctx context.Context, options Options, patterns []string) (err error) {
	l := &loader{Options: options, ctx: ctx, files: fileformat.Anywhere(), made: map[string]bool{}}
	l.Engine.Files, l.Engine.SpellOption = l.files, spellFlag
	if l.Server != nil {
		l.Engine.DataDir = ""
	}
	// The files are found before the engine opens its folder.
	l.files.Exclude(l.Engine.DataDir)
	inputs := l.findInputs(patterns)
	defer func() {
		for _, in := range inputs {
			in.close()
		}
		err = errors.Join(err, l.close())
	}()
	if err := l.checkOptions(inputs); err != nil {
		return err
	}
	if l.Follow && l.Server == nil {
		l.Engine.Replicator = follow.New(zap.NewNop())
	}
	var outcome error
	for i, in := range inputs {
		// A mistake in the first name leaves no data folder behind.
		if i == 0 && in.err == nil {
			if err := l.open(); err != nil {
				return err
			}
		}
		result, err := l.load(in)
		if err != nil {
			return l.failure(in, err, len(inputs)-i-1)
		}
		in.close()
		result.File, result.Notices = in.name, l.readerNotices(in)
		l.Loaded(result)
		if len(result.Lost) > 0 {
			outcome = ErrDataLost
		}
	}
	return outcome
}

func (l *loader) open() error {
	if l.Server == nil {
		err := l.openReader()
		l.target = l.reader
		if pgerr.Is(err, pgerr.ObjectInUse) {
			return pgerr.From(err).
				WithHint("Import through that server, as in --to postgres://postgres@127.0.0.1:7432/postgres")
		}
		return err
	}
	server, err := connect(l.ctx, l.Server)
	if err == nil {
		l.server, l.target = server, server
	}
	return err
}

func (l *loader) openReader() error {
	if l.reader != nil {
		return nil
	}
	reader, err := openEmbedded(l.ctx, l.Engine, l.Database)
	if err != nil {
		return err
	}
	l.reader = reader
	if l.server == nil {
		return nil
	}
	// A time with no zone is read as the server would read it.
	zone, err := l.server.Query("SHOW TimeZone")
	if err != nil {
		return err
	}
	return reader.Exec("SET TimeZone = " + literal(zone[0][0]))
}

// close rolls back the file that has failed, if any.
func (l *loader) close() (err error) {
	if l.server != nil {
		// The server has rolled back by the time that the command ends, unless the connection is lost anyway.
		if l.server.conn.TxStatus() != byte(engine.Idle) {
			_ = l.server.Exec("ROLLBACK")
		}
		_ = l.server.conn.Close(l.ctx)
	}
	if l.reader != nil {
		err = l.reader.session.Close()
	}
	return err
}

func (l *loader) load(in *input) (_ Result, err error) {
	if in.err != nil {
		return Result{}, in.err
	}
	if err := l.target.Exec("BEGIN"); err != nil {
		return Result{}, err
	}
	var report *mysqldump.Report
	switch in.format {
	case PostgreSQL:
		return l.loadPostgres(in)
	case MySQL:
		report, err = l.loadDump(in)
	default:
		report, err = l.loadTable(in)
	}
	if err != nil {
		return Result{}, err
	}
	// The same Ctrl-C may have ended the writer of a pipe, so that its end only seems to be that of the data.
	if l.ctx.Err() != nil {
		return Result{}, local.ErrInterrupted
	}
	return Result{Report: *report}, l.target.commit()
}

func (l *loader) loadDump(in *input) (*mysqldump.Report, error) {
	if err := in.open(l.ctx); err != nil {
		return nil, err
	}
	defer l.watch(in.name, in.size, in.read.Load)()
	options := mysqldump.Options{Schema: l.schema(), Replace: l.Replace, Charset: l.readerOptions(in)[encodingOption]}
	return mysqldump.Load(l.target, in.text(), options)
}

func (l *loader) watch(name string, size int64, read func() int64) (end func()) {
	if l.Progress == nil {
		return func() {}
	}
	return l.Progress(name, size, read)
}

// checkOptions refuses what no file has a use for.
func (l *loader) checkOptions(inputs []*input) error {
	if l.Format != "" && !slices.Contains(Formats, l.Format) {
		return fmt.Errorf("--format takes %s", strings.Join(Formats, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(l.Reader)) {
		if !slices.ContainsFunc(inputs, func(in *input) bool { return in.err != nil || in.takes(name) }) {
			return fmt.Errorf("--%s does not apply to %s, whose format is %s",
				FlagName(name), inputs[0].name, inputs[0].format)
		}
	}
	for _, in := range inputs {
		switch {
		case in.err != nil:
		case l.Follow && in.live == nil:
			return fmt.Errorf("--follow does not apply to %s: it needs a live database, as postgres://...", in.name)
		case in.format == PostgreSQL:
			if err := l.checkPostgres(in); err != nil {
				return err
			}
		case in.format == MySQL && l.Table != "":
			return fmt.Errorf("--table does not apply to %s: a MySQL dump names its own tables, and --schema says where they go", in.name)
		case in.format != MySQL && l.Table == "" && in.isUnnamed():
			return fmt.Errorf("name the table for %s with --table", in.name)
		}
	}
	return nil
}

// readerNotices returns the notices that reading an input gave. A dump has notes of its own.
func (l *loader) readerNotices(in *input) (notices []*pgerr.Error) {
	if in.isDump() {
		return nil
	}
	for _, notice := range l.reader.client.notices {
		notices = append(notices, in.named(notice))
	}
	return notices
}

// named returns a copy of a message that has the input's name in place of the path of its temporary copy.
func (in *input) named(message *pgerr.Error) *pgerr.Error {
	e := *message
	if in.spooled != nil {
		for _, text := range []*string{&e.Message, &e.Detail, &e.Hint, &e.Context} {
			*text = strings.ReplaceAll(*text, in.path, in.name)
		}
	}
	return &e
}

// failure names the file in an error, and says what was not loaded.
func (l *loader) failure(in *input, err error, later int) error {
	if l.ctx.Err() != nil && in.live != nil {
		// The hint may say what is left on the source.
		err = local.ErrInterrupted.WithHint("%s", pgerr.From(err).Hint)
	} else if l.ctx.Err() != nil {
		err = local.ErrInterrupted
	}
	e := in.named(pgerr.From(err))
	e.Message = in.name + " was not loaded: " + e.Message
	if later > 0 {
		return e.WithContext("the import stopped here, with %d of its files still to come", later)
	}
	return e
}
