//! iOS simulators. `simctl` finds and configures them; each other capability goes through
//! `idb_companion` where it can, else through `axe`. Nothing here needs Simulator.app's window.

mod axe;
mod backend;
mod checks;
mod host;
mod idb;
mod layout;
mod monitor;
mod routes;
mod simctl;
mod simulator;

pub use backend::IosBackend;

const INSTALL_XCODE: &str =
    "Install Xcode, then run `sudo xcode-select --switch /Applications/Xcode.app`.";
const INSTALL_AXE: &str = "brew install cameroncooke/axe/axe";
const UPGRADE_AXE: &str = "brew upgrade cameroncooke/axe/axe";
/// Homebrew trusts only the formula that is named, so it refuses `idb`, which depends on this one.
const INSTALL_IDB: &str = "brew install facebook/fb/idb-companion";
const UPGRADE_IDB: &str = "brew upgrade facebook/fb/idb-companion";
const TRY_DOCTOR: &str = "Try again; if it persists, run `agent-simulator doctor`.";

fn no_back_button() -> sim_model::Error {
    sim_model::Error::unsupported("iOS has no back button", "Tap the app's own back control.")
}
