//! Makes the tab a phone. The page is always laid out upright, so nothing needs turning.

use serde_json::json;
use sim_model::{Orientation, Result, Screen, Size};

use crate::tab::Tab;

const PANEL: Size = Size { width: 402.0, height: 874.0 };
const PIXELS_PER_POINT: f64 = 3.0;
const MOST_FINGERS: u8 = 5;

pub(crate) fn screen(orientation: Orientation) -> Screen {
    Screen::of_panel(PANEL, PIXELS_PER_POINT, orientation)
}

pub(crate) async fn emulate(tab: &Tab, chrome_version: &str) -> Result<()> {
    // Chrome for Android is the phone browser that this engine really is.
    let agent = format!(
        "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) \
         Chrome/{chrome_version} Mobile Safari/537.36"
    );
    let touch = json!({ "enabled": true, "maxTouchPoints": MOST_FINGERS });
    tokio::try_join!(
        turn(tab, Orientation::Portrait),
        tab.run("Emulation.setUserAgentOverride", json!({ "userAgent": agent })),
        tab.run("Emulation.setTouchEmulationEnabled", touch),
        tab.run("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        tab.run("Emulation.setScrollbarsHidden", json!({ "hidden": true })),
        set_colour_scheme(tab, "light"),
    )?;
    Ok(())
}

pub(crate) async fn turn(tab: &Tab, orientation: Orientation) -> Result<()> {
    let Size { width, height } = screen(orientation).size;
    let name = match orientation {
        Orientation::Portrait => "portraitPrimary",
        Orientation::LandscapeLeft => "landscapePrimary",
        Orientation::UpsideDown => "portraitSecondary",
        Orientation::LandscapeRight => "landscapeSecondary",
    };
    let (width, height) = (width as u32, height as u32);
    let metrics = json!({
        "width": width,
        "height": height,
        "screenWidth": width,
        "screenHeight": height,
        "deviceScaleFactor": PIXELS_PER_POINT,
        "mobile": true,
        "screenOrientation": { "type": name, "angle": u32::from(orientation.quarter_turns()) * 90 },
    });
    tab.run("Emulation.setDeviceMetricsOverride", metrics).await
}

pub(crate) async fn set_colour_scheme(tab: &Tab, scheme: &str) -> Result<()> {
    let features = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
    tab.run("Emulation.setEmulatedMedia", features).await
}
