package schema

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// mutate replaces or removes one value somewhere below v.
func mutate(random *rand.Rand, v, with any) any {
	if random.IntN(12) == 0 {
		return with
	}
	switch v := v.(type) {
	case []any:
		if len(v) > 0 {
			i := random.IntN(len(v))
			v[i] = mutate(random, v[i], with)
			return v
		}
	case map[string]any:
		if names := slices.Sorted(maps.Keys(v)); len(names) > 0 {
			name := names[random.IntN(len(names))]
			if v["steps"] != nil && random.IntN(3) > 0 {
				name = "steps"
			}
			if v[name] = mutate(random, v[name], with); random.IntN(20) == 0 {
				delete(v, name)
			}
			return v
		}
	}
	return with
}

func TestAnyValueAnywhereIsPlacedOrKept(t *testing.T) {
	values := []string{`null`, `""`, `" "`, `"x"`, `"${item}"`, `"each"`, `"1.0"`, `0`, `-1`, `1.5`, `1e30`, `true`, `[]`, `[""]`, `[[]]`, `[{}]`, `{}`, `{"":{}}`}
	random, clean, valid := rand.New(rand.NewPCG(5, 6)), everything(t), 0
	for range 1000 {
		var tree any
		if err := json.Unmarshal(clean, &tree); err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(mutate(random, tree, json.RawMessage(values[random.IntN(len(values))])))
		if err != nil {
			t.Fatal(err)
		}
		if placedOrKept(t, data) {
			valid++
		}
	}
	if valid == 0 {
		t.Error("no mutation was valid, so none made the round trip")
	}
}

// placedOrKept checks that a file gives placed problems, or else a task that survives JSON.
func placedOrKept(t *testing.T, data []byte) (valid bool) {
	t.Helper()
	task, problems := Parse("f", data)
	if (task == nil) == (len(problems) == 0) {
		t.Fatalf("task %v with problems %v", task, problems)
	}
	for _, p := range problems {
		if p.Line < 1 || p.Column < 1 || p.Message == "" {
			t.Fatalf("unplaced problem %+v", p)
		}
	}
	if task != nil {
		roundTrip(t, task)
	}
	return task != nil
}
