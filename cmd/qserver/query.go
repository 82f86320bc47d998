package main

import (
	"errors"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"golang.org/x/term"

	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/tools/console"
	"qserver/internal/tools/follow"
)

func newQueryCommand() *cobra.Command {
	var (
		options     = console.Options{Format: console.Table}
		dataDir     string
		memoryLimit byteSize
	)
	command := &cobra.Command{
		Use:   "query [SQL...]",
		Short: "Run SQL on files or a data folder, with no server",
		Long: `Run SQL with no server. With no argument, or with -, the script is standard input.

read_csv, read_json and read_parquet read any file of yours, and COPY writes them.
Without --data, tables last until the command ends. Each statement commits on its
own, and the first that fails ends the command with the status 1.`,
		Example: `  qserver query "select * from read_csv('readings.csv') fill method linear"
  qserver query --format csv "select device, avg(temp) from read_parquet('logs/*.parquet') group by 1"
  qserver query --data ./qserver-data < report.sql`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, scripts []string) error {
			options.In, options.Out, options.Notices = command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr()
			if len(scripts) == 1 && scripts[0] == "-" {
				scripts = nil
			}
			if in, isFile := options.In.(*os.File); len(scripts) == 0 && isFile && term.IsTerminal(int(in.Fd())) {
				command.PrintErrln("Type statements, each ending in a semicolon. Ctrl-D ends.")
			}
			options.Engine = engine.Config{
				DataDir: dataDir, MemoryLimit: limitMemory(memoryLimit),
				Files: fileformat.Anywhere(), Version: currentVersion(), Replicator: follow.New(zap.NewNop()),
			}
			// A reader that has seen enough, as head has, must not kill the process before the folder is closed.
			signal.Ignore(syscall.SIGPIPE)
			err := console.Run(command.Context(), options, scripts)
			if errors.Is(err, syscall.EPIPE) {
				return errQuiet
			}
			if locked, ok := errors.AsType[*pgerr.Error](err); ok && errors.Is(err, syscall.EAGAIN) {
				return locked.WithHint("Stop that server, or send it the query with psql.")
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&dataDir, "data", "", "data `folder`, created if it is missing (default: a temporary one)")
	flags.StringVar(&options.Database, "database", engine.DefaultDatabase, "`name` of the database in the data folder")
	flags.Var(&options.Format, "format", "how to print rows: table, csv, json (an array) or jsonl (an object a line)")
	addMemoryFlag(flags, &memoryLimit)
	cobra.CheckErr(errors.Join(
		command.MarkFlagDirname("data"),
		command.RegisterFlagCompletionFunc("format",
			cobra.FixedCompletions(console.Formats, cobra.ShellCompDirectiveNoFileComp)),
	))
	return command
}

var leadingComment = regexp.MustCompile(`^--[^=\n]*\n|^-- .*\n`)

// shieldComments keeps a script that starts with a comment from being taken for a flag.
func shieldComments(arguments []string) []string {
	for i, argument := range arguments {
		if arguments[0] == "query" && leadingComment.MatchString(argument) {
			arguments[i] = " " + argument
		}
	}
	return arguments
}
