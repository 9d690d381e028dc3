//! Applies input events one by one, as they arrive.

use std::fs::File;
use std::io::Write;
use std::sync::mpsc::{Receiver, channel};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use sim_model::{Key, Orientation};
use tonic::{Status, Streaming};

use super::wire::press::{Direction, button, target};
use super::wire::{self, event};
use super::{Rpc, not_booted, now_us, upright};
use crate::DeviceInput;

/// Each event with its time of arrival, read ahead as a real server's transport does.
pub(super) fn stamped(
    first: wire::Event,
    mut events: Streaming<wire::Event>,
) -> Receiver<(u128, wire::Event)> {
    let (sender, receiver) = channel();
    sender.send((now_us(), first)).expect("the receiver is here");
    tokio::spawn(async move {
        while let Ok(Some(event)) = events.message().await
            && sender.send((now_us(), event)).is_ok()
        {}
    });
    receiver
}

pub(super) fn play(
    rpc: &Rpc,
    events: Receiver<(u128, wire::Event)>,
) -> Result<wire::Empty, Status> {
    for (arrived_us, event) in events {
        let faults = rpc.look()?.0.faults;
        let is_old = faults.ios.old_companion;
        match event.kind {
            Some(event::Kind::Press(_)) if is_old && faults.has_new_core_simulator() => {}
            Some(event::Kind::Press(_)) if faults.ios.refuse_input => {
                return Err(Status::internal("The display is changing"));
            }
            Some(event::Kind::Press(press)) => {
                let is_down = press.direction() == Direction::Down;
                let target = press.target.and_then(|target| target.kind);
                let target = target.ok_or(Status::invalid_argument("Unrecognized press.action"))?;
                if faults.ios.video_loop
                    && let target::Kind::Touch(touch) = &target
                {
                    note_touch(rpc, arrived_us, touch.point.unwrap_or_default(), is_down)?;
                }
                rpc.call.stand_ins.update(|world| {
                    // It may have shut down while this waited for the lock.
                    let input = world.input(&rpc.udid).filter(|input| input.device.booted);
                    apply(&mut input.ok_or_else(not_booted)?, target, is_down)
                })?;
                sleep(Duration::from_millis(faults.ios.event_drain_ms));
            }
            Some(event::Kind::Delay(delay)) => sleep(Duration::from_secs_f64(delay.seconds)),
            Some(event::Kind::Pinch(pinch)) if !is_old => rpc.call.stand_ins.update(|world| {
                let settings = &mut world.device_mut(&rpc.udid).expect("it is there").settings;
                settings
                    .insert("pinch".to_owned(), format!("{:.1} x{:.2}", pinch.radius, pinch.scale));
            }),
            Some(event::Kind::Turn(request)) if !is_old => turn(rpc, request)?,
            _ => return Err(Status::invalid_argument("Unrecognized request.event")),
        }
    }
    Ok(wire::Empty {})
}

pub(super) fn turn(rpc: &Rpc, request: wire::Turn) -> Result<(), Status> {
    let orientation = match request.orientation {
        0 => Orientation::Portrait,
        1 => Orientation::UpsideDown,
        2 => Orientation::LandscapeLeft,
        3 => Orientation::LandscapeRight,
        _ => return Err(Status::invalid_argument("Unrecognized orientation type")),
    };
    rpc.call.stand_ins.update(|world| crate::ios::turn(world, &rpc.udid, orientation));
    Ok(())
}

fn apply(input: &mut DeviceInput, target: target::Kind, is_down: bool) -> Result<(), Status> {
    match target {
        target::Kind::Touch(touch) => {
            let at = upright(input.faults, input.device, touch.point.unwrap_or_default());
            if is_down { input.touch(at) } else { input.lift(at) }
        }
        target::Kind::Key(key) => {
            let key =
                u8::try_from(key.usage).map_err(|_| Status::invalid_argument("No such key"))?;
            if is_down { input.key_down(Key(key)) } else { input.key_up(Key(key)) }
        }
        target::Kind::Button(pressed) => {
            let is_old = input.faults.ios.old_companion;
            let name = button::Name::try_from(pressed.name).ok();
            let name = name.filter(|name| !is_old || *name <= button::Name::Siri);
            let name = name.ok_or(Status::invalid_argument("Unrecognized hid button type"))?;
            if name == button::Name::ApplePay && input.faults.xcode27 {
                return Err(Status::internal("Apple Pay is not supported on this transport"));
            }
            if !is_down {
                input.button(&name.as_str_name().to_lowercase().replace('_', "-"));
            }
        }
    }
    Ok(())
}

fn note_touch(rpc: &Rpc, arrived_us: u128, at: wire::Point, is_down: bool) -> std::io::Result<()> {
    let line = json!({ "arrivedUs": arrived_us, "x": at.x, "y": at.y, "down": is_down });
    let log = rpc.call.stand_ins.folder().join("touches.jsonl");
    File::options().create(true).append(true).open(log)?.write_all(format!("{line}\n").as_bytes())
}
