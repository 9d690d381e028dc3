//! A step in one line, for progress and reports. Values that may be secret are left out.

use crate::problem::quoted;
use crate::yaml::{Node, Value};

const LONGEST: usize = 160;
const UNSHOWN_KEYS: &[&str] = &["commands", "env", "arguments", "optional", "headers", "body"];
/// Whether their text goes into a secure field is known only once it is typed.
const UNSHOWN_COMMANDS: &[&str] = &["inputText", "setClipboard", "evalScript"];

pub fn title(name: &str, label: Option<&str>, arguments: &Node) -> String {
    let whole = match label {
        Some(label) => label.replace(char::is_control, " "),
        None if UNSHOWN_COMMANDS.contains(&name) => name.to_owned(),
        None => format!("{name} {}", inline(arguments, false)),
    };
    match whole.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &whole[..end]),
        None => whole.trim_end().to_owned(),
    }
}

fn inline(node: &Node, nested: bool) -> String {
    match &node.value {
        Value::Null => String::new(),
        Value::Text(text) if is_bare(text, nested) => text.to_string(),
        Value::Text(text) => quoted(text),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| inline(item, true)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map(entries) => {
            let shown = entries.iter().filter(|entry| !UNSHOWN_KEYS.contains(&&*entry.key));
            let pairs: Vec<_> = shown
                .map(|entry| format!("{}: {}", entry.key.escape_debug(), inline(&entry.node, true)))
                .collect();
            if nested { format!("{{{}}}", pairs.join(", ")) } else { pairs.join(", ") }
        }
    }
}

/// Whether it reads well without quotes: a number, an expression or an option's one word.
fn is_bare(text: &str, nested: bool) -> bool {
    let is_word = text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let is_code = text.starts_with("${") && text.ends_with('}') && !text.contains(char::is_control);
    is_code || text.parse::<u32>().is_ok() || (nested && is_word && !text.is_empty())
}
