//! A stand-in device, connected over either route.

use std::sync::Arc;
use std::time::Duration;

use sim_android::AndroidBackend;
use sim_android::parse::window::Window;
use sim_device::{Backend, Device, DeviceInfo, Gesture};
use sim_model::{Element, ErrorCode, PixelSize, Result, Tree};
use sim_stand_ins::{Faults, Platform, StandIns};
use tokio::time::{Instant, sleep};

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Rig {
    pub stand_ins: StandIns,
    pub backend: AndroidBackend,
}

impl Rig {
    pub fn new(device: sim_stand_ins::Device, faults: impl FnOnce(&mut Faults)) -> Self {
        let stand_ins = StandIns::new([device]);
        stand_ins.set_faults(faults);
        Self { backend: AndroidBackend::new(stand_ins.toolbox()), stand_ins }
    }

    pub async fn listed(&self) -> DeviceInfo {
        let mut devices = self.backend.list().await.unwrap();
        assert_eq!(devices.len(), 1, "{devices:?}");
        devices.remove(0)
    }

    pub async fn connect(&self) -> Arc<dyn Device> {
        let booted = self.backend.boot(&self.listed().await).await.unwrap();
        self.backend.connect(&booted, None).await.unwrap()
    }
}

/// Small and of one pixel a point, since an unoptimised build paints its pictures.
fn small(id: &str, name: &str) -> sim_stand_ins::Device {
    let mut device = sim_stand_ins::Device::new(Platform::Android, id, name, 400.0, 800.0);
    device.scene.pixels_per_point = 1.0;
    device
}

pub fn usb_phone() -> sim_stand_ins::Device {
    small("R5CT 30ABCDE", "Galaxy S25")
}

pub fn stopped_avd() -> sim_stand_ins::Device {
    let mut device = small("emulator-5556", "Pixel_9");
    device.booted = false;
    device
}

pub async fn phone(faults: impl FnOnce(&mut Faults)) -> (StandIns, Arc<dyn Device>) {
    let rig = Rig::new(usb_phone(), faults);
    let device = rig.connect().await;
    (rig.stand_ins, device)
}

pub async fn emulator(faults: impl FnOnce(&mut Faults)) -> (StandIns, Arc<dyn Device>) {
    let rig = Rig::new(stopped_avd(), faults);
    let device = rig.connect().await;
    (rig.stand_ins, device)
}

pub async fn tree(device: &dyn Device) -> Result<Tree> {
    device.accessibility()?.tree().await
}

#[track_caller]
pub fn find<'t>(tree: &'t Tree, name: &str) -> &'t Element {
    let is_it = |element: &&Element| {
        [&element.id, &element.label].iter().any(|text| text.as_deref() == Some(name))
    };
    tree.iter().map(|(_, element)| element).find(is_it).unwrap_or_else(|| panic!("no {name:?}"))
}

pub async fn tap(device: &dyn Device, name: &str) -> Result<()> {
    let centre = find(&tree(device).await?, name).frame.centre();
    let at = device.display().screen().await?.ratio_of(centre);
    device.input().perform(&Gesture::Tap { at }).await
}

/// Asserts the error's code, and that its text says `words`.
#[track_caller]
pub fn refused<T>(outcome: Result<T>, code: ErrorCode, words: &str) -> sim_model::Error {
    let Err(error) = outcome else { panic!("expected {code:?} saying {words:?}") };
    assert!(error.code == code && error.to_string().contains(words), "{error}");
    error
}

pub async fn until(wish: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "expected that {wish}");
        sleep(Duration::from_millis(20)).await;
    }
}

pub fn window(width: u32, height: u32, density: u32) -> Window {
    let panel = PixelSize { width, height };
    Window { panel, logical: panel, density, rotation: 0, keyboard: None }
}
