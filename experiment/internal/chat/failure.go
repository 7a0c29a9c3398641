package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Kind says what can be done about a failure.
type Kind int

// The kinds of failure.
const (
	Passing     Kind = iota // another attempt may succeed
	Rejected                // this request will never succeed, but others may
	TooLong                 // as Rejected: it does not fit the model's context
	Unreachable             // no connection came about
	Fatal                   // no request will succeed
)

// A Failure is an attempt that gave no reply.
type Failure struct {
	Kind Kind
	// RetryAfter is how long the server asked to be left alone, if it did.
	RetryAfter time.Duration
	message    string
}

func (f *Failure) Error() string { return f.message }

func failure(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, message: fmt.Sprintf(format, args...)}
}

// A complaint is the error object of a response.
type complaint struct {
	Message, Type string
	Code          json.RawMessage // a word or a number
}

// complaintIn reads {"error": {"message": ...}}, {"error": "..."} or {"message": ...}.
func complaintIn(body []byte) complaint {
	var outer struct {
		Error json.RawMessage
		complaint
	}
	// A field of an unexpected type only leaves a gap, which the callers allow for.
	_ = json.Unmarshal(body, &outer)
	_ = json.Unmarshal(outer.Error, &outer.complaint)
	_ = json.Unmarshal(outer.Error, &outer.Message)
	return outer.complaint
}

var (
	// llama.cpp has reported a full context under the statuses 400, 500 and 200.
	fullContext = regexp.MustCompile(`(?i)context[ _](size|length|window)`)
	badSetting  = regexp.MustCompile(`(?i)unsupported[ _](parameter|value)|unrecognized request argument|insufficient_quota|model_not_found|invalid_api_key`)
)

// judge sorts a response that holds no reply.
func (c *Client) judge(response *http.Response, body []byte) *Failure {
	status, said := response.StatusCode, complaintIn(body)
	words := said.Message + " " + said.Type + " " + string(said.Code)
	heading := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.place(c.endpoint), status, http.StatusText(status)))
	f := failure(Passing, "%s", strings.TrimSuffix(heading+": "+c.secrets.quote(cmp.Or(said.Message, string(body))), ": "))
	switch {
	case status/100 == 3:
		f = failure(Fatal, "%s; redirects are not followed, so give the final address", heading)
		if to, err := response.Location(); err == nil {
			f.message += ", which it says is " + c.place(to)
		}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		if f.Kind = Fatal; c.key == "" {
			f.message += " (no key was sent)"
		}
	case status == http.StatusPaymentRequired || status == http.StatusNotFound || status == http.StatusMethodNotAllowed,
		status == http.StatusProxyAuthRequired || status == http.StatusNotImplemented, badSetting.MatchString(words):
		f.Kind = Fatal
	case status == http.StatusRequestEntityTooLarge || status != http.StatusTooManyRequests && fullContext.MatchString(words):
		f.Kind = TooLong
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusConflict && status != http.StatusTooManyRequests:
		f.Kind = Rejected
	default:
		f.RetryAfter = retryAfter(response.Header, time.Now())
	}
	return f
}

// retryAfter reads Retry-After, which is seconds or a date. A date is taken by the server's own clock.
func retryAfter(header http.Header, now time.Time) time.Duration {
	const forever = 1e9 // seconds; more would overflow
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(seconds) {
		return time.Duration(min(max(seconds, 0), forever) * float64(time.Second))
	}
	then, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(then.Sub(now), 0)
}
