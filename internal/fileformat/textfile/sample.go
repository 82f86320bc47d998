package textfile

import (
	"math"
	"strings"

	"qserver/internal/fileformat"
)

// SampleOption is the option that SampleOf reads.
var SampleOption = fileformat.Option{Name: "sample_size", Help: "Rows from which columns and types are guessed, or all"}

// AllRows is the size of a sample that leaves out nothing.
const AllRows = math.MaxInt

// SampleOf returns how many rows the user wants guesses made from, or 0 if that was not said.
func SampleOf(options fileformat.Options) (rows int, _ error) {
	if text, _ := options.Text(SampleOption.Name); strings.EqualFold(text, "all") || text == "-1" {
		return AllRows, nil
	}
	rows, given, err := options.Count(SampleOption.Name)
	if given && (err != nil || rows == 0) {
		return 0, options.Invalid(SampleOption.Name, "a number of rows, or all")
	}
	return rows, nil
}
