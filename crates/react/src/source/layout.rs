//! Where each module lies in one build of a bundle. The bundle's text is not kept.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::files::is_library;

pub struct Module {
    /// Relative to the project, as a rule.
    pub name: String,
    pub first_line: u32,
    pub last_line: u32,
    /// Of its code, without the ids that Metro appends. Not taken for a library.
    digest: u64,
}

impl Module {
    pub fn has_code_of(&self, other: &Self) -> bool {
        self.digest == other.digest
            && self.last_line - self.first_line == other.last_line - other.first_line
    }
}

#[derive(Default)]
pub struct Layout {
    pub modules: Vec<Module>,
    by_name: HashMap<String, usize>,
    /// The line and column that V8 reports for each call that makes an element.
    element_calls: HashSet<(u32, u32)>,
}

impl Layout {
    /// `with_calls` is for lazy bundles, which are told apart by where they call JSX.
    pub fn of(bundle: &str, with_calls: bool) -> Self {
        let mut layout = Self::default();
        let mut open: Option<(u32, Vec<&str>)> = None;
        for (number, line) in (1..).zip(bundle.lines()) {
            if line.starts_with("__d(function") {
                open = Some((number, Vec::new()));
            } else if let Some(name) = closing_name(line)
                && let Some((first_line, code)) = open.take()
            {
                let mut hasher = DefaultHasher::new();
                if !is_library(&name) {
                    code.hash(&mut hasher);
                }
                layout.by_name.insert(name.clone(), layout.modules.len());
                let digest = hasher.finish();
                layout.modules.push(Module { name, first_line, last_line: number, digest });
            } else if let Some((_, code)) = &mut open {
                code.push(line);
                if with_calls {
                    layout.element_calls.extend(call_columns(line).map(|column| (number, column)));
                }
            }
        }
        layout
    }

    /// The index of the module that holds the line.
    pub fn module_at(&self, line: u32) -> Option<usize> {
        let index = self.modules.partition_point(|module| module.last_line < line);
        self.modules.get(index).filter(|module| module.first_line <= line).map(|_| index)
    }

    pub fn named(&self, name: &str) -> Option<&Module> {
        self.by_name.get(name).map(|index| &self.modules[*index])
    }

    pub fn makes_element_at(&self, line: u32, column: u32) -> bool {
        self.element_calls.contains(&(line, column))
    }
}

/// A development module ends with `},12,[3,4],"src/App.tsx");`.
fn closing_name(line: &str) -> Option<String> {
    let arguments = line.strip_prefix("},").filter(|rest| !rest.starts_with(' '))?;
    let arguments = arguments.strip_suffix(");")?;
    serde_json::from_str(&arguments[arguments.rfind(",\"")? + 1..]).ok()
}

fn call_columns(line: &str) -> impl Iterator<Item = u32> {
    const CALLS: [(&str, usize); 4] =
        [("jsx)(", 4), ("jsxs)(", 5), ("jsxDEV)(", 7), ("createElement(", 0)];
    let starts = CALLS.into_iter().flat_map(move |(call, reported)| {
        line.match_indices(call).map(move |(start, _)| start + reported)
    });
    starts.map(move |end| line[..end].encode_utf16().count() as u32)
}
