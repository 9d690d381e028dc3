//! Finds the row or card that each item is in, and the texts that tell it from its like.
//!
//! A row is a container with a sibling of the same shape, or a list cell that React names. Items in
//! neither are grouped into bands, by height on the screen.

use std::collections::HashMap;

use super::{Item, Observation, Part};
use crate::matching::{is_worded, normalise};
use crate::{NodeId, Point, Rect};

/// A row is known by its first texts.
const MOST_TEXTS: usize = 12;
/// Lone texts or controls of one size are a list from this many on.
const FEWEST_LEAVES: usize = 3;
/// How far above a band of buttons its card's title is looked for.
const BANDS_TO_A_CARD: usize = 4;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Rows {
    all: Vec<Row>,
    /// By item: its innermost row.
    of_item: Vec<Option<usize>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Row {
    /// Its container, if it has one.
    pub node: Option<NodeId>,
    /// It has look-alikes, as the rows of a list do.
    pub is_repeated: bool,
    /// React names its item, and that is no other row's in its list.
    pub is_cell: bool,
    pub position: Point,
    /// Its items, in reading order.
    pub members: Vec<usize>,
    pub texts: Vec<String>,
    /// The texts that its peers lack; words before numbers, and plain text before controls' labels.
    pub names: Vec<Name>,
    /// How far its list scrolls or, where that is unknown, how many rows it has.
    pub list_length: i64,
    /// Rows of one list, or children of one container, are peers.
    peers: Option<NodeId>,
    outer: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Name {
    pub text: String,
    /// Peers have the same words, so its digits say which row this is: "Order 18", not "Count: 3".
    pub is_numbered: bool,
    pub is_plain: bool,
}

/// What a subtree holds: a bit for each role, and the number of items.
#[derive(Clone, Copy, Default)]
struct Content {
    roles: u32,
    items: usize,
}

impl Rows {
    pub fn of(seen: &Observation) -> Self {
        let mut rows = Self { all: Vec::new(), of_item: vec![None; seen.items.len()] };
        rows.add_containers(seen);
        let first_band = rows.all.len();
        rows.add_bands(seen);
        rows.name(seen);
        rows.join_cards(first_band);
        rows.measure_lists(seen);
        rows
    }

    fn add(&mut self, seen: &Observation, first: NodeId, row: (Option<NodeId>, Option<usize>)) {
        let (node, outer) = row;
        self.all.push(Row {
            node,
            is_repeated: node.is_some(),
            position: seen.placement(first).position,
            members: Vec::new(),
            texts: Vec::new(),
            names: Vec::new(),
            list_length: 0,
            is_cell: false,
            peers: node.map_or(seen.placement(first).list, |node| seen.tree.parent(node)),
            outer,
        });
    }

    fn add_containers(&mut self, seen: &Observation) {
        let is_repeated = repeated_containers(seen);
        let mut innermost: Vec<Option<usize>> = vec![None; seen.tree.len()];
        for (node, element) in seen.tree.iter() {
            let parent = seen.tree.parent(node).filter(|it| !seen.tree[*it].scrollable);
            let outer = parent.and_then(|it| innermost[it.index()]).filter(|_| !element.modal);
            innermost[node.index()] = outer;
            if is_repeated[node.index()] {
                innermost[node.index()] = Some(self.all.len());
                self.add(seen, node, (Some(node), outer));
            }
        }
        for (index, item) in seen.items.iter().enumerate() {
            self.of_item[index] = innermost[item.node.index()];
            let mut next = self.of_item[index];
            while let Some(row) = next {
                self.all[row].members.push(index);
                next = self.all[row].outer;
            }
        }
    }

    fn add_bands(&mut self, seen: &Observation) {
        let (first_band, mut last) = (self.all.len(), None::<(Rect, &Item)>);
        for (index, item) in seen.items.iter().enumerate() {
            let (element, list) = (seen.element(item), seen.placement(item.node).list);
            let is_container =
                element.scrollable || element.frame.height > seen.screen.size.height / 2.0;
            if self.of_item[index].is_some() || !counts(item) || is_container {
                continue;
            }
            let joined = last.filter(|(span, other)| {
                let is_beside = match (&element.list_cell, &seen.element(other).list_cell) {
                    (None, None) => (span.y..span.bottom()).contains(&element.frame.centre().y),
                    (own, other) => own == other,
                };
                is_beside && seen.placement(other.node).list == list
            });
            if joined.is_none() {
                self.add(seen, item.node, (None, None));
            }
            last = Some((joined.map_or(element.frame, |it| it.0.union(&element.frame)), item));
            let band = self.all.len() - 1;
            self.all[band].members.push(index);
            self.of_item[index] = Some(band);
        }
        let shape = |band: &Row| {
            let items = band.members.iter().map(|index| &seen.items[*index]);
            let roles = items.clone().fold(0, |roles, item| roles | role_bit(item));
            let is_row = items.clone().any(|item| item.role.is_control()) && items.count() > 1;
            is_row.then_some((band.peers, roles))
        };
        let shapes = tally(self.all[first_band..].iter().filter_map(shape));
        // A row of a picture and an icon has nothing in the tree but its button.
        let lone = |band: &Row| match band.members[..] {
            [only] => Some(&seen.items[only])
                .filter(|it| it.role.is_control())
                .map(|it| (band.peers, it.role, &it.label, &it.icon, &it.id)),
            _ => None,
        };
        let lones = tally(self.all[first_band..].iter().filter_map(lone));
        for band in &mut self.all[first_band..] {
            let is_cell = seen.element(&seen.items[band.members[0]]).list_cell.is_some();
            band.is_repeated = is_cell
                || shape(band).is_some_and(|shape| shapes[&shape] > 1)
                || lone(band).is_some_and(|lone| lones[&lone] >= FEWEST_LEAVES);
        }
    }

    fn name(&mut self, seen: &Observation) {
        let texts: Vec<_> = self.all.iter().map(|row| texts_of(seen, row)).collect();
        let each = || {
            self.all
                .iter()
                .zip(&texts)
                .flat_map(|(row, texts)| texts.iter().map(|(text, _)| (row.peers, text.as_str())))
        };
        let counts = tally(each());
        let wordings = tally(each().map(|(peers, text)| (peers, without_digits(text))));
        for (row, texts) in self.all.iter_mut().zip(&texts) {
            let own = texts.iter().filter(|(text, _)| counts[&(row.peers, text.as_str())] == 1);
            let names = own.map(|(text, is_plain)| Name {
                text: text.clone(),
                is_numbered: wordings[&(row.peers, without_digits(text))] > 1,
                is_plain: *is_plain,
            });
            row.names = names.collect();
            row.names.sort_by_key(|name| (!is_worded(&name.text), !name.is_plain));
            row.texts = texts.iter().map(|(text, _)| text.clone()).collect();
        }
    }

    fn measure_lists(&mut self, seen: &Observation) {
        let counts = tally(self.all.iter().filter(|row| row.is_repeated).map(|row| row.peers));
        let cell = |row: &Row| {
            let first = seen.element(&seen.items[*row.members.first()?]);
            Some((row.peers, first.list_cell.as_ref()?.id))
        };
        let cells = tally(self.all.iter().filter_map(cell));
        for row in self.all.iter_mut().filter(|row| row.is_repeated) {
            row.is_cell = cell(row).is_some_and(|cell| cells[&cell] == 1);
            let list = row.members.first().and_then(|it| seen.placement(seen.items[*it].node).list);
            let range = list.and_then(|list| seen.tree[list].scrolling).map(|it| it.range);
            row.list_length = range.map_or(counts[&row.peers] as i64, |it| (it.x + it.y) as i64);
        }
    }

    /// In a flat tree, a card's buttons are a band without a name, under the band with its title.
    fn join_cards(&mut self, first_band: usize) {
        for band in first_band..self.all.len() {
            let row = &self.all[band];
            if row.names.is_empty() && !row.texts.is_empty() {
                let mut above = (first_band..band).rev().take(BANDS_TO_A_CARD);
                let is_title = |other: &usize| {
                    let other = &self.all[*other];
                    other.peers == row.peers && other.names.iter().any(|it| is_worded(&it.text))
                };
                self.all[band].outer = above.find(is_title);
            }
        }
    }
}

fn counts(item: &Item) -> bool {
    item.part == Part::App && !item.is_wrapper
}

fn role_bit(item: &Item) -> u32 {
    1 << item.role as u32
}

/// By node.
fn repeated_containers(seen: &Observation) -> Vec<bool> {
    let mut contents = vec![Content::default(); seen.tree.len()];
    for item in seen.items.iter().filter(|item| counts(item)) {
        contents[item.node.index()] = Content { roles: role_bit(item), items: 1 };
    }
    for node in seen.tree.ids().rev() {
        if let Some(parent) = seen.tree.parent(node) {
            let inner = contents[node.index()];
            contents[parent.index()].roles |= inner.roles;
            contents[parent.index()].items += inner.items;
        }
    }
    // Rows have one width, and the cards of a carousel one height.
    let shapes = |node: NodeId| {
        let (element, content) = (&seen.tree[node], contents[node.index()]);
        let [width, height] =
            [element.frame.width, element.frame.height].map(|it| it.round() as i64);
        let is_wide = element.frame.width >= seen.screen.size.width * 0.8;
        let sizes = match content.items {
            _ if element.scrollable || element.frame.height >= seen.screen.size.height => [None; 2],
            0 => [None; 2],
            1 => [is_wide.then_some((width, height)), None],
            _ => [Some((width, 0)), Some((0, height))],
        };
        let parent = seen.tree.parent(node);
        sizes.into_iter().flatten().map(move |size| (parent, content.roles, size))
    };
    let counts = tally(seen.tree.ids().flat_map(shapes));
    let is_repeated = |node: NodeId| {
        let fewest = if contents[node.index()].items == 1 { FEWEST_LEAVES } else { 2 };
        shapes(node).any(|shape| counts[&shape] >= fewest)
    };
    seen.tree.ids().map(is_repeated).collect()
}

/// Each with whether it is plain text, or at least what a whole row says, rather than a button's.
fn texts_of(seen: &Observation, row: &Row) -> Vec<(String, bool)> {
    let mut texts: Vec<(String, bool)> = Vec::new();
    for item in row.members.iter().map(|index| &seen.items[*index]) {
        let is_plain = !item.role.is_control() || Some(item.node) == row.node;
        for part in item.label.iter().flat_map(|label| label.split(", ")).map(normalise) {
            if texts.len() == MOST_TEXTS {
                return texts;
            }
            if texts.iter().all(|(other, _)| *other != part) {
                texts.push((part.into_owned(), is_plain));
            }
        }
    }
    texts
}

fn tally<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

pub(super) fn without_digits(text: &str) -> String {
    text.replace(char::is_numeric, "")
}

impl Observation {
    /// Innermost first.
    pub(super) fn rows_around(&self, item: &Item) -> impl Iterator<Item = &Row> {
        let row = |index: Option<usize>| Some(&self.rows.all[index?]);
        std::iter::successors(row(self.rows.of_item[self.index_of(item)]), move |it| row(it.outer))
    }

    /// The rows of its list, itself among them.
    pub(super) fn peers_of<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        self.rows.all.iter().filter(|other| other.peers == row.peers)
    }

    /// The other items of its innermost row.
    pub fn row_mates<'a>(&'a self, item: &'a Item) -> impl Iterator<Item = &'a Item> {
        let members = self.rows_around(item).take(1).flat_map(|row| &row.members);
        members.map(|index| &self.items[*index]).filter(move |other| other.node != item.node)
    }

    /// Whether its label begins with the title of its row.
    pub fn names_its_row(&self, item: &Item) -> bool {
        let title = self.rows_around(item).find_map(|row| row.names.first());
        let label = item.label.as_deref().map(normalise);
        title.zip(label).is_some_and(|(title, label)| label.split(", ").any(|it| it == title.text))
    }

    /// The first words of its row, which other rows may have too.
    pub fn row_title<'a>(&'a self, item: &'a Item) -> Option<&'a str> {
        self.row_mates(item)
            .filter(|mate| !mate.role.is_control())
            .find_map(|it| it.label.as_deref())
    }

    /// The texts of its row or card that tell it from its namesakes, the most telling first.
    pub fn row_names(&self, item: &Item) -> Vec<&str> {
        let own = item.label.as_deref().map(normalise);
        let names = self.rows_around(item).flat_map(|row| &row.names);
        let mut names: Vec<_> = names.filter(|it| Some(&*it.text) != own.as_deref()).collect();
        names.sort_by_key(|name| (!is_worded(&name.text), !name.is_plain));
        names.into_iter().map(|name| name.text.as_str()).collect()
    }
}
