//! `status`: the server that other subcommands would find on this computer.

use clap::Args;
use sim_model::Result;

use crate::link::{Chosen, Place};
use crate::print;

#[derive(Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let Chosen { entry, notice } = Place::here().server()?;
    notice.iter().for_each(print::note);
    if options.json {
        print::json(&entry.summary());
    } else {
        let link = entry.address.sign_in_url();
        print::line(format_args!("agent-simulator is at {link} (process {})", entry.pid));
    }
    Ok(())
}
