package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"qserver/internal/pgerr"
)

// serverPath returns the place that a client names, which must lie in the
// folder that is open to clients even after links are followed. It need not exist, but its parent must.
func (e *Engine) serverPath(name string) (string, error) {
	if e.filesDir == "" {
		return "", pgerr.New(pgerr.InsufficientPrivilege, "access to the server's files is off").
			WithHint("Start the server with --files DIR to allow it within that folder.")
	}
	root, err := filepath.Abs(e.filesDir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", pgerr.New(pgerr.UndefinedFile, "could not open the folder of --files: %w", err)
	}
	path := filepath.Clean(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	// One message for a missing parent and for a place outside tells a client nothing of what is there.
	if path, err = followLinks(path); err == nil {
		if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
			return path, nil
		}
	}
	return "", pgerr.New(pgerr.InsufficientPrivilege, `path "%s" is not in an existing folder under that of --files`, name)
}

func followLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return filepath.EvalSymlinks(path)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
