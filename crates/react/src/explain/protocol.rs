//! The inspector's account of what React did. It names places by their stacks, and cannot tell the
//! user's code from a library's.

use serde::Deserialize;
use sim_model::explanation::{CauseKind, ChangeKind, Trail};
use ts_rs::TS;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// The age of the run from which nothing is missing.
    pub recorded_from: f64,
    pub handlers: Vec<HandlerRun>,
    pub components: Vec<ComponentTally>,
    pub changes: Vec<HookChange>,
}

#[derive(Debug, Deserialize, TS)]
pub struct HandlerRun {
    pub times: u32,
    /// The control, and then each owner.
    pub owners: Vec<HandlerOwner>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HandlerOwner {
    pub name: String,
    pub stack: Option<usize>,
    /// The prop that holds the handler, or one that the handler wraps.
    pub prop: Option<String>,
    /// It holds the very function that the one before it was given.
    pub is_passed: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct ComponentTally {
    pub name: String,
    /// That of one element of this kind.
    pub stack: Option<usize>,
    /// That of an element which it made, or of a hook which it called.
    pub rendered: Option<usize>,
    pub mounts: u32,
    pub renders: u32,
    pub needless: u32,
    pub instances: u32,
    pub causes: Vec<RenderCause>,
}

#[derive(Debug, Deserialize, TS)]
pub struct RenderCause {
    pub kind: CauseKind,
    pub name: String,
    /// That of a context's provider.
    pub stack: Option<usize>,
    pub count: u32,
}

#[derive(Debug, Deserialize, TS)]
pub struct HookChange {
    pub kind: ChangeKind,
    /// An index into the account's components.
    pub component: usize,
    pub hook: HookKind,
    /// A context's name, or the hook's number among those that hold state, such as `#2`.
    pub name: String,
    /// That of the hook's call, or of a context's provider.
    pub stack: Option<usize>,
    pub instances: u32,
    /// The stacks of the calls that asked for the render.
    pub setters: Vec<usize>,
    pub trails: Vec<Trail>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum HookKind {
    State,
    Reducer,
    Store,
    Context,
    /// `this.state`.
    Class,
}

impl Account {
    pub fn stacks(&self) -> impl Iterator<Item = usize> {
        let owners = self.handlers.iter().flat_map(|it| &it.owners).map(|it| it.stack);
        let components = self.components.iter().flat_map(|it| {
            [it.stack, it.rendered].into_iter().chain(it.causes.iter().map(|cause| cause.stack))
        });
        let hooks = self.changes.iter().map(|it| it.stack);
        let setters = self.changes.iter().flat_map(|it| it.setters.iter().copied());
        owners.chain(components).chain(hooks).flatten().chain(setters)
    }
}
