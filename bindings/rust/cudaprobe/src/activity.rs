use crate::{ffi, sys};
use std::time::Duration;

c_enum! {
    /// What an [`Activity`] or a [`ProfileRow`](crate::ProfileRow) is about.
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
        /// A [`Range`](crate::Range).
        Range = CUDAPROBE_ACTIVITY_RANGE "range",
    }
}

/// One record. A field that does not apply to its kind is `None`.
#[derive(Clone, Debug, PartialEq)]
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

impl Activity {
    pub(crate) unsafe fn from_c(activity: &sys::cudaprobe_activity) -> Self {
        let kind = ActivityKind::from_raw(activity.kind);
        let shape = |of: [i32; 3]| (kind == ActivityKind::Kernel).then(|| of.map(|n| n as u32));
        Self {
            kind,
            name: ffi::string(activity.name),
            start: ffi::nanoseconds(activity.start_ns),
            duration: ffi::nanoseconds(activity.end_ns - activity.start_ns),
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
