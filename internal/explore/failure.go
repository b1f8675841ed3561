package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// replyLimit is how long a model has for a reply, with the SDK's retries. A local one may need minutes.
const replyLimit = 10 * time.Minute

var errTooLong = errors.New("the conversation is longer than the model can read")

// tooLong matches the ways in which servers say that a conversation is too long.
var tooLong = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|input token count.*exceeds`)

// statusError is a server's answer of 400 or more.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("status %d: %s", e.status, cmp.Or(e.message, http.StatusText(e.status), "no reason given"))
	switch e.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return text + ". Check the API key"
	case http.StatusNotFound:
		return text + ". Check --model, and the base URL, which for most local servers ends in /v1"
	}
	return text
}

// replyWithin gives up on a model that takes longer than the limit.
func replyWithin(ctx context.Context, limit time.Duration, m model, c conversation) (exchange, Tokens, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	x, used, err := m.next(limited, c)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the model did not answer within %v", limit)
	}
	return x, used, err
}

// failure explains an SDK's error by the server's last response, if any. The SDKs read only their makers' errors.
func failure(name string, response *http.Response, err error) error {
	if response != nil && response.StatusCode >= http.StatusBadRequest {
		body, _ := io.ReadAll(response.Body) // The SDK has put it in memory.
		// A rate limit's message may speak of sizes too.
		if response.StatusCode == http.StatusRequestEntityTooLarge ||
			response.StatusCode != http.StatusTooManyRequests && tooLong.Match(body) {
			return errTooLong
		}
		err = &statusError{response.StatusCode, messageOf(body)}
	}
	return fmt.Errorf("the model %s did not answer: %w", name, err)
}

// messageOf returns the message of an error in the makers' form, and the start of any other body.
func messageOf(body []byte) string {
	var known struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &known) // Any other form leaves it empty.
	words := strings.Fields(cmp.Or(known.Error.Message, string(body)))
	return strings.TrimSuffix(fmt.Sprintf("%.500s", strings.Join(words, " ")), ".")
}
