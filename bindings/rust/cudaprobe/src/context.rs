use crate::ffi::{self, Handle};
use crate::{sys, DevicePointer, Error, ErrorKind, Result};
use std::ffi::c_void;
use std::ptr;

/// A CUDA stream, which stays its creator's to destroy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(*mut c_void);

// SAFETY: any thread may use a CUDA stream.
unsafe impl Send for Stream {}
unsafe impl Sync for Stream {}

impl Stream {
    /// The legacy default stream.
    pub const DEFAULT: Self = Self(ptr::null_mut());

    /// Wraps a `CUstream` or a `cudaStream_t`.
    ///
    /// # Safety
    /// The stream must exist for as long as this value or a copy is used.
    pub unsafe fn from_raw(stream: *mut c_void) -> Self {
        Self(stream)
    }

    /// The `CUstream`.
    pub fn to_raw(self) -> *mut c_void {
        self.0
    }
}

/// A GPU's primary context, shared with the program's own CUDA code.
///
/// Its calls run in this process, with no deadline, and leave the thread's current context as they
/// found it.
///
/// ```
/// let context = cudaprobe::Context::open_default()?;
/// let mut sum = [0.0; 3];
/// context.vector_add(&[1.0, 2.0, 3.0], &[10.0, 20.0, 30.0], &mut sum)?;
/// assert_eq!(sum, [11.0, 22.0, 33.0]);
/// # Ok::<(), cudaprobe::Error>(())
/// ```
#[derive(Debug)]
pub struct Context {
    pub(crate) handle: Handle<sys::cudaprobe_context>,
}

// SAFETY: any threads may use a context at once, and any may free it.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    /// Opens the one GPU that an ordinal, a UUID or a PCI address selects.
    ///
    /// This initialises CUDA in the process, so a child that is forked afterwards cannot use CUDA.
    pub fn open(device: &str) -> Result<Self> {
        let device = ffi::c_string("the selector", device)?;
        // SAFETY: the two functions are a pair, and the selector outlives the call.
        let handle = unsafe {
            Handle::create(sys::cudaprobe_context_free, |context, error| {
                sys::cudaprobe_context_open(device.as_ptr(), context, error)
            })
        }?;
        Ok(Self { handle })
    }

    /// Opens ordinal 0.
    pub fn open_default() -> Result<Self> {
        Self::open("0")
    }

    /// Sets `sum[i] = a[i] + b[i]`. The slices must be equally long, and may be larger than the
    /// GPU's free memory.
    pub fn vector_add(&self, a: &[f32], b: &[f32], sum: &mut [f32]) -> Result<()> {
        let elements = common_length(&[a.len(), b.len(), sum.len()])?;
        // SAFETY: each slice has that many elements.
        unsafe { self.add_on_host(a.as_ptr(), b.as_ptr(), sum.as_mut_ptr(), elements) }
    }

    /// Sets `sum[i] += b[i]`. The slices must be equally long.
    pub fn vector_add_assign(&self, sum: &mut [f32], b: &[f32]) -> Result<()> {
        let elements = common_length(&[sum.len(), b.len()])?;
        let sum = sum.as_mut_ptr();
        // SAFETY: each slice has that many elements, and the output may be an input.
        unsafe { self.add_on_host(sum, b.as_ptr(), sum, elements) }
    }

    unsafe fn add_on_host(
        &self,
        a: *const f32,
        b: *const f32,
        sum: *mut f32,
        elements: u64,
    ) -> Result<()> {
        ffi::call(|error| {
            sys::cudaprobe_context_vector_add(self.handle.get(), a, b, sum, elements, error)
        })
    }

    /// Queues the addition of arrays in device memory on `stream`.
    ///
    /// # Safety
    /// Each address must hold `elements` floats that this GPU can reach. They and the context must
    /// stay alive until the work has finished.
    pub unsafe fn vector_add_device(
        &self,
        a: DevicePointer,
        b: DevicePointer,
        sum: DevicePointer,
        elements: u64,
        stream: Stream,
    ) -> Result<()> {
        let (context, a, b, sum) = (self.handle.get(), a.0, b.0, sum.0);
        ffi::call(|error| {
            sys::cudaprobe_context_vector_add_device(context, a, b, sum, elements, stream.0, error)
        })
    }

    /// Waits for the work on `stream`, and returns its error if it had one.
    pub fn synchronize(&self, stream: Stream) -> Result<()> {
        // SAFETY: the context is alive, and `Stream::from_raw` was promised that the stream is.
        ffi::call(|error| unsafe {
            sys::cudaprobe_context_synchronize(self.handle.get(), stream.0, error)
        })
    }
}

fn common_length(lengths: &[usize]) -> Result<u64> {
    if lengths.iter().any(|&length| length != lengths[0]) {
        let message = format!("the slices differ in length: {lengths:?}");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(lengths[0] as u64)
}
