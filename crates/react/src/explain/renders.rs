//! Lists the renders of the user's components, and counts those of libraries.

use std::cmp::Reverse;

use sim_model::explanation::{Cause, CauseKind, ComponentRenders, LibraryRenders, Named};

use super::code::{Code, plain_name};
use super::protocol::{ComponentTally, RenderCause};

/// `components` has an entry for each tally.
pub fn of(
    tallies: &[ComponentTally],
    components: &[Option<Named>],
    code: &Code,
) -> (Vec<ComponentRenders>, LibraryRenders) {
    let (mut own, mut libraries) = (Vec::new(), LibraryRenders::default());
    for (tally, component) in tallies.iter().zip(components) {
        let ComponentTally { mounts, renders, instances, needless, .. } = *tally;
        match component.clone() {
            _ if mounts == 0 && renders == 0 => {}
            Some(component) => {
                let causes = causes(&tally.causes, code);
                own.push(ComponentRenders {
                    component,
                    mounts,
                    renders,
                    instances,
                    needless,
                    causes,
                });
            }
            None => {
                libraries.mounts += u64::from(mounts);
                libraries.renders += u64::from(renders);
            }
        }
    }
    own.sort_by_key(|it| Reverse(it.renders));
    (own, libraries)
}

fn causes(found: &[RenderCause], code: &Code) -> Vec<Cause> {
    let mut causes = Vec::<Cause>::new();
    for RenderCause { kind, name, stack, count } in found {
        let name = match kind {
            CauseKind::Context => code.context(name, *stack),
            _ => plain_name(name).to_owned(),
        };
        match causes.iter_mut().find(|it| it.kind == *kind && it.name == name) {
            Some(known) => known.count = known.count.saturating_add(*count),
            None => causes.push(Cause { kind: *kind, name, count: *count }),
        }
    }
    causes.sort_by_key(|cause| Reverse(cause.count));
    causes
}
