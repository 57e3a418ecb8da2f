use cudaprobe::{DoctorOptions, Error, Probe};
use std::process::ExitCode;

fn main() -> Result<ExitCode, Error> {
    let report = Probe::new().doctor(&DoctorOptions::new().min_gpus(1))?;
    let Some(gpu) = report.best_device() else {
        eprint!("{report}"); // the cause, its evidence and the fix
        return Ok(ExitCode::FAILURE);
    };
    println!("using {}", gpu.id);
    Ok(ExitCode::SUCCESS)
}
