//! Saves what the doctor sees to a file, and replays that file as another machine would.

use cudaprobe::{replay, DoctorOptions, Probe, SaveOptions};
use std::{env, error::Error, fs, process::ExitCode};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: replay FILE_TO_WRITE")?;
    let report = Probe::new().doctor(&DoctorOptions::new())?;
    fs::write(&path, report.save(&SaveOptions::new())?)?;

    let replayed = replay(fs::read(&path)?)?;
    print!("{replayed}");
    if replayed.to_string() != report.to_string() {
        eprint!("but the doctor had said:\n{report}");
        return Ok(ExitCode::FAILURE);
    }
    println!("the replay says what the doctor said");
    Ok(ExitCode::from(replayed.summary().exit_status))
}
