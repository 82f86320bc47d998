package main

import (
	"errors"
	"fmt"
	"io"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qserver/internal/engine"
	"qserver/internal/terminal"
	"qserver/internal/tools/load"
	"qserver/internal/tools/local"
)

type importOptions struct {
	load.Options
	dataDir, dsn string
	memoryLimit  byteSize
}

func newImportCommand() *cobra.Command {
	var options importOptions
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Load CSV, JSON, Parquet, a dump or a PostgreSQL database into tables",
		Long: `Load CSV, JSON lines, Parquet, or a dump of MySQL or PostgreSQL, compressed or not,
into a data folder or through a running server. FILE may be a pattern, a folder that
holds one table, - for standard input, or the URL of a live PostgreSQL database.

A table is named after its file, and is created if it is missing. Otherwise the rows
are added to it, with columns matched by name. Each file is loaded whole or not at
all. The first that fails ends the command with the status 1, and those before it stay.

From PostgreSQL, all that can be carried over is, and the rest is listed at the end.
The status is 2 if that list has any data in it.`,
		Example: `  qserver import readings.csv
  qserver import --table logs 'logs/*.jsonl.gz'
  qserver import --to postgres://ann@localhost:7432/postgres --delimiter ';' sales.csv
  mysqldump shop | qserver import -
  qserver import --follow postgres://ann@db.example.com/shop`,
		Args: func(command *cobra.Command, files []string) error {
			if len(files) == 0 {
				return command.FlagErrorFunc()(command, errors.New("name a file to import, or - for standard input"))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(load.Extensions(), cobra.ShellCompDirectiveFilterFileExt),
		RunE:              options.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.dataDir, "data", "./qserver-data", "data `folder`, created if it is missing")
	flags.StringVar(&options.Database, "database", "", "`name` of the database, if not postgres or that of the DSN")
	flags.StringVar(&options.dsn, "to", "", "load through the running server at this `DSN`, in place of a data folder")
	flags.StringVar(&options.Table, "table", "", "the one table for all files, as `[schema.]name`")
	flags.StringVar(&options.Schema, "schema", "", "`name` of the schema for all tables, created if it is missing")
	flags.BoolVar(&options.Replace, "replace", false, "drop a table that exists, and create it anew")
	flags.BoolVar(&options.Follow, "follow", false, "subscribe to a live PostgreSQL database after copying it")
	flags.StringVar(&options.Format, "format", "",
		"the files' `format`: "+strings.Join(load.Formats, ", ")+" (default: told from each)")
	addMemoryFlag(flags, &options.memoryLimit)
	for _, option := range load.ReaderOptions() {
		help := strings.ToLower(option.Help[:1]) + option.Help[1:]
		if option.Switch {
			flags.Bool(load.FlagName(option.Name), false, help)
		} else {
			flags.String(load.FlagName(option.Name), "", help)
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "data" && flag.Name != "format" {
			cobra.CheckErr(command.RegisterFlagCompletionFunc(flag.Name, cobra.NoFileCompletions))
		}
	})
	cobra.CheckErr(errors.Join(
		command.MarkFlagDirname("data"),
		command.RegisterFlagCompletionFunc("format",
			cobra.FixedCompletions(load.Formats, cobra.ShellCompDirectiveNoFileComp)),
		// QSERVER_FORMAT is how query prints, and no table is dropped but by a word on the command line.
		flags.SetAnnotation("format", withoutVariable, []string{"true"}),
		flags.SetAnnotation("replace", withoutVariable, []string{"true"}),
		flags.SetAnnotation("follow", withoutVariable, []string{"true"}),
	))
	return command
}

func (o *importOptions) run(command *cobra.Command, files []string) error {
	if err := o.chooseTarget(command.Flags()); err != nil {
		return err
	}
	o.Reader, o.Defaults = map[string]string{}, map[string]string{}
	for _, option := range load.ReaderOptions() {
		if flag := command.Flag(load.FlagName(option.Name)); isTyped(flag) {
			o.Reader[option.Name] = flag.Value.String()
		} else if flag.Changed {
			o.Defaults[option.Name] = flag.Value.String()
		}
	}
	o.Engine = engine.Config{DataDir: o.dataDir, MemoryLimit: limitMemory(o.memoryLimit), Version: currentVersion()}
	o.Stdin, o.Progress = command.InOrStdin(), progressOn(command.ErrOrStderr())
	o.Loaded = func(result load.Result) { printLoaded(command.OutOrStdout(), command.ErrOrStderr(), result) }
	// A reader of the output that goes away must not end the import.
	signal.Ignore(syscall.SIGPIPE)
	return load.Run(command.Context(), o.Options, files)
}

// isTyped reports whether a flag was given on the command line, and not by its variable.
func isTyped(flag *pflag.Flag) bool { return flag.Changed && flag.Annotations[fromVariable] == nil }

// chooseTarget lets a flag that was typed win over the other one's variable.
func (o *importOptions) chooseTarget(flags *pflag.FlagSet) (err error) {
	data, to := flags.Lookup("data"), flags.Lookup("to")
	switch {
	case isTyped(data) && isTyped(to):
		return errors.New("give --data or --to, not both")
	case to.Changed && !isTyped(data):
		if o.dsn == "" {
			return errors.New("--to must name a server")
		}
		if o.Server, err = parseDSN("--to", o.dsn); err == nil && o.Database != "" {
			o.Server.Database, o.Database = o.Database, ""
		}
		return err
	case o.dataDir == "":
		return errors.New("--data must name a folder")
	}
	return nil
}

func printLoaded(out, notes io.Writer, result load.Result) {
	for _, notice := range result.Notices {
		local.PrintNotice(notes, notice)
	}
	for _, table := range result.Tables {
		rows, action := fmt.Sprintf("%d rows", table.Rows), "appended"
		if table.Rows == 1 {
			rows = "1 row"
		}
		if table.Created && table.Existed {
			action = "replaced"
		} else if table.Created {
			action = "created"
		}
		printLine(out, fmt.Sprintf("%s: %s into %s (%s)", result.File, rows, table.Name, action))
	}
	if len(result.Tables) == 0 {
		printLine(out, result.File+": no tables")
	}
	for _, note := range result.Notes {
		printLine(notes, "note: "+note)
	}
	for _, omitted := range result.Omitted {
		printLine(notes, "not carried over: "+omitted)
	}
	for _, lost := range result.Lost {
		printLine(notes, "DATA NOT CARRIED OVER: "+lost)
	}
}

func printLine(out io.Writer, line string) { fmt.Fprintln(out, terminal.Line(line)) }
