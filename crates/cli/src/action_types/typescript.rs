//! A JSON Schema, as schemars writes them, as a TypeScript type. `depth` is its indentation.

use serde_json::Value;

pub(super) fn type_of(schema: &Value, depth: usize) -> String {
    if let Some(value) = schema.get("const") {
        return value.to_string();
    }
    if let Some(values) = schema["enum"].as_array() {
        return union(values.iter().map(Value::to_string));
    }
    // A flattened enum gives a schema with several of these, which all hold.
    let mut parts = Vec::new();
    parts.extend(schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()).map(Into::into));
    match &schema["type"] {
        Value::Null => {}
        Value::Array(kinds) => parts.push(union(kinds.iter().map(|it| plain(it, schema, depth)))),
        kind => parts.push(plain(kind, schema, depth)),
    }
    for choices in ["anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()) {
        parts.push(union(choices.iter().map(|choice| type_of(choice, depth))));
    }
    parts.extend(items(&schema["allOf"]).iter().map(|part| type_of(part, depth)));
    match parts.as_slice() {
        [] => "unknown".to_owned(),
        [only] => only.clone(),
        several => format!("({})", several.join(") & (")),
    }
}

fn plain(kind: &Value, schema: &Value, depth: usize) -> String {
    match kind.as_str().unwrap() {
        "integer" => "number".to_owned(),
        "object" => object(schema, depth),
        "array" => match schema["prefixItems"].as_array() {
            Some(members) => {
                let members: Vec<_> = members.iter().map(|it| type_of(it, depth)).collect();
                format!("[{}]", members.join(", "))
            }
            None => format!("Array<{}>", type_of(&schema["items"], depth)),
        },
        same => same.to_owned(),
    }
}

fn object(schema: &Value, depth: usize) -> String {
    let (outer, inner) = ("  ".repeat(depth), "  ".repeat(depth + 1));
    let mut rows = String::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let mark = if items(&schema["required"]).iter().any(|it| it == name) { "" } else { "?" };
        let is_word = name.chars().all(|it| it.is_ascii_alphanumeric());
        let key = if is_word { name.clone() } else { Value::from(name.as_str()).to_string() };
        rows += &comment(property, depth + 1);
        rows += &format!("{inner}{key}{mark}: {};\n", type_of(property, depth + 1));
    }
    match schema.get("additionalProperties").filter(|others| **others != false) {
        Some(others) => rows += &format!("{inner}[key: string]: {};\n", type_of(others, depth + 1)),
        None if rows.is_empty() => return "Record<string, never>".to_owned(),
        None => {}
    }
    format!("{{\n{rows}{outer}}}")
}

/// Its description, on a line of its own.
pub(super) fn comment(schema: &Value, depth: usize) -> String {
    let Some(text) = schema["description"].as_str() else { return String::new() };
    format!("{}/** {} */\n", "  ".repeat(depth), text.replace('\n', " ").replace("*/", "*\\/"))
}

/// Empty for what is no list.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn union(types: impl Iterator<Item = String>) -> String {
    types.collect::<Vec<_>>().join(" | ")
}
