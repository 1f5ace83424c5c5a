//! `oddsmith completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};
use crate::error::Result;

/// Print a script with which a shell completes commands and options
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  oddsmith completions bash > ~/.local/share/bash-completion/completions/oddsmith"
)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "oddsmith", &mut script);
    output::print(String::from_utf8_lossy(&script))?;
    Ok(Exit::Fine)
}
