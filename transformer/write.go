package transformer

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
)

// Write writes m in the layout that [Read] reads. The file is dense: it takes
// four bytes for each of [Model.Parameters], zero or not.
func Write(w io.Writer, m *Model) error {
	if err := m.Validate(); err != nil {
		return err
	}
	header, err := m.header()
	if err != nil {
		return err
	}
	for len(header)%8 != 0 {
		header = append(header, ' ')
	}
	out := bufio.NewWriterSize(w, 1<<16)
	out.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))
	out.Write(header)
	for t := range m.tensors() {
		entries := t.matrix.sorted()
		line := make([]byte, 4*t.columns)
		for row := range t.rows {
			clear(line)
			for ; len(entries) > 0 && int(entries[0].Row) == row; entries = entries[1:] {
				binary.LittleEndian.PutUint32(line[4*entries[0].Column:], math.Float32bits(entries[0].Weight))
			}
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
