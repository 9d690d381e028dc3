//! A device whose screen is a function of the input that it has received and of the time.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use sim_device::{
    Accessibility, Activity, Backend, Check, Device, DeviceInfo, DeviceState, Display, Frame,
    Gesture, Input, LiveTouch, Pending, Platform, Profile, Route, StreamRequest, Touch,
    VideoStream,
};
use sim_engine::{Actor, ActorKind, Client, Config, Engine};
use sim_model::{
    Button, Element, Error, KeyPress, Orientation, Ratio, Rect, Result, Role, Screen, Size, Tree,
    TreeBuilder,
};
use tokio::sync::Notify;
use tokio::time::sleep;

const SCREEN: Screen = Screen {
    size: Size { width: 400.0, height: 800.0 },
    pixels_per_point: 1.0,
    orientation: Orientation::Portrait,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Got {
    Gesture(Gesture),
    Touch(Touch),
    Keys(usize),
    Text(String),
}

type Draw = Box<dyn Fn(&[Got]) -> Vec<Element> + Send + Sync>;

pub struct Script {
    pub id: &'static str,
    pub draw: Draw,
    pub input_delay: Duration,
    pub tree_cost: Duration,
    pub has_live_touch: bool,
    /// What never finishes.
    pub pending: Pending,
    /// What a probe by point finds.
    pub on_top: Option<Element>,
    /// A read of the tree ends only when the device is closed.
    pub hangs: bool,
}

impl Default for Script {
    fn default() -> Self {
        Self {
            id: "A",
            draw: Box::new(|_| vec![row(0, "Button", "Go")]),
            input_delay: Duration::ZERO,
            tree_cost: Duration::ZERO,
            has_live_touch: true,
            pending: Pending::default(),
            on_top: None,
            hangs: false,
        }
    }
}

pub fn row(index: usize, kind: &str, label: &str) -> Element {
    let frame = Rect::new(0.0, 100.0 * index as f64, 400.0, 100.0);
    Element { label: Some(label.to_owned()), ..Element::new(Role::of_ios_type(kind, None), frame) }
}

pub struct Scripted {
    script: Script,
    info: DeviceInfo,
    got: Mutex<Vec<Got>>,
    pub is_booted: Mutex<bool>,
    unplugged: Notify,
    closed: Notify,
}

impl Scripted {
    pub fn got(&self) -> Vec<Got> {
        self.got.lock().clone()
    }

    pub fn unplug(&self) {
        *self.is_booted.lock() = false;
        self.unplugged.notify_one();
    }

    async fn receive(&self, input: Got) -> Result<()> {
        let is_slow = !matches!(input, Got::Text(_));
        sleep(if is_slow { self.script.input_delay } else { Duration::ZERO }).await;
        self.got.lock().push(input);
        Ok(())
    }
}

pub fn engine_with<const N: usize>(scripts: [Script; N]) -> (Engine, [Arc<Scripted>; N]) {
    let devices = scripts.map(|script| {
        let (id, name) = (script.id.to_owned(), "Phone".to_owned());
        let info = DeviceInfo {
            id,
            name,
            platform: Platform::Ios,
            os: None,
            state: DeviceState::Booted,
            problem: None,
        };
        Arc::new(Scripted {
            script,
            info,
            got: Mutex::default(),
            is_booted: Mutex::new(true),
            unplugged: Notify::new(),
            closed: Notify::new(),
        })
    });
    let backends: Vec<Arc<dyn Backend>> = vec![Arc::new(ScriptedBackend(devices.to_vec()))];
    (Engine::new(Config { backends, ..Config::default() }), devices)
}

pub fn agent(engine: &Engine) -> Client {
    engine.client(Actor::new(ActorKind::Agent, "agent"))
}

pub fn agent_on(script: Script) -> (Client, Arc<Scripted>) {
    let (engine, [device]) = engine_with([script]);
    (agent(&engine), device)
}

pub async fn say(client: &Client, action: &str, arguments: Value) -> String {
    client.call(action, arguments).await.expect("the action succeeds").all_text()
}

pub async fn refusal(client: &Client, action: &str, arguments: Value) -> Error {
    client.call(action, arguments).await.expect_err("the action is refused")
}

fn unscripted<T>() -> Result<T> {
    Err(Error::unsupported("not scripted", "Script it."))
}

struct ScriptedBackend(Vec<Arc<Scripted>>);

#[async_trait]
impl Backend for ScriptedBackend {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        let state = |device: &Scripted| {
            if *device.is_booted.lock() { DeviceState::Booted } else { DeviceState::Shutdown }
        };
        Ok(self
            .0
            .iter()
            .map(|device| DeviceInfo { state: state(device), ..device.info.clone() })
            .collect())
    }

    async fn boot(&self, _: &DeviceInfo) -> Result<DeviceInfo> {
        unscripted()
    }

    async fn shut_down(&self, _: &DeviceInfo) -> Result<()> {
        unscripted()
    }

    async fn connect(&self, wanted: &DeviceInfo, _: Option<Route>) -> Result<Arc<dyn Device>> {
        Ok(self
            .0
            .iter()
            .find(|device| device.info.id == wanted.id)
            .expect("a listed device")
            .clone())
    }

    async fn checks(&self) -> Vec<Check> {
        Vec::new()
    }
}

#[async_trait]
impl Device for Scripted {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn profile(&self) -> Profile {
        Profile {
            screen_route: Route::Idb,
            input_route: Route::Idb,
            tree_route: Route::Idb,
            frames_on_change: true,
            tree_cost: self.script.tree_cost,
            advice: None,
            alternative: Some(Route::Axe),
        }
    }

    fn display(&self) -> &dyn Display {
        self
    }

    fn input(&self) -> &dyn Input {
        self
    }

    fn live_touch(&self) -> Result<&dyn LiveTouch> {
        if self.script.has_live_touch { Ok(self) } else { unscripted() }
    }

    fn accessibility(&self) -> Result<&dyn Accessibility> {
        Ok(self)
    }

    fn activity(&self) -> Result<&dyn Activity> {
        Ok(self)
    }

    async fn lost(&self) -> Error {
        self.unplugged.notified().await;
        Error::device_lost("unplugged", "Plug it in.")
    }

    async fn close(&self) {
        self.closed.notify_waiters();
    }
}

#[async_trait]
impl Display for Scripted {
    async fn screen(&self) -> Result<Screen> {
        Ok(SCREEN)
    }

    async fn stream(&self, _: StreamRequest) -> Result<VideoStream> {
        unscripted()
    }

    async fn screenshot(&self, _: f64) -> Result<Frame> {
        unscripted()
    }
}

#[async_trait]
impl Input for Scripted {
    async fn perform(&self, gesture: &Gesture) -> Result<()> {
        self.receive(Got::Gesture(*gesture)).await
    }

    fn supports_pinch(&self) -> Result<()> {
        unscripted()
    }

    async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        self.receive(Got::Keys(presses.len())).await
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        self.receive(Got::Text(text.to_owned())).await
    }

    async fn paste_text(&self, _: &str) -> Result<()> {
        unscripted()
    }

    async fn clear_field(&self, _: usize) -> Result<()> {
        Ok(())
    }

    async fn hide_keyboard(&self) -> Result<()> {
        unscripted()
    }

    fn supports_button(&self, _: Button) -> Result<()> {
        unscripted()
    }

    async fn press_button(&self, _: Button) -> Result<()> {
        unscripted()
    }
}

#[async_trait]
impl LiveTouch for Scripted {
    fn max_fingers(&self) -> u8 {
        1
    }

    async fn touch(&self, touch: Touch) -> Result<()> {
        self.receive(Got::Touch(touch)).await
    }
}

#[async_trait]
impl Accessibility for Scripted {
    async fn tree(&self) -> Result<Tree> {
        if self.script.hangs {
            self.closed.notified().await;
            return Err(Error::device_lost("the connection was closed", "Try again."));
        }
        let mut builder = TreeBuilder::default();
        builder.open(Element::new(Role::Application, SCREEN.bounds()))?;
        for element in (self.script.draw)(&self.got()) {
            builder.leaf(element)?;
        }
        Ok(builder.finish())
    }

    async fn element_at(&self, _: Ratio) -> Result<Option<Element>> {
        Ok(self.script.on_top.clone())
    }
}

#[async_trait]
impl Activity for Scripted {
    async fn mark(&self) -> Result<()> {
        Ok(())
    }

    async fn settle(&self, limit: Duration) -> Result<Pending> {
        sleep(if self.script.pending.is_empty() { Duration::from_millis(20) } else { limit }).await;
        Ok(self.script.pending)
    }

    async fn revision(&self) -> Result<Option<u64>> {
        Ok(None)
    }
}
