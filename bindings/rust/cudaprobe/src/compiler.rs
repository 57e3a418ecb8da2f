use crate::ffi::{self, Handle};
use crate::{sys, Context, Error, Probe, Program, Result};
use std::ffi::{c_char, CString, OsStr, OsString};
use std::path::PathBuf;
use std::{fmt, ptr};

/// Compiles CUDA C++ with whichever NVRTC suits. It initialises CUDA only if it has to ask a
/// [`Probe`] that runs in process.
///
/// ```no_run
/// let program = cudaprobe::Compiler::new()
///     .architecture("sm_90")
///     .flags(["-Xptxas", "-dlcm=cg"])
///     .compile("__global__ void clear(float* x) { x[threadIdx.x] = 0; }")?;
/// println!("{:?} registers", program.kernels()[0].registers_per_thread);
/// # Ok::<(), cudaprobe::CompileError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler<'a> {
    flags: Vec<OsString>,
    headers: Vec<(String, String)>,
    name_expressions: Vec<String>,
    name: Option<PathBuf>,
    architecture: Option<String>,
    context: Option<&'a Context>,
    probe: Probe,
    nvrtc_path: Option<PathBuf>,
}

impl<'a> Compiler<'a> {
    /// Compiles for the first visible GPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds flags as for nvcc, one word each.
    pub fn flags(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.flags.extend(words.into_iter().map(Into::into));
        self
    }

    /// Adds a folder to search for headers. The toolkit's own are found.
    pub fn include_folder(self, folder: impl Into<PathBuf>) -> Self {
        self.flags([OsString::from("-I"), folder.into().into()])
    }

    /// Adds what `#include "name"` finds, ahead of any file.
    pub fn header(mut self, name: impl Into<String>, source: impl Into<String>) -> Self {
        self.headers.push((name.into(), source.into()));
        self
    }

    /// Instantiates a kernel, such as `scale<float>`, for [`Program::lowered_name`].
    pub fn name_expression(mut self, expression: impl Into<String>) -> Self {
        self.name_expressions.push(expression.into());
        self
    }

    /// The source's name in the log. Its folder is searched for headers.
    pub fn name(self, name: impl Into<PathBuf>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// `sm_90` gives a cubin and `compute_90` PTX. No GPU is then needed.
    pub fn architecture(self, architecture: impl Into<String>) -> Self {
        Self { architecture: Some(architecture.into()), ..self }
    }

    /// Compiles for this context's GPU and driver.
    pub fn context(self, context: &'a Context) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Without an architecture or a context, compiles for the first GPU that this selects.
    pub fn probe(self, probe: Probe) -> Self {
        Self { probe, ..self }
    }

    /// The NVRTC to use: its file, its folder or its toolkit. It is loaded into this process, so it
    /// must be trusted.
    pub fn nvrtc_path(self, path: impl Into<PathBuf>) -> Self {
        Self { nvrtc_path: Some(path.into()), ..self }
    }

    /// Compiles in this process, with no deadline.
    pub fn compile(&self, source: &str) -> std::result::Result<Program, CompileError> {
        let mut text = ptr::null_mut();
        let compiled = self.call(source, &mut text);
        // SAFETY: the log is null or the library's, and is not used again.
        let log = unsafe {
            let log = ffi::string(text);
            sys::cudaprobe_text_free(text);
            log
        };
        match compiled {
            Ok(handle) => Ok(Program { handle, log }),
            Err(error) => Err(CompileError { error, log }),
        }
    }

    fn call(&self, source: &str, log: &mut *mut c_char) -> Result<Handle<sys::cudaprobe_program>> {
        let mut texts = Texts::default();
        let source = texts.add("the source", source)?;
        let words = texts.add_all("a flag", &self.flags)?;
        let expressions = texts.add_all("a name expression", &self.name_expressions)?;
        let names =
            texts.add_all("a header's name", self.headers.iter().map(|header| &header.0))?;
        let sources = texts.add_all("a header", self.headers.iter().map(|header| &header.1))?;
        let headers: Vec<_> = std::iter::zip(names, sources)
            .map(|(name, source)| sys::cudaprobe_header { name, source })
            .collect();
        let name = ffi::optional_c_string("the name", self.name.as_ref())?;
        let architecture = ffi::optional_c_string("the architecture", self.architecture.as_ref())?;
        let nvrtc_path = ffi::optional_c_string("NVRTC's path", self.nvrtc_path.as_ref())?;
        let count = |length: usize| length.try_into().unwrap_or(u32::MAX);
        self.probe.with_options(|probe| {
            let options = c_options!(cudaprobe_compile_options {
                flag_count: count(words.len()),
                header_count: count(headers.len()),
                name_expression_count: count(expressions.len()),
                flags: words.as_ptr(),
                headers: headers.as_ptr(),
                name_expressions: expressions.as_ptr(),
                name: ffi::pointer_or_null(&name),
                architecture: ffi::pointer_or_null(&architecture),
                context: self.context.map_or(ptr::null_mut(), |context| context.handle.get()),
                probe: probe,
                nvrtc_path: ffi::pointer_or_null(&nvrtc_path),
            });
            // SAFETY: the two functions are a pair, and all that the options point to is alive.
            unsafe {
                Handle::create(sys::cudaprobe_program_free, |program, error| {
                    sys::cudaprobe_program_compile(source, &options, program, log, error)
                })
            }
        })
    }
}

/// Keeps C strings alive for the length of a call.
#[derive(Default)]
struct Texts(Vec<CString>);

impl Texts {
    fn add(&mut self, what: &str, text: impl AsRef<OsStr>) -> Result<*const c_char> {
        self.0.push(ffi::c_string(what, text)?);
        Ok(self.0[self.0.len() - 1].as_ptr())
    }

    fn add_all(
        &mut self,
        what: &str,
        texts: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Vec<*const c_char>> {
        texts.into_iter().map(|text| self.add(what, text)).collect()
    }
}

/// A compilation that failed. Its `Display` has the first messages, with their files and lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// Why it failed.
    pub error: Error,
    /// All that the compiler said.
    pub log: String,
}

impl fmt::Display for CompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(formatter)
    }
}

impl std::error::Error for CompileError {}

impl From<CompileError> for Error {
    fn from(failure: CompileError) -> Self {
        failure.error
    }
}
