mod support;

use cudaprobe::{Context, DevicePointer, ErrorKind, Library, Stream};
use std::ffi::{c_char, c_void, CStr};
use std::{ptr, thread};
use support::on_machine;

#[test]
fn threads_share_a_context() {
    on_machine("h100", &[], |_| {
        let context = &Context::open_default().unwrap();
        thread::scope(|scope| {
            for length in [0, 1, 1000, 4097] {
                scope.spawn(move || {
                    let a: Vec<f32> = (0..length).map(|index| index as f32).collect();
                    let mut sum = vec![f32::NAN; length];
                    context.vector_add(&a, &vec![0.5; length], &mut sum).unwrap();
                    context.vector_add_assign(&mut sum, &a).unwrap();
                    assert_eq!(sum, a.iter().map(|value| 2.0 * value + 0.5).collect::<Vec<_>>());
                });
            }
        });
    });
}

#[test]
fn bad_arguments_are_refused() {
    on_machine("h100", &[], |_| {
        assert_eq!(Context::open("7").unwrap_err().kind(), ErrorKind::NotFound);
        let context = Context::open("GPU-5a1c").unwrap();
        let error = context.vector_add(&[1.0; 3], &[1.0; 2], &mut [0.0; 3]).unwrap_err();
        assert_eq!(error.to_string(), "the slices differ in length: [3, 2, 3]");
        let error = context.vector_add_assign(&mut [0.0; 3], &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    });
}

#[test]
fn an_error_has_the_drivers_code() {
    on_machine("h100", &[("FAKE_FAULT", "cuInit=100")], |_| {
        let error = Context::open_default().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Nvidia);
        assert_eq!((error.library(), error.code()), (Some(Library::Driver), Some(100)));
    });
}

/// Calls the driver as a program's own CUDA code would. Every argument is a word.
unsafe fn driver(function: &CStr, [first, second, third, fourth]: [usize; 4]) {
    extern "C" {
        fn dlopen(file: *const c_char, mode: i32) -> *mut c_void;
        fn dlsym(
            library: *mut c_void,
            name: *const c_char,
        ) -> Option<unsafe extern "C" fn(usize, usize, usize, usize) -> i32>;
    }
    const RTLD_NOW: i32 = 2;
    let call = dlsym(dlopen(c"libcuda.so.1".as_ptr(), RTLD_NOW), function.as_ptr()).unwrap();
    assert_eq!(call(first, second, third, fourth), 0, "{function:?}");
}

#[test]
fn it_adds_in_the_callers_device_memory() {
    on_machine("h100", &[], |_| unsafe {
        let context = Context::open_default().unwrap();
        let (mut primary, mut stream, mut memory) = (0_usize, 0_usize, 0_usize);
        driver(c"cuDevicePrimaryCtxRetain", [ptr::from_mut(&mut primary) as usize, 0, 0, 0]);
        driver(c"cuCtxPushCurrent_v2", [primary, 0, 0, 0]);
        driver(c"cuStreamCreate", [ptr::from_mut(&mut stream) as usize, 0, 0, 0]);
        driver(c"cuMemAlloc_v2", [ptr::from_mut(&mut memory) as usize, 24, 0, 0]);
        let mut values = [1.0_f32, 2.0, 10.0, 20.0, 0.0, 0.0];
        driver(c"cuMemcpyAsync", [memory, values.as_ptr() as usize, 24, stream]);

        let [a, b, sum] = [0, 8, 16].map(|offset| DevicePointer(memory as u64 + offset));
        let queue = Stream::from_raw(stream as *mut c_void);
        context.vector_add_device(a, b, sum, 2, queue).unwrap();
        driver(c"cuMemcpyAsync", [values.as_mut_ptr() as usize, memory, 24, stream]);
        context.synchronize(queue).unwrap();
        assert_eq!(values, [1.0, 2.0, 10.0, 20.0, 11.0, 22.0]);
    });
}
