//! The input commands, which run alone or as steps of a batch.

use std::ops::Bound::{Excluded, Unbounded};
use std::time::Duration;

use sim_model::{Key, KeyPress, Point};

use super::arguments::{Arguments, usage};
use crate::{DeviceInput, Exit, Outcome};

const BUTTONS: [&str; 5] = ["apple-pay", "home", "lock", "side-button", "siri"];
const TAP_HOLD: Duration = Duration::from_millis(100);

pub(super) enum InputCommand {
    Tap {
        at: Point,
        is_physical: bool,
    },
    Stroke {
        from: Point,
        to: Point,
        duration: Duration,
    },
    Down(Point),
    Up(Point),
    Keys(Vec<KeyPress>),
    Button(String),
    /// A swipe shorter than its `--delta`, whose coordinates come out as NaN.
    Lost,
}

/// The options of an input command, other than `--udid`.
pub(super) fn options_of(command: &str) -> Option<&'static str> {
    Some(match command {
        "tap" => "-x= -y= --tap-style=",
        "touch" => "-x= -y= --down --up --delay=",
        "swipe" => "--start-x= --start-y= --end-x= --end-y= --duration= --delta=",
        "drag" => "--start-x= --start-y= --end-x= --end-y= --duration= --steps=",
        "type" => "_ --stdin --file=",
        "key" | "button" => "_",
        "key-sequence" => "--keycodes= --delay=",
        "key-combo" => "--modifiers= --key=",
        _ => return None,
    })
}

impl InputCommand {
    pub fn parse(
        command: &str,
        given: &Arguments,
        stdin: impl FnOnce() -> Outcome<Vec<u8>>,
    ) -> Outcome<Self> {
        let point = |x, y| Ok::<_, Exit>(Point { x: given.number(x)?, y: given.number(y)? });
        let positional = |name: &str| {
            let missing = || usage(format!("Missing expected argument '<{name}>'"));
            given.positional.as_deref().ok_or_else(missing)
        };
        match command {
            "tap" => {
                let style = given.choice("--tap-style", &["automatic", "simulator", "physical"])?;
                Ok(Self::Tap { at: point("-x", "-y")?, is_physical: style == "physical" })
            }
            "touch" => touch(given, point("-x", "-y")?),
            "swipe" | "drag" => {
                let (from, to) = (point("--start-x", "--start-y")?, point("--end-x", "--end-y")?);
                stroke(command, given, from, to)
            }
            "type" => typed(given, stdin),
            "key" => Ok(Self::Keys(vec![key(positional("keycode")?)?.into()])),
            "key-sequence" => {
                given.within("--delay", 0.1, 0.0..=5.0, "Delay must not exceed 5 seconds.")?;
                let keys = keys(given.text("--keycodes")?, "keycodes", 100)?;
                Ok(Self::Keys(keys.into_iter().map(KeyPress::from).collect()))
            }
            "key-combo" => {
                let modifiers = keys(given.text("--modifiers")?, "modifier keycodes", 8)?;
                Ok(Self::Keys(vec![KeyPress { key: key(given.text("--key")?)?, modifiers }]))
            }
            _ => match positional("button-type")? {
                name if BUTTONS.contains(&name) => Ok(Self::Button(name.to_owned())),
                name => Err(usage(format!("The value '{name}' is invalid for '<button-type>'"))),
            },
        }
    }

    pub fn play(&self, input: &mut DeviceInput) -> Outcome {
        let is_xcode27 = input.faults.xcode27;
        match self {
            Self::Tap { is_physical: false, .. } if is_xcode27 => {}
            Self::Tap { at, .. } => input.stroke(*at, *at, TAP_HOLD),
            Self::Stroke { from, to, duration } => input.stroke(*from, *to, *duration),
            Self::Down(at) => input.touch(*at),
            Self::Up(at) => input.lift(*at),
            Self::Keys(presses) => presses.iter().for_each(|press| input.press(press)),
            Self::Button(name) if is_xcode27 && name == "apple-pay" => {
                return Err(Exit::new(1, "Error: Apple Pay is not supported on this transport"));
            }
            Self::Button(name) => input.button(name),
            Self::Lost => {}
        }
        Ok(())
    }
}

fn touch(given: &Arguments, at: Point) -> Outcome<InputCommand> {
    let delay = given.within("--delay", 0.1, 0.0..=10.0, "Delay must not exceed 10 seconds.")?;
    match (given.has("--down"), given.has("--up")) {
        (false, false) => Err(usage("At least one of --down or --up must be specified.")),
        (true, true) => {
            Ok(InputCommand::Stroke { from: at, to: at, duration: Duration::from_secs_f64(delay) })
        }
        _ if given.has("--delay") => Err(usage("Delay can only be used with --down and --up.")),
        (true, false) => Ok(InputCommand::Down(at)),
        (false, true) => Ok(InputCommand::Up(at)),
    }
}

fn stroke(command: &str, given: &Arguments, from: Point, to: Point) -> Outcome<InputCommand> {
    let positive = (Excluded(0.0), Unbounded);
    let seconds = given.within("--duration", 1.0, positive, "Duration must be greater than 0.")?;
    let delta = given.within("--delta", 50.0, positive, "Delta must be greater than 0.")?;
    given.within("--steps", 60, 1..=1000, "Steps must be between 1 and 1000.")?;
    if from == to {
        return Err(usage("Start and end points must be different."));
    }
    if command == "swipe" && (to.x - from.x).hypot(to.y - from.y) < delta {
        return Ok(InputCommand::Lost);
    }
    Ok(InputCommand::Stroke { from, to, duration: Duration::from_secs_f64(seconds) })
}

fn typed(given: &Arguments, stdin: impl FnOnce() -> Outcome<Vec<u8>>) -> Outcome<InputCommand> {
    let text = match (&given.positional, given.has("--stdin"), given.text("--file").ok()) {
        (Some(text), false, None) => text.clone(),
        (None, false, Some(file)) => std::fs::read_to_string(file)?,
        (None, true, None) => {
            let text = String::from_utf8_lossy(&stdin()?).into_owned();
            text.strip_suffix('\n').unwrap_or(&text).trim_start_matches('\n').to_owned()
        }
        _ => {
            let sources = "text argument, --stdin, or --file";
            return Err(usage(format!("Please specify only one input source: {sources}.")));
        }
    };
    let press = |character| {
        let unknown = format!("Error: No keycode found for character: '{character}'");
        KeyPress::for_character(character).ok_or(Exit::new(1, unknown))
    };
    text.chars().map(press).collect::<Outcome<_>>().map(InputCommand::Keys)
}

fn key(text: &str) -> Outcome<Key> {
    text.parse().map(Key).map_err(|_| usage("Keycode must be between 0 and 255."))
}

fn keys(list: &str, name: &str, most: usize) -> Outcome<Vec<Key>> {
    if let Some(token) = list.split(',').find(|token| token.parse::<i64>().is_err()) {
        return Err(usage(format!("All {name} must be valid integers. Invalid token(s): {token}")));
    }
    if list.split(',').count() > most {
        return Err(usage(format!("At most {most} {name} may be given.")));
    }
    list.split(',').map(key).collect()
}
