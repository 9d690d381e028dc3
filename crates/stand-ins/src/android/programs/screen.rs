//! `screenrecord`, and what `dumpsys` says about the screen.

use std::io::Write;
use std::os::fd::AsFd;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sim_model::PixelSize;

use super::{Run, unknown};
use crate::android::adb::reach;
use crate::android::{POLL, redrawn};
use crate::{Exit, Outcome, ffmpeg};

pub(super) fn record(run: &Run, words: &[&str]) -> Outcome {
    let can_be_endless = run.api() >= 34;
    let (size, is_endless) = match *words {
        ["--help"] => {
            let endless =
                if can_be_endless { " Set to 0\n    to remove the time limit." } else { "" };
            eprintln!(
                "Usage: screenrecord [options] <filename>\n--bit-rate RATE\n--time-limit TIME{endless}"
            );
            return Ok(());
        }
        ["--output-format=h264", "--size", size, "--bit-rate", _, "-"] => (size, false),
        ["--output-format=h264", "--size", size, "--bit-rate", _, "--time-limit", "0", "-"]
            if can_be_endless =>
        {
            (size, true)
        }
        _ => return Err(Exit::new(2, "Time limit 0s outside acceptable range [1,180]")),
    };
    let side = |digits: &str| digits.parse().ok().filter(|side: &u32| side.is_multiple_of(8));
    let size = size
        .split_once('x')
        .and_then(|(width, height)| Some(PixelSize { width: side(width)?, height: side(height)? }));
    let size = size.filter(|_| !run.world.faults.android.no_encoder);
    let size = size.ok_or(Exit::new(1, "ERROR: unable to configure video/avc codec (err=-38)"))?;
    let limit =
        Duration::from_millis(run.world.faults.android.recording_limit_ms.unwrap_or(180_000));
    let draw = |mut encoder: std::process::ChildStdin| {
        let (began, mut shown) = (Instant::now(), None);
        while is_endless || shown.is_none() || began.elapsed() < limit {
            let world = run.call.world()?;
            let device = reach(&world, &run.device.id)?;
            let look = Some(world.look(device));
            if shown.is_none() || (shown != look && !world.faults.freeze_video) {
                // The size never changes, so a turned screen gets black bars.
                let native = device.scene.screen().pixels();
                let fit = |side: u32, native: u32| f64::from(side) / f64::from(native);
                let scale = fit(size.width, native.width).min(fit(size.height, native.height));
                let picture = world.upright_picture(device, scale);
                encoder.write_all(&redrawn(&picture, size, |x, y| (x, y)).rgb)?;
                shown = look;
            }
            sleep(POLL);
        }
        Ok(())
    };
    // Standard output's own buffer would cut each frame at a line feed.
    let output = std::fs::File::from(std::io::stdout().as_fd().try_clone_to_owned()?);
    ffmpeg::encode(size, draw, |video| drop((&output).write_all(video)))?
}

pub(super) fn dump(run: &Run, words: &[&str]) -> Outcome<String> {
    let screen = run.device.scene.screen();
    let (turns, PixelSize { width, height }) =
        (u32::from(screen.orientation.quarter_turns()), screen.pixels());
    let is_up = run.world.faults.android.keyboard_up;
    Ok(match words {
        ["window", "displays"] if run.api() < 28 => "  Display: mDisplayId=0\n".to_owned(),
        ["window", "displays"] => format!(
            "  Display: mDisplayId=0 rootTasks=3\n  mCurrentRotation=ROTATION_{}\n    \
             InsetsSource id=3 type=ime frame=[0,{}][{width},{height}] visible={is_up} flags=\n",
            turns * 90,
            height * 2 / 3,
        ),
        ["input"] if run.api() < 33 => format!("      SurfaceOrientation: {turns}\n"),
        ["input"] => "INPUT MANAGER (dumpsys input)\n".to_owned(),
        ["input_method"] => format!("  mShowRequested={is_up} mInputShown={is_up}\n"),
        ["activity", "activities"] => {
            format!(
                "  topResumedActivity=ActivityRecord{{8c1 u0 {}/.MainActivity t7}}\n",
                run.in_front()
            )
        }
        _ => return Err(unknown(words)),
    })
}
