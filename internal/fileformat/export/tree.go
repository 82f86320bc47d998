package export

import (
	"fmt"
	"path"
	"slices"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// fileBytes is the size past which a partition goes on in another file.
const fileBytes = 256 << 20

// fileTree writes each run of equal keys in its own folder.
type fileTree struct {
	*encoder
	folder *fileformat.NewFolder
	keys   []int

	runs    vector.Runs
	picker  vector.Picker
	columns []*vector.Vector
	// folders is the path of the current partition, which has had so many files.
	folders []string
	files   int
	// output is nil between files.
	output *fileformat.Output
}

func (t *fileTree) add(batch *vector.Batch) error {
	t.columns = keyColumns(t.columns[:0], batch, t.keys)
	starts := t.runs.Starts(t.columns, batch.Rows)
	for start, end := 0, 1; start < batch.Rows; start, end = end, end+1 {
		for end < batch.Rows && !starts[end] {
			end++
		}
		if starts[start] {
			if err := t.beginPartition(start); err != nil {
				return err
			}
		}
		if err := t.addToPartition(t.picker.Slice(batch, start, end)); err != nil {
			return err
		}
	}
	return nil
}

func (t *fileTree) beginPartition(row int) error {
	if err := t.close(); err != nil {
		return err
	}
	folders := make([]string, len(t.keys))
	for level, key := range t.keys {
		var err error
		if folders[level], err = folderName(t.nodes[key], t.columns[level].Value(row), t.env); err != nil {
			return err
		}
	}
	if length := len(path.Join(folders...)); length > maxPathBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded,
			"the path of a partition has %d bytes, and may have at most %d", length, maxPathBytes)
	}
	for level := range folders {
		if t.folders != nil && slices.Equal(folders[:level+1], t.folders[:level+1]) {
			continue
		}
		// Sorted keys name each folder once, so a name is taken only where the file system confuses two.
		if err := t.folder.Mkdir(path.Join(folders[:level+1]...)); err != nil {
			if failure := pgerr.From(err); failure.Code == pgerr.DuplicateFile {
				return failure.WithHint("This file system does not tell apart partition values that differ only by case or accents.")
			}
			return err
		}
	}
	t.folders, t.files = folders, 0
	return nil
}

func (t *fileTree) addToPartition(batch *vector.Batch) error {
	if t.output == nil {
		if err := t.open(); err != nil {
			return err
		}
	}
	if err := t.encode(batch); err != nil || t.file.size < fileBytes {
		return err
	}
	return t.close()
}

func (t *fileTree) open() (err error) {
	if t.output, err = t.folder.Create(path.Join(path.Join(t.folders...),
		fmt.Sprintf("part-%05d.parquet", t.files))); err != nil {
		return err
	}
	t.files++
	return t.beginFile(t.output)
}

func (t *fileTree) close() error {
	if t.output == nil {
		return nil
	}
	if err := t.endFile(); err != nil {
		return err
	}
	output := t.output
	t.output = nil
	return output.Close()
}

func (t *fileTree) finish() error {
	if t.files == 0 {
		if err := t.open(); err != nil {
			return err
		}
	}
	return t.close()
}

func (t *fileTree) abandon() {
	if t.output != nil {
		t.output.Abandon()
	}
}
