package cudaprobe

import "fmt"

// DevicePointer is an address in GPU memory: a CUdeviceptr, or a pointer from the CUDA runtime.
type DevicePointer uint64

// Stream is a CUstream or a cudaStream_t. Zero is the legacy default stream. Any other must exist
// for as long as it is used: the driver follows it as a pointer, and a wrong one can crash the
// process.
type Stream uintptr

// Context is a GPU's primary context, shared with the program's own CUDA code. Its calls run in
// this process and cannot be interrupted. They do not depend on the thread, so there is no need
// for [runtime.LockOSThread]. Only [Context.Close] releases it.
type Context struct {
	handle *handle
}

// OpenContext opens the one GPU that an ordinal, a UUID or a PCI address selects, or ordinal 0 if
// device is empty. It initialises CUDA in the process.
func OpenContext(device string) (*Context, error) {
	return openContext(device)
}

// VectorAdd sets sum[i] = a[i] + b[i]. The slices must be equally long, and may be larger than the
// GPU's free memory. sum may be a or b, but may not overlap them otherwise.
func (c *Context) VectorAdd(a, b, sum []float32) error {
	if len(a) != len(sum) || len(b) != len(sum) {
		return invalidArgument(
			fmt.Sprintf("the slices differ in length: %d, %d and %d", len(a), len(b), len(sum)))
	}
	return c.vectorAdd(a, b, sum)
}

// VectorAddDevice queues the addition of arrays in device memory on stream. They must stay
// allocated, and the context open, until [Context.Synchronize] has returned.
func (c *Context) VectorAddDevice(a, b, sum DevicePointer, elements uint64, stream Stream) error {
	return c.vectorAddDevice(a, b, sum, elements, stream)
}

// Synchronize waits for the work on stream, and returns its error if it had one.
func (c *Context) Synchronize(stream Stream) error {
	return c.synchronize(stream)
}

// Close waits for the calls in progress and releases the context. Later calls fail with
// [ErrInvalidArgument]. It always returns nil.
func (c *Context) Close() error {
	c.handle.close()
	return nil
}
