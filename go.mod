module github.com/tczero/tczero

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/stretchr/testify v1.12.1 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	gonum.org/v1/gonum v0.18.0 // indirect
)
