// Package qserver has no code. Its test holds the packages under internal to a size that one person can learn.
package qserver

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// Past either limit, split by a narrow interface: see CONTRIBUTING.md. Tests do not count.
const (
	maxMethods      = 200
	maxPackageLines = 7500
)

func TestNoTypeOrPackageOutgrowsItsLimit(t *testing.T) {
	lines, methods := map[string]int{}, map[string]int{}
	files := token.NewFileSet()
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		folder := filepath.Dir(path)
		lines[folder] += files.File(file.Pos()).LineCount()
		for _, declaration := range file.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
				methods[folder+"."+receiverName(method)]++
			}
		}
		return nil
	})
	if err != nil || len(methods) == 0 {
		t.Fatalf("found the methods of %d types: %v", len(methods), err)
	}
	for folder, count := range lines {
		if count > maxPackageLines {
			t.Errorf("package %s has %d lines, and may have %d", folder, count, maxPackageLines)
		}
	}
	for name, count := range methods {
		if count > maxMethods {
			t.Errorf("type %s has %d methods, and may have %d", name, count, maxMethods)
		}
	}
}

// receiverName returns the T of a receiver such as *T or T[E].
func receiverName(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
