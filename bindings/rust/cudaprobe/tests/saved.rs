mod support;

use cudaprobe::*;
use std::{env, fs};
use support::on_machine;

#[test]
fn a_replay_says_what_the_probe_said() {
    on_machine("h100", &[("CUDA_DEVICE_ORDER", "pci_bus_id")], |probe| {
        let report = probe.doctor(&DoctorOptions::new()).unwrap();
        env::remove_var("CUDA_DEVICE_ORDER");
        let replayed = replay(report.save(&SaveOptions::new()).unwrap()).unwrap();
        assert_eq!(replayed.cause().unwrap().trial, Trial::Passed);
        assert_eq!(replayed.summary(), report.summary());
        assert_eq!(replayed.findings(), report.findings());
        assert_eq!(replayed.to_string(), report.to_string());
    });
}

#[test]
fn an_anonymous_file_has_no_uuid() {
    on_machine("h100", &[], |probe| {
        let report = probe.query().unwrap();
        let plain = report.save(&SaveOptions::new()).unwrap();
        let anonymous = report.save(&SaveOptions::new().anonymous(true)).unwrap();
        let uuid = &report.devices()[0].id;
        assert!(plain.contains(uuid) && !anonymous.contains(uuid));
    });
}

#[test]
fn a_replay_names_the_host() {
    let saved = Probe::new().environment().unwrap().save(&SaveOptions::new()).unwrap();
    let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    assert_eq!(replay(saved).unwrap().summary().host_name.as_deref(), Some(host.trim_end()));
}

#[test]
fn a_damaged_file_is_an_error() {
    let saved = Probe::new().environment().unwrap().save(&SaveOptions::new()).unwrap().into_bytes();
    for damaged in [&[][..], &saved[..saved.len() / 2], &[&saved[..], b"\0x"].concat()] {
        assert_eq!(replay(damaged).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}

#[test]
fn a_comparison_finds_the_odd_report_and_outlives_them_all() {
    on_machine("h100", &[], |probe| {
        let doctor = || probe.doctor(&DoctorOptions::new()).unwrap();
        let (first, last) = (doctor(), doctor());
        assert_eq!(compare([&first, &last], &CompareOptions::new()).unwrap().differences(), []);
        env::set_var("CUDA_VISIBLE_DEVICES", "");
        let reports = [first, replay(doctor().save(&SaveOptions::new()).unwrap()).unwrap(), last];
        let labels = CompareOptions::new().labels(["node-a", "node-b", "node-c"]);
        let comparison = compare(&reports, &labels).unwrap();
        drop((reports, labels));

        assert_eq!(comparison.odd_index(), Some(1));
        assert!(!comparison.headline().is_empty());
        let verdict = &comparison.differences()[0];
        let [most, odd] = &verdict.groups[..] else { panic!("{comparison}") };
        assert_eq!((&most.report_indices[..], &odd.report_indices[..]), (&[0, 2][..], &[1][..]));
        assert!(most.value != odd.value && !verdict.field.is_empty());
        assert!(comparison.to_string().contains("node-b"));
        assert!(comparison.render(Format::Json).unwrap().starts_with('{'));
        assert_eq!(
            comparison.render(Format::Prometheus).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    });
}

#[test]
fn a_comparison_needs_two_reports_and_a_label_for_each() {
    let report = Probe::new().environment().unwrap();
    let cases: [(usize, &[&str]); 5] =
        [(0, &[]), (1, &[]), (2, &["a"]), (2, &["a", "b", "c"]), (2, &["a", "b\0"])];
    for (count, labels) in cases {
        let error =
            compare(vec![&report; count], &CompareOptions::new().labels(labels)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{count} {labels:?}");
    }
}
