package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tczero/tczero/internal/suggest"
)

// options are the key=value pairs of a SPEC that no one has taken yet.
type options struct {
	keys   []string
	values map[string]string
	asked  []string // the keys that the kind of SPEC knows, besides its parameters
}

func parseOptions(list string) (*options, error) {
	o := &options{values: map[string]string{}}
	if list == "" {
		return o, nil
	}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(pair, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if key == "" || value == "" {
			return nil, fmt.Errorf("expected key=value, found %q", pair)
		}
		if _, twice := o.values[key]; twice {
			return nil, fmt.Errorf("%s is set twice", key)
		}
		o.keys, o.values[key] = append(o.keys, key), value
	}
	return o, nil
}

// take removes an option and returns its value, which is empty if it is absent.
func (o *options) take(key string) string {
	o.asked = append(o.asked, key)
	o.keys = slices.DeleteFunc(o.keys, func(k string) bool { return k == key })
	return o.values[key]
}

// arguments reads the remaining options as values of the parameters.
func (o *options) arguments(params []Param) (map[string]int, error) {
	args := map[string]int{}
	for _, key := range o.keys {
		param, ok := findParam(params, key)
		if !ok {
			var known []string
			for _, param := range params {
				known = append(known, param.Name)
			}
			return nil, fmt.Errorf("unknown parameter %q; %s", key, suggest.Hint(key, append(known, o.asked...)))
		}
		value, err := strconv.Atoi(o.values[key])
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("%s = %s is too large", key, o.values[key])
		} else if err != nil {
			return nil, fmt.Errorf("%s must be an integer, not %q", key, o.values[key])
		}
		if err := param.check(value); err != nil {
			return nil, err
		}
		args[key] = value
	}
	return args, nil
}
