package fileformat

import (
	"context"
	"slices"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// maxFolderKeys bounds the distinct keys of one call's folders.
const maxFolderKeys = 100

// FoldersOption belongs among the Options of each format that uses WithFolders.
var FoldersOption = Option{
	Name: "hive_partitioning", Switch: true,
	Help: "Whether key=value folders become columns; if given, a file that lacks one has NULL",
}

// FileTable is a Table whose rows can be told apart by their files.
type FileTable interface {
	Columns() []types.Field
	Rows() int64
	// ScanFiles reads only some files, given by their ascending positions in Request.Names. There may be none.
	ScanFiles(ctx context.Context, options rowsource.ScanOptions, files []int) FileScan
}

// FileScan is a Scan in which each morsel is of one file.
type FileScan interface {
	rowsource.Scan
	// FileOf returns the position in Request.Names of the file of a morsel of the current wave. Workers call it at
	// once.
	FileOf(morsel int) int
}

// Layout is what some files say of the table that they were written from. A FileTable may have a method Layout that
// returns it.
type Layout struct {
	// Columns, if known, are in their first order, with those that went into folders. Only these need a type.
	Columns []types.Field
	// NullIsText says that the writer spells the text NULL, and not a missing value, as key=NULL.
	NullIsText bool
	// RedundantKeys are keys of folders that only repeat a column of the files, under another name.
	RedundantKeys []string
}

// WithFolders returns a Format's Open, which adds a column for each key of the key=value folders in the files'
// names, and skips the files whose folders fail a condition. A key that is also a column in the files is ignored.
func WithFolders(
	open func(context.Context, Request) (FileTable, error),
) func(context.Context, Request) (rowsource.Table, error) {
	return func(ctx context.Context, request Request) (rowsource.Table, error) {
		wanted, given, err := request.Options.Bool(FoldersOption.Name)
		if err != nil {
			return nil, err
		}
		var keys []*folderKey
		if wanted || !given {
			keys = folderKeys(request.Names)
		}
		turnOff := request.Options.Spell(FoldersOption.Name, "false")
		if len(keys) > maxFolderKeys {
			return nil, pgerr.New(pgerr.ProgramLimitExceeded,
				"key=value folders may have at most %d keys", maxFolderKeys).
				WithHint("Give %s to ignore them.", turnOff)
		}
		files, keys, err := openApart(ctx, request, keys, open)
		if err != nil {
			return nil, err
		}
		var layout Layout
		if known, ok := files.(interface{ Layout() Layout }); ok {
			layout = known.Layout()
		}
		keys = slices.DeleteFunc(keys, func(key *folderKey) bool {
			return slices.Contains(layout.RedundantKeys, key.name)
		})
		for _, key := range keys {
			if key.lacking != "" && !given {
				return nil, pgerr.New(pgerr.InvalidParameterValue,
					`file "%s" is not in a folder with the key "%s", as others are`, key.lacking, key.name).
					WithHint("Give %s to make the column NULL there, or %s to ignore folders.",
						request.Options.Spell(FoldersOption.Name, "true"), turnOff)
			}
		}
		return newFolderTable(request, files, keys, layout)
	}
}

// openApart opens the files with the part of a request that is about their own columns, and returns the keys that are
// none of those.
func openApart(
	ctx context.Context, request Request, keys []*folderKey, open func(context.Context, Request) (FileTable, error),
) (FileTable, []*folderKey, error) {
	isKey := func(chosen types.Field) bool {
		return slices.ContainsFunc(keys, func(key *folderKey) bool {
			return key.chosenAmong([]types.Field{chosen}) >= 0
		})
	}
	mayNameKeys := slices.ContainsFunc(request.Types, isKey) || slices.ContainsFunc(request.Columns, isKey)
	first := request
	if mayNameKeys {
		first.Types, first.Columns = lists.Without(request.Types, isKey), nil
	}
	files, err := open(ctx, first)
	if err != nil {
		return nil, nil, err
	}
	own := files.Columns()
	keys = slices.DeleteFunc(keys, func(key *folderKey) bool {
		inFiles := types.FieldIndex(own, key.name) >= 0
		return inFiles || (request.Columns != nil && key.chosenAmong(request.Columns) < 0)
	})
	if mayNameKeys {
		isFolders := func(chosen types.Field) bool {
			return isKey(chosen) && types.FieldIndex(own, chosen.Name) < 0
		}
		request.Types = lists.Without(request.Types, isFolders)
		request.Columns = lists.Without(request.Columns, isFolders)
		if request.Columns != nil || len(request.Types) != len(first.Types) {
			files, err = open(ctx, request)
		}
	}
	return files, keys, err
}

// chosenAmong returns the position of the user's column that stands for the key, or -1.
func (k *folderKey) chosenAmong(chosen []types.Field) int { return FindColumn(chosen, k.name) }

// folderTable is the columns of some files, and those of their folders.
type folderTable struct {
	FileTable
	files   int
	columns []types.Field
	sources []columnSource
}

// columnSource is a value for each file or, if there are none, a column of the files.
type columnSource struct {
	values []types.Value
	own    int
}

func newFolderTable(request Request, files FileTable, keys []*folderKey, layout Layout) (rowsource.Table, error) {
	t := &folderTable{FileTable: files, files: len(request.Names), columns: slices.Clone(files.Columns())}
	for own := range t.columns {
		t.sources = append(t.sources, columnSource{own: own})
	}
	for _, key := range keys {
		column, values, err := key.column(request, layout)
		if err != nil {
			return nil, err
		}
		if types.FieldIndex(t.columns, column.Name) < 0 {
			t.columns, t.sources = append(t.columns, column), append(t.sources, columnSource{values: values})
		}
	}
	if request.Columns != nil {
		t.arrange(request.Columns)
	} else {
		t.arrange(layout.Columns)
	}
	return t, nil
}

// column gives the key the type that the user chose, or else the one that it was written from, or else one that fits.
func (k *folderKey) column(request Request, layout Layout) (types.Field, []types.Value, error) {
	column := types.Field{Name: k.name}
	if at := k.chosenAmong(request.Columns); at >= 0 {
		column = request.Columns[at]
	} else if at := k.chosenAmong(request.Types); at >= 0 {
		column.Type = request.Types[at].Type
	}
	if column.Type != nil {
		values, err := k.values(request.Names, column.Type, request.Env, layout.NullIsText &&
			column.Type.Category == types.CategoryString)
		return column, values, err
	}
	if at := FindColumn(layout.Columns, k.name); at >= 0 && layout.Columns[at].Type != nil {
		column.Type = layout.Columns[at].Type
		if values, err := k.values(request.Names, column.Type, types.DefaultEnv(), layout.NullIsText); err == nil {
			return column, values, nil
		}
	}
	column.Type = k.infer(layout.NullIsText)
	values, err := k.values(request.Names, column.Type, types.DefaultEnv(), layout.NullIsText)
	return column, values, err
}

// arrange puts the columns in the order of those with their names, and any others last.
func (t *folderTable) arrange(order []types.Field) {
	placed := 0
	for _, wanted := range order {
		at := placed + types.FieldIndex(t.columns[placed:], wanted.Name)
		if at >= placed {
			moveBack(t.columns[placed : at+1])
			moveBack(t.sources[placed : at+1])
			placed++
		}
	}
}

// moveBack moves the last element to the front.
func moveBack[T any](list []T) {
	last := list[len(list)-1]
	copy(list[1:], list)
	list[0] = last
}

func (t *folderTable) Columns() []types.Field { return t.columns }
