package secret

import (
	"slices"
	"strconv"
	"unicode"
)

// searchBudget bounds the bytes that one search for a recipe may produce.
const searchBudget = 1 << 20

// A spelling is a text with the recipe that made it.
type spelling struct {
	steps recipe
	text  string
}

func (s spelling) then(steps ...string) spelling {
	return spelling{slices.Concat(s.steps, steps), recipe(steps).apply(s.text)}
}

// describe finds a recipe that turns the secret into the matched text. Its steps apply to the whole
// secret, since a list of the characters that were escaped would give the secret's shape away.
func (x *index) describe(found match, text string) (recipe, bool) {
	if found.cut {
		return nil, false
	}
	if text == found.pattern.secret.value {
		return nil, true
	}
	type description struct {
		pattern int
		text    string
	}
	key := description{found.pattern.id, text}
	known, ok := x.recipes.Load(key)
	if !ok {
		known = search(startingPoints(found, text), text)
		x.recipes.Store(key, known)
	}
	steps, _ := known.(recipe)
	return steps, steps != nil
}

func startingPoints(found match, text string) []spelling {
	p := found.pattern
	base := spelling{text: p.secret.value}.then(p.form...)
	if p.base64 {
		base = base.then(p.base64Step(found.first, found.last))
		return []spelling{base, base.then("url64")}
	}
	var points []spelling
	for _, s := range []spelling{base, base.then("collapse")} {
		points = append(points, s, s.then("upper"), s.then("lower"), s.then("title"))
	}
	if capitals, ok := capitalsOf(text); ok {
		points = append(points, base.then("case-"+strconv.Itoa(capitals)))
	}
	return points
}

// capitalsOf describes the case of a text with few letters. A short secret turns up by chance, in
// any case, inside a cookie that must come back whole.
func capitalsOf(text string) (capitals int, ok bool) {
	const fewLetters = 8
	letters := 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			capitals |= 1 << letters
		}
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return capitals, letters <= fewLetters
}

// search goes breadth first, for the shortest recipe. No encoder shortens a text.
func search(queue []spelling, want string) recipe {
	seen := map[string]bool{}
	for _, s := range queue {
		if s.text == want {
			return s.steps
		}
	}
	for budget := searchBudget; len(queue) > 0 && budget > 0; queue = queue[1:] {
		if seen[queue[0].text] {
			continue
		}
		seen[queue[0].text] = true
		for _, step := range encoders {
			next := queue[0].then(step)
			if next.text == want {
				return next.steps
			}
			if budget -= len(next.text); len(next.text) <= len(want) && !seen[next.text] {
				queue = append(queue, next)
			}
		}
	}
	return nil
}
