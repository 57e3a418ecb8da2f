use crate::ffi::{self, Handle};
use crate::{sys, ActivityKind, Format, Result};
use std::fmt;
use std::time::Duration;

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
            total: ffi::nanoseconds(row.total_ns),
            mean: ffi::nanoseconds(row.mean_ns),
            min: ffi::nanoseconds(row.min_ns),
            max: ffi::nanoseconds(row.max_ns),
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

// SAFETY: a stopped profile never changes, and any thread may free it.
unsafe impl Send for Profile {}
unsafe impl Sync for Profile {}

impl Profile {
    /// # Safety
    /// The recording must have stopped, or it has no description.
    pub(crate) unsafe fn from_stopped(handle: Handle<sys::cudaprobe_profile>) -> Self {
        let profile = handle.get();
        Self {
            rows: ffi::items(
                |index| sys::cudaprobe_profile_row_at(profile, index),
                |_, row| ProfileRow::from_c(row),
            ),
            notes: (0..)
                .map_while(|i| ffi::known_string(sys::cudaprobe_profile_note_at(profile, i)))
                .collect(),
            dropped_records: (*sys::cudaprobe_profile_describe(profile)).dropped_records as u64,
            handle,
        }
    }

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
        ffi::display(self.render(Format::Text), formatter)
    }
}
