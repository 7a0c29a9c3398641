package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/tczero/tczero/circuit"
	"github.com/tczero/tczero/experiment/internal/jsonl"
)

// readLog reads a run file that is to be continued, and need not exist yet.
func readLog(path string, limits circuit.Limits) (*Log, error) {
	log := &Log{}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return log, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file, so a run could not go on from it", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var start [2]byte
	if _, err := file.ReadAt(start[:], 0); err == nil && (start == [2]byte{0xFF, 0xFE} || start == [2]byte{0xFE, 0xFF}) {
		return nil, fmt.Errorf("%s is in UTF-16; save it as UTF-8 to go on with it", path)
	}
	return log, log.Read(path, file, limits)
}

// A journal appends to a run file. Each line is one write, so a kill tears at most the last.
type journal struct {
	mutex sync.Mutex
	file  *os.File
	torn  bool // whether the file ends within a line
}

func openJournal(path string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	last := []byte{'\n'}
	info, err := file.Stat()
	if err == nil && info.Size() > 0 {
		_, err = file.ReadAt(last, info.Size()-1)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &journal{file: file, torn: last[0] != '\n'}, nil
}

func (j *journal) append(r record) error {
	r.Version = recordVersion
	line, err := jsonl.Encode(r)
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.torn {
		line = append([]byte{'\n'}, line...)
	}
	_, err = j.file.Write(line)
	j.torn = err != nil
	return err
}

func (j *journal) close() error { return errors.Join(j.file.Sync(), j.file.Close()) }
