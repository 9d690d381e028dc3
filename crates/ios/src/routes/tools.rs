//! Each tool that drives the screen, or why it is not in use. At least one is.

use std::sync::Arc;

use sim_device::{Provider, Route};
use sim_model::{Error, Result};
use sim_process::Toolbox;

use crate::axe::Axe;
use crate::host::Host;
use crate::idb::{Ability, Companion, Connection};
use crate::simctl::Simctl;
use crate::{INSTALL_AXE, INSTALL_IDB};

pub(super) struct Tools {
    pub companion: CompanionTool,
    pub axe: Arc<AxeTool>,
    pub has_both_installed: bool,
}

impl Tools {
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
            Companion::start(program, simctl.clone(), Host::new(toolbox)).await
        };
        match tokio::join!(axe, companion) {
            (Err(axe), Err(_)) if forced == Some(Route::Axe) => Err(axe),
            (Err(_), Err(companion)) if forced == Some(Route::Idb) => Err(companion),
            (Err(axe), Err(companion)) => Err(neither(&axe, &companion)),
            (axe, companion) => Ok(Self {
                companion: CompanionTool {
                    running: Arc::new(companion),
                    ability: Ability::Reading,
                },
                axe: Arc::new(AxeTool(axe)),
                has_both_installed,
            }),
        }
    }
}

pub(crate) struct AxeTool(Result<Axe>);

impl AxeTool {
    pub(super) fn get(&self) -> Result<&Axe> {
        self.0.as_ref().map_err(Error::clone)
    }
}

impl Provider for AxeTool {
    fn available(&self) -> Result<()> {
        self.get().map(drop)
    }
}

/// The companion, as the provider of one of its abilities.
#[derive(Clone)]
pub(crate) struct CompanionTool {
    running: Arc<Result<Companion>>,
    ability: Ability,
}

impl Provider for CompanionTool {
    fn available(&self) -> Result<()> {
        self.get()?.require(self.ability)
    }
}

impl CompanionTool {
    pub fn with(&self, ability: Ability) -> Self {
        Self { running: self.running.clone(), ability }
    }

    /// As [`Provider::available`], worded for what no other tool can do.
    pub fn require(&self, ability: Ability) -> Result<()> {
        self.with(ability).available().map_err(|cause| {
            let message = format!("{} needs idb_companion, but {}", ability.title(), cause.message);
            Error::unsupported(message, cause.next_step).with_evidence(cause.evidence)
        })
    }

    /// Waits out a restart.
    pub async fn connection(&self) -> Result<Arc<Connection>> {
        let connection = self.get()?.connection().await?;
        connection.require(self.ability)?;
        Ok(connection)
    }

    /// For a request that is safe to repeat. If the companion dies of it, its successor is asked.
    pub async fn ask<T, F>(&self, request: impl Fn(Arc<Connection>) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let connection = self.connection().await?;
        match request(connection.clone()).await {
            Err(_) if connection.is_broken() => request(self.connection().await?).await,
            outcome => outcome,
        }
    }

    /// Why it was never started.
    pub(super) fn absence(&self) -> Option<Error> {
        self.get().err()
    }

    pub(super) async fn given_up(&self) -> Error {
        match self.get() {
            Ok(companion) => companion.given_up().await,
            Err(absence) => absence,
        }
    }

    pub(super) async fn close(&self) {
        if let Ok(companion) = self.get() {
            companion.close().await;
        }
    }

    fn get(&self) -> Result<&Companion> {
        (*self.running).as_ref().map_err(Error::clone)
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
