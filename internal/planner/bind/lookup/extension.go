package lookup

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
)

// Installed returns those of some extensions' entries that a name at a location can mean, if it is written with a
// schema or with "". Stored text can mean only the extensions that it first meant there.
func (n Names) Installed(entries []*function.Function, schema string, at int32) []*function.Function {
	if len(entries) == 0 || n.Definitions == nil {
		return nil
	}
	var extensions []*catalog.Extension
	if n.Pinned == nil {
		extensions = n.Definitions.ExtensionsIn(schema)
	} else {
		for _, use := range n.Pinned.Extensions {
			if use.At == at {
				extensions = append(extensions, n.Definitions.Object(use.Extension).(*catalog.Extension))
			}
		}
	}
	if len(extensions) == 0 {
		return nil
	}
	return lists.Filter(entries, func(f *function.Function) bool {
		return slices.ContainsFunc(extensions, func(e *catalog.Extension) bool { return e.Name == f.Extension })
	})
}

// PinExtension records the extension of the entry that a call means, if it has one and the text is being stored.
func (n Names) PinExtension(f *function.Function, at int32) {
	if f.Extension == "" || n.Pinning == nil {
		return
	}
	use := catalog.ExtensionUse{At: at, Extension: n.Definitions.Extension(f.Extension).ID}
	if !slices.Contains(n.Pinning.Extensions, use) {
		n.Pinning.Extensions = append(n.Pinning.Extensions, use)
	}
}
