//! The providers of each capability, best first. Which there are is decided once, on connecting.

use std::sync::Arc;

use async_trait::async_trait;
use sim_device::{Frame, Gesture, Provider, Providers, Route, Settings};
use sim_device::{StreamRequest, Touch, VideoStream};
use sim_model::{Error, KeyPress, Ratio, Result};

use crate::emulator::{Emulator, Grpc, Paster};
use crate::parse::window::Window;
use crate::shell::{MotionEvents, Shell};

#[async_trait]
pub(crate) trait Pictures: Provider {
    fn route(&self) -> Route;

    /// Whether frames come when the picture changes, rather than by polling.
    fn sends_changes(&self) -> bool;

    fn offers_h264(&self) -> bool;

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream>;

    async fn screenshot(&self, scale: f64) -> Result<Frame>;
}

#[async_trait]
pub(crate) trait Fingers: Provider {
    fn most(&self) -> u8;

    /// Whether this is better played touch by touch than as one `input` command.
    fn plays(&self, gesture: &Gesture) -> bool;

    /// `lifted` is where a second finger was that `touch` no longer names.
    async fn touch(&self, window: &Window, touch: Touch, lifted: Option<Ratio>) -> Result<()>;
}

#[async_trait]
pub(crate) trait Keys: Provider {
    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()>;
}

#[async_trait]
pub(crate) trait Text: Provider {
    /// All of `text`, or none. `settings` has the clipboard, for a provider that borrows it.
    async fn enter(&self, text: &str, settings: &dyn Settings) -> Result<()>;
}

pub(crate) struct Routes {
    /// Or why this device can have none.
    grpc: Result<Arc<Grpc>>,
    pub pictures: Providers<dyn Pictures>,
    pub fingers: Providers<dyn Fingers>,
    pub keys: Providers<dyn Keys>,
    pub typing: Providers<dyn Text>,
    pub pasting: Providers<dyn Text>,
}

impl Routes {
    pub fn new(shell: &Arc<Shell>, grpc: Result<Arc<Grpc>>, forced: Option<Route>) -> Self {
        let motion_events = Arc::new(MotionEvents(shell.clone()));
        let Ok(fast) = grpc.clone() else {
            return Self {
                grpc,
                pictures: Providers::new(shell.clone()),
                fingers: Providers::new(motion_events),
                keys: Providers::new(shell.clone()),
                typing: Providers::new(shell.clone()),
                pasting: Providers::new(shell.clone()),
            };
        };
        let paster = Arc::new(Paster { grpc: fast.clone(), shell: shell.clone() });
        let pictures = Providers::<dyn Pictures>::new(fast.clone());
        Self {
            grpc,
            pictures: match forced {
                Some(Route::Grpc) => pictures,
                _ => pictures.or(shell.clone()),
            },
            fingers: Providers::<dyn Fingers>::new(fast.clone()).or(motion_events),
            keys: Providers::<dyn Keys>::new(fast).or(shell.clone()),
            typing: Providers::<dyn Text>::new(shell.clone()).or(paster.clone()),
            pasting: Providers::<dyn Text>::new(paster).or(shell.clone()),
        }
    }

    /// The route that `--backend` could force in place of `active`.
    pub fn alternative_to(&self, active: Route) -> Option<Route> {
        self.grpc.as_ref().ok()?;
        [Route::Grpc, Route::Adb].into_iter().find(|route| *route != active)
    }

    /// For what only gRPC can do: its refusal names `feature`.
    pub fn grpc_for(&self, feature: &str) -> Result<(&Grpc, Emulator)> {
        let grpc = self.grpc.as_deref().map_err(Error::clone);
        grpc.and_then(|grpc| Ok((grpc, grpc.emulator()?))).map_err(|reason| {
            let message = format!("{feature} needs the emulator's gRPC, and {}", reason.message);
            Error::unsupported(message, reason.next_step)
        })
    }

    /// Gives a provider that has failed its next chance, if that is due.
    pub async fn recover(&self) {
        if let Ok(grpc) = &self.grpc {
            grpc.reconnect_if_due().await;
        }
    }
}
