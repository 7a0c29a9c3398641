package transformer

import (
	"encoding/json"
	"fmt"
)

// A Symbol is a token or an output value. Symbols compare as text.
type Symbol struct {
	Text string
	// Literal is set when the file holds Text bare, as a JSON number, boolean
	// or null, and not as a string.
	Literal bool
}

// MarshalJSON writes the symbol with its JSON type.
func (s Symbol) MarshalJSON() ([]byte, error) {
	if !s.Literal {
		return json.Marshal(s.Text)
	}
	if !isLiteral(s.Text) {
		return nil, fmt.Errorf("%q is not a number, a boolean or null", s.Text)
	}
	return []byte(s.Text), nil
}

// UnmarshalJSON reads a string, a number, a boolean or null.
func (s *Symbol) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*s = Symbol{}
		return json.Unmarshal(data, &s.Text)
	}
	if !isLiteral(string(data)) {
		return fmt.Errorf("%.40s is not a string, a number or a boolean", data)
	}
	*s = Symbol{string(data), true}
	return nil
}

func isLiteral(text string) bool {
	return json.Valid([]byte(text)) && text[0] != '"' && text[0] != '[' && text[0] != '{'
}
