//! A chain of owners, each with its call site and its definition.

use sim_model::Screen;
use sim_model::component::{Inspection, Source, StackEntry};

use crate::Workspace;
use crate::located::LocatedReply;
use crate::protocol::Owner;
use crate::source::syntax::declaration;

const STALE: &str = "A file changed after its lines were found, so those marked stale may have \
                     moved. Fast Refresh or a reload puts them right.";

pub fn of(reply: &LocatedReply, screen: Screen, workspace: &Workspace) -> Inspection {
    let entry = |owner: &Owner| StackEntry {
        component_id: owner.id,
        component_name: owner.name.clone(),
        source: reply.call_site(owner.stack).cloned(),
        definition: definition(reply, owner, workspace),
        frame: owner.frame.map(|frame| screen.ratio_rect(&frame)),
        props: Some(owner.props.clone()),
    };
    let stack: Vec<StackEntry> = reply.owners.iter().map(entry).collect();
    let mut notes = reply.notes_on(reply.owners.iter().take(1).map(|owner| owner.stack));
    if stack.iter().filter_map(|entry| entry.source.as_ref()).any(|source| source.stale) {
        notes.push(STALE.into());
    }
    let chain: Vec<_> = reply.owners.iter().map(|owner| (owner.id, owner.stack)).collect();
    let used_at = reply.used_at(&chain, &reply.usage);
    Inspection { frame: stack.iter().find_map(|entry| entry.frame), used_at, stack, notes }
}

/// The line that declares the component, or failing that a line of its body.
fn definition(reply: &LocatedReply, owner: &Owner, workspace: &Workspace) -> Option<Source> {
    let inside = reply.sources.get(&owner.rendered?)?.function.clone()?;
    let lines = workspace.lines(&inside.file_name).ok().filter(|_| !inside.stale);
    // Expo Router adds a screen's route to its name, in brackets.
    let name = owner.name.split('(').next().filter(|it| !it.is_empty()).unwrap_or(&owner.name);
    match lines.and_then(|lines| declaration(&lines, name, inside.line0_based)) {
        Some((line0_based, column0_based)) => Some(Source { line0_based, column0_based, ..inside }),
        None => Some(inside),
    }
}
