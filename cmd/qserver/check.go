package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"qserver/internal/storage"
	"qserver/internal/terminal"
	"qserver/internal/tools/local"
)

func newCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DIR",
		Short: "Verify a data folder or a backup, and name what is damaged",
		Long: `Verify every checksum in a data folder or a backup, and that no acknowledged commit is
missing. No server may be using the folder. Nothing in it is changed.

The status is 0 if it is whole, and 1 if it is damaged or could not be checked.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			folder, out := arguments[0], terminal.Guard(command.OutOrStdout())
			report, err := storage.Check(command.Context(), nil, folder)
			printDamage(out, report)
			switch {
			case err != nil:
				return err
			case len(report.Damage) > 0:
				return fmt.Errorf("%s is damaged", folder)
			}
			fmt.Fprintf(out, "%s is whole (segment files verified: %d).\n", folder, report.Files)
			if !report.HasWatermark {
				fmt.Fprintln(out, "It has format 1, which cannot show that its last commits are all there.")
			}
			return nil
		},
	}
}

func newSalvageCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "salvage DIR NEW",
		Short: "Copy what is left of a damaged data folder to a new one",
		Long: `Copy what is left of a data folder that the server refuses: every commit before the
first that is lost. NEW must be absent or empty. Nothing in DIR is changed.

A table whose file is damaged or missing gives XX001 in the copy too, and can be dropped.
One of format 1 is upgraded in the copy, without the rows that cannot be read.`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, arguments []string) error {
			out := terminal.Guard(command.OutOrStdout())
			report, err := storage.Salvage(command.Context(), nil, arguments[0], arguments[1])
			printDamage(out, report)
			if err != nil {
				return err
			}
			if !report.HasWatermark {
				fmt.Fprintln(out, "With no watermark, it is unknown whether the last commits are all there.")
			}
			fmt.Fprintf(out, "Copied what is left to %s.\n", arguments[1])
			return nil
		},
	}
}

func printDamage(out io.Writer, report storage.Report) {
	for _, damage := range report.Damage {
		if damage.Table != "" {
			fmt.Fprintf(out, "table %q: ", damage.Table)
		}
		fmt.Fprintln(out, local.Describe(damage.Err))
	}
	if report.LostRows > 0 {
		fmt.Fprintf(out, "Rows that could not be read, and are not in the copy: %d.\n", report.LostRows)
	}
	if report.LostCommits > 0 {
		fmt.Fprintf(out, "Acknowledged commits that are lost, compactions included: %d.\n", report.LostCommits)
	}
}
