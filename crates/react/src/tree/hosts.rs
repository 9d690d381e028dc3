//! Indexes the drawn rows of a React tree, so that matching an element costs the same in any tree.

use std::collections::HashMap;

use sim_model::{Point, Rect};

use crate::protocol::{Role, Row};

const BAND_HEIGHT: f64 = 64.0;
/// A host that spans more bands is a container, and there are few of those.
const MOST_BANDS: i64 = 16;
const DRAWN_TEXT_BYTES: usize = 300;

pub struct Hosts<'a> {
    pub rows: &'a [Row],
    /// One past each row's last descendant.
    ends: Vec<usize>,
    bands: HashMap<i64, Vec<usize>>,
    tall: Vec<usize>,
    /// `None` where several hosts share the key.
    by_test_id: HashMap<&'a str, Option<usize>>,
    by_words: HashMap<&'a str, Option<usize>>,
}

impl<'a> Hosts<'a> {
    pub fn of(rows: &'a [Row]) -> Self {
        let mut ends: Vec<usize> = (1..=rows.len()).collect();
        for (index, row) in rows.iter().enumerate().rev() {
            if let Some(parent) = row.parent {
                ends[parent] = ends[parent].max(ends[index]);
            }
        }
        let (bands, tall, by_test_id, by_words) = Default::default();
        let mut hosts = Self { rows, ends, bands, tall, by_test_id, by_words };
        for (index, row) in rows.iter().enumerate() {
            if let (Role::Host | Role::Control, Some(frame)) = (row.role, row.frame) {
                hosts.add(index, frame);
            }
        }
        hosts
    }

    fn add(&mut self, index: usize, frame: Rect) {
        let (first, last) = (band(frame.y), band(frame.bottom()));
        if last.saturating_sub(first) > MOST_BANDS {
            self.tall.push(index);
        } else {
            (first..=last).for_each(|band| self.bands.entry(band).or_default().push(index));
        }
        let row = &self.rows[index];
        let words = row.label.as_ref().or(row.text.as_ref());
        for (map, key) in
            [(&mut self.by_test_id, row.test_id.as_ref()), (&mut self.by_words, words)]
        {
            if let Some(key) = key {
                map.entry(key).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
    }

    pub fn frame(&self, index: usize) -> Rect {
        self.rows[index].frame.unwrap_or_default()
    }

    /// In tree order.
    pub fn at(&self, point: Point) -> Vec<usize> {
        let near = self.bands.get(&band(point.y)).into_iter().flatten().chain(&self.tall);
        let mut found: Vec<_> =
            near.copied().filter(|it| self.frame(*it).contains(point)).collect();
        found.sort_unstable();
        found
    }

    pub fn only_with_test_id(&self, id: &str) -> Option<usize> {
        *self.by_test_id.get(id)?
    }

    pub fn only_with_words(&self, words: &str) -> Option<usize> {
        *self.by_words.get(words)?
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..self.ends[outer]).contains(&inner)
    }

    /// The host's text, or that of the hosts inside it. Icon fonts' glyphs are not text.
    pub fn drawn_text(&self, host: usize) -> String {
        let is_glyph = |it: char| matches!(it, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
        let (mut drawn, mut index) = (String::new(), host);
        while index < self.ends[host] && drawn.len() < DRAWN_TEXT_BYTES {
            let row = &self.rows[index];
            let Some(text) = row.text.as_ref().filter(|_| row.role != Role::Decoration) else {
                index += 1;
                continue;
            };
            drawn.extend(text.chars().filter(|it| !is_glyph(*it)).chain([' ']));
            index = self.ends[index];
        }
        drawn.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn band(y: f64) -> i64 {
    (y / BAND_HEIGHT).floor() as i64
}
