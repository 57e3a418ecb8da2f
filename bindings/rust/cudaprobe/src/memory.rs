use crate::ffi::{self, Handle};
use crate::{sys, Context, Result};
use std::mem::size_of_val;

/// A type that can be copied to and from a GPU byte for byte.
///
/// # Safety
/// It must have no padding, and any bytes must be a valid value.
pub unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($number:ty)*) => {
        // SAFETY: numbers have no padding and no invalid values.
        $(unsafe impl Plain for $number {})*
    };
}
plain!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize f32 f64);

// SAFETY: an array adds no padding.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// An address in GPU memory: a `CUdeviceptr`, or a pointer from the CUDA runtime. It can be a
/// kernel's [`Argument`](crate::Argument).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DevicePointer(pub u64);

// SAFETY: it is a number.
unsafe impl Plain for DevicePointer {}

/// GPU memory. Its copies follow the work on [`Stream::DEFAULT`](crate::Stream::DEFAULT), and wait.
#[derive(Debug)]
pub struct Memory {
    handle: Handle<sys::cudaprobe_memory>,
    pub(crate) address: DevicePointer,
}

// SAFETY: any threads may use it at once, and any may free it.
unsafe impl Send for Memory {}
unsafe impl Sync for Memory {}

impl Context {
    /// Allocates memory with undefined contents.
    pub fn allocate(&self, bytes: usize) -> Result<Memory> {
        // SAFETY: the two functions are a pair, and the memory keeps its context alive.
        unsafe {
            let handle = Handle::create(sys::cudaprobe_memory_free, |memory, error| {
                sys::cudaprobe_memory_allocate(self.handle.get(), bytes, memory, error)
            })?;
            Ok(Memory {
                address: DevicePointer(sys::cudaprobe_memory_address(handle.get())),
                handle,
            })
        }
    }

    /// Allocates memory that holds a copy of `values`.
    pub fn upload<T: Plain>(&self, values: &[T]) -> Result<Memory> {
        let memory = self.allocate(size_of_val(values))?;
        memory.write(0, values)?;
        Ok(memory)
    }
}

impl Memory {
    /// Where it starts.
    pub fn address(&self) -> DevicePointer {
        self.address
    }

    /// Copies `values` to the GPU.
    pub fn write<T: Plain>(&self, offset_bytes: usize, values: &[T]) -> Result<()> {
        let (from, bytes) = (values.as_ptr().cast(), size_of_val(values));
        // SAFETY: the slice has that many bytes, and the library checks the other side.
        ffi::call(|error| unsafe {
            sys::cudaprobe_memory_write(self.handle.get(), offset_bytes, from, bytes, error)
        })
    }

    /// Fills `values` from the GPU.
    pub fn read<T: Plain>(&self, offset_bytes: usize, values: &mut [T]) -> Result<()> {
        let (bytes, to) = (size_of_val(values), values.as_mut_ptr().cast());
        // SAFETY: as above, and any bytes are valid values.
        ffi::call(|error| unsafe {
            sys::cudaprobe_memory_read(self.handle.get(), offset_bytes, to, bytes, error)
        })
    }
}
