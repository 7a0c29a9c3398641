// Package table writes rows of cells as text, CSV, Markdown or JSON Lines.
// In each format, a cell's text stays text.
package table

import (
	"fmt"
	"io"

	"github.com/tczero/tczero/internal/suggest"
)

// A Column is the heading and the type of its cells.
type Column struct {
	Name string
	// Numeric cells are decimal numbers of any size, or empty.
	Numeric bool
}

// A Writer writes one table. A format that needs no column widths writes each row at once.
type Writer interface {
	// Row adds a cell for each column.
	Row(cells ...string) error
	// Close writes what is held back. A table with no rows is no text at all.
	Close() error
}

// A Format is a way to write a table.
type Format struct {
	Name      string
	NewWriter func(w io.Writer, columns []Column) Writer
}

// Text is aligned columns, for a terminal.
var Text = Format{"text", newText}

var formats = []Format{
	Text,
	{"csv", newCSV},
	{"md", newMarkdown},
	{"json", newJSON},
}

// Formats returns the names of the formats.
func Formats() []string {
	names := make([]string, len(formats))
	for k, format := range formats {
		names[k] = format.Name
	}
	return names
}

// FormatNamed returns the format with the given name.
func FormatNamed(name string) (Format, error) {
	for _, format := range formats {
		if format.Name == name {
			return format, nil
		}
	}
	return Format{}, fmt.Errorf("unknown format %q; %s", name, suggest.Hint(name, Formats()))
}

func headings(columns []Column) []string {
	names := make([]string, len(columns))
	for k, column := range columns {
		names[k] = column.Name
	}
	return names
}
