package cudaprobe

import (
	"sync"
	"time"
)

// ActivityKind says what an [Activity] or a [ProfileRow] is about.
type ActivityKind int32

const (
	ActivityKernel        ActivityKind = 1
	ActivityCopy          ActivityKind = 2
	ActivityMemset        ActivityKind = 3
	ActivityUnifiedMemory ActivityKind = 4 // a migration of managed pages
	ActivityAPICall       ActivityKind = 5
	ActivityRange         ActivityKind = 6
)

func (k ActivityKind) String() string {
	return nameOf(k, "none", "kernel", "copy", "memset", "unified-memory", "api-call", "range")
}

// Activity is one record. A number that does not apply to its kind is [Unknown].
type Activity struct {
	_ growable

	Kind               ActivityKind
	Name               string        // demangled; for copies and memsets, nvprof's
	Start              time.Duration // from the start of the recording
	Duration           time.Duration
	Bytes              int64
	DeviceOrdinal      int
	StreamID           int64  // CUPTI's number for it
	ThreadID           int64  // the system's, for API calls and ranges
	CorrelationID      int64  // shared by an API call and the work that it queued
	Grid, Block        [3]int // zeroes except for a kernel
	RegistersPerThread int
	StaticSharedBytes  int // both for each block
	DynamicSharedBytes int
}

// ProfileOptions are the options of [StartProfile].
type ProfileOptions struct {
	_ growable

	// APICalls also records calls of the CUDA runtime and driver.
	APICalls bool
	// OnActivity gets each record soon after it is complete, in no fixed order and never two at
	// once. It must not call CUDA; [Recording.Stop] fails there, and its ranges are not recorded.
	// If it panics, so does [Recording.Stop].
	OnActivity func(Activity)
}

// Recording is a recording in progress of all the CUDA work of this process. It holds CUPTI until
// [Recording.Stop] is called.
type Recording struct {
	handle   *handle
	listener *listener[Activity]
	stopOnce sync.Once
	profile  *Profile
	err      error
}

// StartProfile starts recording, which initialises CUDA in the process. It fails with [ErrBusy] if
// another recording or tool holds CUPTI.
func StartProfile(options ProfileOptions) (*Recording, error) {
	return startProfile(options)
}

// Range begins a named range of the host's time, and returns the function that ends it:
//
//	defer recording.Range("step")()
//
// Ranges may nest, overlap, and end in another goroutine. After Stop they do nothing.
func (r *Recording) Range(name string) (end func()) {
	return r.beginRange(name)
}

// Stop ends the recording and gives CUPTI back. Wait for the GPU first: CUPTI may do so itself,
// and otherwise unfinished work is left out, with a note. Later calls return the same.
func (r *Recording) Stop() (*Profile, error) {
	if err := r.refusalToStop(); err != nil {
		return nil, err
	}
	r.stopOnce.Do(func() {
		r.profile, r.err = r.stop()
		r.handle.close()
		r.listener.resumePanic()
	})
	return r.profile, r.err
}

// ProfileRow sums the activities of one kind and name.
type ProfileRow struct {
	_ growable

	Kind                  ActivityKind
	Name                  string
	Calls                 int64
	Total, Mean, Min, Max time.Duration
	Bytes                 int64 // Unknown for a kind that moves none
	// Share is from 0 to 1, of the time of the row's group. Kernels, copies and memsets form the
	// first group, and each other kind has its own.
	Share float64
}

// Profile is a finished recording.
type Profile struct {
	_ growable

	Rows           []ProfileRow // group by group, the longest total first
	Notes          []string     // what was left out, for people
	DroppedRecords int64

	rendered renderings
}

// Render returns the profile in [FormatText], which is nvprof's summary, or in [FormatJSON].
// Changing the fields has no effect on that.
func (p Profile) Render(format Format) (string, error) {
	return p.rendered.get("profile", format)
}

// String returns the profile in [FormatText].
func (p Profile) String() string { return p.rendered[FormatText] }

// MarshalJSON returns the profile in [FormatJSON]. Like a report, it only marshals.
func (p Profile) MarshalJSON() ([]byte, error) {
	text, err := p.Render(FormatJSON)
	return []byte(text), err
}
