//! An app's reply, with the source of each stack in it.

use std::collections::{BTreeSet, HashMap};

use sim_model::component::Source;

use crate::Workspace;
use crate::explain::protocol::Account;
use crate::protocol::{Owner, Row, Sheet, Usage};
use crate::source::syntax::tag_at;

/// What the inspector calls a component that has no name.
pub const ANONYMOUS: &str = "Anonymous";
const UNRECORDED: &str = "React recorded no call site for some elements, as happens past 10,000 \
                          in one render. Their owners' lines still hold.";

/// Where one stack leads.
#[derive(Debug, Default)]
pub struct StackSources {
    /// The JSX: the first frame in the user's code, else the first.
    pub call_site: Option<Source>,
    /// The last frame, which is in the function of the component that was rendering.
    pub function: Option<Source>,
    /// How many frames lie above the first of the user's.
    pub library_frames: usize,
}

#[derive(Debug, Default)]
pub struct LocatedReply {
    pub sheets: Vec<Sheet>,
    pub rows: Vec<Row>,
    pub owners: Vec<Owner>,
    pub usage: Usage,
    pub route: Option<String>,
    pub account: Option<Account>,
    /// By the device's clock, in milliseconds: when the run began, and how long before the reply.
    pub started: f64,
    pub age: f64,
    pub records_stacks: bool,
    pub sources: HashMap<usize, StackSources>,
    /// Why lines are missing.
    pub notes: BTreeSet<String>,
    /// Asking again later may find more lines.
    pub may_improve: bool,
}

impl LocatedReply {
    pub fn call_site(&self, stack: Option<usize>) -> Option<&Source> {
        self.sources.get(&stack?)?.call_site.as_ref()
    }

    /// Why any of these stacks has no line.
    pub fn notes_on(&self, mut stacks: impl Iterator<Item = Option<usize>>) -> Vec<String> {
        if self.notes.is_empty() && stacks.any(|stack| stack.is_none()) {
            return vec![UNRECORDED.into()];
        }
        self.notes.iter().cloned().collect()
    }

    pub fn own_call_site(&self, stack: Option<usize>) -> Option<&Source> {
        self.call_site(stack).filter(|source| !source.library)
    }

    /// Where the user's code writes an element's text, icon or handler, unless that is its nearest
    /// JSX. `chain` is the id and stack of the element, and then of each owner.
    pub fn used_at(&self, chain: &[(u32, Option<usize>)], usage: &Usage) -> Option<Source> {
        let position = |id: u32| chain.iter().position(|(owner, _)| *owner == id);
        let supplier = usage.supplier.and_then(position).unwrap_or(0);
        let is_library =
            |(_, stack): &(u32, _)| self.call_site(*stack).is_some_and(|it| it.library);
        // A screen's own content is not its navigator's, so only libraries may lie between.
        let declared = usage.declarations.iter().find_map(|(owner, stack)| {
            let between = chain.get(supplier..position(*owner)?).unwrap_or_default();
            self.own_call_site(Some(*stack)).filter(|_| between.iter().all(is_library))
        });
        let own = |(_, stack): &(u32, _)| self.own_call_site(*stack);
        let used_at = declared.or_else(|| chain.get(..=supplier)?.iter().rev().find_map(own))?;
        let nearest = chain.iter().find_map(own)?;
        let is_nearest =
            (&used_at.file_name, used_at.line0_based) == (&nearest.file_name, nearest.line0_based);
        (!is_nearest).then(|| used_at.clone())
    }

    /// A component such as `memo(() => …)` has no name while it runs, so it takes that of its tag.
    pub fn with_names_from_tags(mut self, workspace: &Workspace) -> Self {
        let rows = self.rows.iter_mut().map(|row| (&mut row.name, row.stack));
        let owners = self.owners.iter_mut().map(|owner| (&mut owner.name, owner.stack));
        let mut files = HashMap::new();
        for (name, stack) in rows.chain(owners).filter(|(name, _)| name.as_str() == ANONYMOUS) {
            let site = stack.and_then(|stack| self.sources.get(&stack)?.call_site.as_ref());
            let Some(site) = site.filter(|site| !site.library && !site.stale) else { continue };
            let read = || workspace.lines(&site.file_name).unwrap_or_default();
            let lines = files.entry(&site.file_name).or_insert_with(read);
            if let Some(tag) = tag_at(lines, site.line0_based, site.column0_based) {
                *name = tag;
            }
        }
        self
    }
}
