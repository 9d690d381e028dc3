//! A chain of owners, each with its call site and its definition.

use sim_model::component::{Inspection, Source, StackEntry};

use super::Placement;
use crate::Workspace;
use crate::app::Answer;
use crate::protocol::Owner;
use crate::source::syntax::declaration;

const STALE: &str = "A file changed after its lines were found, so those marked stale may have \
                     moved. Fast Refresh or a reload puts them right.";

pub fn of(answer: &Answer, placement: Placement, workspace: &Workspace) -> Inspection {
    let entry = |owner: &Owner| StackEntry {
        component_id: owner.id,
        component_name: owner.name.clone(),
        source: answer.call_site(owner.stack).cloned(),
        definition: definition(answer, owner, workspace),
        frame: owner.frame.map(|frame| placement.ratios(frame)),
        props: Some(owner.props.clone()),
    };
    let stack: Vec<StackEntry> = answer.owners.iter().map(entry).collect();
    let mut notes = answer.notes_on(answer.owners.iter().take(1).map(|owner| owner.stack));
    if stack.iter().filter_map(|entry| entry.source.as_ref()).any(|source| source.stale) {
        notes.push(STALE.into());
    }
    let supplier = answer.owners.iter().position(|owner| owner.supplies).unwrap_or(0);
    let used_at = answer.used_at(answer.owners.iter().take(supplier + 1).map(|it| it.stack));
    Inspection { frame: stack.iter().find_map(|entry| entry.frame), used_at, stack, notes }
}

/// The line that declares the component, or failing that a line of its body.
fn definition(answer: &Answer, owner: &Owner, workspace: &Workspace) -> Option<Source> {
    let inside = answer.traces.get(&owner.rendered?)?.function.clone()?;
    let lines = workspace.lines(&inside.file_name).ok().filter(|_| !inside.stale);
    match lines.and_then(|lines| declaration(&lines, &owner.name, inside.line0_based)) {
        Some((line0_based, column0_based)) => Some(Source { line0_based, column0_based, ..inside }),
        None => Some(inside),
    }
}
