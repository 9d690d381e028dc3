//! Acts as whichever tool it is linked as; under its own name, it sets up and inspects a folder.

fn main() -> std::process::ExitCode {
    sim_stand_ins::main()
}
