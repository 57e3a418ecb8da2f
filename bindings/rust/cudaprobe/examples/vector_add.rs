//! Proves from a worker process that the GPUs compute, and then adds two arrays on the first.

use cudaprobe::{Context, Probe, VectorAddOptions};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let report = Probe::new().vector_add(&VectorAddOptions::new())?;
    print!("{report}");
    if !report.verdict().is_usable() {
        return Err(format!("the verdict is {}", report.verdict()).into());
    }

    let a: Vec<f32> = (0..100_000).map(|index| index as f32).collect();
    let b: Vec<f32> = a.iter().map(|value| value / 2.0).collect();
    let mut sum = vec![f32::NAN; a.len()];
    Context::open(&report.devices()[0].id)?.vector_add(&a, &b, &mut sum)?;
    if let Some(index) = (0..sum.len()).find(|&index| sum[index] != a[index] + b[index]) {
        return Err(format!("element {index} is {}", sum[index]).into());
    }
    println!("all {} sums are right", sum.len());
    Ok(())
}
