//! `completions`: a shell's completion script for every subcommand and flag.

use clap::Command;
use clap_complete::Shell;

use crate::print;

pub fn run(shell: Shell, mut command: Command) {
    let name = command.get_name().to_owned();
    // Given a name with a hyphen, clap's script for Bash completes no subcommand's flags.
    let safe_name = if shell == Shell::Bash { name.replace('-', "_") } else { name.clone() };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, &safe_name, &mut script);
    let registration = |name: &str| format!("-o default {name}\n");
    let script = String::from_utf8_lossy(&script);
    print::line(script.replace(&registration(&safe_name), &registration(&name)));
}
