//! `solve SWEEP`: prints the seconds that the library takes to read a sweep and find its exact odds,
//! on one thread and with nothing cached.

use std::path::PathBuf;
use std::time::Instant;

use oddsmith::{EngineChoice, Overrides, Runner, Sweep};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a sweep file")?);
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let started = Instant::now();
    let sweep = Sweep::load(&path, EngineChoice::Exact, &Overrides::default())?;
    let results = Runner::new(sweep.clone())?.run()?;
    println!("{}", started.elapsed().as_secs_f64());
    drop(results);
    Ok(())
}
