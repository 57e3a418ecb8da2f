//! Compiles a template at run time, launches it, and checks the result.

use cudaprobe::{Compiler, Context, Launch};
use std::error::Error;

const SOURCE: &str = "
template <class T>
__global__ void scale(T* values, T factor, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= factor;
}";
const NAME: &str = "scale<float>";
const COUNT: u32 = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Context::open_default()?;
    let program = Compiler::new().context(&gpu).name_expression(NAME).compile(SOURCE)?;
    println!("compiled for {} by {}", program.architecture(), program.nvrtc()[0].path.display());

    let mut values: Vec<f32> = (0..COUNT).map(|index| index as f32).collect();
    let memory = gpu.upload(&values)?;
    let name = program.lowered_name(NAME).ok_or("no such kernel")?;
    let launch = Launch::new([COUNT.div_ceil(256), 1, 1], [256, 1, 1]);
    // SAFETY: the image is NVRTC's, and the kernel touches COUNT floats.
    let elapsed = unsafe {
        let kernel = gpu.load(program.image())?.kernel(&name)?;
        kernel.time(&launch, &[(&memory).into(), (&3f32).into(), (&COUNT).into()])?
    };

    memory.read(0, &mut values)?;
    if let Some(index) = (0..values.len()).find(|&index| values[index] != 3.0 * index as f32) {
        return Err(format!("element {index} is {}", values[index]).into());
    }
    println!("all {COUNT} products are right, in {elapsed:?}");
    Ok(())
}
