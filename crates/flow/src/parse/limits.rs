//! Values that a run would refuse, where they are known without running anything.

use sim_model::limits::TYPED_CHARACTERS;

use crate::flow::{Command, Random};
use crate::literal::Place;
use crate::problem::{Mistake, Parsed, Position};
use crate::template::{Dynamic, Part, Template};

pub fn check(command: &Command, at: Position) -> Parsed<()> {
    let typed = match command {
        Command::InputText(text) => plain_characters(text),
        Command::EraseText(Dynamic::Fixed(count))
        | Command::InputRandom(
            Random::Text(Dynamic::Fixed(count)) | Random::Number(Dynamic::Fixed(count)),
        ) => *count as usize,
        Command::SetLocation {
            latitude: Dynamic::Fixed(latitude),
            longitude: Dynamic::Fixed(longitude),
        } => {
            let nowhere = |hint| Mistake::new(at, "that is no place on Earth", hint);
            return Place::new(*latitude, *longitude).map(drop).map_err(nowhere);
        }
        Command::Pinch { scale: Dynamic::Fixed(scale), .. } => {
            return crate::run::check_scale(*scale)
                .map_err(|error| Mistake::new(at, error.message, error.next_step));
        }
        _ => 0,
    };
    if typed <= TYPED_CHARACTERS {
        return Ok(());
    }
    let message = format!("this is {typed} characters, and a step may have {TYPED_CHARACTERS}");
    Err(Mistake::new(at, message, "Split it into several steps."))
}

fn plain_characters(template: &Template) -> usize {
    let length = |part: &Part| if let Part::Text(text) = part { text.chars().count() } else { 0 };
    template.parts.iter().map(length).sum()
}
