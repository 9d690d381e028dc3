//! The user's code behind an account's stacks. A file that has changed since gives no names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use sim_model::component::Source;
use sim_model::explanation::Named;

use super::protocol::ComponentTally;
use crate::Workspace;
use crate::located::{ANONYMOUS, LocatedReply};
use crate::source::syntax::{declaration, tag_at};

pub struct Code<'a> {
    pub reply: &'a LocatedReply,
    workspace: &'a Workspace,
    files: RefCell<HashMap<String, Rc<[String]>>>,
}

impl<'a> Code<'a> {
    pub fn new(reply: &'a LocatedReply, workspace: &'a Workspace) -> Self {
        Self { reply, workspace, files: RefCell::default() }
    }

    /// The nearest place in a stack that is the user's.
    pub fn site(&self, stack: Option<usize>) -> Option<&'a Source> {
        self.reply.own_call_site(stack)
    }

    /// Those of the place's file.
    pub fn lines(&self, place: &Source) -> Rc<[String]> {
        if place.stale {
            return Rc::default();
        }
        let read = || self.workspace.lines(&place.file_name).unwrap_or_default().into();
        self.files.borrow_mut().entry(place.file_name.clone()).or_insert_with(read).clone()
    }

    /// The name in the user's tag.
    pub fn tag(&self, stack: Option<usize>) -> Option<String> {
        let site = self.site(stack)?;
        tag_at(&self.lines(site), site.line0_based, site.column0_based)
    }

    /// A context's name, else that in its provider's tag.
    pub fn context(&self, name: &str, provider: Option<usize>) -> String {
        let tag = || Some(self.tag(provider)?.trim_end_matches(".Provider").to_owned());
        Some(name.to_owned()).filter(|it| !it.is_empty()).or_else(tag).unwrap_or_default()
    }

    /// `None` for a library's. Where React records no stacks, any may be the user's.
    pub fn component(&self, tally: &ComponentTally) -> Option<Named> {
        let name = match tally.name.as_str() {
            ANONYMOUS => self.tag(tally.stack).unwrap_or_else(|| tally.name.clone()),
            name => plain_name(name).to_owned(),
        };
        if !self.reply.records_stacks {
            return Some(Named { name, source: None });
        }
        let Some(rendered) = tally.rendered else {
            // It made no element and holds no state, so only a declaration could show whose it is.
            return self
                .declared(&name, self.site(tally.stack)?, u32::MAX)
                .map(|source| Named { name, source: Some(source) });
        };
        let inside =
            self.reply.sources.get(&rendered)?.function.as_ref().filter(|it| !it.library)?;
        let source = self.declared(&name, inside, inside.line0_based).unwrap_or(inside.clone());
        Some(Named { name, source: Some(source) })
    }

    /// In the file of `place`, at or above a line.
    fn declared(&self, name: &str, place: &Source, line: u32) -> Option<Source> {
        let (line0_based, column0_based) = declaration(&self.lines(place), name, line)?;
        Some(Source { line0_based, column0_based, ..place.clone() })
    }
}

/// Expo Router adds a screen's file to its name, in brackets.
pub fn plain_name(name: &str) -> &str {
    name.split_once("(./").map_or(name, |(own, _)| own)
}
