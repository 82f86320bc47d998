package builtin

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"qserver/internal/function"
	"qserver/internal/types"
)

var rewrite = flag.Bool("rewrite", false, "write docs/functions.md from the registry")

const (
	listPath    = "../../../docs/functions.md"
	listCommand = "go test ./internal/function/builtin -rewrite"
	listHeading = "# Functions, operators and casts\n\nThis list is made from the registry by `" + listCommand + "`.\n" +
		"Each entry means what it does in PostgreSQL 17, or is an [extension](extensions.md). For what is missing, see [compatibility](compatibility.md).\n\n" +
		"Types have their catalog names. `T` is each of the types before the colon, `?` marks an optional argument and `...` a repeated one.\n"
)

func TestFunctionListIsCurrent(t *testing.T) {
	want := functionList(Registry())
	if *rewrite {
		if err := os.WriteFile(listPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(listPath); err != nil || string(got) != want {
		t.Errorf("docs/functions.md is stale (%v): run %s", err, listCommand)
	}
}

func functionList(r *function.Registry) string {
	byKind := map[function.Kind][]*function.Function{}
	var compared, aliases []string
	for _, f := range r.All() {
		switch {
		case f.AliasOf != nil:
			aliases = append(aliases, f.Name)
		case f.Comparison == 0:
			byKind[f.Kind] = append(byKind[f.Kind], f)
		case f.Comparison == types.Equal && f.Args[0] == f.Args[1]:
			compared = append(compared, typeName(f.Args[0]))
		}
	}
	return listHeading + section("Operators", byKind[function.Operator]) +
		"\n`=`, `<>`, `<`, `<=`, `>` and `>=` compare " + strings.Join(compared, ", ") + ".\n" +
		section("Functions", byKind[function.Scalar]) +
		fmt.Sprintf("\nPostgreSQL's %d internal names for these, such as `int4pl` and `textcat`, work too.\n", len(aliases)) +
		section("Set-returning functions", byKind[function.SetReturning]) +
		section("Aggregates", byKind[function.Aggregate]) +
		section("Window functions", byKind[function.Window]) + castSection(r)
}

// section has a row for each run of names that have the same overloads.
func section(title string, functions []*function.Function) string {
	byName := map[string][]*function.Function{}
	for _, f := range functions {
		byName[f.Name] = append(byName[f.Name], f)
	}
	var rows groups
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rows.add(overloads(byName[name]), "`"+strings.ReplaceAll(name, "|", `\|`)+"`")
	}
	text := "\n## " + title + "\n\n| Name | Arguments and result |\n| --- | --- |\n"
	for _, key := range rows.keys {
		text += "| " + strings.Join(rows.members[key], " ") + " | " + key + " |\n"
	}
	return text
}

// groups gathers members by key, in the order in which the keys first come.
type groups struct {
	keys    []string
	members map[string][]string
}

func (g *groups) add(key, member string) {
	if g.members == nil {
		g.members = map[string][]string{}
	}
	if g.members[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.members[key] = append(g.members[key], member)
}

// overloads writes once those that differ only in the type of their first argument.
func overloads(functions []*function.Function) string {
	var shapes groups
	for _, f := range functions {
		first := ""
		if len(f.Args) > 0 {
			first = typeName(f.Args[0])
		}
		shapes.add(shapeOf(f, first), first)
	}
	var parts []string
	for _, shape := range shapes.keys {
		if firsts := shapes.members[shape]; len(firsts) == 1 {
			parts = append(parts, strings.ReplaceAll(shape, "T", firsts[0]))
		} else {
			parts = append(parts, strings.Join(firsts, " ")+": "+shape)
		}
	}
	return strings.Join(parts, "; ")
}

func shapeOf(f *function.Function, first string) string {
	name := func(t *types.Type) string {
		if typeName(t) == first {
			return "T"
		}
		return typeName(t)
	}
	args := make([]string, len(f.Args))
	for i, t := range f.Args {
		switch args[i] = name(t); {
		case f.IsVariadic && i == len(args)-1:
			args[i] += "..."
		case i >= len(args)-len(f.Defaults):
			args[i] += "?"
		}
	}
	return "(" + strings.Join(args, ", ") + ") " + name(f.Result)
}

func typeName(t *types.Type) string {
	if t.IsArray() && t.Name[0] == '_' {
		return t.Elem.Name + "[]"
	}
	return t.Name
}

func castSection(r *function.Registry) string {
	text := "\n## Casts\n\nBesides these, any type casts to the string types by assignment and from them explicitly, and arrays cast by their elements.\n\n" +
		"| From | Implicitly to | By assignment to | Explicitly to |\n| --- | --- | --- | --- |\n"
	for _, from := range types.Builtins() {
		var targets [function.Explicit + 1]string
		for _, cast := range r.Casts() {
			if cast.Function.Args[0].Is(from) {
				targets[cast.Coercion] += " " + typeName(cast.Function.Result)
			}
		}
		if strings.Join(targets[:], "") != "" {
			text += "| " + typeName(from) + " |" + strings.Join(targets[:], " |") + " |\n"
		}
	}
	return text
}
