// Package fileformat is what the readers and writers of files have in common:
// which files a statement may name, a reader's options, and the Format that
// opens files into a rowsource.Table. Each format is a subpackage.
package fileformat

import (
	"context"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/types"
)

// Format is a kind of file that a function in FROM reads.
type Format struct {
	// Function is the name in SQL, such as read_csv.
	Function string
	Options  []Option
	// Open looks at as much of the files as it needs to know their columns. It keeps none open.
	Open func(context.Context, Request) (rowsource.Table, error)
}

// Request is one call of a Format's function.
type Request struct {
	Files *Files
	// Names are the files, at least one, in the order of their rows.
	Names   []string
	Options Options
	// Types has the types that the user chose for some columns, by name. One that the files lack is an error.
	Types []types.Field
	// Guessed names those of Types that a view holds from an earlier guess. They are read as guessed ones are.
	Guessed []string
	// Columns, unless nil, is a column definition list: the table has just these names and types.
	// CSV matches them by position, and formats whose fields have names match them by name.
	Columns []types.Field
	Env     *types.Env
}
