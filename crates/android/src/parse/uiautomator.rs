//! `uiautomator dump`. It is judged by its content alone: its status means nothing, and other
//! text may stand on both sides of the XML.

use memchr::memmem;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use sim_model::{
    Element, Error, Knowledge, NodeId, Result, Role, Tree, TreeBuilder, limits, too_large,
};

use super::view::{View, in_points};
use super::window::Window;

const END: &[u8] = b"</hierarchy>";

/// A dump holds the window in front alone, and only the part of each view that shows.
const KNOWLEDGE: Knowledge = Knowledge {
    identity: false,
    focus: true,
    alerts: true,
    keyboard: true,
    lists: true,
    inner_texts: true,
    clips_frames: true,
};

/// Why an answer holds no hierarchy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    /// The screen never stayed still for a second.
    NeverIdle,
    /// No window had the focus, as during a transition.
    NoWindow,
    /// The dump was cut short, usually because another automation client holds the device.
    Interrupted,
}

/// The XML within an answer.
pub fn hierarchy(answer: &[u8]) -> Result<&[u8], Absence> {
    let says = |words: &str| memmem::find(answer, words.as_bytes());
    match (says("<hierarchy"), memmem::rfind(answer, END)) {
        (Some(start), Some(end)) if start < end => Ok(&answer[start..end + END.len()]),
        _ if says("could not get idle state").is_some() => Err(Absence::NeverIdle),
        _ if says("null root node").is_some() => Err(Absence::NoWindow),
        (Some(_), None) if says("<node").is_none() => Err(Absence::NoWindow),
        _ => Err(Absence::Interrupted),
    }
}

/// The root spans `window`, turned as the dump says, since the dump may cover just a dialog.
pub fn tree(xml: &[u8], window: &Window) -> Result<Tree> {
    if xml.len() > limits::TREE_BYTES {
        return Err(too_large(limits::TREE_BYTES, "bytes"));
    }
    let scale = window.pixels_per_point();
    let mut builder = TreeBuilder::default();
    let root = builder.open(Element::new(Role::Application, window.screen().bounds()))?;
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) if tag.name().as_ref() == b"node" => {
                let mut view = View::read(&tag).map_err(malformed)?;
                if builder[root].label.is_none() {
                    builder[root].label = view.package.take();
                }
                builder.open(view.into_element(scale))?;
            }
            Event::Start(tag) => {
                if let Some(rotation) = rotation(&tag) {
                    builder[root].frame = Window { rotation, ..*window }.screen().bounds();
                }
            }
            Event::End(tag) if tag.name().as_ref() == b"node" => builder.close(),
            Event::Eof => break,
            _ => {}
        }
    }
    // The dump holds the app's window only, yet the keyboard takes the touches beneath it.
    if let Some(frame) = window.keyboard {
        builder.leaf(Element::new(Role::Keyboard, in_points(frame, scale)))?;
    }
    let mut tree = builder.finish();
    tree.knows = KNOWLEDGE;
    lift_roles(&mut tree);
    name_controls_by_content(&mut tree);
    Ok(tree)
}

fn rotation(tag: &BytesStart) -> Option<u8> {
    str::from_utf8(&tag.try_get_attribute("rotation").ok()??.value).ok()?.parse().ok()
}

/// Compose states a pressable's role as an empty last child that takes no taps itself.
fn lift_roles(tree: &mut Tree) {
    for id in tree.ids() {
        let Some(last) = tree.children(id).last() else { continue };
        let marker = &tree[last];
        let is_marker = marker.is_control()
            && !marker.clickable
            && !marker.is_text_input()
            && (&marker.label, &marker.id, marker.checked) == (&None, &None, None);
        if is_marker && tree[id].role == Role::Pressable {
            tree[id].role = std::mem::replace(&mut tree[last].role, Role::Group);
        }
    }
}

/// Compose and classic layouts leave a pressable's text in its children. Screen readers join
/// that text into its name, and so does iOS.
fn name_controls_by_content(tree: &mut Tree) {
    for id in tree.ids() {
        let element = &tree[id];
        if element.label.is_none() && element.is_control() && !element.is_text_input() {
            tree[id].label = content(tree, id);
        }
    }
}

fn content(tree: &Tree, control: NodeId) -> Option<String> {
    let mut words = Vec::new();
    for inner in tree.descendants(control).map(|id| &tree[id]) {
        if inner.is_control() || inner.scrollable {
            return None;
        }
        words.extend(inner.label.as_deref());
    }
    (!words.is_empty()).then(|| words.join(", "))
}

fn malformed(cause: quick_xml::Error) -> Error {
    Error::failed(
        format!("uiautomator's dump is not valid XML: {cause}"),
        "Try again; if it persists, take a screenshot and act by coordinates.",
    )
}
