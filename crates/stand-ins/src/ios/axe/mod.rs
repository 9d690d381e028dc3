//! AXe 1.8. Touches are in upright points; `--point` and pictures are of the unrotated panel.

mod arguments;
mod input_command;

use std::thread::sleep;
use std::time::Duration;

use sim_model::Point;

use super::describe::{Reader, describe};
use crate::{Device, Exit, Invocation, Outcome, World};
use arguments::{Arguments, usage};
use input_command::InputCommand;

pub(crate) fn run(call: &Invocation) -> Outcome {
    let is_old = call.world()?.faults.ios.old_axe;
    let (command, words) = call.arguments().split_first().ok_or(usage("Missing subcommand"))?;
    let options = match command.as_str() {
        "--version" => return call.print(if is_old { "1.6.0\n" } else { "1.8.0\n" }),
        "tap" if is_old => "-x= -y=",
        "drag" if is_old => return Err(usage("Unexpected argument 'drag'")),
        "describe-ui" => "--point=",
        "screenshot" => "--output=",
        "stream-video" => "--format= --fps= --quality= --scale=",
        "batch" => "--step= --stdin",
        other => input_command::options_of(other)
            .ok_or(usage(format!("Unexpected argument '{other}'")))?,
    };
    if words == ["--help"] {
        return call.print(format!("USAGE: axe {command} {}\n", options.replace('=', " <value>")));
    }
    let given = Arguments::parse(&format!("{options} --udid="), words)?;
    let udid = given.text("--udid")?;
    match command.as_str() {
        "describe-ui" => {
            let at = given.text("--point").ok().map(point).transpose()?;
            let world = call.world()?;
            let device = booted(&world, udid)?;
            call.print(describe(
                &world,
                device,
                Reader::Usual,
                at.map(|at| device.scene.upright(at)),
            )?)
        }
        "screenshot" => {
            let (world, file) = (call.world()?, given.text("--output")?);
            std::fs::write(file, world.panel_picture(booted(&world, udid)?, 1.0).png())?;
            eprintln!("Screenshot saved to {file}");
            call.print(format!("{file}\n"))
        }
        "stream-video" => stream(call, &given, udid),
        "batch" => batch(call, &given, udid),
        _ => {
            play(call, udid, &InputCommand::parse(command, &given, || call.stdin())?)?;
            call.print_noise()?;
            call.print(if command == "tap" { "✓ Tap completed successfully\n" } else { "" })
        }
    }
}

fn booted<'w>(world: &'w World, udid: &str) -> Outcome<&'w Device> {
    match world.device(udid) {
        Some(device) if device.booted => Ok(device),
        Some(_) => Err(Exit::new(1, format!("Error: Simulator with UDID {udid} is not booted."))),
        None => Err(Exit::new(1, format!("Error: No simulator with UDID {udid} was found."))),
    }
}

fn point(text: &str) -> Outcome<Point> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| *number >= 0.0);
    let point =
        text.split_once(',').and_then(|(x, y)| Some(Point { x: number(x)?, y: number(y)? }));
    point.ok_or(usage("--point must be in the form x,y using non-negative numbers."))
}

fn play(call: &Invocation, udid: &str, step: &InputCommand) -> Outcome {
    call.stand_ins.update(|world| {
        booted(world, udid)?;
        step.play(&mut world.input(udid).expect("it was just found"))
    })
}

fn batch(call: &Invocation, given: &Arguments, udid: &str) -> Outcome {
    let script = match (given.all("--step"), given.has("--stdin")) {
        ([], true) => String::from_utf8_lossy(&call.stdin()?).into_owned(),
        (steps @ [_, ..], false) => steps.join("\n"),
        _ => return Err(usage("Specify exactly one step source: --step, --file, or --stdin.")),
    };
    let lines = script.lines().filter_map(shlex::split).filter(|words| !words.is_empty());
    let steps: Vec<_> = lines.collect();
    if steps.is_empty() {
        return Err(usage("No executable steps found."));
    }
    // Each step is read only once the one before it has run.
    for (number, words) in (1..).zip(&steps) {
        batch_step(call, udid, &words[0], &words[1..]).map_err(|exit| {
            Exit::new(1, format!("Error: Step {number} failed: [{}]\n{}", words[0], exit.message))
        })?;
    }
    call.print(format!("✓ Batch completed successfully ({} steps)\n", steps.len()))
}

fn batch_step(call: &Invocation, udid: &str, command: &str, words: &[String]) -> Outcome {
    if let ("sleep", [seconds]) = (command, words) {
        let pause = seconds.parse().ok().and_then(|s| Duration::try_from_secs_f64(s).ok());
        return pause.map(sleep).ok_or(usage("Sleep step requires a number of seconds."));
    }
    let options = input_command::options_of(command).filter(|_| command != "drag");
    let options = options.ok_or(usage(format!("Unsupported batch step '{command}'.")))?;
    play(
        call,
        udid,
        &InputCommand::parse(command, &Arguments::parse(options, words)?, || Ok(Vec::new()))?,
    )
}

fn stream(call: &Invocation, given: &Arguments, udid: &str) -> Outcome {
    let format = given.choice("--format", &["mjpeg", "raw", "ffmpeg", "bgra"])?;
    let fps = given.within("--fps", 10, 1..=30, "FPS must be between 1 and 30")?;
    let quality = given.within("--quality", 80, 1..=100, "Quality must be between 1 and 100")?;
    let scale = given.within("--scale", 1.0, 0.1..=1.0, "Scale must be between 0.1 and 1.0")?;
    if format != "raw" {
        return Err(Exit::new(70, "Error: the stand-in streams only --format raw"));
    }
    booted(&call.world()?, udid)?;
    eprintln!("Starting screenshot-based video stream from simulator {udid}...");
    let (mut shown, mut image) = (None, Vec::new());
    for count in 1_u32.. {
        let world = call.world()?;
        if let Ok(device) = booted(&world, udid) {
            let look = Some(world.look(device));
            if shown.is_none() || shown != look && !world.faults.freeze_video {
                let picture = world.panel_picture(device, scale);
                let is_default = scale == 1.0 && quality == 80;
                image = if is_default { picture.png() } else { picture.jpeg(quality) };
                shown = look;
            }
            call.print([&(image.len() as u32).to_be_bytes(), &image[..]].concat())?;
        } else {
            eprintln!("Error capturing frame: the simulator has no framebuffer");
        }
        if count % fps == 0 {
            eprintln!("Captured {count} frames ({fps}.0 FPS actual)");
        }
        sleep(Duration::from_secs(1) / fps);
    }
    Ok(())
}
