// Command cases records and checks conformance case files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"qserver/conformance"
	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := &cobra.Command{Use: "cases", Short: "Record and check conformance case files", SilenceUsage: true}
	root.AddCommand(recordCommand(), checkCommand())
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func recordCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "record PATH...",
		Short: "Write PostgreSQL's answers into case files",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			ctx := command.Context()
			return withOracle(ctx, func(oracle conformance.Oracle) error {
				return eachFile(paths, func(file *conformance.File) error { return record(ctx, oracle, file) })
			})
		},
	}
}

// record lists the errors that it recorded, since a slip in a case looks like one.
func record(ctx context.Context, oracle conformance.Oracle, file *conformance.File) error {
	changed, err := file.Record(ctx, oracle)
	if err != nil {
		return err
	}
	fmt.Printf("%s: recorded %d of %d cases\n", file.Path, len(changed), len(file.Cases))
	for _, c := range changed {
		if text := c.RecordedError(); text != "" {
			fmt.Printf("  %s\n", text)
		}
	}
	return nil
}

type checker struct {
	modes    []string
	settings string
	limit    int
	onOracle bool
	indexed  bool
}

func checkCommand() *cobra.Command {
	var c checker
	command := &cobra.Command{
		Use:   "check PATH...",
		Short: "Run case files on qserver and show the wrong answers",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(command *cobra.Command, paths []string) error { return c.run(command.Context(), paths) },
	}
	flags := command.Flags()
	flags.StringSliceVar(&c.modes, "mode", []string{"simple", "extended", "binary"}, "protocol modes")
	flags.StringVar(&c.settings, "set", "", "startup settings: name=value pairs, joined by spaces")
	flags.IntVar(&c.limit, "limit", 20, "failures to show for each file")
	flags.BoolVar(&c.indexed, "indexed", false, "give every column an index, and use it wherever it serves")
	flags.BoolVar(&c.onOracle, "oracle", false, "run on PostgreSQL instead")
	return command
}

func (c checker) run(ctx context.Context, paths []string) error {
	checkAll := func(target conformance.Target) error {
		return eachFile(paths, func(file *conformance.File) error { return c.check(ctx, target, file) })
	}
	if c.onOracle {
		return withOracle(ctx, func(oracle conformance.Oracle) error { return checkAll(oracle) })
	}
	binary, err := launch.BuildQserver(ctx)
	if err != nil {
		return err
	}
	return checkAll(conformance.Qserver{Binary: binary})
}

// check stops at the first mode that fails, as the rest would mostly repeat it.
func (c checker) check(ctx context.Context, target conformance.Target, file *conformance.File) error {
	for _, mode := range c.modes {
		configuration := conformance.Configuration{Mode: sqldiff.Mode(mode), Settings: c.settings, Indexed: c.indexed}
		failures, err := file.Check(ctx, target, configuration)
		for _, failure := range failures[:min(len(failures), max(c.limit, 0))] {
			fmt.Println(failure)
		}
		if len(failures) > 0 {
			err = errors.Join(fmt.Errorf("%s: %d of %d cases failed (%s)",
				file.Path, len(failures), len(file.Cases), configuration), err)
		}
		if err != nil {
			return err
		}
	}
	fmt.Printf("%s: %d cases hold\n", file.Path, len(file.Cases))
	return nil
}

func withOracle(ctx context.Context, use func(conformance.Oracle) error) error {
	postgres, err := launch.FindOracle(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(conformance.Oracle{Config: postgres.Config}), postgres.Stop())
}

// eachFile visits every file, whatever becomes of the earlier ones.
func eachFile(paths []string, visit func(*conformance.File) error) error {
	found, problems := conformance.FindFiles(paths...)
	for _, path := range found {
		file, err := conformance.ReadFile(path)
		if err == nil {
			err = visit(file)
		}
		problems = errors.Join(problems, err)
	}
	return problems
}
