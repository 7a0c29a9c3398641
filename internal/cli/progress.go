package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A progress counts finished steps in a bar on standard error. It shows nothing
// unless that is a terminal, and nothing for work that is over in a moment.
type progress struct {
	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	done  int
	stop  func()
}

const redraw = 250 * time.Millisecond

// startProgress starts a bar, which the caller must close.
func (a *app) startProgress(label string, total int) *progress {
	p := &progress{stop: func() {}}
	if !isTerminal(a.stderr) {
		return p
	}
	ticker, stopped := time.NewTicker(redraw), make(chan struct{})
	p.stop = sync.OnceFunc(func() {
		ticker.Stop()
		close(stopped)
		p.erase()
	})
	go func() {
		for {
			select {
			case <-ticker.C:
				p.draw(a.stderr, label, total, stopped)
			case <-stopped:
				return
			}
		}
	}()
	return p
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (p *progress) draw(w io.Writer, label string, total int, stopped <-chan struct{}) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	select {
	case <-stopped:
		return
	default:
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(label),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true))
	}
	_ = p.bar.Set(p.done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// step counts one step, and runs show as aside does.
func (p *progress) step(show func() error) error {
	return p.aside(func() error {
		p.done++
		return show()
	})
}

// tick counts one step that prints nothing.
func (p *progress) tick() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
}

// aside runs show, which prints, with the bar out of the way.
func (p *progress) aside(show func() error) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
	return show()
}

// close removes the bar. It may be called more than once.
func (p *progress) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stop()
}
