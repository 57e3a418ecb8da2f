use crate::ffi::{self, Handle};
use crate::{sys, Activity, Profile, Result};
use std::any::Any;
use std::ffi::{c_void, CString};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, ptr};

struct Listener {
    function: Box<dyn FnMut(Activity) + Send>,
    panic: Option<Box<dyn Any + Send>>,
}

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Listener").finish_non_exhaustive()
    }
}

// A panic must not unwind into C, so it is kept for `Recording::stop`.
unsafe extern "C" fn notify(activity: *const sys::cudaprobe_activity, listener: *mut c_void) {
    // A count of its own, since the function may drop the recording.
    let listener = listener.cast_const().cast::<Mutex<Listener>>();
    Arc::increment_strong_count(listener);
    let shared = Arc::from_raw(listener);
    let mut listener = shared.lock().unwrap_or_else(PoisonError::into_inner);
    if listener.panic.is_none() {
        let call = AssertUnwindSafe(|| (listener.function)(Activity::from_c(&*activity)));
        listener.panic = panic::catch_unwind(call).err();
    }
}

/// Records all the CUDA work of this process, through CUPTI.
///
/// ```
/// let context = cudaprobe::Context::open_default()?;
/// let recording = cudaprobe::Profiler::new().start()?;
/// {
///     let _range = recording.range("add");
///     context.vector_add_assign(&mut [1.0; 1000], &[2.0; 1000])?;
/// }
/// print!("{}", recording.stop()?);
/// # Ok::<(), cudaprobe::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Profiler {
    api_calls: bool,
    listener: Option<Arc<Mutex<Listener>>>,
}

impl Profiler {
    /// Records kernels, copies, memsets and migrations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to record calls of the CUDA runtime and driver too.
    pub fn api_calls(mut self, record: bool) -> Self {
        self.api_calls = record;
        self
    }

    /// Gets each record soon after it is complete, in no fixed order and on any thread. It must not
    /// call CUDA. It may drop the recording, but [`Recording::stop`] fails there and its ranges are
    /// not recorded. If it panics, so does [`Recording::stop`].
    pub fn on_activity(mut self, function: impl FnMut(Activity) + Send + 'static) -> Self {
        let listener = Listener { function: Box::new(function), panic: None };
        self.listener = Some(Arc::new(Mutex::new(listener)));
        self
    }

    /// Starts recording, which initialises CUDA in the process. Fails with
    /// [`ErrorKind::Busy`](crate::ErrorKind::Busy) if another recording or tool holds CUPTI.
    pub fn start(self) -> Result<Recording> {
        let listener = self.listener.as_ref().map_or(ptr::null(), Arc::as_ptr);
        let options = c_options!(cudaprobe_profile_options {
            api_calls: self.api_calls.into(),
            on_activity: self.listener.is_some().then_some(notify as _),
            user_data: listener.cast_mut().cast(),
        });
        // SAFETY: the two functions are a pair, and the recording keeps the listener alive.
        let handle = unsafe {
            Handle::create(sys::cudaprobe_profile_free, |profile, error| {
                sys::cudaprobe_profile_start(&options, profile, error)
            })
        }?;
        Ok(Recording { handle, listener: self.listener })
    }
}

/// A recording in progress. Dropping it stops it.
#[derive(Debug)]
pub struct Recording {
    // Declared first, so that it stops before the listener is dropped.
    handle: Handle<sys::cudaprobe_profile>,
    listener: Option<Arc<Mutex<Listener>>>,
}

// SAFETY: any threads may use a profile at once, and any may free it.
unsafe impl Send for Recording {}
unsafe impl Sync for Recording {}

impl Recording {
    /// Begins a named range of the host's time. A NUL in the name becomes a space.
    pub fn range(&self, name: &str) -> Range<'_> {
        let name = CString::new(name.replace('\0', " ")).unwrap_or_default();
        // SAFETY: the profile is alive.
        let begin_ns = unsafe { sys::cudaprobe_profile_range_begin(self.handle.get()) };
        Range { recording: self, name, begin_ns }
    }

    /// Ends the recording and gives CUPTI back. Wait for the GPU first: CUPTI may do so itself,
    /// and otherwise unfinished work is left out, with a note.
    pub fn stop(self) -> Result<Profile> {
        let profile = self.handle.get();
        // SAFETY: the profile is alive.
        ffi::call(|error| unsafe { sys::cudaprobe_profile_stop(profile, error) })?;
        if let Some(payload) = self.listener.and_then(|each| each.lock().ok()?.panic.take()) {
            panic::resume_unwind(payload);
        }
        // SAFETY: it has stopped.
        Ok(unsafe { Profile::from_stopped(self.handle) })
    }
}

/// A named range, which ends when it is dropped. Ranges may nest and overlap.
#[derive(Debug)]
#[must_use = "a range ends when it is dropped"]
pub struct Range<'a> {
    recording: &'a Recording,
    name: CString,
    begin_ns: i64,
}

impl Drop for Range<'_> {
    fn drop(&mut self) {
        let profile = self.recording.handle.get();
        // SAFETY: the profile and the name are alive.
        unsafe { sys::cudaprobe_profile_range_end(profile, self.name.as_ptr(), self.begin_ns) }
    }
}
