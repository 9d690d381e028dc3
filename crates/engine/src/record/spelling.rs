//! The ways that apps and tools spell a text: plain, URL-encoded or escaped, one inside the other.

/// How many times over a text may have been URL-encoded.
const MOST_ENCODINGS: usize = 3;
/// Each round of escaping doubles a backslash.
const MOST_BACKSLASHES: usize = 16;

/// Whether a spelling of `wanted` could begin at `start`. Far cheaper than [`ends`].
pub fn may_begin(wanted: &str, text: &str, start: usize) -> bool {
    let first = text.as_bytes()[start];
    let begins = |wanted: &str| wanted.as_bytes().first() == Some(&first);
    begins(wanted) || begins(wanted.trim_start()) || matches!(first, b'%' | b'\\' | b'+')
}

/// For the first character of `wanted`, then the first two and so on: where their spelling ends.
pub fn ends(wanted: &str, text: &str, start: usize) -> Vec<usize> {
    let longest = wanted.chars().scan(vec![start], |ends, character| {
        let further = ends.iter().flat_map(|end| after_character(text, *end, character)).collect();
        let before = std::mem::replace(ends, further);
        // Pages collapse spaces, and apps trim them.
        if character.is_whitespace() {
            let spaced = |end: usize| [end, end + usize::from(text[end..].starts_with(' '))];
            ends.extend(before.into_iter().flat_map(spaced));
        }
        ends.sort_unstable();
        ends.dedup();
        ends.last().copied()
    });
    longest.collect()
}

/// Each place at which a spelling of the character that begins at `start` could end.
fn after_character(text: &str, start: usize, character: char) -> Vec<usize> {
    let plain = character.to_string();
    let mut ends = after(text, vec![start], &plain);
    if character == ' ' {
        ends.extend(after(text, vec![start], "+"));
    }
    let mut escapes = after_backslashes(text, vec![start]);
    if escapes.is_empty() {
        return ends;
    }
    match character {
        '\\' => ends.extend(&escapes),
        '"' | '\'' | '/' | '`' => ends.extend(after(text, escapes.clone(), &plain)),
        _ => {}
    }
    for (index, unit) in character.encode_utf16(&mut [0; 2]).iter().enumerate() {
        let starts = if index == 0 { escapes } else { after_backslashes(text, escapes) };
        let code = format!("u{unit:04x}");
        escapes = starts.into_iter().filter_map(|at| after_hex(text, at, &code)).collect();
    }
    ends.extend(escapes);
    ends
}

fn after_backslashes(text: &str, starts: Vec<usize>) -> Vec<usize> {
    let more =
        |ends: &Vec<usize>| Some(after(text, ends.clone(), "\\")).filter(|it| !it.is_empty());
    std::iter::successors(more(&starts), more).take(MOST_BACKSLASHES).flatten().collect()
}

/// One character, as it stands or with each of its bytes percent-encoded.
fn after(text: &str, starts: Vec<usize>, character: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    for start in starts {
        ends.extend(text[start..].starts_with(character).then_some(start + character.len()));
        if text[start..].starts_with('%') {
            let encoded = (0..MOST_ENCODINGS).filter_map(|again| {
                let code = |byte| format!("%{}{byte:02x}", "25".repeat(again));
                character.bytes().try_fold(start, |at, byte| after_hex(text, at, &code(byte)))
            });
            ends.extend(encoded);
        }
    }
    ends
}

fn after_hex(text: &str, start: usize, code: &str) -> Option<usize> {
    let end = start + code.len();
    text.get(start..end)?.eq_ignore_ascii_case(code).then_some(end)
}
