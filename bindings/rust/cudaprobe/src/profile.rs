use crate::ffi::{self, Handle};
use crate::{sys, Format, Result};
use std::any::Any;
use std::ffi::{c_void, CString};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, ptr};

c_enum! {
    /// What an [`Activity`] or a [`ProfileRow`] is about.
    ActivityKind {
        /// A kernel's execution.
        Kernel = CUDAPROBE_ACTIVITY_KERNEL "kernel",
        /// A copy to, from or between GPUs.
        Copy = CUDAPROBE_ACTIVITY_COPY "copy",
        /// A memset.
        Memset = CUDAPROBE_ACTIVITY_MEMSET "memset",
        /// A migration of managed pages.
        UnifiedMemory = CUDAPROBE_ACTIVITY_UNIFIED_MEMORY "unified-memory",
        /// A call of the CUDA runtime or driver.
        ApiCall = CUDAPROBE_ACTIVITY_API_CALL "api-call",
        /// A [`Range`].
        Range = CUDAPROBE_ACTIVITY_RANGE "range",
    }
}

/// One record. A field that does not apply to its kind is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// What happened.
    pub kind: ActivityKind,
    /// Demangled; for copies and memsets, nvprof's: `[CUDA memcpy HtoD]`.
    pub name: String,
    /// Counted from the start of the recording.
    pub start: Duration,
    /// How long it took.
    pub duration: Duration,
    /// How much it moved or set.
    pub bytes: Option<u64>,
    /// The CUDA ordinal of its GPU.
    pub device_ordinal: Option<u32>,
    /// CUPTI's number for its stream.
    pub stream_id: Option<u64>,
    /// The system's number for the thread of an API call or a range.
    pub thread_id: Option<u64>,
    /// Shared by an API call and the work that it queued.
    pub correlation_id: Option<u64>,
    /// A kernel's blocks in x, y and z.
    pub grid: Option<[u32; 3]>,
    /// The threads of each block.
    pub block: Option<[u32; 3]>,
    /// A kernel's registers.
    pub registers_per_thread: Option<u32>,
    /// A kernel's own shared memory, for each block.
    pub static_shared_bytes: Option<u32>,
    /// What its launch added to that.
    pub dynamic_shared_bytes: Option<u32>,
}

fn nanoseconds(count: i64) -> Duration {
    Duration::from_nanos(count.try_into().unwrap_or(0))
}

impl Activity {
    unsafe fn from_c(activity: &sys::cudaprobe_activity) -> Self {
        let kind = ActivityKind::from_raw(activity.kind);
        let shape = |of: [i32; 3]| (kind == ActivityKind::Kernel).then(|| of.map(|n| n as u32));
        Self {
            kind,
            name: ffi::string(activity.name),
            start: nanoseconds(activity.start_ns),
            duration: nanoseconds(activity.end_ns - activity.start_ns),
            bytes: ffi::known(activity.bytes),
            device_ordinal: ffi::known(activity.device_ordinal),
            stream_id: ffi::known(activity.stream_id),
            thread_id: ffi::known(activity.thread_id),
            correlation_id: ffi::known(activity.correlation_id),
            grid: shape(activity.grid),
            block: shape(activity.block),
            registers_per_thread: ffi::known(activity.registers_per_thread),
            static_shared_bytes: ffi::known(activity.static_shared_bytes),
            dynamic_shared_bytes: ffi::known(activity.dynamic_shared_bytes),
        }
    }
}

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
        // SAFETY: a stopped profile has a description, and its items live as long as it does.
        unsafe {
            Ok(Profile {
                rows: ffi::items(
                    |index| sys::cudaprobe_profile_row_at(profile, index),
                    |_, row| ProfileRow::from_c(row),
                ),
                notes: (0..)
                    .map_while(|i| ffi::known_string(sys::cudaprobe_profile_note_at(profile, i)))
                    .collect(),
                dropped_records: (*sys::cudaprobe_profile_describe(profile)).dropped_records as u64,
                handle: self.handle,
            })
        }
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

/// The activities of one kind and name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProfileRow {
    /// Their kind.
    pub kind: ActivityKind,
    /// Their name.
    pub name: String,
    /// How many there were.
    pub calls: u64,
    /// The sum of their durations.
    pub total: Duration,
    /// The mean duration.
    pub mean: Duration,
    /// The shortest.
    pub min: Duration,
    /// The longest.
    pub max: Duration,
    /// How much they moved or set.
    pub bytes: Option<u64>,
    /// From 0 to 1, of the time of their group. Kernels, copies and memsets form the first group,
    /// and each other kind has its own.
    pub share: f64,
}

impl ProfileRow {
    unsafe fn from_c(row: &sys::cudaprobe_profile_row) -> Self {
        Self {
            kind: ActivityKind::from_raw(row.kind),
            name: ffi::string(row.name),
            calls: row.calls as u64,
            total: nanoseconds(row.total_ns),
            mean: nanoseconds(row.mean_ns),
            min: nanoseconds(row.min_ns),
            max: nanoseconds(row.max_ns),
            bytes: ffi::known(row.bytes),
            share: row.share,
        }
    }
}

/// A finished recording. Its `Display` is nvprof's summary.
#[derive(Debug)]
pub struct Profile {
    handle: Handle<sys::cudaprobe_profile>,
    rows: Vec<ProfileRow>,
    notes: Vec<String>,
    dropped_records: u64,
}

// SAFETY: as for a recording.
unsafe impl Send for Profile {}
unsafe impl Sync for Profile {}

impl Profile {
    /// Group by group, the longest total first.
    pub fn rows(&self) -> &[ProfileRow] {
        &self.rows
    }

    /// What was left out, for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many records there was no memory for.
    pub fn dropped_records(&self) -> u64 {
        self.dropped_records
    }

    /// Writes the profile as [`Format::Text`] or [`Format::Json`].
    pub fn render(&self, format: Format) -> Result<String> {
        // SAFETY: the profile is alive, and the call returns text.
        unsafe {
            ffi::text(|text, error| {
                sys::cudaprobe_profile_render(self.handle.get(), format.to_raw(), text, error)
            })
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rendering fails only for want of memory, and an error here would make `print!` panic.
        formatter.write_str(&self.render(Format::Text).unwrap_or_else(|error| error.to_string()))
    }
}
