package fileformat

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// How folders spell NULL. DuckDB once wrote the second, which Spark and Hive write for the text NULL.
const (
	hiveNull   = "__HIVE_DEFAULT_PARTITION__"
	duckDBNull = "NULL"
)

// folderKey is the key of some key=value folders.
type folderKey struct {
	name string
	// spellings has each file's value, still escaped.
	spellings []string
	// lacking is a file that is under no such folder, if there is one.
	lacking string
}

// folderKeys returns the keys of all the folders in the names as they were given, outermost first.
func folderKeys(names []string) []*folderKey {
	var keys []*folderKey
	const absent = "/"
	for file, name := range names {
		for folder := range strings.SplitSeq(filepath.Dir(name), "/") {
			escaped, spelling, _ := strings.Cut(folder, "=")
			if escaped == "" || escaped == folder {
				continue
			}
			key := types.ClipName(unescape(escaped))
			if pgerr.CheckEncoding(key) != nil {
				continue
			}
			at := slices.IndexFunc(keys, func(known *folderKey) bool { return known.name == key })
			if at < 0 {
				at, keys = len(keys), append(keys,
					&folderKey{name: key, spellings: slices.Repeat([]string{absent}, len(names))})
			}
			keys[at].spellings[file] = spelling
			if len(keys) > maxFolderKeys {
				return keys
			}
		}
	}
	for _, key := range keys {
		for file, spelling := range key.spellings {
			if spelling == absent {
				key.spellings[file], key.lacking = hiveNull, names[file]
			}
		}
	}
	return keys
}

// unescape decodes each %XX. As in Hive, any other % stands for itself.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var plain []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

// values returns the key's value for each file, in a type.
func (k *folderKey) values(names []string, t *types.Type, env *types.Env, nullIsText bool) ([]types.Value, error) {
	values := make([]types.Value, len(names))
	for file, spelling := range k.spellings {
		switch {
		case file > 0 && spelling == k.spellings[file-1]:
			values[file] = values[file-1]
		case spelling == hiveNull, spelling == duckDBNull && !nullIsText:
			values[file] = types.Null()
		default:
			text := unescape(spelling)
			err := pgerr.CheckEncoding(text)
			if err == nil {
				values[file], err = t.ParseText(text, env)
			}
			if err != nil {
				return nil, pgerr.From(err).WithContext(`key "%s" in the folders of file "%s"`, k.name, names[file])
			}
		}
	}
	return values, nil
}

// infer returns the first type that loses nothing of the key's values, or else text.
func (k *folderKey) infer(nullIsText bool) *types.Type {
	var texts []string
	for _, spelling := range k.spellings {
		if spelling != hiveNull && (spelling != duckDBNull || nullIsText) {
			texts = append(texts, unescape(spelling))
		}
	}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	if len(texts) == 0 {
		return types.Text
	}
	if !slices.ContainsFunc(texts, func(text string) bool { return text != "true" && text != "false" }) {
		return types.Bool
	}
	for _, t := range []*types.Type{types.Int8, types.Numeric, types.Date, types.Timestamp, types.TimestampTZ} {
		if keepsAll(t, texts) {
			return t
		}
	}
	return types.Text
}

// keepsAll reports whether a type prints each of some distinct texts as it was, and keeps them
// distinct, as numeric does not 1.1 and 1.10. Words such as NaN and infinity do not count.
func keepsAll(t *types.Type, texts []string) bool {
	env := types.DefaultEnv()
	values := make([]types.Value, len(texts))
	for i, text := range texts {
		if digits := strings.TrimPrefix(text, "-"); digits == "" ||
			!datetime.IsDigit(digits[0]) || pgerr.CheckEncoding(text) != nil {
			return false
		}
		value, err := t.ParseText(text, env)
		if err != nil || t.FormatText(value, env) != text {
			return false
		}
		values[i] = value
	}
	slices.SortFunc(values, t.Compare)
	return len(slices.CompactFunc(values, func(a, b types.Value) bool { return t.Compare(a, b) == 0 })) == len(texts)
}
