package pgcrypto

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/crypto/blowfish" //nolint:staticcheck // It is deprecated as a cipher, and bcrypt is defined on it.

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// A salt, and a hash that was made with it, begins with the mark of its method.
const (
	bcryptMark = "$2a$"
	md5Mark    = "$1$"
)

const (
	bcryptSaltBytes, md5SaltLength   = 16, 8
	leastCost, defaultCost, mostCost = 4, 6, 31
	md5Rounds                        = 1000
	md5Digits                        = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

var (
	bcryptEncoding = base64.NewEncoding("./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789").
			WithPadding(base64.NoPadding)
	errInvalidSalt error = pgerr.New(pgerr.InvalidParameterValue, "invalid salt")
)

// newSalt takes 0 for the method's default number of rounds.
func newSalt(method string, rounds int64) (string, error) {
	random := make([]byte, bcryptSaltBytes)
	if _, err := rand.Read(random); err != nil {
		return "", err
	}
	switch method = strings.ToLower(method); {
	case method == "bf" && (rounds == 0 || leastCost <= rounds && rounds <= mostCost):
		cost := cmp.Or(rounds, defaultCost)
		return fmt.Sprintf("%s%02d$%s", bcryptMark, cost, bcryptEncoding.EncodeToString(random)), nil
	case method == "md5" && (rounds == 0 || rounds == md5Rounds):
		// The two methods' digits differ only in their order.
		return md5Mark + bcryptEncoding.EncodeToString(random)[:md5SaltLength], nil
	case method == "bf" || method == "md5":
		return "", pgerr.New(pgerr.InvalidParameterValue, "gen_salt: Incorrect number of rounds")
	case method == "des" || method == "xdes":
		return "", pgerr.Unsupported("a salt for DES")
	}
	return "", pgerr.New(pgerr.InvalidParameterValue, "gen_salt: Unknown salt algorithm")
}

func crypt(call *function.Call, args []types.Value) (_ types.Value, err error) {
	var hashed string
	switch password, salt := args[0].Bytes, args[1].Bytes; {
	case strings.HasPrefix(salt, bcryptMark):
		hashed, err = bcrypt(call.Ctx, password, salt)
	case strings.HasPrefix(salt, md5Mark):
		hashed, err = md5Crypt(call.Ctx, password, salt)
	case len(salt) < 2:
		err = errInvalidSalt
	default:
		err = pgerr.Unsupported("crypt with a salt that is not for bf or md5")
	}
	return types.TextValue(hashed), err
}

// bcrypt is built from Blowfish's key schedule, since package bcrypt takes no salt and cannot be cancelled.
func bcrypt(ctx context.Context, password, setting string) (string, error) {
	const costEnd = len(bcryptMark) + 2
	saltEnd := costEnd + 1 + bcryptEncoding.EncodedLen(bcryptSaltBytes)
	if len(setting) < saltEnd || setting[costEnd] != '$' {
		return "", errInvalidSalt
	}
	cost, costErr := strconv.ParseUint(setting[len(bcryptMark):costEnd], 10, 8)
	salt, saltErr := bcryptEncoding.DecodeString(setting[costEnd+1 : saltEnd])
	if costErr != nil || saltErr != nil || cost < leastCost || cost > mostCost || len(salt) != bcryptSaltBytes {
		return "", errInvalidSalt
	}
	key := append([]byte(password), 0)
	cipher, err := blowfish.NewSaltedCipher(key, salt)
	if err != nil {
		return "", err
	}
	for range uint64(1) << cost {
		blowfish.ExpandKey(key, cipher)
		blowfish.ExpandKey(salt, cipher)
		if err := ctx.Err(); err != nil {
			return "", err
		}
	}
	text := []byte("OrpheanBeholderScryDoubt")
	for range 64 {
		for at := 0; at < len(text); at += blowfish.BlockSize {
			cipher.Encrypt(text[at:], text[at:])
		}
	}
	// The format leaves out the last byte.
	text = text[:len(text)-1]
	return setting[:costEnd+1] + bcryptEncoding.EncodeToString(salt) + bcryptEncoding.EncodeToString(text), nil
}

// md5Crypt is the MD5-based crypt(3) of the BSDs and glibc.
func md5Crypt(ctx context.Context, password, setting string) (string, error) {
	salt, _, _ := strings.Cut(setting[len(md5Mark):], "$")
	salt = salt[:min(len(salt), md5SaltLength)]
	if err := pgerr.CheckEncoding(salt); err != nil {
		return "", errInvalidSalt
	}
	alternate := strings.Repeat(sum(md5.New(), password, salt, password), len(password)/md5.Size+1)
	parts := []string{password, md5Mark, salt, alternate[:len(password)]}
	for bits := len(password); bits > 0; bits >>= 1 {
		parts = append(parts, pick(bits&1 != 0, "\x00", password[:1]))
	}
	result := sum(md5.New(), parts...)
	for round := range md5Rounds {
		isOdd := round&1 != 0
		result = sum(md5.New(), pick(isOdd, password, result), pick(round%3 != 0, salt, ""),
			pick(round%7 != 0, password, ""), pick(isOdd, result, password))
		if err := ctx.Err(); err != nil {
			return "", err
		}
	}
	hashed := []byte(md5Mark + salt + "$")
	for _, places := range [][]int{{0, 6, 12}, {1, 7, 13}, {2, 8, 14}, {3, 9, 15}, {4, 10, 5}, {11}} {
		bits := 0
		for _, place := range places {
			bits = bits<<8 | int(result[place])
		}
		for range len(places) + 1 {
			hashed, bits = append(hashed, md5Digits[bits%len(md5Digits)]), bits/len(md5Digits)
		}
	}
	return string(hashed), nil
}

func pick(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}
