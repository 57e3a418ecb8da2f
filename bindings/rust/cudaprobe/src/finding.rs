use crate::{ffi, sys, Edit};
use std::ffi::OsString;

c_enum! {
    /// How much a finding matters.
    Severity {
        /// Worth knowing.
        Info = CUDAPROBE_SEVERITY_INFO "info",
        /// Something is wrong, but does not stop computing.
        Warning = CUDAPROBE_SEVERITY_WARNING "warning",
        /// It stops computing.
        Error = CUDAPROBE_SEVERITY_ERROR "error",
    }
}

c_enum! {
    /// The kind of remedy, for programs.
    Action {
        /// Set or unset a variable.
        ChangeEnvironment = CUDAPROBE_ACTION_CHANGE_ENVIRONMENT "change-environment",
        /// Install or upgrade software.
        Install = CUDAPROBE_ACTION_INSTALL "install",
        /// Restart the machine.
        Reboot = CUDAPROBE_ACTION_REBOOT "reboot",
        /// Have the GPU looked at.
        InspectHardware = CUDAPROBE_ACTION_INSPECT_HARDWARE "inspect-hardware",
        /// Build the program differently.
        Rebuild = CUDAPROBE_ACTION_REBUILD "rebuild",
        /// Try again later.
        Wait = CUDAPROBE_ACTION_WAIT "wait",
        /// Change a setting of the machine or the container.
        ConfigureSystem = CUDAPROBE_ACTION_CONFIGURE_SYSTEM "configure-system",
    }
}

c_enum! {
    /// Whether a fix was tried, and how that went.
    Trial {
        /// It was not tried.
        NotTried = CUDAPROBE_TRIAL_NOT_TRIED "not-tried",
        /// It worked.
        Passed = CUDAPROBE_TRIAL_PASSED "passed",
        /// It did not work.
        Failed = CUDAPROBE_TRIAL_FAILED "failed",
    }
}

c_enum! {
    /// What a verdict or a finding is about.
    Scope {
        /// The machine as a whole.
        Machine = CUDAPROBE_SCOPE_MACHINE "machine",
        /// One GPU.
        Gpu = CUDAPROBE_SCOPE_GPU "gpu",
        /// A process: its variables, limits and libraries.
        Process = CUDAPROBE_SCOPE_PROCESS "process",
        /// An installed package.
        Package = CUDAPROBE_SCOPE_PACKAGE "package",
        /// A file.
        File = CUDAPROBE_SCOPE_FILE "file",
    }
}

/// Something that is wrong or worth knowing, with its evidence and its fix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Stable, such as `driver.hang`. The other strings are for people.
    pub id: String,
    /// How much it matters.
    pub severity: Severity,
    /// What was found.
    pub summary: String,
    /// What shows it.
    pub evidence: Vec<String>,
    /// What to do about it.
    pub fix: Option<String>,
    /// The kind of that fix.
    pub action: Option<Action>,
    /// Whether the fix was tried.
    pub trial: Trial,
    /// The GPU that it is about, if it is about one.
    pub device_index: Option<usize>,
    /// What the trial proved. It is also the last line of evidence.
    pub trial_detail: Option<String>,
    /// What it is about.
    pub scope: Scope,
    /// The GPU's id, the process's number, or the path of the first file.
    pub scope_name: Option<OsString>,
    /// The fix as data. Empty if the fix is only advice.
    pub edits: Vec<Edit>,
}

impl Action {
    pub(crate) fn if_any(raw: sys::cudaprobe_action) -> Option<Self> {
        (raw != sys::CUDAPROBE_ACTION_NONE).then(|| Self::from_raw(raw))
    }
}

impl Finding {
    pub(crate) unsafe fn all_in(report: *const sys::cudaprobe_report) -> Vec<Self> {
        ffi::items(
            |index| sys::cudaprobe_report_finding_at(report, index),
            |index, finding| Self {
                id: ffi::string(finding.id),
                severity: Severity::from_raw(finding.severity),
                summary: ffi::string(finding.summary),
                evidence: (0..finding.evidence_count)
                    .map(|line| ffi::string(sys::cudaprobe_report_evidence_at(report, index, line)))
                    .collect(),
                fix: ffi::known_string(finding.fix),
                action: Action::if_any(finding.action),
                trial: Trial::from_raw(finding.trial),
                device_index: ffi::known(finding.device_index),
                trial_detail: ffi::known_string(finding.trial_detail),
                scope: Scope::from_raw(finding.scope),
                scope_name: Some(ffi::os_string(finding.scope_name))
                    .filter(|name| !name.is_empty()),
                edits: Edit::all_in(report, index),
            },
        )
    }
}
