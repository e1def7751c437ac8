package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// writeCertificates fills a server.Options.CertDir from a new private CA, and
// returns the file that holds the CA's certificate.
func writeCertificates(dir string) (caFile string, err error) {
	caKey, caErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err := errors.Join(caErr, err); err != nil {
		return "", err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "ccg test CA"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "neo4j"}, NotBefore: from, NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, KeyUsage: x509.KeyUsageDigitalSignature,
	}
	write := func(name, kind string) func([]byte, error) error {
		return func(der []byte, err error) error {
			return errors.Join(err, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		}
	}
	return filepath.Join(dir, "ca.pem"), errors.Join(
		write("ca.pem", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, ca, ca, &caKey.PublicKey, caKey)),
		write("public.crt", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, leaf, ca, &key.PublicKey, caKey)),
		write("private.key", "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(key)),
	)
}
