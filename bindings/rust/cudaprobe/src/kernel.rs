use crate::ffi::{self, Handle};
use crate::{sys, Context, Error, ErrorKind, Memory, Plain, Result, Stream};
use std::marker::PhantomData;
use std::ptr;
use std::time::Duration;

/// Loaded GPU code.
#[derive(Debug)]
pub struct Module(Handle<sys::cudaprobe_module>);

/// One kernel of a [`Module`], which it keeps loaded.
#[derive(Debug)]
pub struct Kernel(Handle<sys::cudaprobe_kernel>);

// SAFETY: any threads may use them at once, and any may free them.
unsafe impl Send for Module {}
unsafe impl Sync for Module {}
unsafe impl Send for Kernel {}
unsafe impl Sync for Kernel {}

/// What the driver says of a loaded kernel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KernelInfo {
    /// As the assembler assigned them.
    pub registers_per_thread: u32,
    /// Of a thread.
    pub local_bytes: u32,
    /// Of a block.
    pub static_shared_bytes: u32,
    /// The most that a launch may ask for.
    pub max_dynamic_shared_bytes: u32,
    /// The largest block.
    pub max_threads_per_block: u32,
}

/// What one multiprocessor can hold at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occupancy {
    /// Zero if such a block cannot run.
    pub blocks: u32,
    /// In those blocks.
    pub warps: u32,
    /// Of any kernel.
    pub max_warps: u32,
}

/// The shape of a launch, and its stream.
#[derive(Clone, Debug)]
#[must_use]
pub struct Launch(sys::cudaprobe_launch_options);

// SAFETY: its only pointer is a `Stream`.
unsafe impl Send for Launch {}
unsafe impl Sync for Launch {}

impl Launch {
    /// A grid of blocks, each of threads, on the default stream. An unused dimension is 1: the
    /// kernel refuses to launch with a zero.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self(c_options!(cudaprobe_launch_options { grid: grid, block: block }))
    }

    /// Up to [`KernelInfo::max_dynamic_shared_bytes`], with no need to opt in.
    pub fn dynamic_shared_bytes(mut self, bytes: u32) -> Self {
        self.0.dynamic_shared_bytes = bytes;
        self
    }

    /// Queues the kernel there.
    pub fn stream(mut self, stream: Stream) -> Self {
        self.0.stream = stream.to_raw();
        self
    }
}

/// A kernel's argument: `(&value).into()` or `(&memory).into()`.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Argument<'a>(sys::cudaprobe_argument, PhantomData<&'a ()>);

impl<'a, T: Plain> From<&'a T> for Argument<'a> {
    fn from(value: &'a T) -> Self {
        let value = ptr::from_ref(value).cast();
        Self(sys::cudaprobe_argument { value, bytes: size_of::<T>() }, PhantomData)
    }
}

impl<'a> From<&'a Memory> for Argument<'a> {
    fn from(memory: &'a Memory) -> Self {
        (&memory.address).into()
    }
}

impl Context {
    /// Loads a cubin, a fatbin or PTX.
    ///
    /// # Safety
    /// A cubin or fatbin must be a compiler's output: the driver trusts the offsets inside it.
    pub unsafe fn load(&self, image: &[u8]) -> Result<Module> {
        Handle::create(sys::cudaprobe_module_free, |module, error| {
            let bytes = image.as_ptr().cast();
            sys::cudaprobe_module_load(self.handle.get(), bytes, image.len(), module, error)
        })
        .map(Module)
    }
}

impl Module {
    /// `name` is lowered, unless the kernel is `extern "C"`.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let name = ffi::c_string("the kernel's name", name)?;
        // SAFETY: the two functions are a pair, and the name outlives the call.
        unsafe {
            Handle::create(sys::cudaprobe_kernel_free, |kernel, error| {
                sys::cudaprobe_kernel_open(self.0.get(), name.as_ptr(), kernel, error)
            })
        }
        .map(Kernel)
    }
}

impl Kernel {
    /// Its registers, memory and limits.
    pub fn info(&self) -> KernelInfo {
        // SAFETY: a live kernel has a description.
        let info = unsafe { &*sys::cudaprobe_kernel_describe(self.0.get()) };
        KernelInfo {
            registers_per_thread: info.registers_per_thread as u32,
            local_bytes: info.local_bytes as u32,
            static_shared_bytes: info.static_shared_bytes as u32,
            max_dynamic_shared_bytes: info.max_dynamic_shared_bytes as u32,
            max_threads_per_block: info.max_threads_per_block as u32,
        }
    }

    /// How many such blocks fit on a multiprocessor.
    pub fn occupancy(&self, threads: u32, dynamic_shared_bytes: u32) -> Result<Occupancy> {
        let mut found = sys::cudaprobe_occupancy::default();
        // SAFETY: the kernel is alive.
        ffi::call(|error| unsafe {
            let kernel = self.0.get();
            sys::cudaprobe_kernel_occupancy(
                kernel,
                threads,
                dynamic_shared_bytes,
                &mut found,
                error,
            )
        })?;
        Ok(Occupancy {
            blocks: found.blocks as u32,
            warps: found.warps as u32,
            max_warps: found.max_warps as u32,
        })
    }

    /// Queues the kernel.
    ///
    /// # Safety
    /// The arguments must be what the kernel takes, and it must stay within the memory that they
    /// give it. That memory and the kernel must stay alive until it has finished.
    pub unsafe fn launch(&self, launch: &Launch, arguments: &[Argument<'_>]) -> Result<()> {
        self.call(launch, arguments, ptr::null_mut())
    }

    /// Launches the kernel, waits for it, and returns how long the GPU took.
    ///
    /// # Safety
    /// As for [`Kernel::launch`].
    pub unsafe fn time(&self, launch: &Launch, arguments: &[Argument<'_>]) -> Result<Duration> {
        let mut elapsed_ns = 0;
        self.call(launch, arguments, &mut elapsed_ns)?;
        Ok(Duration::from_nanos(elapsed_ns as u64))
    }

    unsafe fn call(&self, launch: &Launch, arguments: &[Argument<'_>], ns: *mut i64) -> Result<()> {
        // C takes a zero in y or z for the default, 1. Here it is more likely an empty array.
        let (grid, block) = (launch.0.grid, launch.0.block);
        if grid.contains(&0) || block.contains(&0) {
            let message = format!("a dimension is 0 in the grid {grid:?} or the block {block:?}");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let (first, count) = (arguments.as_ptr().cast(), arguments.len());
        ffi::call(|error| {
            sys::cudaprobe_kernel_launch(self.0.get(), &launch.0, first, count, ns, error)
        })
    }
}
