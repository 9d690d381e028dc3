//! The scripts that run inside the app. Each is one self-contained statement with no imports,
//! built from `in-app/src/NAME/index.ts`.

macro_rules! script {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/dist/", $name, ".js"))
    };
}

/// Reads React's component tree. Running it again in the same app changes nothing.
pub const INSPECTOR: &str = script!("inspector");
