//! Flat input schemas, since MCP hosts reject unions, type arrays and objects without properties.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::Scope;

pub(super) type Fields = Map<String, Value>;

/// An action's description and its input schema.
pub(super) fn of<T: JsonSchema>(scope: Scope) -> (String, Fields) {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let generated = settings.into_generator().into_root_schema_for::<T>().to_value();
    let own = generated["properties"].as_object().into_iter().flatten();
    let mut properties: Fields = own.map(|(name, p)| (name.clone(), flatten(p))).collect();
    if scope != Scope::Server {
        let device = json!({"type": "string", "description": "Device id or name"});
        properties.entry("device").or_insert(device);
    }
    if scope == Scope::Input {
        let settle = json!({"type": "boolean", "description": "false: do not wait"});
        properties.insert("settle".to_owned(), settle);
    }
    let mut schema = Fields::from_iter([("type".to_owned(), json!("object"))]);
    schema.insert("properties".to_owned(), Value::Object(properties));
    schema.extend(generated.get("required").map(|names| ("required".to_owned(), names.clone())));
    (one_line(&generated["description"]).unwrap_or_default(), schema)
}

fn flatten(property: &Value) -> Value {
    let choices = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| property[key].as_array());
    let choices: Vec<_> = choices.into_iter().flatten().filter(|c| c["type"] != "null").collect();
    let mut flat = match choices.as_slice() {
        [] => json!({"type": values(&property["type"]).find(|kind| *kind != "null")}),
        [only] => flatten(only),
        several => {
            let names = several.iter().flat_map(|c| values(&c["enum"]).chain(values(&c["const"])));
            json!({"type": "string", "enum": names.collect::<Vec<_>>()})
        }
    };
    if property["enum"].is_array() {
        flat["enum"] = values(&property["enum"]).cloned().collect();
    }
    if let Some(items) = property.get("items") {
        flat["items"] = flatten(items);
    }
    for key in ["minimum", "maximum", "minLength", "contentMediaType", "default"] {
        if !property[key].is_null() {
            flat[key] = property[key].clone();
        }
    }
    if let Some(description) = one_line(&property["description"]) {
        flat["description"] = json!(description);
    }
    flat
}

/// The members of a list, or the lone value, without nulls.
fn values(value: &Value) -> impl Iterator<Item = &Value> {
    let all = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    all.iter().filter(|value| !value.is_null())
}

fn one_line(description: &Value) -> Option<String> {
    Some(description.as_str()?.replace('\n', " "))
}

pub(super) fn properties(schema: &Fields) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}
