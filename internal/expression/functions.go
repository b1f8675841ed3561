package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr"
)

const maxPlaces = 15

func functions() []expr.Option {
	return []expr.Option{
		expr.Function("match", match, new(func(string, string) string)),
		expr.Function("number", number, new(func(any) any)),
		expr.Function("fixed", fixed, new(func(any, int) string)),
		// The library's own writes a large number with an exponent.
		expr.DisableBuiltin("string"),
		expr.Function("string", func(arguments ...any) (any, error) { return Text(arguments[0]) }, new(func(any) string)),
	}
}

func match(arguments ...any) (any, error) {
	text, isText := arguments[0].(string)
	source, isPattern := arguments[1].(string)
	if !isText || !isPattern {
		return nil, errors.New("match takes a text and a pattern")
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, err
	}
	found := pattern.FindStringSubmatch(text)
	if found == nil {
		return nil, fmt.Errorf("nothing in %.80q matches `%s`", text, source)
	}
	return found[min(1, len(found)-1)], nil
}

func number(arguments ...any) (any, error) {
	if text, is := arguments[0].(string); is {
		return readNumber(text)
	}
	if !IsNumber(arguments[0]) {
		return nil, errors.New("number takes a text")
	}
	return arguments[0], nil
}

// fixed rounds the decimal that a person would see, with a half away from zero.
func fixed(arguments ...any) (any, error) {
	places, whole := arguments[1].(int)
	if !IsNumber(arguments[0]) || !whole || places < 0 || places > maxPlaces {
		return nil, fmt.Errorf("fixed takes a number, such as number() gives, and 0 to %d places", maxPlaces)
	}
	text, err := Text(arguments[0])
	if err != nil {
		return nil, err
	}
	exact, _ := new(big.Rat).SetString(text) // It is a plain decimal.
	rounded := exact.FloatString(places)
	if strings.Trim(rounded, "-0.") == "" {
		rounded = strings.TrimPrefix(rounded, "-")
	}
	return rounded, nil
}

// IsNumber reports whether a value is a number.
func IsNumber(value any) bool {
	v := reflect.ValueOf(value)
	_, isDuration := value.(time.Duration)
	return !isDuration && (v.CanInt() || v.CanUint() || v.CanFloat())
}

// Text returns a value as it is typed: a number as a plain decimal, a date in ISO 8601, a list or a record as JSON.
func Text(value any) (string, error) {
	switch v := value.(type) {
	case nil:
		return "", errors.New("it has no value; give one with ??, as in data.x ?? ''")
	case string:
		return v, nil
	case float64:
		return decimal(v)
	case time.Duration:
		return v.String(), nil
	case time.Time:
		if hour, minute, second := v.Clock(); hour+minute+second+v.Nanosecond() == 0 {
			return v.Format(time.DateOnly), nil
		}
		return v.Format(time.RFC3339), nil
	}
	text, err := json.Marshal(value)
	return string(text), err
}

// decimal keeps the 15 digits that a float64 is sure of, so that 0.1 + 0.2 is 0.3.
func decimal(f float64) (string, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return "", fmt.Errorf("%v is not a finite number; was something divided by zero?", f)
	}
	if f == 0 {
		return "0", nil
	}
	if f != math.Trunc(f) {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', maxDigits-1, 64), 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64), nil
}
