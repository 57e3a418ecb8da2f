//! What the functions return on a target without the library.

pub trait Answer: Sized {
    /// `name` is the type as it was declared, which alone tells a status from another `i32`.
    fn of_type(_name: &str) -> Self {
        // SAFETY: the types below are numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

impl Answer for i32 {
    fn of_type(name: &str) -> Self {
        match name {
            "cudaprobe_status" => crate::CUDAPROBE_ERROR_UNSUPPORTED,
            _ => 0,
        }
    }
}

impl Answer for i64 {}
impl Answer for u64 {}
impl Answer for usize {}
impl<T> Answer for *const T {}

#[test]
fn only_a_status_is_not_zero() {
    use crate::*;
    // SAFETY: stand-ins touch nothing.
    unsafe {
        assert_eq!(cudaprobe_verdict_is_usable(CUDAPROBE_VERDICT_UNUSABLE), 0);
        let null = std::ptr::null_mut();
        assert_eq!(cudaprobe_profile_stop(null, null.cast()), CUDAPROBE_ERROR_UNSUPPORTED);
    }
}
