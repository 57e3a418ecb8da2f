use crate::{ffi, sys, Library, Route};
use std::collections::BTreeMap;
use std::time::Duration;

c_enum! {
    /// How a check ended.
    Outcome {
        /// It did not run, and the detail says why.
        Skipped = CUDAPROBE_OUTCOME_SKIPPED "skipped",
        /// It ran, and all was right.
        Passed = CUDAPROBE_OUTCOME_PASSED "passed",
        /// A call failed, or a result was wrong.
        Failed = CUDAPROBE_OUTCOME_FAILED "failed",
        /// It was still running at the deadline.
        TimedOut = CUDAPROBE_OUTCOME_TIMED_OUT "timed-out",
        /// The worker died during it.
        Crashed = CUDAPROBE_OUTCOME_CRASHED "crashed",
    }
}

/// One stage of a probe.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check {
    /// Stable, such as `driver-init` or `vector-add`.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// More about that, for people. It may be empty.
    pub detail: String,
    /// How long it ran.
    pub duration: Option<Duration>,
    /// The GPU that it is about, if it is about one.
    pub device_index: Option<usize>,
    /// The route of its kernel, if it ran one.
    pub route: Option<Route>,
    /// The library that refused, if one did.
    pub library: Option<Library>,
    /// That library's error code.
    pub code: Option<i32>,
    /// Its figures. Each name is stable, and includes the unit.
    pub measurements: BTreeMap<String, f64>,
}

impl Check {
    pub(crate) unsafe fn all_in(report: *const sys::cudaprobe_report) -> Vec<Self> {
        let measurements = |check| {
            ffi::items(
                |index| sys::cudaprobe_report_measurement_at(report, check, index),
                |_, measurement| (ffi::string(measurement.name), measurement.value),
            )
        };
        ffi::items(
            |index| sys::cudaprobe_report_check_at(report, index),
            |index, check| Self {
                name: ffi::string(check.name),
                outcome: Outcome::from_raw(check.outcome),
                detail: ffi::string(check.detail),
                duration: ffi::known(check.duration_ns).map(Duration::from_nanos),
                device_index: ffi::known(check.device_index),
                route: (check.route != 0).then(|| Route::from_raw(check.route)),
                library: Library::if_any(check.library),
                code: (check.code != 0).then_some(check.code),
                measurements: measurements(index).into_iter().collect(),
            },
        )
    }
}
