//! Small readings of a source file's shape, by its indentation and keywords. Lines count from 0.

/// The line and column where the component `name`, whose body holds `inside`, is declared.
pub fn declaration(lines: &[String], name: &str, inside: u32) -> Option<(u32, u32)> {
    const KEYWORDS: [&str; 6] = ["function ", "class ", "const ", "let ", "var ", "component "];
    let above = lines.iter().enumerate().take((inside as usize).saturating_add(1)).rev();
    above.into_iter().find_map(|(number, line)| {
        let (start, _) = line.match_indices(name).find(|(start, _)| {
            let after = line[start + name.len()..].chars().next();
            KEYWORDS.iter().any(|keyword| line[..*start].ends_with(keyword))
                && !after.is_some_and(is_in_name)
        })?;
        Some((number as u32, line[..start].encode_utf16().count() as u32))
    })
}

/// [`declaration`], unless that lies in a block which has ended before `inside`.
pub fn declaration_in_scope(lines: &[String], name: &str, inside: u32) -> Option<(u32, u32)> {
    let (line, column) = declaration(lines, name, inside)?;
    let mut between = lines.get(line as usize..=inside as usize)?.iter();
    let depth = indent_of(between.next()?);
    between.all(|it| it.trim().is_empty() || indent_of(it) >= depth).then_some((line, column))
}

/// The line of a prop in the tag that opens at a place, and its value if that is only a name.
pub fn attribute(
    lines: &[String],
    line: u32,
    column: u32,
    prop: &str,
) -> Option<(u32, Option<String>)> {
    const MOST_LINES: usize = 200;
    let (opening, mut depth, mut is_quoted) = (format!("{prop}={{"), 0, false);
    for (number, whole) in (line..u32::MAX).zip(lines.iter().skip(line as usize).take(MOST_LINES)) {
        let skipped = if number == line { column as usize } else { 0 };
        let text =
            String::from_utf16_lossy(&whole.encode_utf16().skip(skipped).collect::<Vec<_>>());
        for (at, letter) in text.char_indices() {
            match letter {
                '"' if depth == 0 => is_quoted = !is_quoted,
                _ if is_quoted => {}
                '{' => depth += 1,
                '}' => depth -= 1,
                '>' if depth == 0 => return None,
                _ if depth == 0 && !text[..at].ends_with(is_in_name) => {
                    let Some(value) = text[at..].strip_prefix(&opening) else { continue };
                    let name = value.split_once('}').map(|(name, _)| name.trim());
                    let name = name.filter(|it| it.chars().all(|it| is_in_name(it) || it == '.'));
                    return Some((number, name.map(str::to_owned)));
                }
                _ => {}
            }
        }
    }
    None
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct HookCall {
    pub hook: String,
    /// `count` in `const count =` and in `const [count, setCount] =`.
    pub variable: Option<String>,
    pub setter: Option<String>,
}

/// The first call of a hook on a line.
pub fn hook_call(lines: &[String], line: u32) -> Option<HookCall> {
    let text = lines.get(line as usize)?;
    let (target, call) = text.split_once(" = ").unwrap_or(("", text));
    let is_hook =
        |word: &&str| word.strip_prefix("use").is_some_and(|it| it.starts_with(char::is_uppercase));
    let hook = call.split(|it| !is_in_name(it)).find(is_hook)?.to_owned();
    // The fields of an object pattern name parts of the result, not the result.
    let target = target.trim_start().split_once(' ').map_or("", |(_, it)| it.trim_start());
    let name = |part: &str| {
        let name = part.trim_start().split(|it| !is_in_name(it)).next()?;
        (!name.is_empty()).then(|| name.to_owned())
    };
    let (variable, setter) = match target.strip_prefix('[') {
        Some(pair) => (name(pair), pair.split(',').nth(1).and_then(name)),
        None => (name(target), None),
    };
    Some(HookCall { hook, variable, setter })
}

/// The line on which the innermost tag around `line` opens. Holds for any formatted file.
pub fn line_of_tag(lines: &[String], line: u32) -> Option<u32> {
    let mut deepest = usize::MAX;
    for (number, whole) in lines.get(..=line as usize)?.iter().enumerate().rev() {
        let text = whole.trim_start();
        let indent = indent_of(whole);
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

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}
