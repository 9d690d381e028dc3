//! `input`, which takes upright pixels and only the characters of its virtual keyboard.

use std::time::Duration;

use sim_model::{Key, KeyPress, Point};

use super::{Run, unknown};
use crate::{DeviceInput, Exit, Outcome};

pub(super) fn run(run: &Run, words: &[&str]) -> Outcome {
    let has_motion = run.api() >= 29;
    if words.is_empty() {
        let motion = if has_motion { "      motionevent <DOWN|UP|MOVE> <x> <y>\n" } else { "" };
        return run
            .call
            .print(format!("Usage: input [<source>] <command>\n      tap <x> <y>\n{motion}"));
    }
    if run.world.faults.android.no_injection {
        let refusal = "java.lang.SecurityException: Injecting input events requires the caller to \
            have the INJECT_EVENTS permission.";
        return Err(Exit::new(255, refusal));
    }
    let screen = run.device.scene.screen();
    let number = |word: &str| word.parse::<u32>().map_err(|_| unknown(words));
    let point = |x: &str, y: &str| -> Outcome<Point> {
        let points = |pixels: u32| f64::from(pixels) / screen.pixels_per_point;
        let at = Point { x: points(number(x)?), y: points(number(y)?) };
        screen.bounds().contains(at).then_some(at).ok_or(Exit::new(255, "outside the screen"))
    };
    run.with_input(|input| {
        match *words {
            ["tap", x, y] => input.stroke(point(x, y)?, point(x, y)?, Duration::ZERO),
            ["swipe" | "draganddrop", x, y, to_x, to_y, time] => {
                input.stroke(
                    point(x, y)?,
                    point(to_x, to_y)?,
                    Duration::from_millis(number(time)?.into()),
                );
            }
            ["motionevent", "DOWN" | "MOVE", x, y] if has_motion => input.touch(point(x, y)?),
            ["motionevent", "UP", x, y] if has_motion => input.lift(point(x, y)?),
            ["text", text] if !text.is_ascii() => {
                return Err(Exit::new(
                    255,
                    "java.lang.NullPointerException: Attempt to get length of null array",
                ));
            }
            ["text", text] => {
                text.replace("%s", " ").chars().for_each(|one| input.type_character(one))
            }
            ["keyevent", ref codes @ ..] if !codes.is_empty() => {
                for code in codes {
                    key_event(input, number(code)?).ok_or(unknown(words))?;
                }
            }
            ["keycombination", _, _, ..] if run.api() >= 33 => {
                let keys = words[1..].iter().map(|code| key(number(code)?).ok_or(unknown(words)));
                let mut modifiers = keys.collect::<Outcome<Vec<_>>>()?;
                let key = modifiers.pop().expect("two keys or more");
                input.press(&KeyPress { key, modifiers });
            }
            _ => return Err(unknown(words)),
        }
        Ok(())
    })
}

fn key_event(input: &mut DeviceInput, code: u32) -> Option<()> {
    match code {
        4 if input.faults.android.keyboard_up => input.faults.android.keyboard_up = false,
        3 => input.button("home"),
        4 => input.button("back"),
        24 => input.button("volume-up"),
        25 => input.button("volume-down"),
        26 => input.button("power"),
        82 => input.button("menu"),
        187 => input.button("app-switcher"),
        279 => input.paste(),
        _ => input.press(&key(code)?.into()),
    }
    Some(())
}

/// `KeyEvent`'s codes, written out apart from the product's table so that each checks the other.
fn key(code: u32) -> Option<Key> {
    let in_run = |first: u32, run: &str| run.chars().nth(code.checked_sub(first)? as usize);
    let character = in_run(7, "0123456789")
        .or_else(|| in_run(29, "abcdefghijklmnopqrstuvwxyz,."))
        .or_else(|| in_run(68, "`-=[]\\;'/"));
    Some(match code {
        19 => Key::UP,
        20 => Key::DOWN,
        21 => Key::LEFT,
        22 => Key::RIGHT,
        57 => Key::ALT,
        59 => Key::SHIFT,
        61 => Key::TAB,
        62 => Key::SPACE,
        66 => Key::RETURN,
        67 => Key::BACKSPACE,
        92 => Key::PAGE_UP,
        93 => Key::PAGE_DOWN,
        111 => Key::ESCAPE,
        112 => Key::DELETE,
        113 => Key::CONTROL,
        122 => Key::HOME,
        123 => Key::END,
        _ => KeyPress::for_character(character?)?.key,
    })
}
