//! Gives accessibility elements their component and line. A doubtful element gets nothing.
//!
//! The two trees are read at slightly different moments, and may not be of the same app. So a
//! frame alone never outweighs words or an id, and counts only once some of those have matched.

use std::collections::HashMap;

use sim_model::component::Origin;
use sim_model::{Element, NodeId, Point, Rect, Tree};

use super::hosts::Hosts;
use super::moved;
use crate::app::Answer;
use crate::protocol::{Role, Row};

/// Layout is rounded to pixels on one side and not on the other.
const TOLERANCE: f64 = 1.5;
/// Fewer matches by words or id than this could be another app's coincidence.
const CONVINCING: usize = 3;
const MOST_OWNERS: usize = 256;

pub struct Join {
    origins: Vec<(NodeId, Origin)>,
    /// How many elements matched by their words or id.
    pub evidence: usize,
    /// Enough matched to say that this app is the one on the screen.
    pub is_convincing: bool,
    /// From the app's frames to the screen's, if all that has a name agrees on it.
    pub offset: Option<Point>,
}

impl Join {
    pub fn of(tree: &Tree, answer: &Answer) -> Self {
        let hosts = Hosts::of(&answer.rows);
        let offset = common_offset(tree, &hosts);
        let back = offset.map(|it| Point { x: -it.x, y: -it.y }).unwrap_or_default();
        let by_id: HashMap<u32, &Row> = answer.rows.iter().map(|row| (row.id, row)).collect();
        let (mut origins, mut evidence, mut named) = (Vec::new(), 0, 0);
        for (id, element) in
            tree.iter().filter(|(_, element)| element.role != sim_model::Role::Application)
        {
            named += usize::from(element.id.is_some() || element.label.is_some());
            let Some((host, fit)) = best_host(&hosts, element, moved(element.frame, back)) else {
                continue;
            };
            evidence += usize::from(fit > Fit::Frame);
            let is_leaf = tree.children(id).next().is_none();
            let text = is_leaf.then(|| hidden_text(&hosts, host, element)).flatten();
            origins.push((id, origin(answer, &by_id, &answer.rows[host], text)));
        }
        Self { origins, evidence, is_convincing: evidence >= named.clamp(1, CONVINCING), offset }
    }

    pub fn apply(self, tree: &mut Tree) {
        if self.evidence > 0 {
            self.origins.into_iter().for_each(|(id, origin)| tree[id].origin = Some(origin));
        }
    }
}

/// From the weakest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Frame,
    /// The frames differ, as when one is of the glyphs, or is clipped to the screen.
    Words,
    FrameAndWords,
    TestId,
}

fn best_host(hosts: &Hosts, element: &Element, frame: Rect) -> Option<(usize, Fit)> {
    if let Some(host) = element.id.as_ref().and_then(|id| hosts.only_with_test_id(id))
        && hosts.frame(host).intersection(&frame).is_some()
    {
        return Some((host, Fit::TestId));
    }
    let near = hosts.at(frame.centre()).into_iter();
    let fits: Vec<_> = near.filter_map(|it| Some((it, fit(hosts, it, element, frame)?))).collect();
    let best = fits.iter().map(|(_, fit)| *fit).max()?;
    let tied: Vec<usize> = fits.iter().filter(|it| it.1 == best).map(|it| it.0).collect();
    // Wrappers of one view are as good as each other. Two views in one place are a doubt.
    if !tied.windows(2).all(|pair| hosts.holds(pair[0], pair[1])) {
        return None;
    }
    let is_alike = |host: &&usize| {
        let row = &hosts.rows[**host];
        if element.is_control() { row.role == Role::Control } else { row.text.is_some() }
    };
    tied.iter().rfind(is_alike).or(tied.first()).map(|host| (*host, best))
}

fn fit(hosts: &Hosts, host: usize, element: &Element, frame: Rect) -> Option<Fit> {
    let row = &hosts.rows[host];
    let same_frame = hosts.frame(host).is_near(&frame, TOLERANCE);
    if let (Some(ours), Some(theirs)) = (&element.id, &row.test_id) {
        return (ours == theirs && same_frame).then_some(Fit::TestId);
    }
    let label = plain(element.label.as_deref().unwrap_or_default());
    let could_be_it = same_frame
        || row.text.is_some()
        || row.label.is_some()
        || (row.role == Role::Control && element.is_control());
    if label.is_empty() || !could_be_it {
        return same_frame.then_some(Fit::Frame);
    }
    let words = [plain(row.label.as_deref().unwrap_or_default()), plain(&hosts.drawn_text(host))];
    if words.iter().any(|words| agree(&label, words)) {
        return Some(if same_frame { Fit::FrameAndWords } else { Fit::Words });
    }
    // A span is part of its paragraph, and iOS adds inner labels to a control's text.
    let overlaps = |words: &String| label.contains(words.as_str()) || words.contains(&label);
    let mut said = words.iter().filter(|words| !words.is_empty()).peekable();
    let is_compatible = said.peek().is_none() || (element.is_control() && said.any(overlaps));
    (same_frame && is_compatible).then_some(Fit::Frame)
}

/// The inspector cuts long text short.
fn agree(label: &str, words: &str) -> bool {
    const LONG: usize = 150;
    label == words || (words.len() >= LONG && label.starts_with(words))
}

/// Without what platforms add or change: case, spacing, and the commas between joined labels.
fn plain(text: &str) -> String {
    let kept = text.chars().filter(|it| !it.is_whitespace() && *it != ',');
    kept.flat_map(char::to_lowercase).collect()
}

fn hidden_text(hosts: &Hosts, host: usize, element: &Element) -> Option<String> {
    if element.is_text_input() || element.secure || element.scrollable {
        return None;
    }
    let text = hosts.drawn_text(host);
    let label = element.label.as_deref().unwrap_or_default();
    (!plain(label).contains(&plain(&text))).then_some(text)
}

fn common_offset(tree: &Tree, hosts: &Hosts) -> Option<Point> {
    let offsets = tree.iter().filter_map(|(_, element)| {
        let by_id = element.id.as_ref().and_then(|id| hosts.only_with_test_id(id));
        let host = by_id.or_else(|| hosts.only_with_words(element.label.as_ref()?))?;
        let (ours, theirs) = (element.frame, hosts.frame(host));
        let offset = Point { x: ours.x - theirs.x, y: ours.y - theirs.y };
        moved(theirs, offset).is_near(&ours, TOLERANCE).then_some(offset)
    });
    let offsets: Vec<Point> = offsets.collect();
    let is_near = |a: &Point, b: &Point| (a.x - b.x).abs().max((a.y - b.y).abs()) <= TOLERANCE;
    let first = *offsets.first().filter(|_| offsets.len() > 1)?;
    let agreed = offsets.iter().all(|offset| is_near(offset, &first)).then_some(first)?;
    Some(if is_near(&agreed, &Point::default()) { Point::default() } else { agreed })
}

/// The nearest of the host and its owners that the user's own JSX made.
fn origin(answer: &Answer, by_id: &HashMap<u32, &Row>, host: &Row, text: Option<String>) -> Origin {
    let owner = |row: &&Row| by_id.get(&row.owner_id?).copied();
    let chain = || std::iter::successors(Some(host), owner).take(MOST_OWNERS);
    let own = chain().find_map(|row| Some((row, answer.own_call_site(row.stack)?)));
    let supplier = host.supplier_id.and_then(|id| chain().position(|row| row.id == id));
    let passed_through = chain().take(supplier.map_or(0, |index| index + 1));
    let row = own.map(|(row, _)| row).or_else(|| owner(&host)).unwrap_or(host);
    Origin {
        component_id: row.id,
        component_name: row.name.clone(),
        source: own.map(|(_, source)| source.clone()),
        used_at: answer.used_at(passed_through.map(|row| row.stack)),
        text,
    }
}
