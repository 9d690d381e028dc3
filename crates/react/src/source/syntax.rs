//! Small readings of a source file's shape, by its indentation and keywords. Lines count from 0.

/// The line and column where the component `name`, whose body holds `inside`, is declared.
pub fn declaration(lines: &[String], name: &str, inside: u32) -> Option<(u32, u32)> {
    const KEYWORDS: [&str; 6] = ["function ", "class ", "const ", "let ", "var ", "component "];
    let above = lines.iter().enumerate().take(inside as usize + 1).rev();
    above.into_iter().find_map(|(number, line)| {
        let (start, _) = line.match_indices(name).find(|(start, _)| {
            let after = line[start + name.len()..].chars().next();
            KEYWORDS.iter().any(|keyword| line[..*start].ends_with(keyword))
                && !after.is_some_and(|it| it.is_alphanumeric() || matches!(it, '_' | '$'))
        })?;
        Some((number as u32, line[..start].encode_utf16().count() as u32))
    })
}

/// Whether `line` holds props or text of the element that opens at `opening`, and no other element.
pub fn continues_element(lines: &[String], opening: u32, line: u32) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some([first, rest @ ..]) = lines.get(opening as usize..=line as usize) else {
        return false;
    };
    let opens_element = |line: &str| {
        line.split('<').skip(1).any(|after| after.starts_with(|it: char| it.is_alphabetic()))
    };
    rest.iter().enumerate().all(|(index, line)| {
        let (text, is_last) = (line.trim(), index + 1 == rest.len());
        let closes = text == ">" || (is_last && (text == "/>" || text.starts_with("</")));
        !opens_element(line)
            && (indent(line) > indent(first) || (indent(line) == indent(first) && closes))
    })
}
