//! Runs a test on a simulated machine. `tests/bindings/rust` supplies the fake libraries.

use cudaprobe::Probe;
use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

/// Runs `test` in a process of its own, on a fixture of `tests/machines` and with more variables.
/// The probe that it gets reads the fixture's system files.
pub fn on_machine(fixture: &str, variables: &[(&str, &str)], test: impl FnOnce(Probe)) {
    on_machine_with(fixture, variables, test);
}

/// The same, with values that need not be UTF-8.
pub fn on_machine_with(
    fixture: &str,
    variables: &[(&str, impl AsRef<OsStr> + Copy)],
    test: impl FnOnce(Probe),
) {
    let machine = env::var_os("FAKE_MACHINE").expect("run this through tests/bindings/rust");
    let machine = PathBuf::from(machine);
    if env::var_os("TEST_CHILD").is_some() {
        return test(Probe::new().root(machine.join("root")));
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
        .env("TEST_CHILD", "1")
        .env("FAKE_MACHINE", machine.with_file_name(fixture))
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && stdout.contains(" 1 passed"),
        "{}\n{stdout}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
}
