//! Reads stacks, as a debugger gives them and as V8, Hermes and JavaScriptCore print them. Any text
//! is accepted.

use serde::Deserialize;
use sim_model::component::BundleFrame;

/// The file of code that ran through `eval` without a name, as lazy bundles do on the web.
pub const UNNAMED: &str = "<anonymous>";
const MOST_FRAMES: usize = 64;

/// The frames that have a position, innermost first, with columns counted from 0.
pub fn parse_stack(text: &str) -> Vec<BundleFrame> {
    text.lines().filter_map(parse_frame).collect()
}

/// The frames of code that a server delivered, which leaves out our own.
pub fn served_frames(text: &str) -> Vec<BundleFrame> {
    served(text.lines().filter_map(parse_frame))
}

fn served(frames: impl Iterator<Item = BundleFrame>) -> Vec<BundleFrame> {
    frames.filter(|frame| frame.file.starts_with("http")).take(MOST_FRAMES).collect()
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    call_frames: Vec<CallFrame>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    url: String,
    /// Lines and columns both count from 0.
    line_number: i64,
    column_number: i64,
}

impl StackTrace {
    pub(crate) fn has(&self, function: &str) -> bool {
        self.call_frames.iter().any(|frame| frame.function_name == function)
    }

    /// As [`served_frames`].
    pub fn into_frames(self) -> Vec<BundleFrame> {
        served(self.call_frames.into_iter().filter_map(|frame| {
            Some(BundleFrame {
                file: frame.url,
                line_number: u32::try_from(frame.line_number.checked_add(1)?).ok()?,
                column: u32::try_from(frame.column_number).ok()?,
                method_name: frame.function_name,
            })
        }))
    }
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
