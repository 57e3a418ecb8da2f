package cudaprobe

import (
	"fmt"
	"io"
	"unsafe"
)

// Memory is GPU memory. It keeps its context alive. Only [Memory.Close] frees it: the garbage
// collector cannot know whether the GPU still uses it.
type Memory struct {
	handle  *handle
	address DevicePointer
	bytes   uint64
}

// Number is a type that can be copied to and from a GPU.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Bytes is a view of values, for [Memory.WriteAt] and [Memory.ReadAt].
func Bytes[T Number](values []T) []byte {
	if len(values) == 0 {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

// Allocate returns memory with undefined contents.
func (c *Context) Allocate(bytes uint64) (*Memory, error) { return c.allocate(bytes) }

// Address is the device pointer. Keep the Memory open for as long as the GPU uses it.
func (m *Memory) Address() DevicePointer { return m.address }

// WriteAt copies to the GPU after the work on the default stream, and waits. It implements
// [io.WriterAt]. A write that would pass the end is refused whole.
func (m *Memory) WriteAt(from []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, negativeOffset(offset)
	}
	if err := m.write(uint64(offset), from); err != nil {
		return 0, err
	}
	return len(from), nil
}

// ReadAt copies from the GPU after the work on the default stream, and waits. It implements
// [io.ReaderAt], so a read that passes the end gives what there is, and [io.EOF].
func (m *Memory) ReadAt(to []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, negativeOffset(offset)
	}
	start, count := uint64(offset), len(to)
	if start > m.bytes {
		start = m.bytes
	}
	if left := m.bytes - start; left < uint64(count) {
		count = int(left)
	}
	if err := m.read(start, to[:count]); err != nil {
		return 0, err
	}
	if count < len(to) {
		return count, io.EOF
	}
	return count, nil
}

func negativeOffset(offset int64) error {
	return invalidArgument(fmt.Sprintf("the offset is negative: %d", offset))
}

// Close frees the memory, which the GPU must have finished with. It always returns nil.
func (m *Memory) Close() error {
	m.handle.close()
	return nil
}
