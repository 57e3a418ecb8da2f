use crate::ffi::{self, Handle};
use crate::{sys, Format, Result};
use std::ffi::CString;
use std::path::PathBuf;
use std::{fmt, slice};

/// What the assembler says of a kernel. For PTX, only the name is known.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KernelUsage {
    /// The lowered name.
    pub name: String,
    /// As the assembler assigned them.
    pub registers_per_thread: Option<u64>,
    /// Of a block.
    pub static_shared_bytes: Option<u64>,
    /// Of a thread.
    pub stack_bytes: Option<u64>,
    /// Written to local memory for lack of registers.
    pub spill_store_bytes: Option<u64>,
    /// Read back from there.
    pub spill_load_bytes: Option<u64>,
}

/// A copy of NVRTC that the search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nvrtc {
    /// Its file.
    pub path: PathBuf,
    /// Such as `wheel` or `cuda-home`.
    pub found_by: String,
    /// Why it was chosen or passed over, for people.
    pub reason: String,
    /// Major and minor.
    pub version: Option<(u32, u32)>,
}

/// Compiled code, for [`Context::load`](crate::Context::load) or any other CUDA loader. Its
/// `Display` is what `cudaprobe jit` prints.
#[derive(Debug)]
pub struct Program {
    pub(crate) handle: Handle<sys::cudaprobe_program>,
    pub(crate) log: String,
}

// SAFETY: a program never changes, and any thread may free it.
unsafe impl Send for Program {}
unsafe impl Sync for Program {}

impl Program {
    fn info(&self) -> &sys::cudaprobe_program_info {
        // SAFETY: a live program has a description, which lives as long as it does.
        unsafe { &*sys::cudaprobe_program_describe(self.handle.get()) }
    }

    /// The cubin, or the PTX without its final NUL.
    pub fn image(&self) -> &[u8] {
        // SAFETY: the image has that size, and lives as long as the program.
        unsafe { slice::from_raw_parts(self.info().image.cast(), self.info().image_bytes) }
    }

    /// `sm_…` for a cubin, `compute_…` for PTX.
    pub fn architecture(&self) -> String {
        // SAFETY: the library terminates it.
        unsafe { ffi::string(self.info().architecture) }
    }

    /// The compiler's warnings and notes.
    pub fn log(&self) -> &str {
        &self.log
    }

    /// The flags as NVRTC received them.
    pub fn flags(&self) -> Vec<String> {
        (0..self.info().flag_count)
            // SAFETY: the program is alive.
            .map(|index| unsafe {
                ffi::string(sys::cudaprobe_program_flag_at(self.handle.get(), index))
            })
            .collect()
    }

    /// Sorted by name.
    pub fn kernels(&self) -> Vec<KernelUsage> {
        // SAFETY: the program is alive, and its strings are terminated.
        unsafe {
            ffi::items(
                |index| sys::cudaprobe_program_kernel_at(self.handle.get(), index),
                |_, kernel| KernelUsage {
                    name: ffi::string(kernel.name),
                    registers_per_thread: ffi::known(kernel.registers_per_thread),
                    static_shared_bytes: ffi::known(kernel.static_shared_bytes),
                    stack_bytes: ffi::known(kernel.stack_bytes),
                    spill_store_bytes: ffi::known(kernel.spill_store_bytes),
                    spill_load_bytes: ffi::known(kernel.spill_load_bytes),
                },
            )
        }
    }

    /// The NVRTC that compiled it, and then those that were passed over.
    pub fn nvrtc(&self) -> Vec<Nvrtc> {
        // SAFETY: the program is alive, and its strings are terminated.
        unsafe {
            ffi::items(
                |index| sys::cudaprobe_program_nvrtc_at(self.handle.get(), index),
                |_, nvrtc| Nvrtc {
                    path: ffi::path(nvrtc.path),
                    found_by: ffi::string(nvrtc.found_by),
                    reason: ffi::string(nvrtc.reason),
                    version: ffi::known(nvrtc.version_major).zip(ffi::known(nvrtc.version_minor)),
                },
            )
        }
    }

    /// What `cudaprobe jit` prints, as text or JSON.
    pub fn render(&self, format: Format) -> Result<String> {
        // SAFETY: the program is alive, and this call returns such text.
        unsafe {
            ffi::text(|text, error| {
                sys::cudaprobe_program_render(self.handle.get(), format.to_raw(), text, error)
            })
        }
    }

    /// The name in the image for one of the name expressions.
    pub fn lowered_name(&self, expression: &str) -> Option<String> {
        let expression = CString::new(expression).ok()?;
        // SAFETY: the program is alive, and the result is null or its own.
        unsafe {
            let program = self.handle.get();
            ffi::known_string(sys::cudaprobe_program_lowered_name(program, expression.as_ptr()))
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ffi::display(self.render(Format::Text), formatter)
    }
}
