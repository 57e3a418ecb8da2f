//! Adds on the GPU where that works, and on the CPU anywhere else. It compiles for any target.

use cudaprobe::{Context, Probe, VectorAddOptions};
use std::error::Error;

fn add_on_gpu(a: &[f32], b: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    let report = Probe::new().devices("0").vector_add(&VectorAddOptions::new())?;
    if !report.verdict().is_usable() {
        return Err(report.summary().headline.as_str().into());
    }
    let mut sum = vec![0.0; a.len()];
    Context::open_default()?.vector_add(a, b, &mut sum)?;
    Ok(sum)
}

fn main() {
    let (a, b) = ([1.0, 2.0], [10.0, 20.0]);
    match add_on_gpu(&a, &b) {
        Ok(sum) => println!("GPU: {sum:?}"),
        Err(reason) => {
            let sum: Vec<f32> = a.iter().zip(b).map(|(a, b)| a + b).collect();
            println!("CPU: {sum:?} ({reason})");
        }
    }
}
