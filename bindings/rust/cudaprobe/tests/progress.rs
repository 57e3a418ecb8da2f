mod support;

use cudaprobe::*;
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};
use support::on_machine;

#[test]
fn progress_comes_on_the_probing_thread() {
    on_machine("small", &[], |probe| {
        let (sender, receiver) = mpsc::channel();
        let probe =
            probe.on_progress(move |each| sender.send((thread::current().id(), each)).unwrap());
        let planned = Duration::from_millis(300);
        let report = probe.health(&HealthOptions::new().duration(planned)).unwrap();

        let (threads, steps): (Vec<_>, Vec<_>) = receiver.try_iter().unzip();
        assert!(threads.iter().all(|id| *id == thread::current().id()));
        let step = |name| steps.iter().find(|step| step.activity == name).unwrap();
        assert_eq!(step("driver-init").device, None);
        assert_eq!(step("memory-test").device.as_ref(), Some(&report.devices()[0].id));
        assert_eq!(step("memory-test").planned, Some(planned));
        assert!(steps.is_sorted_by_key(|step| step.elapsed));
        assert!(steps.last().unwrap().elapsed > Duration::ZERO);
    });
}

#[test]
fn the_function_may_cancel_a_probe_that_has_no_timeout() {
    on_machine("h100", &[("FAKE_FAULT", "cuInit=hang")], |probe| {
        let cancel = Cancel::new().unwrap();
        let probe = probe.no_timeout().cancel(&cancel).on_progress(move |step| {
            if step.activity == "driver-init" {
                cancel.request();
            }
        });
        assert_eq!(probe.query().unwrap_err().kind(), ErrorKind::Cancelled);
    });
}

#[test]
fn a_panic_waits_until_the_library_has_returned() {
    on_machine("h100", &[], |probe| {
        let (sender, calls) = mpsc::channel();
        let probe = probe.on_progress(move |step| {
            sender.send(step.planned).unwrap();
            panic::panic_any(7u8);
        });
        for _ in ["a probe", "the next one"] {
            let payload = panic::catch_unwind(|| probe.query()).unwrap_err();
            assert_eq!(payload.downcast_ref(), Some(&7u8));
            assert_eq!(Vec::from_iter(calls.try_iter()), [None]);
        }
    });
}
