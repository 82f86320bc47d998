package load

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"qserver/internal/fileformat"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
	"qserver/internal/tools/pgimport"
)

const (
	bufferBytes = 64 << 10
	// sniffBytes is as much of a file as tells its format.
	sniffBytes = 1 << 10
	// maxZstdWindow is what the zstd command accepts unless it is told otherwise.
	maxZstdWindow = 128 << 20
	stdinName     = "standard input"
)

// input is what is loaded in one transaction: a file, a pipe or a folder.
type input struct {
	// name is for the user, and path for the reader.
	name, path string
	format     string
	// size is in bytes, and negative for a pipe.
	size int64
	// err is why it cannot be loaded, which is told when its turn comes.
	err error
	// live is set for a database, which has no bytes to open.
	live *pgimport.Source

	// pipe is set if the bytes can be read only once.
	pipe io.Reader
	// stream is the bytes, decompressed, while they are open.
	stream     *bufio.Reader
	compressed bool
	read       atomic.Int64
	// spooled is a copy of stream, for a reader that needs a file.
	spooled *os.File
	closers []io.Closer
}

// findInputs expands patterns, and tells each file's format.
func (l *loader) findInputs(patterns []string) (inputs []*input) {
	for _, pattern := range patterns {
		if pattern == "-" {
			inputs = append(inputs, l.identify(&input{name: stdinName, size: -1, pipe: l.Stdin}))
			continue
		}
		if isConnectionString(pattern) {
			inputs = append(inputs, l.liveInput(pattern))
			continue
		}
		if l.identify(statFile(filepath.Join(pattern, "toc.dat"))).format == PostgreSQL && l.Format == "" {
			inputs = append(inputs, &input{name: pattern, err: pgimport.ErrArchive})
			continue
		}
		names, err := l.files.Find(l.ctx, pattern)
		if err != nil {
			inputs = append(inputs, &input{name: pattern, err: err})
			continue
		}
		found := lists.Map(names, statFile)
		if info, err := os.Stat(pattern); err == nil && info.IsDir() && !l.identify(found[0]).isDump() {
			folder := &input{name: pattern, path: pattern, format: found[0].format, err: found[0].err}
			for _, file := range found {
				folder.size += file.size
			}
			inputs = append(inputs, folder)
			continue
		}
		for _, file := range found {
			inputs = append(inputs, l.identify(file))
		}
	}
	return inputs
}

func statFile(name string) *input {
	in := &input{name: name, path: name, size: -1}
	info, err := os.Stat(name)
	in.err = fileformat.Failure(err, "open", name)
	if err == nil && info.Mode().IsRegular() {
		in.size = info.Size()
	}
	return in
}

// identify looks at the start of a file. Only a pipe stays open.
func (l *loader) identify(in *input) *input {
	in.format = l.Format
	if in.err != nil {
		return in
	}
	if in.err = in.open(l.ctx); in.err != nil {
		return in
	}
	head, err := in.stream.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		in.err = err
	}
	if in.format == "" {
		in.format = detectFormat(in.name, head)
	}
	if in.size >= 0 {
		in.close()
	}
	return in
}

func (in *input) open(ctx context.Context) error {
	if in.stream != nil {
		return nil
	}
	raw, err := in.openRaw(ctx)
	if err != nil {
		return err
	}
	in.read.Store(0)
	in.stream = bufio.NewReaderSize(local.ReaderFunc(func(p []byte) (int, error) {
		n, err := raw.Read(p)
		in.read.Add(int64(n))
		if err != nil && !errors.Is(err, io.EOF) {
			err = fileformat.Failure(err, "read", in.name)
		}
		return n, err
	}), bufferBytes)
	return in.decompress()
}

// openRaw reads a pipe in a goroutine, so that an interrupt need not wait for its writer.
func (in *input) openRaw(ctx context.Context) (io.Reader, error) {
	if in.size >= 0 {
		file, err := os.Open(in.path)
		if err == nil {
			in.closers = append(in.closers, file)
		}
		return file, fileformat.Failure(err, "open", in.name)
	}
	data, sink := io.Pipe()
	in.closers = append(in.closers, data)
	stop := context.AfterFunc(ctx, func() { sink.CloseWithError(local.ErrInterrupted) })
	go func(source io.Reader, path string) {
		defer stop()
		if source == nil {
			file, err := os.Open(path)
			if err != nil {
				sink.CloseWithError(err)
				return
			}
			defer file.Close()
			source = file
		}
		_, err := io.Copy(sink, source)
		sink.CloseWithError(err)
	}(in.pipe, in.path)
	return data, nil
}

func (in *input) decompress() error {
	var plain io.ReadCloser
	magic, err := in.stream.Peek(4)
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(in.stream)
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(in.stream, zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(maxZstdWindow)); err == nil {
			plain = decoder.IOReadCloser()
		}
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
	if err != nil {
		return damaged(err)
	}
	in.compressed, in.closers = true, append(in.closers, plain)
	in.stream = bufio.NewReaderSize(local.ReaderFunc(func(p []byte) (int, error) {
		n, err := plain.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = damaged(err)
		}
		return n, err
	}), bufferBytes)
	return nil
}

func damaged(err error) error {
	if _, explained := errors.AsType[*pgerr.Error](err); explained {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return pgerr.New(pgerr.BadCopyFileFormat, "the file is truncated: its compressed data ends too soon")
	}
	return pgerr.New(pgerr.BadCopyFileFormat, "the file is corrupt: its compressed data cannot be read (%v)", err)
}

// text returns the open bytes, turned into UTF-8 if they are marked as UTF-16, as PowerShell saves a dump.
func (in *input) text() io.Reader {
	if mark, _ := in.stream.Peek(2); string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" {
		return transform.NewReader(in.stream, unicode.BOMOverride(transform.Nop))
	}
	return in.stream
}

// needsSpool reports whether the reader, which makes several passes or seeks, cannot take the bytes where they are.
func (in *input) needsSpool() bool { return in.size < 0 || (in.compressed && in.format == Parquet) }

// spool copies the bytes to a file that is gone when it is closed, or when the process ends.
func (in *input) spool() (err error) {
	if in.spooled, err = os.CreateTemp("", "qserver-import-"); err != nil {
		return err
	}
	in.closers = append(in.closers, in.spooled)
	if err := os.Remove(in.spooled.Name()); err != nil {
		return err
	}
	size, err := io.Copy(in.spooled, in.stream)
	in.size, in.path = size, fmt.Sprintf("/dev/fd/%d", in.spooled.Fd())
	return err
}

func (in *input) close() {
	for _, closer := range in.closers {
		_ = closer.Close() // Nothing that is kept was written.
	}
	in.closers, in.stream = nil, nil
}

// isUnnamed reports whether it is a pipe whose name says nothing of its data.
func (in *input) isUnnamed() bool {
	folder := filepath.Dir(in.path)
	return in.pipe != nil || folder == "/dev" || folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/")
}
