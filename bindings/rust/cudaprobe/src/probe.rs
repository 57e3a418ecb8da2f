use crate::progress::ProgressFunction;
use crate::{ffi, sys, Cancel, Progress, Report, Result};
use std::path::PathBuf;
use std::ptr;
use std::time::Duration;

/// The settings that all probes share, with a method for each probe.
///
/// ```
/// use cudaprobe::Probe;
/// use std::time::Duration;
///
/// let report = Probe::new().timeout(Duration::from_secs(20)).query()?;
/// for device in report.devices() {
///     println!("{}: warp size {:?}", device.id, device.attribute("warp_size"));
/// }
/// # Ok::<(), cudaprobe::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Probe {
    in_process: bool,
    timeout: Option<Duration>,
    devices: Option<String>,
    root: Option<PathBuf>,
    worker_path: Option<PathBuf>,
    cancel: Option<Cancel>,
    on_progress: Option<ProgressFunction>,
}

/// Options of [`Probe::list`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ListOptions {
    details: bool,
}

impl ListOptions {
    /// Names and addresses only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also asks NVML for capability, memory and MIG instances.
    pub fn details(self, details: bool) -> Self {
        Self { details }
    }
}

impl Probe {
    /// Probes every visible GPU, from worker processes, for at most a minute.
    pub fn new() -> Self {
        Self::default()
    }

    /// Bounds the whole call. Running out of time is not an error: the report names the stage.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Waits for a driver that hangs until the probe is [cancelled](Self::cancel).
    pub fn no_timeout(self) -> Self {
        self.timeout(Duration::MAX)
    }

    /// Picks GPUs by a comma-separated list of CUDA ordinals, UUIDs and PCI addresses.
    pub fn devices(self, selector: impl Into<String>) -> Self {
        Self { devices: Some(selector.into()), ..self }
    }

    /// Reads `/proc`, `/sys`, `/dev`, `/etc` and the system's libraries under this folder.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Names the installed `cudaprobe-worker`, for hosts that may not execute from memory.
    pub fn worker_path(self, path: impl Into<PathBuf>) -> Self {
        Self { worker_path: Some(path.into()), ..self }
    }

    /// Lets another thread stop the probe.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Calls `function` on the probing thread as each step begins, and at most ten times a second
    /// while one advances. Its time counts towards the timeout. If it panics, that probe does not
    /// call it again, and resumes the panic when it ends.
    pub fn on_progress(self, function: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(ProgressFunction::new(function)), ..self }
    }

    /// Runs in the calling process. That initialises CUDA there, and gives up the protection from a
    /// driver that hangs or crashes.
    pub fn in_process(self, in_process: bool) -> Self {
        Self { in_process, ..self }
    }

    /// Lists the driver's GPUs without starting CUDA. They therefore have no ordinals, and
    /// `CUDA_VISIBLE_DEVICES` plays no part.
    pub fn list(&self, options: &ListOptions) -> Result<Report> {
        let list = c_options!(cudaprobe_list_options { details: options.details.into() });
        // SAFETY: the options outlive the call.
        unsafe {
            self.run(|common, report, error| {
                sys::cudaprobe_probe_list(common, &list, report, error)
            })
        }
    }

    /// Asks CUDA for every attribute of each GPU, and for peer access. Creates no context.
    pub fn query(&self) -> Result<Report> {
        // SAFETY: the pointers are `run`'s.
        unsafe {
            self.run(|common, report, error| sys::cudaprobe_probe_query(common, report, error))
        }
    }

    /// Calls `probe` with these settings in their C form.
    ///
    /// # Safety
    /// `probe` must set the report when it succeeds.
    pub(crate) unsafe fn run(
        &self,
        probe: impl FnOnce(
            *const sys::cudaprobe_options,
            *mut *mut sys::cudaprobe_report,
            *mut sys::cudaprobe_error,
        ) -> sys::cudaprobe_status,
    ) -> Result<Report> {
        self.with_options(|options| Report::create(|report, error| probe(options, report, error)))
    }

    /// Lends `function` these settings in their C form.
    pub(crate) fn with_options<T>(
        &self,
        function: impl FnOnce(*const sys::cudaprobe_options) -> Result<T>,
    ) -> Result<T> {
        let devices = ffi::optional_c_string("the selector", self.devices.as_ref())?;
        let root = ffi::optional_c_string("the root", self.root.as_ref())?;
        let worker_path = ffi::optional_c_string("the worker's path", self.worker_path.as_ref())?;
        let options = c_options!(cudaprobe_options {
            in_process: self.in_process.into(),
            timeout_ms: self.timeout.map_or(0, ffi::milliseconds),
            devices: ffi::pointer_or_null(&devices),
            root: ffi::pointer_or_null(&root),
            worker_path: ffi::pointer_or_null(&worker_path),
            cancel: self.cancel.as_ref().map_or(ptr::null(), |cancel| cancel.pointer()),
        });
        match &self.on_progress {
            Some(on_progress) => on_progress.during(options, function),
            None => function(&options),
        }
    }
}
