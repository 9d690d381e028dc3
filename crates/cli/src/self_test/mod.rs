//! `doctor --self-test`: opens a page on a device and tries each capability on it. A check passes
//! only when the screen is seen to change.

mod page;
mod report;
mod screen_check;
mod video;

use std::process::ExitCode;
use std::time::Duration;

use sim_device::{
    Check, Codec, Device, Gesture, Setting, SettingKind, Settings, Touch, TouchPhase,
};
use sim_engine::Engine;
use sim_media::{Picture, off_thread};
use sim_model::{Button, Error, ErrorCode, Key, Orientation, Ratio, Result};
use tokio::time::{Instant, sleep, timeout};

use self::page::Page;
use self::report::{Report, Verdict};
use self::screen_check::{REACTION_LIMIT, ScreenCheck};
use self::video::StreamReader;
use crate::{print, signals};

const PAGE_LIMIT: Duration = Duration::from_secs(20);
const CHECK_LIMIT: Duration = Duration::from_secs(45);
const REPORT_IT: &str = "Please report this as a bug.";

pub async fn run(engine: Engine, tools: Vec<Check>, as_json: bool) -> Result<ExitCode> {
    let report = examine(&engine, tools).await;
    engine.close().await;
    let report = report?;
    if as_json {
        print::json(&report);
    } else {
        print::line(&report);
    }
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn examine(engine: &Engine, tools: Vec<Check>) -> Result<Report> {
    let session = print::step("Connecting", engine.session(None)).await?;
    let (device, began) = (session.device().as_ref(), Instant::now());
    let (page, interrupted) = (Page::serve().await?, signals::stop_request()?);
    let orientation = device.display().screen().await?.orientation;
    let report = Report::new(device, tools).await;
    let mut self_test = SelfTest { device, screen_check: ScreenCheck(device), report };
    let obstacle = tokio::select! {
        obstacle = self_test.run(&page) => obstacle.err(),
        () = interrupted => Some("it was interrupted"),
    };
    let mut report = self_test.report;
    if let Some(obstacle) = obstacle {
        report.give_up(obstacle);
    }
    if let Err(error) = turn(device, orientation).await {
        report.add("turning back", Err(error));
    }
    report.finish(device, began.elapsed().as_secs_f64());
    Ok(report)
}

struct SelfTest<'a> {
    device: &'a dyn Device,
    screen_check: ScreenCheck<'a>,
    report: Report,
}

impl SelfTest<'_> {
    /// The error says why it could not go on.
    async fn run(&mut self, page: &Page) -> Result<(), &'static str> {
        let (device, screen_check, input) = (self.device, self.screen_check, self.device.input());
        self.check("screenshot", screenshot(device)).await;
        let mut targets = None;
        self.check("open a link", async {
            turn(device, Orientation::Portrait).await?;
            device.share_port(page.port).await?;
            device.apps()?.open_url(&page.url()).await?;
            targets = Some(screen_check.find_page(PAGE_LIMIT).await?);
            Ok("the test page is on the screen, upright".to_owned())
        })
        .await;
        self.check("tree", tree(device)).await;
        let targets = targets.ok_or("they need the test page")?;

        if self.check("tap", tap(screen_check, targets.button)).await != Verdict::Pass {
            return Err("they need input to work");
        }
        let (low, high) = (Ratio::clamped(0.5, 0.7), Ratio::clamped(0.5, 0.57));
        self.check("live touch", live_touch(screen_check, low, high)).await;
        if device.display().offers_h264() {
            self.check("video (H.264)", video::measure(device, Codec::H264, targets)).await;
        }
        self.check("video (stills)", video::measure(device, Codec::Stills, targets)).await;
        // Down, since the drags above may have reached the end of the list.
        let swipe = Gesture::Swipe { from: high, to: low, duration: Duration::from_millis(300) };
        self.check("swipe", screen_check.expect_change(input.perform(&swipe))).await;
        for orientation in [Orientation::LandscapeLeft, Orientation::LandscapeRight] {
            self.check(orientation.as_str(), landscape(screen_check, orientation)).await;
        }

        // Last, since a keyboard moves the page and the home button leaves it.
        let typed = self.check("text", async {
            turn(device, Orientation::Portrait).await?;
            let at = screen_check.find_page(REACTION_LIMIT).await?.field;
            input.perform(&Gesture::Tap { at }).await?;
            // A keyboard that slid in late would pass for the text.
            sleep(Duration::from_millis(700)).await;
            screen_check.expect_change(input.type_text("www")).await
        });
        if typed.await == Verdict::Pass {
            self.check(
                "key",
                screen_check.expect_change(input.press_keys(&[Key::BACKSPACE.into()])),
            )
            .await;
            self.check("paste", screen_check.expect_change(input.paste_text("ÆØÅ"))).await;
        }
        self.check("app switcher", press(screen_check, Button::AppSwitcher)).await;
        self.check("home button", press(screen_check, Button::Home)).await;
        Ok(())
    }

    async fn check(&mut self, name: &str, work: impl Future<Output = Result<String>>) -> Verdict {
        let outcome = print::step(format!("Checking: {name}"), timeout(CHECK_LIMIT, work)).await;
        let late = |_| Err(Error::timeout(format!("no answer in {CHECK_LIMIT:?}"), REPORT_IT));
        self.report.add(name, outcome.unwrap_or_else(late))
    }
}

async fn screenshot(device: &dyn Device) -> Result<String> {
    let began = Instant::now();
    let frame = device.display().screenshot(1.0).await?;
    let took = began.elapsed().as_millis();
    let size = off_thread(move || Ok(Picture::decode(&frame)?.size())).await?;
    Ok(format!("{}x{} px in {took} ms", size.width, size.height))
}

async fn tree(device: &dyn Device) -> Result<String> {
    let began = Instant::now();
    let elements = device.accessibility()?.tree().await?.len();
    Ok(format!("{elements} elements in {} ms", began.elapsed().as_millis()))
}

async fn tap(screen_check: ScreenCheck<'_>, at: Ratio) -> Result<String> {
    screen_check.expect_change(screen_check.0.input().perform(&Gesture::Tap { at })).await
}

async fn press(screen_check: ScreenCheck<'_>, button: Button) -> Result<String> {
    screen_check.0.input().supports_button(button)?;
    screen_check.expect_change(screen_check.0.input().press_button(button)).await
}

/// The list must move while the finger is still down.
async fn live_touch(screen_check: ScreenCheck<'_>, from: Ratio, to: Ratio) -> Result<String> {
    const STEPS: u32 = 8;
    const STEP: Duration = Duration::from_millis(16);
    let (finger, began) = (screen_check.0.live_touch()?, Instant::now());
    let touch = |phase, at| {
        finger.touch(Touch { phase, at, second_finger: None, elapsed: began.elapsed() })
    };
    let seen = screen_check.expect_change(async {
        touch(TouchPhase::Down, from).await?;
        for step in 1..=STEPS {
            sleep(STEP).await;
            touch(TouchPhase::Move, from.towards(to, f64::from(step) / f64::from(STEPS))).await?;
        }
        Ok(())
    });
    let seen = seen.await;
    let lifted = touch(TouchPhase::Up, to).await;
    seen.and(lifted).map(|()| "the list followed the finger before it lifted".to_owned())
}

async fn landscape(screen_check: ScreenCheck<'_>, orientation: Orientation) -> Result<String> {
    let settings = screen_check.0.settings()?;
    settings.supports(SettingKind::Orientation)?;
    // From one landscape to the other, the upright picture would look the same.
    turn(screen_check.0, Orientation::Portrait).await?;
    screen_check.expect_change(rotate(settings, orientation)).await?;
    let targets = screen_check.find_page(REACTION_LIMIT).await?;
    let codec = if screen_check.0.display().offers_h264() { Codec::H264 } else { Codec::Stills };
    let (mut reader, button) = (StreamReader::open(screen_check.0, codec).await?, targets.button);
    let Err(missed) = tap(screen_check, button).await else {
        let video = reader.compare_with(targets).await?;
        return Ok(format!("a tap lands where the upright picture shows; {video}"));
    };
    let opposite = Ratio::clamped(1.0 - button.x(), 1.0 - button.y());
    Err(match tap(screen_check, opposite).await {
        Ok(_) => {
            Error::failed("the landscapes are swapped: taps land diagonally opposite", REPORT_IT)
        }
        Err(_) => missed,
    })
}

/// Does nothing where the device is already so, or cannot be turned.
async fn turn(device: &dyn Device, orientation: Orientation) -> Result<()> {
    let settings =
        device.settings().ok().filter(|it| it.supports(SettingKind::Orientation).is_ok());
    match settings {
        Some(settings) if device.display().screen().await?.orientation != orientation => {
            rotate(settings, orientation).await
        }
        _ => Ok(()),
    }
}

/// The test page allows every orientation, so a device that claims to turn has no excuse.
async fn rotate(settings: &dyn Settings, orientation: Orientation) -> Result<()> {
    match settings.apply(&Setting::Orientation(orientation)).await {
        Err(error) if error.code == ErrorCode::Unsupported => {
            // Trying may be how the device finds out that it cannot.
            settings.supports(SettingKind::Orientation)?;
            let next_step = "Turn off any rotation lock, and update the tools that `doctor` lists.";
            Err(Error::failed(error.message, next_step).with_evidence(error.evidence))
        }
        outcome => outcome,
    }
}
