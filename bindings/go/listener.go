package cudaprobe

import "sync"

// listener is a function of the user's that C calls.
type listener[T any] struct {
	function func(T)
	mutex    sync.Mutex // C orders the calls, but the race detector cannot see that
	panicked any
}

// notify keeps a panic for resumePanic, since it must not unwind through C.
func (l *listener[T]) notify(event T) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.panicked == nil {
		defer func() { l.panicked = recover() }()
		l.function(event)
	}
}

func (l *listener[T]) resumePanic() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.panicked != nil {
		panic(l.panicked)
	}
}
