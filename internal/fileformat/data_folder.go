package fileformat

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"qserver/internal/pgerr"
)

var errDataFolder = errors.New("is in the data folder")

// dataFolder is the folder that the engine keeps its tables in. Reading it would pass every privilege by,
// and writing it would damage it. It is known by its identity, since links and mounts give it many paths.
type dataFolder struct {
	top fs.FileInfo
	// parts are the folders in it, wherever links may have put them.
	parts []fs.FileInfo
}

// Exclude puts a data folder and the folders that are part of it out of reach. One that does not exist is passed over.
func (f *Files) Exclude(folder string, parts ...string) {
	top, err := os.Stat(folder)
	if f == nil || err != nil {
		return
	}
	excluded := &dataFolder{top: top}
	for _, part := range parts {
		if info, err := os.Stat(part); err == nil {
			excluded.parts = append(excluded.parts, info)
		}
	}
	f.excluded.Store(excluded)
}

// refuseData fails if a path, which is absolute and has no links, is in the data folder.
// The operator may have given the files a folder of their own in there: that is root.
func (f *Files) refuseData(name, root, path string) error {
	excluded := f.excluded.Load()
	if excluded == nil {
		return nil
	}
	for aboveRoot := false; ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		isThis := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
		if err == nil && (slices.ContainsFunc(excluded.parts, isThis) || (!aboveRoot && isThis(excluded.top))) {
			return pgerr.New(pgerr.InsufficientPrivilege, `path "%s" %w`, name, errDataFolder).
				WithHint("Keep files outside the data folder.")
		}
		if path == filepath.Dir(path) {
			return nil
		}
		aboveRoot = aboveRoot || path == root
	}
}

// refuseDataAsNamed is refuseData for a name that is given to the system as it is, which
// takes "link/.." for the parent of the link's target. A name that leads to no file is let by.
func (f *Files) refuseDataAsNamed(name string) error {
	path := name
	if !filepath.IsAbs(path) {
		working, _ := os.Getwd()
		path = working + "/" + path
	}
	if path, err := filepath.EvalSymlinks(path); err == nil {
		return f.refuseData(name, "", path)
	}
	return nil
}
