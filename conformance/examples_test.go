package conformance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"qserver/internal/tools/launch"
)

// example is a command that a page shows, with what it prints if the page shows that too.
type example struct {
	line    int
	command string
	// sql is the command's standard input.
	sql     string
	printed *string
}

// The addresses in examples, which stand for servers that the test starts.
const (
	defaultPort  = "7432"
	usersOwnDSN  = "postgres://me@localhost/test"
	psqlOnScript = "psql -X -q -v ON_ERROR_STOP=1 -h 127.0.0.1 -p " + defaultPort + " -U postgres"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	rowCount    = regexp.MustCompile(`(?m)^\(\d+ rows?\)$`)
)

// TestExamples runs each page as a new user would: in a folder that has examples/, beside a server with the demo.
func TestExamples(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			must(t, err)
			switch examples := readExamples(t, string(text)); {
			case slices.ContainsFunc(examples, func(e example) bool { return strings.Contains(e.command, usersOwnDSN) }):
				withUserDatabase(t, func(own userDatabase) { runExamples(t, examples, own.dsn) })
			case len(examples) > 0:
				runExamples(t, examples, "")
			}
		})
	}
}

// readExamples takes sql and console blocks. A block with no language is what the sql block before it prints.
func readExamples(t *testing.T, page string) (examples []example) {
	previous := ""
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(page, -1) {
		language, body, line := page[at[2]:at[3]], page[at[4]:at[5]], 1+strings.Count(page[:at[4]], "\n")
		switch {
		case language == "sql":
			examples = append(examples, example{line: line, command: psqlOnScript, sql: body})
		case language == "" && previous == "sql":
			examples[len(examples)-1].printed = &body
		case language == "console":
			examples = append(examples, readCommands(t, body, line)...)
		case language != "sh" && language != "text":
			t.Errorf("line %d: mark the block as sql, console, sh or text", line)
		}
		previous = language
	}
	return examples
}

func readCommands(t *testing.T, block string, line int) (commands []example) {
	goesOn := false
	for text := range strings.Lines(block) {
		switch command, isCommand := strings.CutPrefix(text, "$ "); {
		case goesOn:
			commands[len(commands)-1].command += text
		case isCommand:
			commands, goesOn = append(commands, example{line: line, command: command, printed: new("")}), true
		case len(commands) == 0:
			t.Fatalf("line %d: a console block starts with $", line)
		default:
			*commands[len(commands)-1].printed += text
		}
		goesOn = goesOn && (strings.HasSuffix(text, "\\\n") || exec.Command("sh", "-n", "-c", commands[len(commands)-1].command).Run() != nil)
		line++
	}
	return commands
}

func runExamples(t *testing.T, examples []example, ownDSN string) {
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../examples")))
	binary, err := filepath.Abs(qserver(t).Binary)
	must(t, err)
	bin := t.TempDir()
	must(t, os.Symlink(binary, filepath.Join(bin, "qserver")))
	if _, err := exec.LookPath("psql"); err != nil {
		installed, err := launch.Install(interruptible, "postgresql=17")
		must(t, err)
		bin += string(os.PathListSeparator) + installed
	}
	server, err := launch.StartQserver(interruptible, binary, t.TempDir(), "--demo", "--files", folder)
	must(t, err)
	defer func() { must(t, server.Stop()) }()
	addresses := strings.NewReplacer(defaultPort, fmt.Sprint(server.Config.Port), usersOwnDSN, `"$OWN_DSN"`)
	for _, e := range examples {
		command := exec.CommandContext(interruptible, "sh", "-c", addresses.Replace(e.command))
		command.Dir, command.Stdin = folder, strings.NewReader(e.sql)
		command.Env = []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "OWN_DSN=" + ownDSN, "LC_ALL=C.UTF-8"}
		output, err := command.CombinedOutput()
		switch got := string(output); {
		case e.printed == nil && err != nil:
			t.Errorf("line %d: %v\n%s", e.line, err, got)
		case e.printed != nil && tidy(got) != tidy(*e.printed):
			t.Errorf("line %d printed:\n%s\nThe page has:\n%s", e.line, got, *e.printed)
		}
	}
}

// tidy drops what a page need not show: blank lines, spaces at the ends of lines, and counts of rows.
func tidy(output string) string {
	var lines []string
	for line := range strings.Lines(rowCount.ReplaceAllString(output, "")) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
