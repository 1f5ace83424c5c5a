//! `oddsmith serve`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::options::{Play, Verbosity};
use super::{Exit, output};
use crate::error::Result;
use crate::serve::Server;
use crate::workbench::Subject;

/// Open the live workbench: move a slider, and watch the odds move
///
/// The page follows the sweep and its rules as you save them, and never writes to them. Only this
/// machine can reach it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  oddsmith serve sweeps/disruption.toml\n  oddsmith serve barrier fight")]
pub struct Args {
    /// A sweep file; or rules that have none, as a .rules file or a bundled set
    #[arg(value_name = "SWEEP|RULES")]
    path: PathBuf,
    /// A contest of the rules; the default is their first
    contest: Option<String>,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 6336)]
    port: u16,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: Args) -> Result<Exit> {
    let subject = Subject { path: args.path.clone(), contest: args.contest, overrides: args.play.start()? };
    let server = Server::open(subject, args.port)?;
    let address = server.address();
    if args.verbosity.json {
        output::print(format_args!("{}\n", serde_json::json!({ "address": address })))?;
    } else {
        output::print(format_args!("{address}\n"))?;
    }
    args.verbosity
        .say(format_args!("The workbench for {} is at that address. Ctrl-C ends it.", args.path.display()));
    if !args.no_open && std::io::stdout().is_terminal() {
        open_browser(address);
    }
    server.serve().map(|()| Exit::Fine)
}

/// Where this fails, the address is on the screen to be opened by hand.
fn open_browser(address: String) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    std::thread::spawn(move || {
        Command::new(opener)
            .arg(address)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
    });
}
