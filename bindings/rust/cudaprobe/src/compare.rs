use crate::ffi::{self, Handle};
use crate::{sys, Error, ErrorKind, Format, Report, Result};
use std::ffi::OsString;
use std::{fmt, ptr, slice};

/// Options of [`compare`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CompareOptions {
    labels: Vec<OsString>,
}

impl CompareOptions {
    /// Calls the reports by their host names, or else by numbers.
    pub fn new() -> Self {
        Self::default()
    }

    /// What to call each report, such as the path of its file.
    pub fn labels(self, labels: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect() }
    }
}

/// Something that is not the same in all the reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// For people, such as `CUDA_VISIBLE_DEVICES`.
    pub field: String,
    /// The id of a finding that depends on it.
    pub finding: Option<String>,
    /// At least two, the largest first.
    pub groups: Vec<Group>,
}

/// The reports that share one value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// For people.
    pub value: String,
    /// Where they are among the compared reports, ascending.
    pub report_indices: Vec<usize>,
}

impl Difference {
    unsafe fn all_in(comparison: *const sys::cudaprobe_comparison) -> Vec<Self> {
        let groups = |difference| {
            ffi::items(
                |index| sys::cudaprobe_comparison_group_at(comparison, difference, index),
                |_, group| Group {
                    value: ffi::string(group.value),
                    report_indices: slice::from_raw_parts(group.report_indices, group.report_count)
                        .to_vec(),
                },
            )
        };
        ffi::items(
            |index| sys::cudaprobe_comparison_difference_at(comparison, index),
            |index, difference| Self {
                field: ffi::string(difference.field),
                finding: ffi::known_string(difference.finding),
                groups: groups(index),
            },
        )
    }
}

/// What differs between reports. Its `Display` is the text that the command line prints.
#[derive(Debug)]
pub struct Comparison {
    handle: Handle<sys::cudaprobe_comparison>,
    headline: String,
    odd_index: Option<usize>,
    differences: Vec<Difference>,
}

// SAFETY: a comparison never changes, and belongs to no thread.
unsafe impl Send for Comparison {}
unsafe impl Sync for Comparison {}

/// Compares two reports or more, from probes or from [`replay`](crate::replay). It leaves out noise
/// (times, temperatures, free memory, pids, UUIDs, names of hosts and users) unless a finding
/// depends on it.
///
/// ```
/// use cudaprobe::{compare, CompareOptions, Probe};
///
/// let (before, after) = (Probe::new().query()?, Probe::new().query()?);
/// print!("{}", compare([&before, &after], &CompareOptions::new().labels(["before", "after"]))?);
/// # Ok::<(), cudaprobe::Error>(())
/// ```
pub fn compare<'a>(
    reports: impl IntoIterator<Item = &'a Report>,
    options: &CompareOptions,
) -> Result<Comparison> {
    let reports: Vec<_> = reports.into_iter().map(|each| each.handle.get().cast_const()).collect();
    let labels = options.labels.iter().map(|label| ffi::c_string("a label", label));
    let labels = labels.collect::<Result<Vec<_>>>()?;
    let pointers: Vec<_> = labels.iter().map(|label| label.as_ptr()).collect();
    if !labels.is_empty() && labels.len() != reports.len() {
        let message =
            format!("each report needs one label, not {} for {}", labels.len(), reports.len());
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let options = c_options!(cudaprobe_compare_options {
        report_count: reports.len().try_into().unwrap_or(u32::MAX),
        reports: reports.as_ptr(),
        labels: if labels.is_empty() { ptr::null() } else { pointers.as_ptr() },
    });
    // SAFETY: the two functions are a pair, and all that the options point to is alive.
    unsafe {
        let handle = Handle::create(sys::cudaprobe_comparison_free, |comparison, error| {
            sys::cudaprobe_compare(&options, comparison, error)
        })?;
        let summary = &*sys::cudaprobe_comparison_summarize(handle.get());
        Ok(Comparison {
            headline: ffi::string(summary.headline),
            odd_index: ffi::known(summary.odd_index),
            differences: Difference::all_in(handle.get()),
            handle,
        })
    }
}

impl Comparison {
    /// The answer in one line, for people.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// Which report stands apart, if one does among three or more.
    pub fn odd_index(&self) -> Option<usize> {
        self.odd_index
    }

    /// The verdict and the cause come first, then what a finding depends on. Empty if the reports
    /// are alike.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// Writes the comparison as text, coloured text or JSON.
    pub fn render(&self, format: Format) -> Result<String> {
        // SAFETY: the comparison is alive, and the call returns text.
        unsafe {
            ffi::text(|text, error| {
                sys::cudaprobe_comparison_render(self.handle.get(), format.to_raw(), text, error)
            })
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        ffi::display(self.render(Format::Text), formatter)
    }
}
