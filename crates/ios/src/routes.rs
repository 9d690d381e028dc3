//! Chooses a tool for each capability: the companion while it can, else `axe`.

use std::sync::Arc;
use std::time::Duration;

use sim_device::{Profile, Route};
use sim_model::{Error, Result};
use sim_process::Toolbox;

use crate::axe::Axe;
use crate::idb::{Ability, Companion, Connection};
use crate::simctl::Simctl;
use crate::{INSTALL_AXE, INSTALL_IDB, UPGRADE_IDB};

const COMPANION_TREE_COST: Duration = Duration::from_millis(150);
const AXE_TREE_COST: Duration = Duration::from_millis(400);

pub(crate) enum Tool<'a> {
    Companion(Arc<Connection>),
    Axe(&'a Axe),
}

/// Each tool, or why it is not in use. At least one is.
pub(crate) struct Routes {
    axe: Result<Axe>,
    companion: Result<Companion>,
    has_both_installed: bool,
}

impl Routes {
    pub async fn open(toolbox: &Toolbox, simctl: &Simctl, forced: Option<Route>) -> Result<Self> {
        let (axe, companion) = (toolbox.find("axe"), toolbox.find("idb_companion"));
        let has_both_installed = axe.is_some() && companion.is_some();
        let absent = |name: &str, other: Route, install: &str| {
            if forced == Some(other) {
                let message = format!("`--backend {}` rules out {name}", other.as_str());
                return Error::unsupported(message, "Start without `--backend`.");
            }
            Error::unsupported(format!("{name} is not installed"), format!("Run `{install}`."))
        };
        let axe = async {
            let program = axe.filter(|_| forced != Some(Route::Idb));
            let program = program.ok_or_else(|| absent("axe", Route::Idb, INSTALL_AXE))?;
            Axe::open(program, simctl.udid()).await
        };
        let companion = async {
            let program = companion.filter(|_| forced != Some(Route::Axe));
            let program =
                program.ok_or_else(|| absent("idb_companion", Route::Axe, INSTALL_IDB))?;
            Companion::start(program, simctl.clone()).await
        };
        match tokio::join!(axe, companion) {
            (Err(axe), Err(_)) if forced == Some(Route::Axe) => Err(axe),
            (Err(_), Err(companion)) if forced == Some(Route::Idb) => Err(companion),
            (Err(axe), Err(companion)) => Err(neither(&axe, &companion)),
            (axe, companion) => Ok(Self { axe, companion, has_both_installed }),
        }
    }

    pub fn axe(&self) -> Option<&Axe> {
        self.axe.as_ref().ok()
    }

    /// Why the companion cannot do this, and what would let it.
    pub fn require(&self, ability: Ability) -> Result<()> {
        let cause = match &self.companion {
            Ok(companion) => companion.require(ability),
            Err(absent) => Err(absent.clone()),
        };
        cause.map_err(|cause| {
            let message = format!("{} needs idb_companion, but {}", ability.title(), cause.message);
            Error::unsupported(message, cause.next_step).with_evidence(cause.evidence)
        })
    }

    /// Waits out a restart.
    pub async fn connection(&self, ability: Ability) -> Result<Arc<Connection>> {
        let connection = match &self.companion {
            Ok(companion) => companion.connection().await,
            Err(absent) => Err(absent.clone()),
        };
        self.require(ability).and(connection)
    }

    pub async fn tool(&self, ability: Ability) -> Result<Tool<'_>> {
        match (self.connection(ability).await, &self.axe) {
            (Ok(connection), _) => Ok(Tool::Companion(connection)),
            (Err(_), Ok(axe)) => Ok(Tool::Axe(axe)),
            (Err(companion), Err(axe)) => Err(neither(axe, &companion)),
        }
    }

    pub fn profile(&self) -> Profile {
        let can = |ability| self.require(ability).is_ok();
        let route = |is_able| if is_able || self.axe.is_err() { Route::Idb } else { Route::Axe };
        let frames_on_change = can(Ability::H264) || can(Ability::Jpeg);
        let (input_route, tree_route) = (route(can(Ability::Input)), route(can(Ability::Reading)));
        let other = if input_route == Route::Idb { Route::Axe } else { Route::Idb };
        Profile {
            screen_route: route(frames_on_change),
            input_route,
            tree_route,
            frames_on_change,
            tree_cost: if tree_route == Route::Idb { COMPANION_TREE_COST } else { AXE_TREE_COST },
            advice: self.advice(),
            alternative: self.has_both_installed.then_some(other),
        }
    }

    /// Resolves once no tool is left.
    pub async fn exhausted(&self) -> Error {
        match (&self.companion, &self.axe) {
            (Ok(companion), Err(_)) => {
                let cause = companion.given_up().await;
                let next_step = format!("Reconnect; to have a fallback, run `{INSTALL_AXE}`.");
                Error::device_lost(cause.message, next_step).with_evidence(cause.evidence)
            }
            _ => std::future::pending().await,
        }
    }

    pub async fn close(&self) {
        if let Ok(companion) = &self.companion {
            companion.close().await;
        }
    }

    fn advice(&self) -> Option<String> {
        let cause = match &self.companion {
            Ok(companion) => {
                let main = [Ability::Input, Ability::H264, Ability::Rotation];
                let cause =
                    main.into_iter().find_map(|ability| companion.require(ability).err())?;
                return Some(format!("{}. {}", cause.message, cause.next_step));
            }
            Err(absent) => absent,
        };
        let gain = "That gives full-rate video and live touch.";
        let remedy = match cause.code {
            sim_model::ErrorCode::Unsupported => cause.next_step.clone(),
            _ => format!("Run `agent-simulator doctor`, or `{UPGRADE_IDB}`."),
        };
        Some(format!("{}. {remedy} {gain}", cause.message))
    }
}

fn neither(axe: &Error, companion: &Error) -> Error {
    let causes =
        [companion, axe].into_iter().flat_map(|it| [&it.message].into_iter().chain(&it.evidence));
    Error::unsupported(
        "driving an iOS simulator needs idb_companion or axe, and neither can be used",
        format!("For idb_companion: {} Or, for axe: {}", companion.next_step, axe.next_step),
    )
    .with_evidence(causes)
}
