package secret

import (
	"bytes"
	"encoding/json"
)

// MapTexts returns a copy of a JSON value in which every string but the keys is changed,
// as by Seal or Mask.
func MapTexts[T any](value T, change func(string) string) T {
	data, err := json.Marshal(value)
	if err != nil {
		return *new(T)
	}
	var out []byte
	changed := false
	for {
		start := bytes.IndexByte(data, '"')
		if start < 0 {
			break
		}
		end := start + 1
		for ; data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		literal, text := data[start:end+1], ""
		out, data = append(out, data[:start]...), data[end+1:]
		if !bytes.HasPrefix(data, []byte(":")) && json.Unmarshal(literal, &text) == nil {
			if other := change(text); other != text {
				literal, _ = json.Marshal(other) // A string always has a JSON form.
				changed = true
			}
		}
		out = append(out, literal...)
	}
	if !changed {
		return value
	}
	var mapped T
	if json.Unmarshal(append(out, data...), &mapped) != nil {
		return *new(T)
	}
	return mapped
}
