package redact

import (
	"slices"
	"strings"
	"unicode"
)

// secretEndings end the keys whose values are secret whatever they look like.
var secretEndings = []string{
	"password", "passwd", "pwd", "passphrase", "secret", "token", "credential", "credentials",
	"authorization", "signature", "connectionstring", "webhook", "webhookurl",
	"apikey", "accesskey", "accountkey", "adminkey", "authkey", "encryptionkey", "integrationkey", "licensekey",
	"masterkey", "privatekey", "routingkey", "secretkey", "signingkey", "sshkey", "subscriptionkey", "writekey",
}

// secretParts occur in innocent keys too, such as "secret-name", so the
// value decides.
var secretParts = []string{"key", "token", "secret", "pass", "credential", "auth", "code"}

// Pair reports whether a key marks its value as a credential.
func Pair(key, value string) bool {
	key = strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); 'a' <= lower && lower <= 'z' {
			return lower
		}
		return -1
	}, key[strings.LastIndexByte(key, '/')+1:])

	endsKey := func(ending string) bool { return strings.HasSuffix(key, ending) }
	switch {
	case value == "" || value == "true" || value == "false" || strings.HasSuffix(key, "projectkey"):
		return false
	case key == "sig" || slices.ContainsFunc(secretEndings, endsKey):
		return true
	default:
		return containsAny(key, secretParts) && looksRandom(value)
	}
}

// looksRandom reports whether a value is one long word that changes between
// letters and digits more often than a name does.
func looksRandom(value string) bool {
	const shortest, fewestChanges = 16, 4
	if len(value) < shortest || strings.ContainsAny(value, " :") {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := rune(value[i-1]), rune(value[i])
		if unicode.IsDigit(a) && unicode.IsLetter(b) || unicode.IsLetter(a) && unicode.IsDigit(b) {
			changes++
		}
	}
	return changes >= fewestChanges
}
