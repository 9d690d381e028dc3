//! Reads stack text as V8, Hermes and JavaScriptCore print it. Any text is accepted.

use sim_model::component::BundleFrame;

/// The file of code that ran through `eval` without a name, as lazy bundles do on the web.
pub const UNNAMED: &str = "<anonymous>";

/// The frames that have a position, innermost first, with columns counted from 0.
pub fn parse_stack(text: &str) -> Vec<BundleFrame> {
    text.lines().filter_map(parse_frame).collect()
}

fn parse_frame(line: &str) -> Option<BundleFrame> {
    let (name, place) = split(line.trim())?;
    // The position of an `eval` call comes first, and the position inside its code last.
    let place = if place.starts_with("eval at ") { place.rsplit_once("), ")?.1 } else { place };
    // Hermes's bytecode offsets are not columns.
    if place.starts_with("address at ") {
        return None;
    }
    let (rest, column) = place.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let frame = BundleFrame {
        file: file.to_owned(),
        line_number: line.parse().ok()?,
        column: column.parse::<u32>().ok()?.checked_sub(1)?,
        method_name: name.to_owned(),
    };
    (!file.is_empty() && frame.line_number > 0).then_some(frame)
}

/// A URL may hold brackets and `@`, as `app/(tabs)` and `@scope` do, but never a space.
fn split(line: &str) -> Option<(&str, &str)> {
    let Some(frame) = line.strip_prefix("at ") else {
        return line.split_once('@').filter(|(_, place)| !place.contains(' '));
    };
    let Some(bracketed) = frame.strip_suffix(')') else {
        return Some(("", frame.strip_prefix("async ").unwrap_or(frame)));
    };
    let opening = bracketed.find(" (eval at ").or_else(|| bracketed.rfind(" ("))?;
    Some((&bracketed[..opening], &bracketed[opening + 2..]))
}
