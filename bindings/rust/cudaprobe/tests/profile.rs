mod support;

use cudaprobe::{ActivityKind, Context, ErrorKind, Format, Library, Profiler};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::Duration;
use support::on_machine;

fn add(context: &Context) {
    context.vector_add_assign(&mut [1.0; 1000], &[2.0; 1000]).unwrap();
}

#[test]
fn a_recording_has_rows_ranges_and_activities_and_can_be_repeated() {
    on_machine("h100", &[], |_| {
        let context = Context::open_default().unwrap();
        for api_calls in [true, false] {
            let (sender, receiver) = mpsc::channel();
            let profiler = Profiler::new().on_activity(move |each| sender.send(each).unwrap());
            let recording = profiler.api_calls(api_calls).start().unwrap();
            let range = recording.range("twice");
            std::thread::scope(|scope| {
                scope.spawn(|| add(&context));
                scope.spawn(|| add(&context));
            });
            drop(range);
            let profile = recording.stop().unwrap();

            let row = |kind| profile.rows().iter().find(|row| row.kind == kind);
            let kernels = row(ActivityKind::Kernel).unwrap();
            assert_eq!((kernels.calls, kernels.mean), (2, Duration::from_micros(2)));
            assert_eq!(row(ActivityKind::Range).unwrap().name, "twice");
            assert_eq!(row(ActivityKind::ApiCall).is_some(), api_calls);
            assert_eq!((profile.dropped_records(), profile.notes().len()), (0, 0));
            assert!(profile.to_string().contains("GPU activities:"));
            assert!(profile.render(Format::Json).unwrap().contains(r#""kind": "profile""#));

            let activities: Vec<_> = receiver.iter().collect();
            assert_eq!(activities.len() as u64, profile.rows().iter().map(|row| row.calls).sum());
            let first = |kind| activities.iter().find(|each| each.kind == kind).unwrap();
            assert!(first(ActivityKind::Kernel).grid.is_some());
            assert_eq!(first(ActivityKind::Kernel).bytes, None);
            assert_eq!(first(ActivityKind::Copy).bytes, Some(4000));
        }
    });
}

#[test]
fn a_second_recording_steps_aside_until_the_first_is_dropped() {
    on_machine("h100", &[], |_| {
        let first = Profiler::new().start().unwrap();
        assert_eq!(Profiler::new().start().unwrap_err().kind(), ErrorKind::Busy);
        drop(first);
        Profiler::new().start().unwrap();
    });
}

#[test]
fn another_tool_is_named_as_the_cause() {
    on_machine("h100", &[("FAKE_FAULT", "cuptiSubscribe=39")], |_| {
        let error = Profiler::new().start().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Busy);
        assert_eq!((error.library(), error.code()), (Some(Library::Cupti), Some(39)));
    });
}

#[test]
fn dropped_records_are_counted_and_noted() {
    on_machine("h100", &[("FAKE_FAULT", "record=dropped,call=2")], |_| {
        let recording = Profiler::new().start().unwrap();
        add(&Context::open_default().unwrap());
        let profile = recording.stop().unwrap();
        assert_eq!(profile.dropped_records(), 1);
        assert!(profile.notes()[0].contains("dropped"));
    });
}

#[test]
fn a_panic_in_the_callback_comes_back_from_stop() {
    on_machine("h100", &[], |_| {
        let recording = Profiler::new().on_activity(|_| panic!("mine")).start().unwrap();
        add(&Context::open_default().unwrap());
        let payload = catch_unwind(AssertUnwindSafe(|| recording.stop())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"mine"));
        Profiler::new().start().unwrap();
    });
}

#[test]
fn the_callback_is_refused_a_stop_and_so_drops_the_recording() {
    on_machine("h100", &[], |_| {
        let (give, take) = mpsc::channel::<cudaprobe::Recording>();
        let (report, outcome) = mpsc::channel();
        let stop = move |_| report.send(take.recv().unwrap().stop().unwrap_err().kind()).unwrap();
        give.send(Profiler::new().on_activity(stop).start().unwrap()).unwrap();
        add(&Context::open_default().unwrap());
        assert_eq!(outcome.iter().collect::<Vec<_>>(), [ErrorKind::InvalidArgument]);
        while Profiler::new().start().is_err() {
            std::thread::sleep(Duration::from_millis(10));
        }
    });
}
