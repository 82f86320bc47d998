// Package pgcrypto has the digests, password hashes and random values of the extension pgcrypto. Its functions that
// encrypt are listed, and fail as unsupported.
package pgcrypto

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"io"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// Register adds the extension to a registry that has gen_random_uuid.
func Register(core *function.Registry) {
	r := core.Of(contrib.Crypto)
	for _, t := range []*types.Type{types.Text, types.Bytea} {
		r.Func("digest", types.Bytea, function.Row2(digest), t, types.Text)
		r.Func("hmac", types.Bytea, function.Row3(authenticate), t, t, types.Text)
	}
	r.Func("gen_random_bytes", types.Bytea, function.Row1(randomBytes), types.Int4).Volatile()
	r.Func("gen_random_uuid", types.UUID, core.Functions("gen_random_uuid")[0].NewKernel).Volatile().OnNulls()
	r.Func("crypt", types.Text, function.PerRow(crypt), types.Text, types.Text)
	r.Func("gen_salt", types.Text, function.Row2(newSalt), types.Text, types.Int4).Volatile()
	r.Func("gen_salt", types.Text, function.Row1(func(method string) (string, error) { return newSalt(method, 0) }),
		types.Text).Volatile()
	registerUnbuilt(r)
}

// hashes go by their names in lower case. Those of SHA-1 and SHA-2 may also have a hyphen before the number.
var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
	"sha384": sha512.New384, "sha512": sha512.New, "sha512-224": sha512.New512_224, "sha512-256": sha512.New512_256,
	"sha3-224": func() hash.Hash { return sha3.New224() }, "sha3-256": func() hash.Hash { return sha3.New256() },
	"sha3-384": func() hash.Hash { return sha3.New384() }, "sha3-512": func() hash.Hash { return sha3.New512() },
}

// unbuiltHashes are those that PostgreSQL has when OpenSSL does.
var unbuiltHashes = strings.Fields("ripemd160 rmd160 blake2b512 blake2s256 sm3 shake128 shake256")

func hashNamed(name string) (func() hash.Hash, error) {
	key := strings.Replace(strings.ToLower(name), "sha-", "sha", 1)
	switch {
	case hashes[key] != nil:
		return hashes[key], nil
	case slices.Contains(unbuiltHashes, key):
		return nil, pgerr.Unsupported(`hash algorithm "%s"`, name)
	}
	return nil, pgerr.New(pgerr.InvalidParameterValue, `Cannot use "%s": No such hash algorithm`, strings.ToLower(name))
}

func sum(h hash.Hash, parts ...string) string {
	for _, part := range parts {
		// A hash never fails to take bytes.
		_, _ = io.WriteString(h, part)
	}
	return string(h.Sum(nil))
}

func digest(data, algorithm string) (string, error) {
	newHash, err := hashNamed(algorithm)
	if err != nil {
		return "", err
	}
	return sum(newHash(), data), nil
}

func authenticate(data, key, algorithm string) (string, error) {
	newHash, err := hashNamed(algorithm)
	if err != nil {
		return "", err
	}
	return sum(hmac.New(newHash, []byte(key)), data), nil
}

func randomBytes(count int64) (string, error) {
	const most = 1024
	if count < 1 || count > most {
		return "", pgerr.New(pgerr.ExternalRoutineInvocationException, "Length not in range")
	}
	bytes := make([]byte, count)
	_, err := rand.Read(bytes)
	return string(bytes), err
}

func registerUnbuilt(r *function.Registry) {
	text, bytea := types.Text, types.Bytea
	for _, verb := range []string{"encrypt", "decrypt"} {
		contrib.Unbuilt(r, verb, bytea, bytea, bytea, text)
		contrib.Unbuilt(r, verb+"_iv", bytea, bytea, bytea, bytea, text)
	}
	for suffix, data := range map[string]*types.Type{"": text, "_bytea": bytea} {
		for kind, key := range map[string]*types.Type{"sym": text, "pub": bytea} {
			encrypt, decrypt := "pgp_"+kind+"_encrypt"+suffix, "pgp_"+kind+"_decrypt"+suffix
			contrib.Unbuilt(r, encrypt, bytea, data, key).Volatile()
			contrib.Unbuilt(r, encrypt, bytea, data, key, text).Volatile()
			contrib.Unbuilt(r, decrypt, data, bytea, key)
			contrib.Unbuilt(r, decrypt, data, bytea, key, text)
		}
		contrib.Unbuilt(r, "pgp_pub_decrypt"+suffix, data, bytea, bytea, text, text)
	}
	contrib.Unbuilt(r, "pgp_key_id", text, bytea)
	contrib.Unbuilt(r, "armor", text, bytea)
	contrib.Unbuilt(r, "armor", text, bytea, types.ArrayOf(text), types.ArrayOf(text))
	contrib.Unbuilt(r, "dearmor", bytea, text)
	header := types.RecordOf([]types.Field{{Name: "key", Type: text}, {Name: "value", Type: text}})
	contrib.UnbuiltSet(r, "pgp_armor_headers", header, text)
}
