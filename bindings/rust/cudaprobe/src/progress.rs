use crate::{ffi, sys};
use std::any::Any;
use std::ffi::c_void;
use std::fmt;
use std::panic::{self, AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

/// What a probe is doing, for [`Probe::on_progress`](crate::Probe::on_progress).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// A check's name, or that of a step which only reads files.
    pub activity: String,
    /// The id of its GPU, if it is about one.
    pub device: Option<String>,
    /// The time since the call began.
    pub elapsed: Duration,
    /// The duration of a burn-in.
    pub planned: Option<Duration>,
}

impl Progress {
    unsafe fn from_c(progress: &sys::cudaprobe_progress) -> Self {
        Self {
            activity: ffi::string(progress.activity),
            device: ffi::known_string(progress.device),
            elapsed: Duration::from_millis(progress.elapsed_ms),
            planned: (progress.planned_ms != 0).then(|| Duration::from_millis(progress.planned_ms)),
        }
    }
}

#[derive(Clone)]
pub(crate) struct ProgressFunction(Arc<dyn Fn(Progress) + Send + Sync>);

// A `Probe` is unwind safe. What a `Sync` function shares is already ready for a thread's panic.
impl UnwindSafe for ProgressFunction {}
impl RefUnwindSafe for ProgressFunction {}

impl fmt::Debug for ProgressFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ProgressFunction").finish_non_exhaustive()
    }
}

/// The state of one call, since several threads may probe with the same function.
struct Listener<'a> {
    function: &'a dyn Fn(Progress),
    panic: Option<Box<dyn Any + Send>>,
}

// A panic must not unwind into C, so it is kept until the call has returned.
unsafe extern "C" fn notify(progress: *const sys::cudaprobe_progress, listener: *mut c_void) {
    let listener = &mut *listener.cast::<Listener>();
    if listener.panic.is_none() {
        let call = AssertUnwindSafe(|| (listener.function)(Progress::from_c(&*progress)));
        listener.panic = panic::catch_unwind(call).err();
    }
}

impl ProgressFunction {
    pub(crate) fn new(function: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Arc::new(function))
    }

    /// Lends `call` the options, with this function as their callback.
    pub(crate) fn during<T>(
        &self,
        mut options: sys::cudaprobe_options,
        call: impl FnOnce(*const sys::cudaprobe_options) -> T,
    ) -> T {
        let mut listener = Listener { function: &*self.0, panic: None };
        options.on_progress = Some(notify);
        options.user_data = (&raw mut listener).cast();
        let result = call(&options);
        if let Some(payload) = listener.panic {
            panic::resume_unwind(payload);
        }
        result
    }
}
