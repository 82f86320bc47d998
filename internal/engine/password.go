package engine

import (
	"crypto/rand"
	"fmt"

	"github.com/xdg-go/scram"
)

const scramIterations = 4096

// newVerifier returns what SCRAM-SHA-256 keeps in place of a password.
func newVerifier(password string) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		// PostgreSQL's clients use the raw bytes of a password that SASLprep rejects.
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return scram.StoredCredentials{}, fmt.Errorf("deriving the password's verifier: %w", err)
		}
	}
	return client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: rand.Text(), Iters: scramIterations})
}

// RequiresPassword reports whether clients must authenticate before Connect.
func (e *Engine) RequiresPassword() bool { return e.verifier != nil }

// PasswordVerifier returns a user's SCRAM-SHA-256 verifier, if the user exists and has a password.
func (e *Engine) PasswordVerifier(user string) (verifier scram.StoredCredentials, found bool) {
	if e.verifier == nil || user != Superuser {
		return scram.StoredCredentials{}, false
	}
	return *e.verifier, true
}
