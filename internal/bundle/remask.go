package bundle

import (
	"bytes"
	"io/fs"
	"os"

	"webworks/internal/secret"
)

// Remask masks again all texts that have been written, since a secret has become known that a page
// may have shown earlier.
func (b *Bundle) Remask() {
	folder := os.DirFS(b.full(""))
	for i, s := range b.steps {
		if b.steps[i] = s.masked(b.masker); !bytes.Equal(encode(s), encode(b.steps[i])) {
			b.check(replace(b.full(stepFile(i)), append(encode(b.steps[i]), '\n')))
		}
	}
	b.rewrite(true)
	b.check(remaskLines(&b.events, readLines[Event](folder, eventsFile), b.masker))
	b.check(remaskLines(&b.console, readLines[Line](folder, consoleFile), b.masker))
	b.check(remaskLines(&b.network, readLines[Line](folder, networkFile), b.masker))
	outlines, _ := fs.Glob(folder, "snapshots/[0-9]*.yaml") // The pattern is well formed.
	for _, name := range outlines {
		text, err := fs.ReadFile(folder, name)
		if masked := b.masker.MaskOutline(string(text)); masked != string(text) {
			err = replace(b.full(name), []byte(masked))
		}
		b.check(err)
	}
}

func remaskLines[T interface{ masked(*secret.Masker) T }](file *lines, records []T, m *secret.Masker) error {
	if err := file.close(); err != nil || len(records) == 0 {
		return err
	}
	var text []byte
	for _, record := range records {
		text = append(append(text, encode(record.masked(m))...), '\n')
	}
	return replace(file.path, text)
}
