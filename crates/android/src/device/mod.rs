//! One connected device. Each capability is in its own file.

mod apps;
mod display;
mod input;
mod logs;
mod permissions;
mod rotation;
mod settings;
mod touch;
mod tree;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::join_all;
use parking_lot::Mutex;
use sim_device::{
    Accessibility, Apps, Device, DeviceInfo, Display, Input, LiveTouch, Logs, Profile, Provider,
    Route, Settings,
};
use sim_model::{Error, Result};
use sim_process::Toolbox;
use tokio_util::sync::CancellationToken;

use crate::adb::Adb;
use crate::emulator::{Console, Grpc};
use crate::geometry::Geometry;
use crate::parse::devices::Properties;
use crate::routes::Routes;
use crate::shell::{Features, Shell};

const TREE_COST: Duration = Duration::from_millis(2200);

pub(crate) struct AndroidDevice {
    info: DeviceInfo,
    properties: Properties,
    features: Features,
    adb: Adb,
    shell: Arc<Shell>,
    console: Option<Console>,
    routes: Routes,
    geometry: Arc<Geometry>,
    /// Android allows one accessibility client at a time.
    dumping: Arc<tokio::sync::Mutex<()>>,
    stroke: Mutex<Option<touch::Stroke>>,
    /// It was on until a rotation turned it off.
    had_auto_rotate: AtomicBool,
    shared_ports: Mutex<BTreeSet<u16>>,
    closed: CancellationToken,
}

impl AndroidDevice {
    pub async fn connect(
        info: DeviceInfo,
        adb: Adb,
        toolbox: &Toolbox,
        forced: Option<Route>,
    ) -> Result<Self> {
        let (geometry, console) = (Arc::new(Geometry::new(adb.clone())), Console::of(&adb));
        let grpc = async {
            console.as_ref().ok_or_else(|| {
                Error::unsupported(
                    format!("{} is not an emulator on this computer", adb.serial()),
                    "Use an emulator for full-rate frames, two fingers and text beyond ASCII.",
                )
            })?;
            Ok(Arc::new(Grpc::open(adb.serial(), toolbox, geometry.clone(), forced).await))
        };
        let (probed, grpc, window): (_, Result<_>, _) =
            tokio::join!(Features::probe(&adb, &info.name), grpc, geometry.read());
        let (features, properties) = probed?;
        if forced == Some(Route::Grpc) {
            grpc.clone()?.available()?;
        }
        window?;
        let shell = Arc::new(Shell::new(&info.name, adb.clone(), geometry.clone(), features));
        Ok(Self {
            routes: Routes::new(&shell, grpc, forced),
            info,
            properties,
            features,
            adb,
            shell,
            console,
            geometry,
            dumping: Arc::default(),
            stroke: Mutex::default(),
            had_auto_rotate: AtomicBool::default(),
            shared_ports: Mutex::default(),
            closed: CancellationToken::new(),
        })
    }
}

#[async_trait]
impl Device for AndroidDevice {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn profile(&self) -> Profile {
        let pictures = &self.routes.pictures;
        let active = pictures.current().unwrap_or(pictures.best());
        let hindrance = pictures.best().available().err();
        Profile {
            screen_route: active.route(),
            input_route: active.route(),
            tree_route: Route::Adb,
            frames_on_change: active.sends_changes(),
            tree_cost: TREE_COST,
            advice: hindrance
                .map(|reason| format!("Using adb, since {}. {}", reason.message, reason.next_step)),
            alternative: self.routes.alternative_to(active.route()),
        }
    }

    /// By its model, which for an emulator is its system image's. Genymotion's is given alone.
    fn names_in_metro(&self) -> Vec<String> {
        let Properties { model: Some(model), release: Some(release), .. } = &self.properties else {
            return Vec::new();
        };
        vec![format!("{model} - {release} - API {}", self.features.api_level), model.clone()]
    }

    fn display(&self) -> &dyn Display {
        self
    }

    fn input(&self) -> &dyn Input {
        self
    }

    fn live_touch(&self) -> Result<&dyn LiveTouch> {
        self.routes.fingers.current()?;
        Ok(self)
    }

    fn accessibility(&self) -> Result<&dyn Accessibility> {
        Ok(self)
    }

    fn apps(&self) -> Result<&dyn Apps> {
        Ok(self)
    }

    fn logs(&self) -> Result<&dyn Logs> {
        Ok(self)
    }

    fn settings(&self) -> Result<&dyn Settings> {
        Ok(self)
    }

    /// It stays after `close`, since the user's app still needs its Metro.
    async fn share_port(&self, port: u16) -> Result<()> {
        self.shared_ports.lock().insert(port);
        self.adb.reverse(port).await
    }

    async fn lost(&self) -> Error {
        // Every break in adb's connection, however short, drops its reversed ports.
        let share_again = || {
            let ports = self.shared_ports.lock().clone();
            join_all(ports.into_iter().map(|port| self.adb.reverse(port)))
        };
        let gone = self.closed.run_until_cancelled(self.adb.disconnection(share_again)).await;
        gone.unwrap_or_else(|| self.closure())
    }

    async fn close(&self) {
        self.closed.cancel();
        self.restore_auto_rotate().await;
    }
}

impl AndroidDevice {
    fn closure(&self) -> Error {
        Error::device_lost(format!("the connection to {} was closed", self.info.name), "Try again.")
    }
}
