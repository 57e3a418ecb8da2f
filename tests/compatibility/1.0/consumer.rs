//! A user of release 1.0, with every function, type, field and constant of the `cudaprobe` crate.
//! NEVER EDIT THIS FILE to make a test pass: a failure here is a user's program that the change
//! would break. `tests/bindings/consumers` builds it, and `with-fakes` runs it.

use cudaprobe::{
    explain, version, Action, Activity, ActivityKind, Argument, Binary, Cancel, Capability, Check,
    CompileError, Compiler, Context, Coverage, Depth, Device, DevicePointer, DoctorOptions, Error,
    ErrorKind, Finding, Fit, Format, HealthOptions, InspectOptions, Kernel, KernelInfo,
    KernelUsage, Launch, Library, ListOptions, MatrixMultiplyOptions, Memory, Module, Nvrtc,
    Occupancy, Outcome, Peer, Plain, Probe, Profile, ProfileRow, Profiler, Program, Range,
    Recording, Report, Result, Route, Severity, Stream, Summary, Trial, VectorAddOptions, Verdict,
};
use std::{env, fmt::Debug, hash::Hash, path::Path, ptr, sync::mpsc, time::Duration};

/// Moves later workers to a simulated machine.
fn on(machine: &str, fault: &str) -> Probe {
    env::set_var("FAKE_MACHINE", format!("machines/{machine}"));
    env::set_var("FAKE_FAULT", fault);
    Probe::new().root(format!("machines/{machine}/root")).timeout(Duration::from_secs(250))
}

fn check<'a>(report: &'a Report, name: &str) -> &'a Check {
    report.checks().iter().find(|check| check.name == name).unwrap()
}

macro_rules! numbered {
    ($set:ident: $($variant:ident $number:literal)*) => {
        is_constant::<$set>();
        $(assert_eq!(($set::from_raw($number), $set::$variant.to_raw()), ($set::$variant, $number));)*
        assert!(matches!($set::from_raw(9999), $set::Unrecognized { .. }));
    };
}

macro_rules! implement {
    ($($bound:path),*: $($type:ty),*) => {{
        fn check<T: $($bound +)*>() {}
        $(check::<$type>();)*
    }};
}

fn is_constant<T: Copy + Debug + Eq + Hash + ToString + Send + Sync>() {}

fn types() {
    numbered!(ErrorKind: InvalidArgument 1 OutOfMemory 2 Cancelled 3 Worker 4 System 5
        Unavailable 6 NotFound 7 Nvidia 8 Unsupported 9 Busy 10);
    numbered!(Library: Driver 1 Runtime 2 Nvml 3 Nvrtc 4 Cupti 5);
    numbered!(Route: Cubin 1 Ptx 2 Runtime 4 Nvrtc 8);
    numbered!(Depth: Compute 0 Passive 1 Query 2 Full 3);
    numbered!(Verdict: Unknown 0 Usable 1 Degraded 2 Busy 3 Unusable 4);
    numbered!(Outcome: Skipped 0 Passed 1 Failed 2 TimedOut 3 Crashed 4);
    numbered!(Severity: Info 0 Warning 1 Error 2);
    numbered!(Action: ChangeEnvironment 1 Install 2 Reboot 3 InspectHardware 4 Rebuild 5 Wait 6
        ConfigureSystem 7);
    numbered!(Trial: NotTried 0 Passed 1 Failed 2);
    numbered!(Format: Text 0 Json 1 ColoredText 2 Prometheus 3);
    numbered!(Coverage: Unknown 0 All 1 Some 2 None 3);
    numbered!(ActivityKind: Kernel 1 Copy 2 Memset 3 UnifiedMemory 4 ApiCall 5 Range 6);
    is_constant::<Capability>();
    implement!(Debug, Send, Sync: Report, Context, Memory, Module, Kernel, Program, Recording,
        Profile, Profiler, Range);
    implement!(Clone, Debug, Send, Sync: Cancel, Launch, InspectOptions);
    implement!(Clone, Debug, Default, Send, Sync: Probe, ListOptions, VectorAddOptions,
        DoctorOptions, MatrixMultiplyOptions, HealthOptions, Compiler);
    implement!(Clone, Debug, PartialEq, Send, Sync: Summary, Device, Peer, Check, Finding, Binary,
        Fit, KernelUsage, Nvrtc, KernelInfo, Activity, ProfileRow);
    implement!(Copy, Debug, PartialEq, Send, Sync: Occupancy, Stream, DevicePointer);
    implement!(Clone, Eq, std::error::Error, Send, Sync: Error, CompileError);
    implement!(Plain: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, [f32; 3]);
}

fn basics() -> Result<()> {
    assert!(version().unwrap().contains('.'));
    assert!(explain("driver:100", Format::Text)?.contains("CUDA_ERROR_NO_DEVICE"));
    let error = on("h100", "").worker_path("no-such-worker").query().unwrap_err();
    assert!(error.kind() == ErrorKind::Worker && error.to_string().contains("no-such-worker"));
    let cancel = Cancel::new()?;
    cancel.request();
    assert_eq!(on("h100", "").cancel(&cancel).query().unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}

fn devices() -> Result<()> {
    let list = on("h100", "").list(&ListOptions::new().details(true))?;
    let gpu = &list.devices()[0];
    assert_eq!(gpu.name.as_deref(), Some("NVIDIA H100 80GB HBM3"));
    assert_eq!(gpu.pci_address.as_deref(), Some("0000:00:06.0"));
    assert!(gpu.capability > Some(Capability { major: 8, minor: 9 }));

    let report = on("eight-gpus", "").devices("2,3").query()?;
    let summary = report.summary();
    assert_eq!((&*summary.kind, summary.driver_version.as_deref()), ("query", Some("580.178.04")));
    assert_eq!((summary.cuda_driver_version, summary.verdict), (Some(13000), report.verdict()));
    assert!(!summary.headline.is_empty() && summary.cuda_runtime_version != Some(0));
    let gpu = &report.devices()[1];
    assert_eq!((gpu.ordinal, gpu.uuid.as_ref()), (Some(3), Some(&gpu.id)));
    assert_eq!(gpu.architecture.as_deref(), Some("Hopper"));
    assert_eq!(gpu.total_memory_bytes, Some(85017493504u64));
    assert_eq!((gpu.attribute("warp_size"), gpu.attributes["warp_size"]), (Some(32), 32));
    let peer = &report.peers()[0];
    assert_eq!((peer.from_device_index, peer.to_device_index, peer.accessible), (0, 1, true));
    assert!(report.render(Format::Json)?.contains("\"warp_size\""));
    assert!(report.to_string().contains("H100"));
    Ok(())
}

fn kernels_in_workers() -> Result<()> {
    let add = VectorAddOptions::new().routes(&[Route::Ptx]).elements(100);
    let report = on("h100", "cuLaunchKernel=999").vector_add(&add)?;
    let failed = check(&report, "vector-add");
    assert_eq!((failed.outcome, failed.route), (Outcome::Failed, Some(Route::Ptx)));
    assert_eq!((failed.library, failed.code), (Some(Library::Driver), Some(999)));
    assert!(failed.device_index == Some(0) && failed.duration > Some(Duration::ZERO));
    assert!(failed.detail.contains("999") && !report.verdict().is_usable());

    let multiply = MatrixMultiplyOptions::new().routes(&[Route::Ptx]).size(5, 6, 7);
    let report = on("small", "").matrix_multiply(&multiply)?;
    let measured = &check(&report, "matrix-multiply").measurements;
    assert_eq!((measured["matrix_rows"], measured["matrix_depth"]), (5.0, 7.0));
    let health = HealthOptions::new().memory_percent(60).duration(Duration::ZERO);
    let report = on("small", "").health(&health)?;
    assert_eq!(check(&report, "memory-test").measurements["tested_bytes"], 8388608.0);
    Ok(())
}

fn doctor() -> Result<()> {
    let needs = DoctorOptions::new().depth(Depth::Compute).trials(false).routes(&[Route::Ptx]);
    let needs = needs.min_gpus(7u32).min_capability(Capability { major: 9, minor: 0 });
    let needs = needs.min_free_memory_bytes(1 << 30).ignore("env.restriction");
    let report = on("eight-gpus", "kernel=wrong,gpu=0").doctor(&needs)?;
    assert_eq!(report.summary().best_device_index, Some(1));
    assert!(report.best_device().unwrap().free_memory_bytes > Some(1 << 30));
    let broken = &report.devices()[0];
    assert!(broken.verdict.to_string() == "unusable" && broken.reason.is_some());

    env::set_var("CUDA_DEVICE_ORDER", "pci_bus_id");
    let report = on("h100", "").environment()?;
    env::remove_var("CUDA_DEVICE_ORDER");
    let cause = report.cause().unwrap();
    assert!(report.findings().contains(cause) && report.summary().cause == Some(cause.id.clone()));
    assert_eq!((&*cause.id, cause.severity), ("env.device-order-invalid", Severity::Error));
    assert_eq!((cause.action, cause.trial), (Some(Action::ChangeEnvironment), Trial::NotTried));
    assert!(cause.fix.as_ref().unwrap().contains("PCI_BUS_ID") && cause.device_index.is_none());
    assert!(cause.evidence[0].contains("pci_bus_id") && !cause.summary.is_empty());
    Ok(())
}

fn inspection() -> Result<()> {
    let files = InspectOptions::new(["ampere.fatbin"]).architectures("sm_86").driver("535");
    let report = on("h100", "").inspect(&files)?;
    let Binary { path, kind, role, cubins, ptx, link_flags, fits, .. } = &report.binaries()[0];
    assert_eq!((&**path, &**kind, &**role), (Path::new("ampere.fatbin"), "fatbin", "named"));
    assert!(cubins == &["sm_80"] && ptx.is_empty() && link_flags.is_empty());
    let Fit { coverage, modules, native_modules, jit_modules, .. } = fits[0];
    assert_eq!((coverage, modules, native_modules, jit_modules), (Coverage::All, 1u64, 1, 0));
    Ok(())
}

fn compile(gpu: &Context, probe: Probe) -> Result<Program> {
    let compiler = Compiler::new().context(gpu).probe(probe).architecture("sm_90").name("mine.cu");
    let compiler = compiler.flags(["-DN=1"]).include_folder(".").header("empty.h", "");
    let compiler = compiler.name_expression("scale<int>").nvrtc_path("nvrtc");
    let program = compiler.compile("vector_add_singles")?;
    let CompileError { error, log, .. } = compiler.flags(["-shared"]).compile("").unwrap_err();
    assert_eq!((error.kind(), &*log), (ErrorKind::InvalidArgument, ""));

    assert!(program.architecture() == "sm_90" && !program.log().contains("error"));
    assert!(program.flags().iter().any(|flag| flag.contains("N=1")));
    assert_eq!(program.lowered_name("scale<int>").unwrap(), "_Z7lowered");
    let usage = &program.kernels()[0];
    assert_eq!((&*usage.name, usage.registers_per_thread), ("vector_add_singles", Some(12u64)));
    assert_eq!((usage.static_shared_bytes, usage.stack_bytes), (Some(64), Some(16)));
    assert_eq!((usage.spill_store_bytes, usage.spill_load_bytes), (Some(8), Some(4)));
    let Nvrtc { path, found_by, reason, version, .. } = &program.nvrtc()[0];
    assert_eq!((path.file_name(), *version), (Some("libnvrtc.so.12".as_ref()), Some((12, 9))));
    assert!(!found_by.is_empty() && !reason.is_empty() && program.to_string().contains("sm_90"));
    assert!(program.render(Format::Json)?.contains("\"registers_per_thread\""));
    Ok(program)
}

/// # Safety
/// The program must be the vector add.
unsafe fn launch(gpu: &Context, program: &Program) -> Result<()> {
    let kernel = gpu.load(program.image())?.kernel("vector_add_singles")?;
    let info = kernel.info();
    assert!(info.registers_per_thread > 0 && info.local_bytes + info.static_shared_bytes == 0);
    assert_eq!((info.max_dynamic_shared_bytes, info.max_threads_per_block), (232448u32, 1024));
    let Occupancy { blocks, warps, max_warps, .. } = kernel.occupancy(256, 0)?;
    assert_eq!((blocks, warps, max_warps), (8u32, 64, 64));

    let mut values = [0.0; 2];
    gpu.vector_add(&[1.0, 2.0], &[0.0, 1.0], &mut values)?;
    gpu.vector_add_assign(&mut values, &[0.0, 1.0])?;
    let (memory, sum) = (gpu.upload(&values)?, gpu.allocate(8)?);
    memory.write(0, &[5f32])?;
    let (array, stream) = (DevicePointer(sum.address().0), Stream::from_raw(ptr::null_mut()));
    gpu.vector_add_device(memory.address(), memory.address(), array, 2, stream)?;
    gpu.synchronize(Stream::DEFAULT)?;
    let shape = Launch::new([3, 1, 1], [32, 1, 1]).dynamic_shared_bytes(0).stream(stream);
    let arguments: [Argument; 4] = [(&sum).into(), (&sum).into(), (&array).into(), (&2u64).into()];
    kernel.launch(&shape, &arguments)?;
    assert!(kernel.time(&shape, &arguments)? > Duration::ZERO && stream.to_raw().is_null());
    sum.read(0, &mut values)?;
    assert_eq!(values, [40.0, 32.0]);
    Ok(())
}

fn in_this_process() -> Result<()> {
    let probe = on("h100", "").in_process(true);
    let gpu = Context::open(&probe.query()?.devices()[0].id)?;
    let (sender, activities) = mpsc::channel();
    let profiler = Profiler::new().api_calls(true);
    let recording = profiler.on_activity(move |each| sender.send(each).unwrap()).start()?;
    let range = recording.range("my-range");
    unsafe { launch(&gpu, &compile(&gpu, probe)?) }?;
    drop(range);
    let profile = recording.stop()?;

    let seen = activities.try_iter().find(|each| each.grid == Some([3, 1, 1])).unwrap();
    assert_eq!((seen.kind, &*seen.name), (ActivityKind::Kernel, "vector_add_singles"));
    assert!(seen.start > Duration::ZERO && seen.duration == Duration::from_micros(2));
    assert_eq!((seen.bytes, seen.thread_id, seen.device_ordinal), (None, None, Some(0)));
    assert!(seen.stream_id.is_some() && seen.correlation_id.is_some());
    assert_eq!((seen.block, seen.registers_per_thread), (Some([32, 1, 1]), Some(16)));
    assert_eq!((seen.static_shared_bytes, seen.dynamic_shared_bytes), (Some(0), Some(0)));
    let row = profile.rows().last().unwrap();
    assert_eq!((row.kind, &*row.name, row.calls), (ActivityKind::Range, "my-range", 1));
    assert_eq!(([row.mean, row.min, row.max], row.bytes, row.share), ([row.total; 3], None, 1.0));
    assert!(profile.dropped_records() == 0 && !profile.notes().contains(&String::new()));
    assert_eq!(profile.render(Format::Text)?, profile.to_string());

    let error = Context::open_default()?.allocate(1 << 40).unwrap_err();
    assert_eq!((error.library(), error.code()), (Some(Library::Driver), Some(2)));
    Ok(())
}

fn main() -> Result<()> {
    types();
    basics()?;
    devices()?;
    kernels_in_workers()?;
    doctor()?;
    inspection()?;
    in_this_process()
}
