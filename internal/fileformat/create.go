package fileformat

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"qserver/internal/pgerr"
	"qserver/internal/terminal"
)

// NewFile is a file that is being written. Nothing is seen under its name before Publish.
type NewFile struct {
	*Output
	// stage is nil for a device or a pipe, which is written in place.
	stage    *stage
	replaces bool
}

// Create begins a file whose name must be free.
func (f *Files) Create(name string) (*NewFile, error) { return f.createFile(name, false) }

// Replace begins a file that takes the place, and the permissions, of any that has its name.
// Outside a server the name may be that of a device or a pipe.
func (f *Files) Replace(name string) (*NewFile, error) {
	if f != nil && f.folder == "" {
		if err := f.refuseDataAsNamed(name); err != nil {
			return nil, err
		}
		switch stream, err := openStream(name); {
		case err != nil:
			return nil, Failure(err, "open", name)
		case stream != nil:
			return &NewFile{Output: newOutput(stream, name)}, nil
		}
	}
	return f.createFile(name, true)
}

// openStream returns nil unless a name is that of a device, a pipe or the program's own output.
func openStream(name string) (*os.File, error) {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		return nil, nil
	}
	for _, own := range []*os.File{os.Stdout, os.Stderr} {
		// Where the shell has made this a regular file, both writers must share one offset.
		if ownInfo, err := own.Stat(); err == nil && os.SameFile(info, ownInfo) {
			descriptor, err := syscall.Dup(int(own.Fd()))
			return os.NewFile(uintptr(descriptor), name), err
		}
	}
	if info.Mode().IsRegular() {
		return nil, nil
	}
	return os.OpenFile(name, os.O_WRONLY, 0)
}

const stagedFile = "file"

func (f *Files) createFile(name string, replaces bool) (*NewFile, error) {
	var old fs.FileInfo
	stage, err := f.newStage(name, func(parent *os.Root, base string, existing fs.FileInfo) error {
		old = existing
		switch {
		case !replaces:
			return errTaken(name)
		case old.IsDir():
			return Failure(syscall.EISDIR, "open", name)
		case !old.Mode().IsRegular():
			return pgerr.New(pgerr.WrongObjectType, `"%s" is not a regular file`, name)
		}
		// A rename would take no notice of a file that is read-only.
		file, err := parent.OpenFile(base, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			err = file.Close()
		}
		return Failure(err, "open", name)
	})
	if err != nil {
		return nil, err
	}
	created := &NewFile{stage: stage, replaces: replaces}
	if strings.HasSuffix(name, "/") {
		err = Failure(syscall.EISDIR, "open", name)
	} else if created.Output, err = stage.create(stagedFile); err == nil && old != nil {
		err = Failure(created.file.Chmod(old.Mode().Perm()), "create", name)
	}
	if err != nil {
		created.Discard()
		return nil, err
	}
	return created, nil
}

func errTaken(name string) error {
	return pgerr.New(pgerr.DuplicateFile, `"%s" already exists`, name).
		WithHint("An export never overwrites or adds to what is there. Remove it, or give another name.")
}

// Publish syncs the file and gives it its name.
func (n *NewFile) Publish() error {
	if err := n.Close(); err != nil || n.stage == nil {
		return err
	}
	if n.replaces {
		return n.stage.publish(stagedFile, n.stage.rename)
	}
	return n.stage.publish(stagedFile, n.stage.link)
}

// Discard must end each NewFile. It removes the file unless that has been published.
func (n *NewFile) Discard() {
	if n.Output != nil {
		n.Abandon()
	}
	if n.stage != nil {
		n.stage.discard()
	}
}

// NewFolder is a folder that is being filled. Nothing is seen under its name before Publish.
// Goroutines may make things in it at once.
type NewFolder struct{ stage *stage }

const stagedFolder = "folder"

// CreateFolder begins a folder whose name must be free, or that of an empty folder.
func (f *Files) CreateFolder(name string) (*NewFolder, error) {
	var old fs.FileInfo
	stage, err := f.newStage(name, func(parent *os.Root, base string, existing fs.FileInfo) error {
		old = existing
		if !old.IsDir() {
			return errTaken(name)
		}
		folder, err := parent.OpenFile(base, os.O_RDONLY|syscall.O_DIRECTORY, 0)
		if err != nil {
			return Failure(err, "open", name)
		}
		defer folder.Close()
		if _, err := folder.Readdirnames(1); !errors.Is(err, io.EOF) {
			return errTaken(name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err = stage.root.Mkdir(stagedFolder, 0o777); err == nil && old != nil {
		err = stage.root.Chmod(stagedFolder, old.Mode()&(fs.ModePerm|fs.ModeSetgid))
	}
	if err != nil {
		stage.discard()
		return nil, Failure(err, "create", name)
	}
	return &NewFolder{stage}, nil
}

// Mkdir makes a folder inside. It fails with 58P02 if the name is taken.
func (n *NewFolder) Mkdir(path string) error {
	return Failure(n.stage.root.Mkdir(filepath.Join(stagedFolder, path), 0o777),
		"create", filepath.Join(n.stage.name, path))
}

// Create makes a file inside, which the caller closes or abandons.
func (n *NewFolder) Create(path string) (*Output, error) {
	return n.stage.create(filepath.Join(stagedFolder, path))
}

// Publish syncs all that the folder holds and gives it its name.
func (n *NewFolder) Publish() error { return n.stage.publish(stagedFolder, n.stage.rename) }

// Discard must end each NewFolder. It removes the folder unless that has been published.
func (n *NewFolder) Discard() { n.stage.discard() }

// Output is a buffered file whose errors have a SQLSTATE and the user's name for it.
type Output struct {
	file   *os.File
	buffer *bufio.Writer
	name   string
}

func newOutput(file *os.File, name string) *Output {
	return &Output{file: file, buffer: bufio.NewWriterSize(terminal.Guard(file), 64<<10), name: name}
}

func (o *Output) Write(data []byte) (int, error) {
	n, err := o.buffer.Write(data)
	return n, Failure(err, "write", o.name)
}

// Close writes what is buffered and closes the file.
func (o *Output) Close() error {
	if err := o.buffer.Flush(); err != nil {
		o.Abandon()
		return Failure(err, "write", o.name)
	}
	return Failure(o.file.Close(), "write", o.name)
}

// Abandon closes a file that is no longer wanted. It may come after Close.
func (o *Output) Abandon() { _ = o.file.Close() }
