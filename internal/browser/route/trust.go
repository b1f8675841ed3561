package route

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Trust is the certificates, of servers or of authorities, that count beside the system's.
type Trust []*x509.Certificate

// ParseTrust reads a PEM file with any number of certificates, or a DER file.
func ParseTrust(data []byte) (t Trust, err error) {
	if certificate, err := x509.ParseCertificate(data); err == nil {
		return Trust{certificate}, nil
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("holds a damaged certificate (%w)", err)
		}
		t = append(t, certificate)
	}
	if len(t) == 0 {
		return nil, errors.New("holds no certificate. Give a PEM file, with a line -----BEGIN CERTIFICATE-----, or a DER file")
	}
	return t, nil
}

func (t Trust) addTo(pool *x509.CertPool) *x509.CertPool {
	for _, certificate := range t {
		pool.AddCert(certificate)
	}
	return pool
}

// verify checks a server's chain, name and dates against these certificates alone.
func (t Trust) verify(host string, chain Trust) error {
	leaf := chain[0]
	// The usual one-line self-signed certificate names its host only in the subject.
	if slices.ContainsFunc(t, leaf.Equal) && len(leaf.DNSNames)+len(leaf.IPAddresses) == 0 && strings.EqualFold(leaf.Subject.CommonName, host) {
		host = ""
	}
	_, err := leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: t.addTo(x509.NewCertPool()), Intermediates: chain[1:].addTo(x509.NewCertPool())})
	return err
}

// Identity is the certificate that a Relay shows to the browser. Its key is never written down.
type Identity struct {
	// Pin is the hash of the public key, which the browser is told to accept.
	Pin string

	certificate tls.Certificate
}

// NewIdentity makes an identity for one browser.
func NewIdentity() (*Identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	now := time.Now()
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "webworks relay"}, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(public)
	return &Identity{base64.StdEncoding.EncodeToString(sum[:]), tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}}, nil
}
