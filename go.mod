module github.com/tczero/tczero

go 1.26.0

require github.com/agnivade/levenshtein v1.2.2 // indirect
