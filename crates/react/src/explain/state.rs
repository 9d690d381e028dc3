//! Names the state that changed in the user's components, as their code names it.

use sim_model::component::Source;
use sim_model::explanation::{ChangeKind, Named, StateChange};

use super::code::Code;
use super::protocol::{HookChange, HookKind};
use crate::source::syntax::{HookCall, hook_call};

/// `components` is what the changes' indices point into. Contexts come last, as they mostly pass
/// on state that is listed already.
pub fn of(changes: &[HookChange], components: &[Option<Named>], code: &Code) -> Vec<StateChange> {
    let mut listed: Vec<_> = changes.iter().filter(|it| concerns_user(it, code)).collect();
    listed.sort_by_key(|change| change.hook == HookKind::Context);
    let named = |change: &HookChange| {
        let component = components.get(change.component)?.as_ref()?;
        Some(state_change(change, &component.name, code))
    };
    listed.into_iter().filter_map(named).collect()
}

fn concerns_user(change: &HookChange, code: &Code) -> bool {
    let sources = change.stack.and_then(|stack| code.reply.sources.get(&stack));
    match (change.kind, change.hook) {
        (_, HookKind::Context) => !code.reply.records_stacks || code.site(change.stack).is_some(),
        // A library's hook may keep an object in state in order to mutate it. The first frame of
        // a direct call is React's.
        (ChangeKind::Mutated, HookKind::State | HookKind::Reducer) => {
            sources.is_none_or(|it| it.library_frames <= 1)
        }
        _ => true,
    }
}

fn state_change(change: &HookChange, component: &str, code: &Code) -> StateChange {
    let site = code.site(change.stack);
    let call = site.filter(|_| change.hook != HookKind::Context);
    let call = call.and_then(|site| hook_call(&code.lines(site), site.line0_based));
    let HookCall { hook, variable, setter } =
        call.unwrap_or_else(|| HookCall { hook: unread_name(change, code), ..HookCall::default() });
    StateChange {
        kind: change.kind,
        component: component.to_owned(),
        instances: change.instances,
        hook: Named { name: hook, source: site.cloned() },
        variable,
        trails: change.trails.clone(),
        set_at: setters(change, setter.as_deref(), code),
    }
}

fn unread_name(change: &HookChange, code: &Code) -> String {
    let number = &change.name;
    match change.hook {
        HookKind::State => format!("useState {number}"),
        HookKind::Reducer => format!("useReducer {number}"),
        HookKind::Store => format!("useSyncExternalStore {number}"),
        HookKind::Class => "this.state".to_owned(),
        HookKind::Context => {
            format!("context {}", code.context(&change.name, change.stack)).trim_end().to_owned()
        }
    }
}

/// React says only which component a call updated, so among several the setter's name decides.
fn setters(change: &HookChange, setter: Option<&str>, code: &Code) -> Vec<Source> {
    let mut sites = Vec::<Source>::new();
    for site in change.setters.iter().filter_map(|stack| code.site(Some(*stack))) {
        if sites.iter().all(|it| it.brief() != site.brief()) {
            sites.push(site.clone());
        }
    }
    let calls_it = |site: &Source| {
        let lines = code.lines(site);
        let line = lines.get(site.line0_based as usize);
        line.zip(setter).is_some_and(|(line, setter)| line.contains(&format!("{setter}(")))
    };
    if sites.iter().any(calls_it) {
        sites.retain(calls_it);
    }
    sites
}
