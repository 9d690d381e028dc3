//! Small readings of a source file's shape, by its indentation and keywords. Lines count from 0.

/// The line and column where the component `name`, whose body holds `inside`, is declared.
pub fn declaration(lines: &[String], name: &str, inside: u32) -> Option<(u32, u32)> {
    const KEYWORDS: [&str; 6] = ["function ", "class ", "const ", "let ", "var ", "component "];
    let above = lines.iter().enumerate().take(inside as usize + 1).rev();
    above.into_iter().find_map(|(number, line)| {
        let (start, _) = line.match_indices(name).find(|(start, _)| {
            let after = line[start + name.len()..].chars().next();
            KEYWORDS.iter().any(|keyword| line[..*start].ends_with(keyword))
                && !after.is_some_and(is_in_name)
        })?;
        Some((number as u32, line[..start].encode_utf16().count() as u32))
    })
}

/// The line on which the innermost tag around `line` opens. Holds for any formatted file.
pub fn line_of_tag(lines: &[String], line: u32) -> Option<u32> {
    let mut deepest = usize::MAX;
    for (number, whole) in lines.get(..=line as usize)?.iter().enumerate().rev() {
        let text = whole.trim_start();
        let indent = whole.len() - text.len();
        if text.is_empty() || indent > deepest {
            continue;
        }
        if opens_tag(text) {
            return Some(number as u32);
        }
        // A tag's end is level with its start; anything else is further in than its parent.
        let closes = ["</", "/>", ">"].iter().any(|end| text.starts_with(end));
        deepest = if closes { indent } else { indent.checked_sub(1)? };
    }
    None
}

/// The name of the component whose tag opens at a place.
pub fn tag_at(lines: &[String], line: u32, column: u32) -> Option<String> {
    let units: Vec<u16> = lines.get(line as usize)?.encode_utf16().skip(column as usize).collect();
    let rest = String::from_utf16_lossy(&units);
    let name = rest.strip_prefix('<')?.split(|it| !is_in_name(it) && it != '.').next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

/// A `<` after a name or a bracket is a comparison or a type's argument.
fn opens_tag(text: &str) -> bool {
    text.match_indices('<').any(|(at, _)| {
        text[at + 1..].starts_with(char::is_alphabetic)
            && !text[..at].ends_with(|it| is_in_name(it) || matches!(it, ')' | ']'))
    })
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}
