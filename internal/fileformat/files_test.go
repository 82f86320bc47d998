package fileformat

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"qserver/internal/pgerr"
)

// makeTree makes files, and links where an entry is "name -> target".
func makeTree(t *testing.T, entries ...string) string {
	top := t.TempDir()
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(top, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && isLink {
			err = os.Symlink(strings.Replace(target, "TOP", top, 1), path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(name), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func findAndOpen(t *testing.T, files *Files, pattern string) string {
	names, err := files.Find(t.Context(), pattern)
	for _, name := range names {
		var file *File
		if file, err = files.Open(name); err != nil {
			break
		}
		file.Close()
	}
	if err != nil {
		return string(pgerr.From(err).Code)
	}
	return strings.Join(names, " ")
}

func TestPatterns(t *testing.T) {
	top := makeTree(t, "b.csv", "a.csv", "odd[1].txt", ".hidden.csv", "_late.csv",
		"d/_SUCCESS", "d/.x.crc", "d/_temporary/x.csv", "d/k=1/x.csv", "d/_k=2/deep/y.csv", "loop/self -> .")
	t.Chdir(top)
	for pattern, want := range map[string]string{
		"a.csv": "a.csv", "*.csv": "a.csv b.csv", "./[b-z].csv": "b.csv", "odd[1].txt": "odd[1].txt", "_*": "_late.csv",
		"d": "d/_k=2/deep/y.csv d/k=1/x.csv", "d/": "d/_k=2/deep/y.csv d/k=1/x.csv", "d/*": "d/_k=2/deep/y.csv d/k=1/x.csv",
		"d/*/*.csv": "d/k=1/x.csv", "d/**/y.csv": "d/_k=2/deep/y.csv", "d/**": "d/_k=2/deep/y.csv d/k=1/x.csv", "?/k=1/x.csv": "d/k=1/x.csv",
		top + "/a*": top + "/a.csv",
		"c.csv":     "58P01", "*.json": "58P01", "[": "22023", "loop": "22023",
	} {
		for _, files := range []*Files{Anywhere(), Within(top)} {
			if got := findAndOpen(t, files, pattern); got != want {
				t.Errorf("%s gave %s, want %s", pattern, got, want)
			}
		}
	}
}

func TestConfinement(t *testing.T) {
	top := makeTree(t, "secret", "open/a", "open/near -> a", "open/far -> TOP/open/a",
		"open/out/file -> ../../secret", "open/up -> ..", "open/dangling -> ../missing", "open-too/b")
	if err := syscall.Mkfifo(filepath.Join(top, "open", "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		"near": "near", "far": "far", "out/../a": "out/../a", "pipe": "42809", "nowhere/a": "58P01", "nowhere/*": "58P01", "up/nowhere/a": "42501",
		"../secret": "42501", "../missing": "42501", top + "/secret": "42501", "../open-too/b": "42501", "../*": "42501", "../nowhere/*": "42501",
		"out/file": "42501", "out": "42501", "out/*": "42501", "up/secret": "42501", "up/s*": "42501", "u*/secret": "42501", "dangling": "42501",
	} {
		if got := findAndOpen(t, Within(filepath.Join(top, "open")), pattern); got != want {
			t.Errorf("%s gave %s, want %s", pattern, got, want)
		}
	}
	if got := findAndOpen(t, nil, top+"/secret"); got != "42501" {
		t.Errorf("with no folder: %s", got)
	}
}

func TestPipeCanBeReadTwice(t *testing.T) {
	pipe, files := filepath.Join(t.TempDir(), "pipe"), Anywhere()
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(pipe, []byte("abc"), 0) }()
	for range 2 {
		file, err := files.Open(pipe)
		if err != nil || file.Size() != 3 {
			t.Fatal(file, err)
		}
		file.Close()
	}
}

func TestLoggedTablesAreRefused(t *testing.T) {
	top := makeTree(t, "lake/delta/_delta_log/0.json", "lake/delta/_delta_log/1.checkpoint.parquet", "lake/delta/a.parquet",
		"lake/delta/k=1/b.parquet", "lake/delta/notes.csv", "lake/plain/c.parquet", "link -> lake/delta/k=1",
		"iceberg/metadata/v1.metadata.json", "iceberg/data/k=1/d.parquet", "hudi/.hoodie/hoodie.properties", "hudi/x/e.parquet",
		"other/metadata/f.json", "other/g.parquet", "bare/_delta_log/0.json", "bare/PAR1")
	t.Chdir(top)
	if err := os.WriteFile("bare/PAR1", []byte("PAR1"), 0o600); err != nil {
		t.Fatal(err)
	}
	const refused = "0A000"
	for pattern, want := range map[string]string{
		"lake/delta": refused, "lake/delta/*.parquet": refused, "lake/delta/k=1": refused, "lake": refused, "link": refused,
		"lake/**/b.parquet": refused, "iceberg": refused, "iceberg/data": refused, "hudi": refused, "hudi/x/*": refused,
		"bare": refused, "lake/plain": "lake/plain/c.parquet", "other": "other/g.parquet other/metadata/f.json",
		"lake/delta/a.parquet": "lake/delta/a.parquet", "lake/delta/*.csv": "lake/delta/notes.csv",
		"lake/delta/_delta_log/*.parquet": "lake/delta/_delta_log/1.checkpoint.parquet",
	} {
		for _, files := range []*Files{Anywhere(), Within(top)} {
			if got := findAndOpen(t, files, pattern); got != want {
				t.Errorf("%s gave %s, want %s", pattern, got, want)
			}
		}
	}
}
