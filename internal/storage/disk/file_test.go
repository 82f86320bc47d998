package disk

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/pgerr"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newTestFolder(t testing.TB) *Folder {
	folder, err := Open(WithoutSyncs(vfs.Default), t.TempDir())
	check(t, err)
	check(t, folder.Prepare())
	t.Cleanup(func() { check(t, folder.Close()) })
	return folder
}

func contentOf(number int) []byte {
	return bytes.Repeat([]byte{byte(number), byte(number >> 8), 7}, 1+number%50)
}

// createFiles makes files with the contents of their indexes, some to a pack.
func createFiles(t testing.TB, folder *Folder, count, perPack int) (files []*File) {
	packer := folder.NewPacker(folder.RequireSpace)
	for i := range count {
		file, err := packer.Create(3, func(w io.Writer) error {
			_, err := w.Write(contentOf(i))
			return err
		})
		check(t, err)
		if files = append(files, file); (i+1)%perPack == 0 {
			check(t, packer.Flush())
		}
	}
	return files
}

func holds(file *File, want []byte) (same bool, err error) {
	err = Guard(func() {
		data := file.Hold()
		defer file.Release()
		same = bytes.Equal(data, want)
	})
	return same, err
}

func TestReadersSeeTheirBytesWhileFilesAreUnmappedAndMoved(t *testing.T) {
	folder := newTestFolder(t)
	folder.maxMappings = 4
	// The last two wait in memory.
	files := createFiles(t, folder, 62, 3)
	var readers sync.WaitGroup
	for seed := range uint64(4) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 1))
			for range 3000 {
				i := random.IntN(len(files))
				if same, err := holds(files[i], contentOf(i)); !same {
					t.Errorf("file %d has other bytes: %v", i, err)
					return
				}
			}
		})
	}
	for round := range 200 {
		packer, file := folder.NewPacker(folder.RequireSpace), files[round*7%60]
		copied, err := packer.Copy(file)
		check(t, err)
		check(t, packer.Flush())
		check(t, file.MoveTo(copied))
		folder.UnmapIdle()
	}
	readers.Wait()
	for i, file := range files {
		if same, _ := holds(file, contentOf(i)); !same || folder.mappings.Len() > folder.maxMappings {
			t.Fatalf("at file %d there are %d mappings", i, folder.mappings.Len())
		}
	}
	folder.UnmapIdle()
	if folder.UnmapIdle(); folder.mappings.Len() > 0 {
		t.Fatalf("%d idle mappings are left", folder.mappings.Len())
	}
	for _, file := range files {
		check(t, file.Remove())
	}
	if left, err := folder.listPacks(); err != nil || len(left) > 0 {
		t.Fatalf("%v are left: %v", left, err)
	}
}

func TestHeldFileOutlastsItsPack(t *testing.T) {
	folder := newTestFolder(t)
	file := createFiles(t, folder, 1, 1)[0]
	data := file.Hold()
	check(t, file.Remove())
	if folder.UnmapIdle(); !bytes.Equal(data, contentOf(0)) {
		t.Fatal("the bytes changed")
	}
	if file.Release(); folder.mappings.Len() > 0 {
		t.Fatal("the mapping keeps the pack's space")
	}
}

func TestPackThatIsPutBackIsFound(t *testing.T) {
	files := createFiles(t, newTestFolder(t), 2, 2)
	path := files[1].Path()
	whole, err := os.ReadFile(path)
	check(t, err)
	for _, harm := range []func() error{
		func() error { return os.Truncate(path, int64(len(whole)-1)) }, func() error { return os.Remove(path) },
	} {
		check(t, harm())
		_, err := holds(files[1], nil)
		if !pgerr.Is(err, pgerr.DataCorrupted) || !pgerr.Is(files[1].Verify(), pgerr.DataCorrupted) {
			t.Fatalf("got %v", err)
		}
	}
	check(t, os.WriteFile(path, whole, 0o600))
	if same, err := holds(files[1], contentOf(1)); !same {
		t.Fatal(err)
	}
}

// BenchmarkManyPacks reads more packs than a process may map.
func BenchmarkManyPacks(b *testing.B) {
	files := createFiles(b, newTestFolder(b), 100_000, 1)
	for b.Loop() {
		for i, file := range files {
			if same, err := holds(file, contentOf(i)); !same {
				b.Fatal(err)
			}
		}
	}
}
