//! The providers of each capability, best first: the companion while it can, else `axe` or Xcode.

mod input;
mod pasteboard;
mod pictures;
mod rotation;
mod tools;
mod trees;

use std::sync::Arc;

use sim_device::{Profile, Provider, Providers, Route};
use sim_model::{Error, ErrorCode, Result};
use sim_process::Toolbox;

use self::input::{CompanionInput, InputProvider};
use self::pasteboard::Pasteboard;
pub(crate) use self::pictures::Video;
use self::pictures::{CompanionVideo, PolledScreenshots, ScreenshotProvider, VideoProvider};
use self::rotation::{Devicectl, RotationProvider};
use self::tools::{AxeTool, CompanionTool, Tools};
use self::trees::{CompanionTrees, TreeProvider};
use crate::idb::Ability;
use crate::monitor::Monitor;
use crate::simctl::Simctl;
use crate::{INSTALL_AXE, UPGRADE_IDB};

pub(crate) struct Routes {
    pub input: Providers<dyn InputProvider>,
    pub live_touch: Arc<CompanionInput>,
    pub trees: Providers<dyn TreeProvider>,
    /// The one reader that sees into web views.
    pub bridge: Arc<dyn TreeProvider>,
    pub screenshots: Providers<dyn ScreenshotProvider>,
    /// For a request for H.264, which stills may stand in for.
    pub video: Providers<dyn VideoProvider>,
    pub stills: Providers<dyn VideoProvider>,
    pub rotation: Providers<dyn RotationProvider>,
    pub pasteboard: Pasteboard,
    pub companion: CompanionTool,
    axe: Arc<AxeTool>,
    devicectl: Arc<Devicectl>,
    has_both_installed: bool,
}

impl Routes {
    pub async fn open(
        toolbox: &Toolbox,
        simctl: &Simctl,
        monitor: &Arc<Monitor>,
        forced: Option<Route>,
    ) -> Result<Self> {
        let Tools { companion, axe, has_both_installed } =
            Tools::open(toolbox, simctl, forced).await?;
        let live_touch = Arc::new(CompanionInput::new(&companion, monitor.clone()));
        let bridge = Arc::new(CompanionTrees::in_simulator(&companion));
        let (h264, jpeg) = (CompanionVideo::h264(&companion), CompanionVideo::jpeg(&companion));
        let (jpeg, polled) = (Arc::new(jpeg), Arc::new(PolledScreenshots::new(&companion)));
        let turning = Arc::new(companion.with(Ability::Rotation));
        let devicectl = Arc::new(Devicectl::new(simctl, turning.available().is_err()));
        Ok(Self {
            input: Providers::<dyn InputProvider>::new(live_touch.clone()).or(axe.clone()),
            trees: Providers::<dyn TreeProvider>::new(Arc::new(CompanionTrees::usual(&companion)))
                .or(bridge.clone())
                .or(axe.clone()),
            screenshots: Providers::<dyn ScreenshotProvider>::new(Arc::new(companion.clone()))
                .or(axe.clone()),
            video: Providers::<dyn VideoProvider>::new(Arc::new(h264))
                .or(jpeg.clone())
                .or(axe.clone())
                .or(polled.clone()),
            stills: Providers::<dyn VideoProvider>::new(jpeg).or(axe.clone()).or(polled),
            rotation: Providers::<dyn RotationProvider>::new(turning).or(devicectl.clone()),
            pasteboard: Pasteboard::new(simctl),
            live_touch,
            bridge,
            companion,
            axe,
            devicectl,
            has_both_installed,
        })
    }

    pub fn profile(&self) -> Profile {
        let (video, trees) = (in_use(&self.video), in_use(&self.trees));
        let input_route = in_use(&self.input).route();
        let other = if input_route == Route::Idb { Route::Axe } else { Route::Idb };
        Profile {
            screen_route: video.route(),
            input_route,
            tree_route: trees.route(),
            frames_on_change: video.sends_on_change(),
            tree_cost: trees.cost(),
            advice: self.advice(),
            alternative: self.has_both_installed.then_some(other),
        }
    }

    /// Resolves once no tool is left.
    pub async fn exhausted(&self) -> Error {
        if self.axe.available().is_ok() {
            return std::future::pending().await;
        }
        let cause = self.companion.given_up().await;
        let next_step = format!("Reconnect; to have a fallback, run `{INSTALL_AXE}`.");
        Error::device_lost(cause.message, next_step).with_evidence(cause.evidence)
    }

    pub async fn close(&self) {
        self.devicectl.stop_asking();
        self.live_touch.release().await;
        self.companion.close().await;
    }

    fn advice(&self) -> Option<String> {
        let Some(absence) = self.companion.absence() else {
            let main = [Ability::Input, Ability::H264, Ability::Rotation];
            let cause =
                main.into_iter().find_map(|it| self.companion.with(it).available().err())?;
            return Some(format!("{}. {}", cause.message, cause.next_step));
        };
        let gain = "That gives full-rate video and live touch.";
        let remedy = match absence.code {
            ErrorCode::Unsupported => absence.next_step.clone(),
            _ => format!("Run `agent-simulator doctor`, or `{UPGRADE_IDB}`."),
        };
        Some(format!("{}. {remedy} {gain}", absence.message))
    }
}

fn in_use<P: Provider + ?Sized>(providers: &Providers<P>) -> &P {
    providers.current().unwrap_or(providers.best())
}
