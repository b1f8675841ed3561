package fleet

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"go.temporal.io/sdk/converter"
)

func TestPayloadsOpenOnlyWholeAndWithTheirKey(t *testing.T) {
	k, _ := parseKey(testKey)
	other, _ := parseKey(strings.Repeat("ab", 32))
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	for range 300 {
		var got []byte
		want := make([]byte, 16+random.IntN(200))
		_, _ = source.Read(want)
		sealed, err := k.converter().ToPayload(want)
		if err != nil || bytes.Contains(sealed.Data, want) || k.converter().FromPayload(sealed, &got) != nil || !bytes.Equal(got, want) {
			t.Fatalf("%x came back as %x (%v)", want, got, err)
		}
		if other.converter().FromPayload(sealed, &got) == nil {
			t.Fatal("another key opened it")
		}
		if sealed.Data[random.IntN(len(sealed.Data))] ^= 1; k.converter().FromPayload(sealed, &got) == nil {
			t.Fatal("an altered payload opened")
		}
	}
	if plain, _ := converter.GetDefaultDataConverter().ToPayload("task"); k.converter().FromPayload(plain, new(string)) == nil {
		t.Error("a plain payload was accepted")
	}
}

// Another id for the same submission would run it a second time.
func TestIDsNeverChange(t *testing.T) {
	k, _ := parseKey(testKey)
	if got, want := k.name("../Enter a name", "whole", "1 row", ""), "enter-a-name-38bcf07aa7c4202081d04536"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
