//! Text with `${…}` expressions in it, and typed values that may be written that way.

use crate::literal::Literal;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Expression(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Template {
    pub parts: Vec<Part>,
}

impl Template {
    /// `\${` stands for `${`, and a `${` that is never closed is ordinary text.
    pub fn parse(source: &str) -> Self {
        let (mut parts, mut text, mut rest) = (Vec::new(), String::new(), source);
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(unescaped) = before.strip_suffix('\\') {
                text.extend([unescaped, "${"]);
                rest = after;
                continue;
            }
            let Some(end) = closing_brace(after) else { break };
            text.push_str(before);
            if !text.is_empty() {
                parts.push(Part::Text(std::mem::take(&mut text)));
            }
            if !after[..end].trim().is_empty() {
                parts.push(Part::Expression(after[..end].to_owned()));
            }
            rest = &after[end + 1..];
        }
        text.push_str(rest);
        if !text.is_empty() || parts.is_empty() {
            parts.push(Part::Text(text));
        }
        Self { parts }
    }

    /// The whole text, when it holds no expression.
    pub fn constant(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Expression(code) => Some(code.as_str()),
            Part::Text(_) => None,
        })
    }
}

/// Where the expression at the start of `code` ends: at the brace that balances, outside strings.
/// A quote inside a regex literal defeats that count, and then Maestro's own rule applies: the
/// last brace before the next expression.
fn closing_brace(code: &str) -> Option<usize> {
    let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
    for (index, character) in code.char_indices() {
        match character {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            _ if quote == Some(character) => quote = None,
            '$' if quote != Some('`') && code[index..].starts_with("${") => {
                return code[..index].rfind('}');
            }
            _ if quote.is_some() => {}
            '\'' | '"' | '`' => quote = Some(character),
            '{' => depth += 1,
            '}' if depth == 0 => return Some(index),
            '}' => depth -= 1,
            _ => {}
        }
    }
    code.rfind('}')
}

/// A value that was checked when the file was read, or will be once its expressions have run.
#[derive(Debug, Clone, PartialEq)]
pub enum Dynamic<T: Literal> {
    Fixed(T),
    Computed(Template),
}

/// JSON whose strings may hold expressions.
#[derive(Debug)]
pub enum JsonTemplate {
    Fixed(serde_json::Value),
    Text(Template),
    List(Vec<JsonTemplate>),
    Map(Vec<(String, JsonTemplate)>),
}
