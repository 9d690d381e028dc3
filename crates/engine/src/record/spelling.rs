//! Finds a secret in text, as apps and tools repeat it: plain, URL-encoded or escaped, one inside
//! the other, and whole or cut short.

/// Shorter text occurs everywhere by chance, and masking it there would give it away.
pub const SHORTEST: usize = 4;
/// A shorter beginning of a secret counts only where it stands as a word of its own.
const UNMISTAKABLE: usize = 8;
/// How many times over a text may have been URL-encoded.
const MOST_ENCODINGS: usize = 3;
/// Each round of escaping doubles a backslash.
const MOST_BACKSLASHES: usize = 16;

/// Where `secret`, or its first `fewest` characters or more, ends if it begins at `start`.
pub fn end_of(secret: &str, fewest: usize, text: &str, start: usize) -> Option<usize> {
    let first = text.as_bytes()[start];
    let begins = |secret: &str| secret.as_bytes().first() == Some(&first);
    if !begins(secret) && !begins(secret.trim_start()) && !matches!(first, b'%' | b'\\' | b'+') {
        return None;
    }
    let (mut ends, mut cut) = (vec![start], None);
    for (count, character) in secret.chars().enumerate() {
        if count >= fewest.max(SHORTEST) {
            let is_cut = |end: &usize| count >= UNMISTAKABLE || is_word(text, start, *end);
            cut = ends.iter().copied().rfind(is_cut).or(cut);
        }
        let further = ends.iter().flat_map(|end| after_character(text, *end, character)).collect();
        // Pages collapse spaces, and apps trim them.
        let spaces =
            std::mem::replace(&mut ends, further).into_iter().filter(|_| character.is_whitespace());
        ends.extend(spaces.flat_map(|end| [end, end + usize::from(text[end..].starts_with(' '))]));
        ends.sort_unstable();
        ends.dedup();
        if ends.is_empty() {
            break;
        }
    }
    ends.pop().or(cut).filter(|end| {
        text[start..*end].chars().nth(SHORTEST - 1).is_some() && !is_in_ref(text, start, *end)
    })
}

fn is_word(text: &str, start: usize, end: usize) -> bool {
    let before = &text.as_bytes()[..start];
    let follows_escape = matches!(before, [.., b'\\', _] | [.., b'%', _, _]);
    (follows_escape || !text[..start].ends_with(char::is_alphanumeric))
        && !text[end..].starts_with(char::is_alphanumeric)
}

/// A PIN may happen to be the number of a ref, which would be useless masked.
fn is_in_ref(text: &str, start: usize, end: usize) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let before = text[..start].trim_end_matches(is_digit).strip_suffix('e');
    text[start..end].chars().all(is_digit)
        && before.is_some_and(|it| it.is_empty() || it.ends_with([' ', '\n', '"', '`']))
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
