package system

import (
	"qserver/internal/function/textsearch"
	"qserver/internal/types"
)

func findSearchObject(objects textsearch.Objects, text string) (types.OID, error) {
	parts, err := SplitName(text)
	if err != nil {
		return 0, err
	}
	return objects.Find(parts)
}

// FindSearchConfig reads a regconfig.
func (Namer) FindSearchConfig(text string) (types.OID, error) {
	return findSearchObject(textsearch.Configs, text)
}

// NameSearchConfig writes a regconfig.
func (Namer) NameSearchConfig(id types.OID) string { return textsearch.Configs.Name(id) }

// FindDictionary reads a regdictionary.
func (Namer) FindDictionary(text string) (types.OID, error) {
	return findSearchObject(textsearch.Dictionaries, text)
}

// NameDictionary writes a regdictionary.
func (Namer) NameDictionary(id types.OID) string { return textsearch.Dictionaries.Name(id) }
