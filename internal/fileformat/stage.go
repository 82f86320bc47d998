package fileformat

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"qserver/internal/pgerr"
)

// stagePrefix starts with a dot, so that Find and Spark pass over a stage.
const stagePrefix = ".qserver-staging-"

// stage is a hidden folder beside a target, in which the target is made whole
// before it is given its name. All paths go through handles that were opened
// once, so no link that is made meanwhile can lead a write elsewhere.
//
// Its maker holds a lock on it. One that is not locked was left by a crash, and
// the next stage in the same folder removes it.
type stage struct {
	// name is the user's for the target, and base is its name in parent.
	name, base string
	parent     *os.Root
	// hidden is the name of root in parent.
	hidden string
	root   *os.Root
	lock   *os.File
}

// newStage calls checkExisting if the name is taken.
func (f *Files) newStage(
	name string, checkExisting func(parent *os.Root, base string, existing fs.FileInfo) error,
) (*stage, error) {
	top, relative, err := f.resolve(name)
	switch {
	case err != nil:
		return nil, err
	case name == "":
		return nil, Failure(syscall.ENOENT, "open", name)
	case !filepath.IsLocal(relative) || relative == ".":
		return nil, pgerr.New(pgerr.WrongObjectType, `cannot write "%s", which is the topmost folder`, name).
			WithHint("Give a name inside it.")
	}
	outer, err := os.OpenRoot(top)
	if err != nil {
		return nil, Failure(err, "create", name)
	}
	defer outer.Close()
	s := &stage{name: name, base: filepath.Base(relative)}
	if s.parent, err = outer.OpenRoot(filepath.Dir(relative)); err != nil {
		return nil, Failure(err, "create", name)
	}
	switch existing, statErr := s.parent.Lstat(s.base); {
	case statErr == nil:
		err = checkExisting(s.parent, s.base, existing)
	case !errors.Is(statErr, fs.ErrNotExist):
		err = Failure(statErr, "create", name)
	}
	if err == nil {
		sweep(s.parent)
		err = Failure(s.claim(), "create", name)
	}
	if err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

func stageName() string { return stagePrefix + rand.Text() }

// claim makes the folder and locks it. In between, another's sweep may take it, and then it starts again.
func (s *stage) claim() (err error) {
	for {
		s.hidden = stageName()
		if err = s.parent.Mkdir(s.hidden, 0o777); err != nil {
			return err
		}
		if s.lock, err = s.parent.Open(s.hidden); err == nil {
			// Where there are no locks, no sweep can get one either.
			for errors.Is(unix.Flock(int(s.lock.Fd()), unix.LOCK_EX), unix.EINTR) {
				continue
			}
			if s.root, err = s.parent.OpenRoot(s.hidden); err != nil {
				_ = s.lock.Close()
			}
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
}

// sweep removes the stages that crashes have left in a folder. What it cannot remove does no harm.
func sweep(parent *os.Root) {
	folder, err := parent.Open(".")
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	for _, name := range names {
		if !strings.HasPrefix(name, stagePrefix) {
			continue
		}
		left, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
		if err != nil {
			continue
		}
		// A lock may not reach another machine that shares the folder. The rename makes a
		// writer there fail, where it could otherwise publish what is partly removed.
		if doomed := stageName(); unix.Flock(int(left.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil &&
			parent.Rename(name, doomed) == nil {
			_ = parent.RemoveAll(doomed)
		}
		_ = left.Close()
	}
}

func (s *stage) create(path string) (*Output, error) {
	file, err := s.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, Failure(err, "create", s.name)
	}
	return newOutput(file, s.name), nil
}

// publish syncs a file or folder of the stage, has move give it the target's name, and syncs that.
func (s *stage) publish(staged string, move func(staged string) error) error {
	if err := s.syncAll(staged); err != nil {
		return Failure(err, "sync", s.name)
	}
	switch err := move(staged); {
	case errors.Is(err, fs.ErrExist), errors.Is(err, syscall.ENOTDIR):
		return errTaken(s.name)
	case err != nil:
		return Failure(err, "create", s.name)
	}
	return Failure(syncPath(s.parent, "."), "sync", s.name)
}

// syncAll syncs many files at once, since a disk can serve them all with one flush.
func (s *stage) syncAll(top string) error {
	const atOnce = 16
	var syncs errgroup.Group
	syncs.SetLimit(atOnce)
	err := fs.WalkDir(s.root.FS(), top, func(path string, _ fs.DirEntry, err error) error {
		syncs.Go(func() error { return syncPath(s.root, path) })
		return err
	})
	return cmp.Or(syncs.Wait(), err)
}

func syncPath(root *os.Root, path string) error {
	file, err := root.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// rename replaces a file with a file, and with a folder only one that is empty. os.Root refuses the latter.
func (s *stage) rename(staged string) error {
	parent, err := s.parent.Open(".")
	if err != nil {
		return err
	}
	defer parent.Close()
	// The stage is found by its name, which a sweep would have changed.
	source, err := s.parent.OpenFile(s.hidden, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	return unix.Renameat(int(source.Fd()), staged, int(parent.Fd()), s.base)
}

// link names a file only if the name is free. A file system without links leaves a moment between the check and the
// rename.
func (s *stage) link(staged string) error {
	if err := s.parent.Link(filepath.Join(s.hidden, staged), s.base); !errors.Is(err, errors.ErrUnsupported) &&
		!errors.Is(err, syscall.EPERM) {
		return err
	}
	if _, err := s.parent.Lstat(s.base); err == nil {
		return fs.ErrExist
	}
	return s.rename(staged)
}

// discard leaves what it cannot remove to a later sweep.
func (s *stage) discard() {
	if s.hidden != "" {
		_ = s.parent.RemoveAll(s.hidden)
	}
	if s.root != nil {
		_, _ = s.root.Close(), s.lock.Close()
	}
	_ = s.parent.Close()
}
