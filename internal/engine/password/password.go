// Package password turns passwords into SCRAM-SHA-256 verifiers, and keeps them out of text that is shown to others.
package password

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"github.com/xdg-go/scram"

	"qserver/internal/pgerr"
)

// Iterations and SaltBytes are those of each verifier that is made here, and of PostgreSQL's.
const (
	Iterations = 4096
	SaltBytes  = 16
)

const keyBytes = 32

var (
	verifierForm = regexp.MustCompile(`^SCRAM-SHA-256\$([1-9]\d{0,8}):([^$]+)\$([^:]+):(.+)$`)
	md5Form      = regexp.MustCompile(`^md5[0-9a-f]{32}$`)
	encode       = base64.StdEncoding.EncodeToString
)

// Verifier returns what is kept in place of a password. One that the client has already hashed is kept as it is.
func Verifier(password string) (string, error) {
	if _, isVerifier := Credentials(password); isVerifier {
		return password, nil
	}
	if md5Form.MatchString(password) {
		return "", pgerr.Unsupported("an MD5-encrypted password")
	}
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		// PostgreSQL's clients use the raw bytes of a password that SASLprep rejects.
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return "", pgerr.New(pgerr.InvalidParameterValue, "invalid password")
		}
	}
	salt := make([]byte, SaltBytes)
	_, _ = rand.Read(salt) // It never fails.
	keys, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: Iterations})
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", Iterations, encode(salt), encode(keys.StoredKey), encode(keys.ServerKey)), err
}

// Credentials reads a verifier.
func Credentials(verifier string) (_ scram.StoredCredentials, ok bool) {
	parts := verifierForm.FindStringSubmatch(verifier)
	if parts == nil {
		return scram.StoredCredentials{}, false
	}
	var fields [3][]byte
	for i, text := range parts[2:] {
		var err error
		if fields[i], err = base64.StdEncoding.DecodeString(text); err != nil || i > 0 && len(fields[i]) != keyBytes {
			return scram.StoredCredentials{}, false
		}
	}
	iterations, err := strconv.Atoi(parts[1])
	factors := scram.KeyFactors{Salt: string(fields[0]), Iters: iterations}
	return scram.StoredCredentials{KeyFactors: factors, StoredKey: fields[1], ServerKey: fields[2]}, err == nil
}

// This needs no parse, so it also finds the password of a statement that is malformed or cut short.
var passwordClause = regexp.MustCompile(`(?is)(?:role|user|group)\b.*?password\b`)

// Redact returns SQL without all that follows the word PASSWORD, if that may be about a role.
func Redact(sql string) string {
	if found := passwordClause.FindStringIndex(sql); found != nil && found[1] < len(sql) {
		return sql[:found[1]] + " <redacted>"
	}
	return sql
}
