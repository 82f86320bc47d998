package disk

import (
	"errors"
	"io"
	"io/fs"

	"qserver/internal/pgerr"
)

// Copy is a data folder that is being built from another. It has no format
// version until Finish, so a copy that was cut short cannot be opened.
type Copy struct{ *Folder }

// StartCopy begins a copy at a path that is absent or empty. Finish or Abandon must end it.
func (f *Folder) StartCopy(path string) (*Copy, error) {
	names, err := f.FS.List(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, Failure(err, "read folder", path)
	}
	errNotEmpty := pgerr.New(pgerr.DuplicateFile, `folder "%s" exists but is not empty`, path)
	if len(names) > 0 {
		return nil, errNotEmpty
	}
	c := &Copy{newFolder(f.FS, path)}
	if err := c.makeDirectory(path); err != nil {
		return nil, Failure(err, "create folder", path)
	}
	if err := c.acquireLock(exclusive); err != nil {
		return nil, err
	}
	// Another copy may have come and gone since the first look.
	if names, err = f.FS.List(path); err == nil && len(names) > 1 {
		return nil, errors.Join(errNotEmpty, c.Close())
	}
	if err := errors.Join(c.makeDirectory(c.join(segmentsName)), c.makeDirectory(c.RecordsPath())); err != nil {
		return nil, errors.Join(Failure(err, "create folder", path), c.Abandon())
	}
	return c, nil
}

// Add copies a file's pack, unless that is done already, and returns the file in the copy for the caller to verify.
// The bytes are copied, not linked, so that damage to one leaves the other. The file must not be moved meanwhile.
func (c *Copy) Add(file *File) (*File, error) {
	file.folder.mu.Lock()
	name, packSize, offset := file.pack.packName, file.pack.size, file.offset
	file.folder.mu.Unlock()
	if c.packs[name] == nil {
		if err := c.copyPack(file.folder.pathOf(name), c.pathOf(name)); err != nil {
			return nil, err
		}
	}
	copied := c.newFile(file.ID)
	copied.size, copied.checksum = file.size, file.checksum
	c.adopt(copied, name, packSize, offset)
	return copied, nil
}

func (c *Copy) copyPack(from, to string) error {
	source, err := c.FS.Open(from)
	if err != nil {
		return OpenFailure(err, from)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return Failure(err, "read file", from)
	}
	if err := c.RequireSpace(int(info.Size())); err != nil {
		return err
	}
	err = c.writeSynced(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
	return Failure(err, "write file", to)
}

// Finish makes the copy a data folder.
func (c *Copy) Finish() error {
	err := Failure(c.SyncDirectory(c.join(segmentsName)), "write to folder", c.path)
	if err == nil {
		err = c.WriteFormat()
	}
	if err != nil {
		return errors.Join(err, c.Abandon())
	}
	return c.Close()
}

// Abandon removes what was copied, and leaves the folder empty.
func (c *Copy) Abandon() (err error) {
	for _, name := range []string{formatName, formatDraft, segmentsName, recordsName, watermarkName, lockName} {
		err = errors.Join(err, c.FS.RemoveAll(c.join(name)))
	}
	return errors.Join(err, c.Close())
}
