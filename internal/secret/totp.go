package secret

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// The library's errors may quote the seed, so none is passed on.
var (
	errSeed = errors.New("the one-time-code seed is not base32 (letters and the digits 2 to 7): copy the site's setup key, or its otpauth:// address")
	errURI  = errors.New("the one-time-code address is not a valid otpauth://totp/ address: copy it again, or give only its secret")
)

// TOTP returns the one-time code at a time, for a base32 seed or an otpauth:// address.
func TOTP(seed string, at time.Time) (string, error) {
	opts := totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix, Algorithm: otp.AlgorithmSHA1}
	if seed = strings.TrimSpace(seed); strings.HasPrefix(strings.ToLower(seed), "otpauth:") {
		key, err := otp.NewKeyFromURL(seed)
		if err != nil || !strings.EqualFold(key.Type(), "totp") || key.Digits() < 5 || key.Digits() > 10 || key.Algorithm() == otp.AlgorithmMD5 {
			return "", errURI
		}
		seed = key.Secret()
		opts = totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder()}
	}
	seed = strings.TrimRight(strings.Join(strings.Fields(strings.ReplaceAll(seed, "-", " ")), ""), "=")
	code, err := totp.GenerateCodeCustom(seed, at, opts)
	if err != nil || seed == "" {
		return "", errSeed
	}
	return code, nil
}
