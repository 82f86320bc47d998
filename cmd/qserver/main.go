// Command qserver is a columnar SQL server that speaks PostgreSQL's protocol.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qserver/internal/tools/load"
	"qserver/internal/tools/local"
)

// version is set by a release build, with -ldflags "-X main.version=...".
var version string

// errQuiet fails a command of which nothing need be said.
var errQuiet = errors.New("the output was closed")

func main() {
	root, arguments := newRootCommand(), shieldComments(os.Args[1:])
	root.SetArgs(arguments)
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// A command ends with its terminal, unless it runs under nohup. The server goes on.
	if command, _, _ := root.Find(arguments); command != root && !signal.Ignored(syscall.SIGHUP) {
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	// After the first signal, a second one kills the process.
	context.AfterFunc(ctx, stop)
	if command, err := root.ExecuteContextC(ctx); err != nil {
		if !errors.Is(err, errQuiet) {
			printFailure(os.Stderr, err)
		}
		if command.Name() == diffName && !errors.Is(err, errDifferent) || errors.Is(err, load.ErrDataLost) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

func printFailure(out io.Writer, err error) { fmt.Fprintln(out, "qserver:", local.Describe(err)) }

func newRootCommand() *cobra.Command {
	var options serveOptions
	root := &cobra.Command{
		Use:   "qserver",
		Short: "A columnar SQL server that speaks PostgreSQL's protocol",
		Long: `qserver is a columnar SQL server that speaks PostgreSQL's protocol.

Each flag has an environment variable: --memory-limit is QSERVER_MEMORY_LIMIT.
QSERVER_PASSWORD sets the password of the user postgres. Without it a role that
has no password needs none, and only a loopback address may be listened on.`,
		Example:           "  qserver --demo\n  QSERVER_PASSWORD=secret qserver --data /var/lib/qserver --listen 0.0.0.0:7432",
		Version:           currentVersion(),
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return applyEnvironment(command.Flags()) },
		RunE: func(command *cobra.Command, _ []string) error {
			options.password = os.Getenv("QSERVER_PASSWORD")
			return serve(command.Context(), options, command.OutOrStdout())
		},
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nTry \"%s --help\".", err, command.CommandPath())
	})
	options.addFlags(root.Flags())
	root.AddCommand(newQueryCommand(), newImportCommand(), newCheckCommand(), newSalvageCommand(), newDiffCommand(),
		newHealthCommand())
	return root
}

// The annotations of a flag that has no variable, and of one whose value came from its variable.
const (
	withoutVariable = "without_variable"
	fromVariable    = "from_variable"
)

// applyEnvironment gives each flag that was left out the value of its QSERVER_ variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "QSERVER_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(variable)
		if value == "" || flag.Changed || flag.Annotations[withoutVariable] != nil ||
			flag.Annotations[cobra.FlagSetByCobraAnnotation] != nil {
			return
		}
		if invalid := errors.Join(flags.Set(flag.Name, value),
			flags.SetAnnotation(flag.Name, fromVariable, []string{variable})); invalid != nil {
			err = fmt.Errorf("%s: %w", variable, invalid)
		}
	})
	return err
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, found := debug.ReadBuildInfo(); found && strings.HasPrefix(build.Main.Version, "v") {
		return build.Main.Version
	}
	return "devel"
}
