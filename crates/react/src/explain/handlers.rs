//! Finds where the user wrote each handler that ran, however a kit passed it down or wrapped it.

use sim_model::component::Source;
use sim_model::explanation::{Handler, Named};

use super::code::{Code, plain_name};
use super::protocol::{HandlerOwner, HandlerRun};
use crate::source::syntax::{attribute, declaration_in_scope};

/// The user's first.
pub fn of(runs: &[HandlerRun], code: &Code) -> Vec<Handler> {
    let mut handlers: Vec<_> = runs.iter().filter_map(|run| handler(run, code)).collect();
    handlers.sort_by_key(|handler| handler.prop.is_none());
    handlers
}

fn handler(HandlerRun { owners, times }: &HandlerRun, code: &Code) -> Option<Handler> {
    let is_own =
        |owner: &HandlerOwner| !code.reply.records_stacks || code.site(owner.stack).is_some();
    let named = |owner: &HandlerOwner| Named {
        name: code.tag(owner.stack).unwrap_or_else(|| plain_name(&owner.name).to_owned()),
        source: code.site(owner.stack).cloned(),
    };
    let Some(nearest) = owners.iter().position(is_own) else {
        let element = named(owners.first()?);
        return Some(Handler { function: None, prop: None, element, within: None, times: *times });
    };
    // The same function may have come down through several of the user's components.
    let passed = owners.iter().enumerate().skip(nearest + 1).take_while(|(_, it)| it.is_passed);
    let giver = passed.filter(|(_, it)| is_own(it)).last().map_or(nearest, |(index, _)| index);
    let (owner, mut element) = (&owners[giver], named(&owners[giver]));

    let mut function = None;
    if let (Some(site), Some(prop)) = (&mut element.source, &owner.prop) {
        let lines = code.lines(site);
        if let Some((line, name)) = attribute(&lines, site.line0_based, site.column0_based, prop) {
            function = name.map(|name| {
                let declared = declaration_in_scope(&lines, &name, line);
                let source = declared.map(|(line0_based, column0_based)| Source {
                    line0_based,
                    column0_based,
                    ..site.clone()
                });
                Named { name, source }
            });
            if line != site.line0_based {
                (site.line0_based, site.column0_based) = (line, 0);
            }
        }
    }
    // A screen's next owner is its navigator, which says nothing about the handler.
    let within = owners.get(giver + 1).filter(|it| is_own(it)).map(named);
    Some(Handler { function, prop: owner.prop.clone(), element, within, times: *times })
}
