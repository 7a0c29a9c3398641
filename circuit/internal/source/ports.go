package source

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/tczero/tczero/circuit"
)

// EncodedNames at the end of a file's first line says that %XX in the name of
// a port stands for a byte, and a last lone % for nothing.
const EncodedNames = "Names are percent-encoded."

// Finish declares a port for each input and output wire and builds the netlist.
// A wire whose name is "" is anonymous.
func (f *File) Finish(b *circuit.Builder, inputs, outputs []circuit.Wire, inputNames, outputNames []string) (*circuit.Circuit, error) {
	if len(outputs) == 0 {
		return nil, f.ErrorAt(0, "the netlist has no outputs")
	}
	if f.encoded {
		decode(inputNames)
		decode(outputNames)
	}
	if b.Err() == nil {
		declare(b.Input, inputs, inputNames, "i")
		declare(b.Output, outputs, outputNames, "o")
	}
	c, err := b.Build(circuit.Netlist)
	if err != nil {
		return nil, f.ErrorAt(0, "%w", err)
	}
	return c, nil
}

// declare makes the names unique: the second wire called y is y~2. No made-up
// name takes one that the file uses.
func declare(add func(circuit.Port), wires []circuit.Wire, names []string, prefix string) {
	uses := make(map[string]int, len(names))
	for _, name := range names {
		uses[name] = 0
	}
	for k, wire := range wires {
		base := names[k]
		if base == "" {
			base = prefix + strconv.Itoa(k)
		}
		name := base
		count, taken := uses[base]
		taken = taken && (count > 0 || names[k] == "")
		for number := max(count+1, 2); taken; number++ {
			name, count = base+"~"+strconv.Itoa(number), number
			_, taken = uses[name]
		}
		if name != base && names[k] != "" {
			uses[base] = count
		}
		uses[name] = 1
		port := circuit.BitPort(name, wire)
		port.Anonymous = names[k] == ""
		add(port)
	}
}

func decode(names []string) {
	for k, name := range names {
		if plain, err := url.PathUnescape(strings.TrimSuffix(name, "%")); err == nil {
			names[k] = plain
		}
	}
}
