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
	if err := Check(password); err != nil {
		return "", err
	}
	return Salted(password, randomBytes(SaltBytes)), nil
}

// Check fails for a password of which no verifier can be made.
func Check(password string) error {
	if md5Form.MatchString(password) {
		return pgerr.Unsupported("an MD5-encrypted password")
	}
	return nil
}

// Salted is Verifier with a given salt, for a password that has passed Check.
func Salted(password string, salt []byte) string {
	if _, isVerifier := Credentials(password); isVerifier {
		return password
	}
	// The first never fails, and the second only for a hash or a count that FIPS forbids.
	client, _ := scram.SHA256.NewClientUnprepped("", saslPrep(password), "")
	keys, _ := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt), Iters: Iterations})
	return format(salt, keys.StoredKey, keys.ServerKey)
}

// Unmatchable returns a verifier with a given salt that no password matches.
func Unmatchable(salt []byte) string {
	return format(salt, randomBytes(keyBytes), randomBytes(keyBytes))
}

func format(salt, storedKey, serverKey []byte) string {
	return fmt.Sprintf("SCRAM-SHA-256$%d:%s$%s:%s", Iterations, encode(salt), encode(storedKey), encode(serverKey))
}

func randomBytes(count int) []byte {
	bytes := make([]byte, count)
	_, _ = rand.Read(bytes) // It never fails.
	return bytes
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
var passwordClause = regexp.MustCompile(`(?is)(?:role|user|group)\b.*?password\b|subscription\b.*?connection\b`)

// Redact returns SQL without all that follows the word PASSWORD, if that may be about a role, or the
// CONNECTION of a subscription.
func Redact(sql string) string {
	if found := passwordClause.FindStringIndex(sql); found != nil && found[1] < len(sql) {
		return sql[:found[1]] + " <redacted>"
	}
	return sql
}
