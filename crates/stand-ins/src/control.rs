//! The executable's entry: a tool when linked as one, else the controls for tests in other languages.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Device, Exit, Invocation, Outcome, StandIns, TOOLS};

const USAGE: &str = "usage:
  stand-in install DIR [iphone|ipad|pixel]...   lays out DIR/bin, DIR/state.json, DIR/calls.jsonl
  stand-in drain DIR                            prints each device's strokes, and forgets them
  stand-in patch DIR JSON                       merges JSON into the state; index arrays by key:
                                                {\"devices\": {\"0\": {\"booted\": false}}}";

pub fn main() -> ExitCode {
    let mut words: Vec<String> = std::env::args().collect();
    let outcome = match TOOLS.iter().find(|tool| Path::new(&words[0]).ends_with(tool.name)) {
        Some(tool) => {
            let link = which::which(&words[0]).expect("the tool was run by its path or from PATH");
            let folder = link.ancestors().nth(2).expect("tools are linked in DIR/bin");
            tool.name.clone_into(&mut words[0]);
            Invocation::begin(&StandIns::open(folder), words).and_then(|call| (tool.run)(&call))
        }
        None => control(&words[1..]),
    };
    outcome.map_or_else(
        |exit| {
            eprintln!("{}", exit.message);
            ExitCode::from(exit.status)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn control(arguments: &[String]) -> Outcome {
    match arguments {
        [verb, folder, models @ ..] if verb == "install" => {
            let mut devices =
                models.iter().map(|model| device(model)).collect::<Outcome<Vec<_>>>()?;
            if devices.is_empty() {
                devices.push(Device::iphone());
            }
            StandIns::install(Path::new(folder), devices).forget_calls();
            Ok(())
        }
        [verb, folder, patch] if verb == "patch" => StandIns::open(Path::new(folder))
            .update(|world| patched(world, patch).map(|changed| *world = changed))
            .map_err(|cause| Exit::new(2, format!("bad patch: {cause}"))),
        [verb, folder] if verb == "drain" => {
            let strokes: BTreeMap<_, _> = StandIns::open(Path::new(folder)).update(|world| {
                let devices = world.devices.iter_mut();
                devices.map(|it| (it.id.clone(), std::mem::take(&mut it.strokes))).collect()
            });
            Ok(writeln!(std::io::stdout(), "{}", serde_json::json!(strokes))?)
        }
        _ => Err(Exit::new(2, USAGE)),
    }
}

fn device(model: &str) -> Outcome<Device> {
    match model {
        "iphone" => Ok(Device::iphone()),
        "ipad" => Ok(Device::ipad()),
        "pixel" => Ok(Device::pixel()),
        _ => Err(Exit::new(2, USAGE)),
    }
}

fn patched<T: Serialize + DeserializeOwned>(state: &T, patch: &str) -> serde_json::Result<T> {
    let mut value = serde_json::to_value(state)?;
    merge(&mut value, serde_json::from_str(patch)?);
    serde_json::from_value(value)
}

fn merge(target: &mut Value, patch: Value) {
    match patch {
        Value::Object(changes) if target.is_object() || target.is_array() => {
            for (key, change) in changes {
                match key.parse::<usize>() {
                    Ok(index) if target.is_array() => merge(&mut target[index], change),
                    _ => merge(&mut target[key], change),
                }
            }
        }
        replacement => *target = replacement,
    }
}
