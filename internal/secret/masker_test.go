package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"testing"
)

func knowing(values ...string) *Masker {
	m := &Masker{}
	for i, value := range values {
		m.Add(fmt.Sprint("S", i), value)
	}
	return m
}

func TestMaskSpellings(t *testing.T) {
	for value, spellings := range map[string][]string{
		"t0p s3cret&x": {
			"t0p s3cret&x", "t0p+s3cret%26x", "t0p%20s3cret&x", "%74%30p%20s3cret%26x", "t0p%2Bs3cret%2526x", "t0p%252520s3cret%252526x",
			"T0P S3CRET&AMP;X", "t0p \n s3cret&#38;x", "t0p&nbsp;s3cret&#x26;x", `t0p s3cret\u0026amp;x`, `t0p\x20s3cret\u{26}x`,
			"t0p+s3cret%26amp%3Bx", "t0p s3cret&amp;amp;x", "743070207333637265742678",
		},
		`é"🔑/ß`:       {`\u00e9\"\ud83d\udd11\/\u00DF`, "%c3%A9%22%F0%9f%94%91%2f%C3%9F", `&eacute;\&quot;&#128273;/&szlig;`, `É"🔑/SS`, "%E9%22%uD83D%uDD11/%DF", `é\\\"🔑/ß`},
		"100%41 b":    {"100%41%20b", "100%2541+b"},
		" a\tb\nc \n": {"a b c", `a\tb\nc`, "abc", "a%09b%0D%0Ac"},
		"a+b":         {"a+b", "a%2Bb", "a b"},
		"x\xffy":      {"x\xffy", "x%FFy"},
	} {
		m := knowing(value)
		for _, s := range spellings {
			if got := m.Mask("<" + s + ">"); got != "<***>" || !m.Contains(s) {
				t.Errorf("%q spelled %q: got %q", value, s, got)
			}
		}
	}
}

func TestMaskEdges(t *testing.T) {
	m := knowing("abcdef", "defghi", "1111", "open sesame", "", " ")
	for text, want := range map[string]string{
		"abcdefghi.": "***.", "abcdefabcdef": "******", "11111": "***", "abcde f": "abcde f", "%&\\+": "%&\\+",
		"is abcd…": "is ***…", "is abc…": "is abc…", "abcd and…": "abcd and…", "open%2…": "***…", "open ses&hellip;": "***&hellip;",
	} {
		if got := m.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
	if got := knowing("12").MaskOutline(`- textbox "12" [ref=e12]: 12`); got != `- textbox "***" [ref=e12]: ***` {
		t.Errorf("outline: %q", got)
	}
}

func TestEmptyMaskers(t *testing.T) {
	for _, m := range []*Masker{nil, {}} {
		m.Add("A", "")
		if !m.Empty() || m.Contains("a") || m.Mask("a") != "a" || m.Seal("a") != "a" || m.MaskResult(nil) != nil {
			t.Errorf("%v is not empty", m)
		}
	}
}

func randomSecret(rng *rand.Rand) string {
	alphabet := []rune(`abcXYZ019 %&+\"'<>/=?#;é日🔑`)
	value := "k"
	for range 6 + rng.IntN(10) {
		value += string(alphabet[rng.IntN(len(alphabet))])
	}
	return value + "z"
}

// The encoders are the standard library's, so that the tests do not share the recipes' mistakes.
var standardEncoders = []func(string) string{
	url.QueryEscape,
	html.EscapeString,
	func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") },
	func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted[1 : len(quoted)-1])
	},
}

func TestLayeredEncodingsAreMasked(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		value := randomSecret(rng)
		text := []string{value, strings.ToUpper(value), hex.EncodeToString([]byte(value))}[rng.IntN(3)]
		for range rng.IntN(maxLayers + 1) {
			text = standardEncoders[rng.IntN(len(standardEncoders))](text)
		}
		if got := knowing(value).Mask("(" + text + ")"); got != "(***)" {
			t.Fatalf("%q spelled %q: got %q", value, text, got)
		}
	}
}

func TestMixedEscapesAreMasked(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		value, text := randomSecret(rng), ""
		for _, r := range value {
			text += []string{string(r), url.QueryEscape(string(r)), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#X%X;", r), fmt.Sprintf(`\u{%x}`, r)}[rng.IntN(5)]
		}
		if got := knowing(value).Mask(text); got != Placeholder {
			t.Fatalf("%q spelled %q: got %q", value, text, got)
		}
	}
}

func TestBase64AtAnyAlignment(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		value, before, after := randomSecret(rng), "user:é"[:rng.IntN(8)], "\xff~rest"[:rng.IntN(6)]
		encoding := []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding}[rng.IntN(2)]
		text := encoding.EncodeToString([]byte(before + value + after))
		want := text[:len(before)*8/6] + Placeholder + text[(len(before+value)*8+5)/6:]
		m := knowing(value)
		if got := m.Mask(text); got != want {
			t.Fatalf("%q in %q: got %q, want %q", value, text, got, want)
		}
		roundTrip(t, m, text)
		roundTrip(t, m, url.QueryEscape(text))
	}
}

func TestConcurrentUse(t *testing.T) {
	var m Masker
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			value := fmt.Sprint("value ", i)
			m.Add(fmt.Sprint(i), value)
			if got, err := m.Unseal(m.Seal(url.QueryEscape(value))); err != nil || m.Mask(got) != Placeholder {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	wg.Wait()
}

func BenchmarkMask(b *testing.B) {
	for name, piece := range map[string]string{
		"page":        `<a href="/shop?q=red+lamp&amp;page=2">The quick brown fox jumps over the lazy dog</a>`,
		"backslashes": `\`,
		"escapes":     `%25&amp;\`,
	} {
		b.Run(name, func(b *testing.B) {
			m, text := knowing("t0p s3cret&x", "ada@shop.test"), strings.Repeat(piece, 1<<16/len(piece))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				m.Mask(text)
			}
		})
	}
}
