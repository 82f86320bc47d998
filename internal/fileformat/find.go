package fileformat

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

// MaxFiles bounds the files that one pattern may stand for.
const MaxFiles = 1_000_000

// anyDepth is the part of a pattern that stands for any number of folders, or at its end for all that they hold.
const anyDepth = "**"

// Find returns the files that a pattern stands for, at least one, in the order of their names.
// A pattern has the shell's *, ? and [...], and **. A folder stands for all the files under it.
//
// As in Spark, wildcards pass over hidden names: those that start with a dot, or
// with an underscore unless they are key=value. So _SUCCESS and checksums are not data.
// They pass over the data folder too.
func (f *Files) Find(ctx context.Context, pattern string) ([]string, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	search := &search{ctx: ctx, files: f}
	start, parts := pattern, []string{anyDepth}
	switch info, err := f.stat(pattern); {
	case err == nil && !info.IsDir():
		return []string{pattern}, nil
	case err != nil && !hasWildcard(pattern):
		return nil, err
	case err != nil:
		parts = strings.Split(pattern, "/")
		fixed := slices.IndexFunc(parts, hasWildcard)
		start, parts = filepath.Clean(strings.Join(append(parts[:fixed:fixed], "."), "/")), parts[fixed:]
	}
	if err := search.under(start, parts); err != nil {
		return nil, err
	}
	if len(search.found) == 0 {
		return nil, pgerr.New(pgerr.UndefinedFile, `no file matches "%s"`, pattern)
	}
	slices.Sort(search.found)
	names := slices.Compact(search.found)
	if err := f.refuseLoggedTables(names); err != nil {
		return nil, err
	}
	return names, nil
}

func hasWildcard(part string) bool { return strings.ContainsAny(part, "*?[") }

func isHidden(name string) bool {
	return name[0] == '.' || (name[0] == '_' && !strings.Contains(name, "="))
}

func (f *Files) stat(name string) (_ fs.FileInfo, err error) {
	path := name
	if f.folder != "" {
		path, err = f.Place(name)
	} else {
		err = f.refuseDataAsNamed(name)
	}
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	return info, Failure(err, "open", name)
}

type search struct {
	ctx   context.Context
	files *Files
	found []string
	// entered has the folders that the search is in, by which a loop of links is seen.
	entered []fs.FileInfo
}

// under finds what the parts of a pattern match in a folder.
func (s *search) under(folder string, parts []string) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	path, err := s.files.Place(folder)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Failure(err, "open", folder)
	}
	for _, entry := range entries {
		if err := s.match(folder, entry, parts); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) match(folder string, entry fs.DirEntry, parts []string) error {
	part, rest := parts[0], parts[1:]
	name := filepath.Join(folder, entry.Name())
	switch {
	case part == anyDepth && len(rest) > 0:
		if err := s.match(folder, entry, rest); err != nil || isHidden(entry.Name()) {
			return err
		}
		return s.visit(name, entry, parts, false)
	case isHidden(entry.Name()) && (part == "" || part[0] != entry.Name()[0]):
		return nil
	case part == anyDepth:
		return s.visit(name, entry, parts, true)
	}
	matches, err := filepath.Match(part, entry.Name())
	switch {
	case err != nil:
		return pgerr.New(pgerr.InvalidParameterValue, `invalid file pattern "%s"`, part)
	case !matches:
		return nil
	case len(rest) == 0 || rest[0] == "":
		return s.visit(name, entry, []string{anyDepth}, len(rest) == 0)
	}
	return s.visit(name, entry, rest, false)
}

// visit goes on in a folder with the parts that are left, or keeps a file if one is wanted.
func (s *search) visit(name string, entry fs.DirEntry, parts []string, wantsFile bool) error {
	if !entry.Type().IsRegular() {
		info, err := s.files.stat(name)
		switch {
		case errors.Is(err, errDataFolder):
			return nil
		case err != nil:
			return err
		case info.IsDir() && slices.ContainsFunc(s.entered, func(outer fs.FileInfo) bool {
			return os.SameFile(outer, info)
		}):
			return pgerr.New(pgerr.InvalidParameterValue, `folder "%s" is a link to one that holds it`, name)
		case info.IsDir():
			s.entered = append(s.entered, info)
			defer func() { s.entered = s.entered[:len(s.entered)-1] }()
			return s.under(name, parts)
		}
	}
	if wantsFile {
		s.found = append(s.found, name)
	}
	if len(s.found) > MaxFiles {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a pattern may stand for at most %d files", MaxFiles)
	}
	return nil
}
