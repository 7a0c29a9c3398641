module github.com/tczero/tczero

go 1.26.0
