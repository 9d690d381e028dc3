//! JSON as JavaScript writes it. Its strings may hold half of a surrogate pair, as cutting an emoji
//! leaves, for which a strict parser refuses the whole message.

use std::borrow::Cow;

const ESCAPE_BYTES: usize = r"\ud83d".len();

/// The same JSON, with each unpaired half written as the replacement character.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| rest.find('\\')) {
        at += offset;
        at += match (code_unit(json, at), code_unit(json, at + ESCAPE_BYTES)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 2 * ESCAPE_BYTES,
            (Some(0xD800..0xE000), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE_BYTES, r"\ufffd");
                ESCAPE_BYTES
            }
            // What is escaped may be another backslash.
            _ => 2,
        };
    }
    mended
}

fn code_unit(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}
