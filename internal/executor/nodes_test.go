package executor

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestEveryNodeIsComplete names what a kind of plan node lacks that the compiler cannot ask for.
func TestEveryNodeIsComplete(t *testing.T) {
	structs, rebuilds := planDeclarations(t)
	dispatched := namesIn(declaration(t, "build.go", "dispatch"))
	if rebuilds["Filter"] == nil {
		t.Fatal("found no nodes")
	}
	for node, rebuild := range rebuilds {
		if !slices.Contains(dispatched, node) {
			t.Errorf("plan.%s has no case in builder.dispatch, in internal/executor/build.go", node)
		}
		for _, field := range structs[node].Fields.List {
			for _, name := range field.Names {
				isOutside := node == "Scan" && (name.Name == "Keyed" || name.Name == "Expressions")
				if !isOutside && holdsPlan(field.Type, structs) && !slices.Contains(namesIn(rebuild), name.Name) {
					t.Errorf("plan.%s.rebuild does not map %s, so the rules would overlook it", node, name.Name)
				}
			}
		}
	}
}

// planDeclarations returns the structs of package plan, and the rebuild method of each that is a node.
func planDeclarations(t *testing.T) (structs map[string]*ast.StructType, rebuilds map[string]*ast.FuncDecl) {
	structs, rebuilds = map[string]*ast.StructType{}, map[string]*ast.FuncDecl{}
	isTest := func(path string) bool { return strings.HasSuffix(path, "_test.go") }
	paths, _ := filepath.Glob("../plan/*.go")
	for _, path := range slices.DeleteFunc(paths, isTest) {
		for n := range ast.Preorder(parseGo(t, path)) {
			switch n := n.(type) {
			case *ast.TypeSpec:
				structs[n.Name.Name], _ = n.Type.(*ast.StructType)
			case *ast.FuncDecl:
				if n.Name.Name == "rebuild" && slices.Contains(namesIn(n.Type), "Node") {
					rebuilds[namesIn(n.Recv.List[0].Type)[0]] = n
				}
			}
		}
	}
	return structs, rebuilds
}

// holdsPlan reports whether a value of a type has nodes, expressions or columns in it.
func holdsPlan(typ ast.Node, structs map[string]*ast.StructType) (holds bool) {
	ast.Inspect(typ, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			return false
		case *ast.Field:
			holds = holds || holdsPlan(n.Type, structs)
			return false
		case *ast.Ident:
			holds = holds || n.Name == "Node" || n.Name == "Expr" || n.Name == "Column" ||
				(structs[n.Name] != nil && holdsPlan(structs[n.Name], structs))
		}
		return true
	})
	return holds
}

func parseGo(t *testing.T, path string) *ast.File {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func declaration(t *testing.T, path, name string) *ast.FuncDecl {
	for _, each := range parseGo(t, path).Decls {
		if function, ok := each.(*ast.FuncDecl); ok && function.Name.Name == name {
			return function
		}
	}
	t.Fatalf("%s has no function %s", path, name)
	return nil
}

func namesIn(root ast.Node) (names []string) {
	for n := range ast.Preorder(root) {
		if name, ok := n.(*ast.Ident); ok {
			names = append(names, name.Name)
		}
	}
	return names
}
