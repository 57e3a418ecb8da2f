mod support;

use cudaprobe::*;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;
use std::{fs, thread};
use support::on_machine;

fn by_ptx() -> VectorAddOptions {
    VectorAddOptions::new().routes(&[Route::Ptx])
}

fn driver_is_loaded() -> bool {
    fs::read_to_string("/proc/self/maps").unwrap().contains("libcuda.so")
}

#[test]
fn the_library_has_the_crates_version() {
    assert_eq!(version().as_deref(), Some(env!("CARGO_PKG_VERSION")));
    assert_eq!(VERSION, env!("CARGO_PKG_VERSION"));
    let parts = VERSION.split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(parts.fold(0, |number, part| 1000 * number + part), VERSION_NUMBER);
}

#[test]
fn handles_cross_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Probe, Report, Cancel, Context, Stream, Error)>();
    shareable::<(Program, Memory, Module, Kernel, Launch, Recording, Profile, Comparison)>();
}

#[test]
fn settings_and_results_cross_catch_unwind() {
    fn unwind_safe<T: UnwindSafe + RefUnwindSafe + Unpin>() {}
    unwind_safe::<(Probe, Compiler, Report, Summary, Finding, Comparison)>();
}

#[test]
fn a_list_leaves_what_cuda_knows_unknown() {
    on_machine("eight-gpus", &[], |probe| {
        let report = probe.list(&ListOptions::new()).unwrap();
        assert_eq!(report.devices().len(), 8);
        let device = &report.devices()[1];
        assert_eq!(device.pci_address.as_deref(), Some("0000:2a:00.0"));
        assert_eq!((device.ordinal, device.capability), (None, None));

        let detailed = probe.list(&ListOptions::new().details(true)).unwrap();
        assert_eq!(detailed.devices()[1].capability, Some(Capability { major: 9, minor: 0 }));
    });
}

#[test]
fn a_query_describes_the_gpu() {
    on_machine("h100", &[], |probe| {
        let report = probe.query().unwrap();
        let summary = report.summary();
        assert_eq!(summary.kind, "query");
        assert_eq!(summary.driver_version.as_deref(), Some("580.178.04"));
        assert_eq!(summary.cuda_driver_version, Some(13000));

        let [device] = report.devices() else { panic!("{report}") };
        assert_eq!(device.id, "GPU-5a1c0e2b-7d44-4f06-9b3e-0123456789ab");
        assert_eq!(device.uuid.as_ref(), Some(&device.id));
        assert_eq!(device.name.as_deref(), Some("NVIDIA H100 80GB HBM3"));
        assert_eq!(device.architecture.as_deref(), Some("Hopper"));
        assert_eq!(device.total_memory_bytes, Some(85_017_493_504));
        assert_eq!(device.ordinal, Some(0));
        assert_eq!(device.attribute("warp_size"), Some(32));
        assert_eq!(device.attribute("no_such_key"), None);

        assert!(report.to_string().contains("Warp size"));
        assert!(report.render(Format::Json).unwrap().starts_with('{'));
        let metrics = report.render(Format::Prometheus).unwrap();
        assert!(metrics.contains(r#"cudaprobe_gpus{probe="query"}"#));
        assert_eq!(
            report.render(Format::from_raw(99)).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    });
}

#[test]
fn peers_point_into_the_selected_devices() {
    on_machine("eight-gpus", &[], |probe| {
        let report = probe.devices("0,1,4").query().unwrap();
        let accessible = report.peers().iter().filter(|peer| peer.accessible);
        let pairs: Vec<_> =
            accessible.map(|peer| (peer.from_device_index, peer.to_device_index)).collect();
        assert_eq!(pairs, [(0, 1), (1, 0)]);
    });
}

#[test]
fn only_an_in_process_probe_loads_the_driver() {
    on_machine("h100", &[], |probe| {
        let report = probe.vector_add(&by_ptx().elements(1234)).unwrap();
        assert_eq!(report.verdict(), Verdict::Usable, "{report}");
        let kernels: Vec<_> =
            report.checks().iter().filter(|check| check.route.is_some()).collect();
        let [check] = kernels[..] else { panic!("{kernels:?}") };
        assert_eq!((check.route, check.outcome), (Some(Route::Ptx), Outcome::Passed));
        assert_eq!((check.device_index, check.library, check.code), (Some(0), None, None));
        assert_eq!(check.measurements["elements"], 1234.0);
        assert!(check.duration > Some(Duration::ZERO));
        assert!(!driver_is_loaded());

        assert!(probe.in_process(true).vector_add(&by_ptx()).unwrap().verdict().is_usable());
        assert!(driver_is_loaded());
    });
}

#[test]
fn a_broken_gpu_is_a_report_and_not_an_error() {
    on_machine("eight-gpus", &[("FAKE_FAULT", "kernel=nan,gpu=1")], |probe| {
        let report = probe.devices("0,1").vector_add(&by_ptx()).unwrap();
        let verdicts: Vec<_> = report.devices().iter().map(|device| device.verdict).collect();
        assert_eq!(verdicts, [Verdict::Usable, Verdict::Unusable]);
        assert!(!report.verdict().is_usable());
        let cause = report.cause().unwrap();
        assert_eq!((cause.severity, cause.device_index), (Severity::Error, Some(1)));
        assert!(!cause.evidence.is_empty() && cause.fix.is_some());

        let json = report.render(Format::Json).unwrap();
        let action = cause.action.unwrap().to_string();
        for name in [report.verdict().to_string(), action, cause.trial.to_string()] {
            assert!(json.contains(&format!("\"{name}\"")), "{name} is not in {json}");
        }
    });
}

#[test]
fn a_failed_check_has_the_drivers_code() {
    on_machine("h100", &[("FAKE_FAULT", "cuInit=999")], |probe| {
        let report = probe.query().unwrap();
        let failed = report.checks().iter().find(|check| check.outcome == Outcome::Failed);
        let failed = failed.unwrap();
        assert_eq!((failed.library, failed.code), (Some(Library::Driver), Some(999)));
    });
}

#[test]
fn a_timeout_is_a_finding() {
    on_machine("h100", &[("FAKE_FAULT", "cuInit=hang")], |probe| {
        let report = probe.timeout(Duration::from_secs(1)).query().unwrap();
        assert_eq!(report.cause().unwrap().id, "probe.timeout");
    });
}

#[test]
fn the_longest_timeout_does_not_wrap_around() {
    on_machine("h100", &[], |probe| {
        let report = probe.no_timeout().vector_add(&by_ptx()).unwrap();
        assert_eq!(report.verdict(), Verdict::Usable, "{report}");
    });
}

#[test]
fn another_thread_cancels_a_hung_probe() {
    on_machine("h100", &[("FAKE_FAULT", "cuInit=hang")], |probe| {
        let cancel = Cancel::new().unwrap();
        let probe = probe.cancel(&cancel);
        let probing = thread::spawn(move || probe.query());
        thread::sleep(Duration::from_millis(100));
        cancel.request();
        drop(cancel);
        assert_eq!(probing.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    });
}

#[test]
fn errors_name_their_cause() {
    on_machine("h100", &[], |probe| {
        let error = probe.clone().worker_path("/no such/wörker").query().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Worker);
        assert!(error.to_string().contains("/no such/wörker"), "{error}");

        let error = probe.devices("0\0,1").query().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert_eq!(error.to_string(), "the selector contains a NUL byte");
    });
}
