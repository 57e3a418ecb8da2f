use crate::{ffi, sys, Capability, Error, ErrorKind, Probe, Report, Result, Route};

c_enum! {
    /// How far the doctor goes.
    Depth {
        /// It does not start CUDA.
        Passive = CUDAPROBE_DEPTH_PASSIVE "passive",
        /// It starts CUDA, but creates no context.
        Query = CUDAPROBE_DEPTH_QUERY "query",
        /// It runs a kernel on each GPU.
        Compute = CUDAPROBE_DEPTH_COMPUTE "compute",
        /// It tries every route and library.
        Full = CUDAPROBE_DEPTH_FULL "full",
    }
}

/// Options of [`Probe::doctor`].
///
/// With any `min_` need, the verdict is that of the best GPUs, and the others may be busy or
/// broken. Without, it is that of the worst selected GPU.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DoctorOptions {
    depth: Option<Depth>,
    no_trials: bool,
    routes: Vec<Route>,
    min_gpus: u32,
    min_capability: Option<Capability>,
    min_free_memory_bytes: u64,
    ignored: Vec<String>,
}

impl DoctorOptions {
    /// [`Depth::Compute`], with trials and no needs.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far to go.
    pub fn depth(self, depth: Depth) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether to try fixes, and to search for one where no rule has any.
    pub fn trials(self, trials: bool) -> Self {
        Self { no_trials: !trials, ..self }
    }

    /// The routes that must all pass.
    pub fn routes(self, routes: &[Route]) -> Self {
        Self { routes: routes.to_vec(), ..self }
    }

    /// How many GPUs must meet the needs.
    pub fn min_gpus(self, min_gpus: u32) -> Self {
        Self { min_gpus, ..self }
    }

    /// The oldest compute capability that will do.
    pub fn min_capability(self, capability: Capability) -> Self {
        Self { min_capability: Some(capability), ..self }
    }

    /// How much memory must be free on a GPU.
    pub fn min_free_memory_bytes(self, min_free_memory_bytes: u64) -> Self {
        Self { min_free_memory_bytes, ..self }
    }

    /// Leaves out the finding with this id, unless it is an error that made a check fail.
    pub fn ignore(mut self, id: impl Into<String>) -> Self {
        self.ignored.push(id.into());
        self
    }

    fn capability_number(&self) -> Result<i32> {
        match self.min_capability {
            None => Ok(0),
            Some(Capability { major: major @ 1..=999, minor: minor @ 0..=9 }) => {
                Ok((10 * major + minor) as i32)
            }
            Some(other) => {
                Err(Error::new(ErrorKind::InvalidArgument, format!("{other} is no capability")))
            }
        }
    }
}

impl Probe {
    /// Examines the machine, the libraries, the environment and this process, computes on each
    /// selected GPU, names the cause of what fails, and tries the fix.
    ///
    /// ```
    /// use cudaprobe::{DoctorOptions, Probe};
    ///
    /// let report = Probe::new().doctor(&DoctorOptions::new().min_free_memory_bytes(8 << 30))?;
    /// match report.best_device() {
    ///     Some(gpu) => println!("using {}", gpu.id),
    ///     None => print!("{report}"),
    /// }
    /// # Ok::<(), cudaprobe::Error>(())
    /// ```
    pub fn doctor(&self, options: &DoctorOptions) -> Result<Report> {
        let ignored = ffi::c_string("an id to ignore", options.ignored.join(","))?;
        let options = c_options!(cudaprobe_doctor_options {
            depth: options.depth.unwrap_or(Depth::Compute).to_raw(),
            no_trials: options.no_trials.into(),
            routes: Route::mask(&options.routes),
            min_gpus: options.min_gpus.try_into().unwrap_or(i32::MAX),
            min_capability: options.capability_number()?,
            min_free_memory_bytes: options.min_free_memory_bytes,
            ignore: ignored.as_ptr(),
        });
        // SAFETY: the options and their string outlive the call.
        unsafe {
            self.run(|common, report, error| {
                sys::cudaprobe_probe_doctor(common, &options, report, error)
            })
        }
    }

    /// The doctor's findings about environment variables alone. It loads no library.
    pub fn environment(&self) -> Result<Report> {
        // SAFETY: the function takes just these arguments.
        unsafe {
            self.run(|common, report, error| {
                sys::cudaprobe_probe_environment(common, report, error)
            })
        }
    }
}
