package cudaprobe

import "sync"

// handle owns an object of the C library, and keeps it from being freed during a call. It has no
// finalizer, because the GPU may be using an object that Go can no longer reach.
type handle struct {
	lock    sync.RWMutex
	pointer any
	free    func()
}

// P is the pointer, here and elsewhere, because an opaque C struct may not be a type argument.
func newHandle[P any](pointer P, free func(P)) *handle {
	return &handle{pointer: pointer, free: func() { free(pointer) }}
}

// use runs function unless the handle is closed or was never opened.
func use[P any](h *handle, function func(P) error) error {
	if h != nil {
		h.lock.RLock()
		defer h.lock.RUnlock()
	}
	if h == nil || h.pointer == nil {
		return invalidArgument("the object is not open")
	}
	return function(h.pointer.(P))
}

// close waits for the calls in progress. Closing again does nothing.
func (h *handle) close() {
	if h == nil {
		return
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.pointer != nil {
		h.free()
		h.pointer = nil
	}
}
