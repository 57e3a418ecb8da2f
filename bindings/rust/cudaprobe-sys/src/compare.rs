use crate::*;

handles!(cudaprobe_comparison);

structs! {
    options cudaprobe_compare_options {
        size: u32,
        report_count: u32,
        reports: *const *const cudaprobe_report,
        labels: *const *const c_char,
    }

    result cudaprobe_comparison_summary {
        headline: *const c_char,
        difference_count: usize,
        odd_index: i32,
    }

    result cudaprobe_difference {
        field: *const c_char,
        finding: *const c_char,
        group_count: usize,
    }

    result cudaprobe_group {
        value: *const c_char,
        report_indices: *const usize,
        report_count: usize,
    }
}

functions! {
    fn cudaprobe_compare(
        options: *const cudaprobe_compare_options,
        comparison: *mut *mut cudaprobe_comparison,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_comparison_summarize(
        comparison: *const cudaprobe_comparison,
    ) -> *const cudaprobe_comparison_summary;
    fn cudaprobe_comparison_difference_at(
        comparison: *const cudaprobe_comparison,
        index: usize,
    ) -> *const cudaprobe_difference;
    fn cudaprobe_comparison_group_at(
        comparison: *const cudaprobe_comparison,
        difference_index: usize,
        index: usize,
    ) -> *const cudaprobe_group;
    fn cudaprobe_comparison_render(
        comparison: *const cudaprobe_comparison,
        format: cudaprobe_format,
        text: *mut *mut c_char,
        error: *mut cudaprobe_error,
    ) -> cudaprobe_status;
    fn cudaprobe_comparison_free(comparison: *mut cudaprobe_comparison);
}
