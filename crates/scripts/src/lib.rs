//! The scripts that run inside the app, or beside it. Each is one self-contained statement with no imports,
//! built from `in-app/src/NAME/index.ts`.

macro_rules! script {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/dist/", $name, ".js"))
    };
}

/// Reads React's component tree. Running it again in the same app changes nothing.
pub const INSPECTOR: &str = script!("inspector");

/// Watches a web page's timers, requests and motion. It must run before the page's own scripts.
pub const ACTIVITY: &str = script!("activity");

/// Reads a web page's accessibility tree.
pub const ACCESSIBILITY: &str = script!("accessibility");

/// Asks the app's Expo CLI, in Node, whether it would replace an Android device's Expo Go.
pub const EXPO_GO: &str = script!("expo-go");
