use crate::{ffi, sys, Report, Result};

/// Options of [`Report::save`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SaveOptions {
    anonymous: bool,
}

impl SaveOptions {
    /// Saves everything as it was seen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to replace the host's and the user's name, home folders and UUIDs.
    pub fn anonymous(self, anonymous: bool) -> Self {
        Self { anonymous }
    }
}

impl Report {
    /// What the probe was asked and what it saw, with no verdict, as JSON that [`replay`] reads in
    /// this release and every later one.
    pub fn save(&self, options: &SaveOptions) -> Result<String> {
        let options = c_options!(cudaprobe_save_options { anonymous: options.anonymous.into() });
        // SAFETY: the report and the options are alive, and the call returns text.
        unsafe {
            ffi::text(|text, error| {
                sys::cudaprobe_report_save(self.handle.get(), &options, text, error)
            })
        }
    }
}

/// Applies this release's rules to the contents of a saved file, up to 256 MiB. It needs no GPU,
/// opens no file, starts no process and reads no variable.
///
/// A file that is damaged, or of a later format, gives
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument).
pub fn replay(saved: impl AsRef<[u8]>) -> Result<Report> {
    let saved = saved.as_ref();
    // SAFETY: the bytes outlive the call, which sets the report.
    unsafe {
        Report::create(|report, error| {
            sys::cudaprobe_replay(saved.as_ptr().cast(), saved.len(), report, error)
        })
    }
}
