package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"qserver/internal/pgerr"
)

// Copy is a data folder that is being built from another. It has no format
// version until Finish, so a copy that was cut short cannot be opened.
type Copy struct{ target Folder }

// StartCopy begins a copy at a path that is absent or empty.
func (f *Folder) StartCopy(path string) (*Copy, error) {
	names, err := f.FS.List(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Failure(err, "read folder", path)
	}
	if len(names) > 0 {
		return nil, pgerr.New(pgerr.DuplicateFile, `folder "%s" exists but is not empty`, path)
	}
	c := &Copy{target: Folder{FS: f.FS, path: path}}
	return c, Failure(c.target.makeDirectory(c.target.join(segmentsName)), "create folder", path)
}

// RecordsPath returns the place for the copy's Pebble database.
func (c *Copy) RecordsPath() string { return c.target.RecordsPath() }

// RequireSpace is Folder.RequireSpace for the copy's disk.
func (c *Copy) RequireSpace(bytes int) error { return c.target.RequireSpace(bytes) }

// Add copies a file. The bytes are copied, not linked, so that damage to one leaves the other.
func (c *Copy) Add(ctx context.Context, file *File) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := c.RequireSpace(len(file.data)); err != nil {
		return err
	}
	source, err := file.folder.FS.Open(file.Path())
	if err != nil {
		return Failure(err, "open file", file.Path())
	}
	defer source.Close()
	path := (&File{ID: file.ID, folder: &c.target}).Path()
	return Failure(c.target.writeSynced(path, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	}), "write file", path)
}

// Finish makes the copy a data folder.
func (c *Copy) Finish() error {
	err := c.target.syncDirectory(c.target.join(segmentsName))
	if err == nil {
		err = c.target.syncDirectory(c.target.path)
	}
	if err == nil {
		err = c.target.writeFormat(c.target.path)
	}
	return Failure(err, "write to folder", c.target.path)
}

// Abandon removes what was copied.
func (c *Copy) Abandon() error {
	return errors.Join(c.target.FS.RemoveAll(c.target.join(segmentsName)), c.target.FS.RemoveAll(c.RecordsPath()))
}
