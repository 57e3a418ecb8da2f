use crate::{ffi, sys, Report};
use std::ffi::OsString;
use std::process::Command;

c_enum! {
    /// What an [`Edit`] does.
    EditKind {
        /// It gives a variable the value.
        SetVariable = CUDAPROBE_EDIT_SET_VARIABLE "set-variable",
        /// It removes a variable.
        UnsetVariable = CUDAPROBE_EDIT_UNSET_VARIABLE "unset-variable",
        /// It sets the soft limit `address-space` or `open-files` to a decimal number of bytes or
        /// descriptors, or to `unlimited`.
        SetLimit = CUDAPROBE_EDIT_SET_LIMIT "set-limit",
    }
}

/// One change that a fix makes to a program before it starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// What it does.
    pub kind: EditKind,
    /// The variable or the limit.
    pub name: OsString,
    /// The whole new value, byte for byte. It keeps the edits of earlier findings.
    pub value: OsString,
}

impl Edit {
    pub(crate) unsafe fn all_in(report: *const sys::cudaprobe_report, finding: usize) -> Vec<Self> {
        ffi::items(
            |index| sys::cudaprobe_report_edit_at(report, finding, index),
            |_, edit| Self {
                kind: EditKind::from_raw(edit.kind),
                name: ffi::os_string(edit.name),
                value: ffi::os_string(edit.value),
            },
        )
    }
}

impl Report {
    /// Makes the edits of all findings, tried or not, to the environment of `command`. Returns
    /// those that are not about a variable, which are left to the caller.
    ///
    /// The edits of a replay come from its file, so apply them only if you trust that.
    ///
    /// ```
    /// use cudaprobe::{DoctorOptions, Probe};
    ///
    /// let report = Probe::new().doctor(&DoctorOptions::new())?;
    /// let mut job = std::process::Command::new("./train");
    /// for edit in report.apply_edits(&mut job) {
    ///     eprintln!("also needed: {edit:?}");
    /// }
    /// # Ok::<(), cudaprobe::Error>(())
    /// ```
    pub fn apply_edits(&self, command: &mut Command) -> Vec<&Edit> {
        let mut left = Vec::new();
        for edit in self.findings().iter().flat_map(|finding| &finding.edits) {
            match edit.kind {
                EditKind::SetVariable => _ = command.env(&edit.name, &edit.value),
                EditKind::UnsetVariable => _ = command.env_remove(&edit.name),
                _ => left.push(edit),
            }
        }
        left
    }
}
