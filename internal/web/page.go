// Package web shows runs to a person: as one page that needs nothing else, or from a server, which
// also takes confirmations and answers, and edits to scripts.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed assets
var assets embed.FS

// The policy lets nothing run or load but the page's own script, style and pictures.
const pageFormat = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="same-origin">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>%s · webworks</title>
<style>%s</style>
</head>
<body>
<noscript>This page needs JavaScript. The same facts are in the run's result.json.</noscript>
<script type="application/json" id="data">%s</script>
<script type="module">%s</script>
</body>
</html>
`

// writePage writes the viewer with its data. JSON as Go writes it has no "<", and so cannot end its element.
func writePage(w io.Writer, title string, data any) error {
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	style := joinAssets("*.css")
	// The modules share one scope, so their top-level names are unique.
	script := regexp.MustCompile(`(?m)^import [^;]*;\n|^export `).ReplaceAllString(joinAssets("*.js"), "") + "start();\n"
	_, err = fmt.Fprintf(w, pageFormat, sourceHash(script), sourceHash(style), html.EscapeString(title), style, text, script)
	return err
}

func joinAssets(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(assets, "assets/"+pattern) // The pattern is well formed.
	for _, name := range names {
		content, _ := assets.ReadFile(name) // It was just listed.
		all.Write(content)
	}
	return all.String()
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
