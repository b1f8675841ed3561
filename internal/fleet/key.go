package fleet

import (
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/converter"
	"golang.org/x/crypto/chacha20poly1305"
	"google.golang.org/protobuf/proto"
)

// sealedEncoding is the format of payloads: a random nonce, and the SDK's own payload under XChaCha20-Poly1305.
const sealedEncoding = "binary/webworks-1"

var errUnreadable = errors.New("a payload was not encrypted with this WEBWORKS_FLEET_KEY")

// key encrypts payloads and names runs, each under a key derived for that purpose.
type key struct {
	cipher cipher.AEAD
	naming []byte
}

func parseKey(written string) (k key, err error) {
	secret, err := hex.DecodeString(strings.TrimSpace(written))
	if err != nil || len(secret) != chacha20poly1305.KeySize {
		return k, mistake("WEBWORKS_FLEET_KEY must be 32 bytes in hex, and the same on every machine. Make one with `openssl rand -hex 32`")
	}
	k.naming = sign(secret, []byte("names"))
	k.cipher, err = chacha20poly1305.NewX(sign(secret, []byte("payloads")))
	return k, err
}

func sign(secret, message []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write(message)
	return mac.Sum(nil)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// name is the id of a workflow. Ids are not encrypted, so only the task's own can be read from it.
func (k key) name(taskID string, identity ...string) string {
	spelled, _ := json.Marshal(append(identity, taskID)) // Texts always have a JSON form.
	readable := notInName.ReplaceAllString(strings.ToLower(taskID), "-")
	return strings.TrimLeft(readable[:min(len(readable), 40)]+"-", "-") + hex.EncodeToString(sign(k.naming, spelled)[:12])
}

func (k key) converter() converter.DataConverter {
	return converter.NewCodecDataConverter(converter.GetDefaultDataConverter(), k)
}

// Encode implements converter.PayloadCodec.
func (k key) Encode(payloads []*common.Payload) (sealed []*common.Payload, err error) {
	for _, p := range payloads {
		plain, err := proto.Marshal(p)
		if err != nil {
			return nil, err
		}
		nonce := make([]byte, k.cipher.NonceSize())
		_, _ = rand.Read(nonce) // It never fails.
		metadata := map[string][]byte{converter.MetadataEncoding: []byte(sealedEncoding)}
		sealed = append(sealed, &common.Payload{Metadata: metadata, Data: k.cipher.Seal(nonce, nonce, plain, nil)})
	}
	return sealed, nil
}

// Decode refuses a plain payload too, or the server's users could give tasks to the workers.
func (k key) Decode(sealed []*common.Payload) (payloads []*common.Payload, err error) {
	for _, p := range sealed {
		data, n := p.GetData(), k.cipher.NonceSize()
		if string(p.GetMetadata()[converter.MetadataEncoding]) != sealedEncoding || len(data) < n {
			return nil, errUnreadable
		}
		opened := &common.Payload{}
		if plain, err := k.cipher.Open(nil, data[:n], data[n:], nil); err != nil || proto.Unmarshal(plain, opened) != nil {
			return nil, errUnreadable
		}
		payloads = append(payloads, opened)
	}
	return payloads, nil
}
