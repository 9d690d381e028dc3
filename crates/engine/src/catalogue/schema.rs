//! Flat input schemas, since MCP hosts reject unions, type arrays and objects without properties.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use sim_model::text;

use super::Scope;

type Fields = Map<String, Value>;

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
    for key in ["minimum", "maximum", "minLength", "default"] {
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

/// Holds arguments to what the schema advertises, naming the one at fault.
pub(super) fn check(schema: &Fields, arguments: &Fields) -> Result<(), String> {
    for (name, value) in arguments {
        if let Some((_, property)) = properties(schema).find(|(known, _)| *known == name) {
            check_value(property, value).map_err(|rule| format!("`{name}` must be {rule}"))?;
        } else if let Some((known, _)) = properties(schema).find(|(known, _)| is_typo(name, known))
        {
            // Other strays pass: some hosts add arguments of their own.
            return Err(format!(
                "there is no argument {}; did you mean `{known}`?",
                text::quote(name)
            ));
        }
    }
    Ok(())
}

fn is_typo(name: &str, known: &str) -> bool {
    const LONGEST_NAME: usize = 40;
    let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    // Ignoring one of these would act on another device than the one that was meant.
    let is_synonym =
        || known == "device" && matches!(&*plain(name), "deviceid" | "udid" | "serial");
    name.len() <= LONGEST_NAME
        && (strsim::osa_distance(&plain(name), &plain(known)) <= known.len() / 4 || is_synonym())
}

fn check_value(property: &Value, value: &Value) -> Result<(), String> {
    let (fits, kind) = match property["type"].as_str().unwrap_or_default() {
        "string" => (value.is_string(), "a string"),
        "number" => (value.is_number(), "a number"),
        "integer" => (value.is_i64() || value.is_u64(), "a whole number"),
        "boolean" => (value.is_boolean(), "true or false"),
        "array" => (value.is_array(), "a list"),
        _ => (true, ""),
    };
    if !fits {
        return Err(kind.to_owned());
    }
    if let Some(choices) = property["enum"].as_array().filter(|choices| !choices.contains(value)) {
        let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
        return Err(format!("one of {}", choices.join(", ")));
    }
    if property["minLength"].is_number() && value == "" {
        return Err("at least one character".to_owned());
    }
    let (least, most) = (property["minimum"].as_f64(), property["maximum"].as_f64());
    match (value.as_f64(), least, most) {
        (Some(n), Some(least), Some(most)) if n < least || n > most => {
            Err(format!("from {least} to {most}, not {n}"))
        }
        (Some(n), Some(least), None) if n < least => Err(format!("at least {least}, not {n}")),
        (Some(n), None, Some(most)) if n > most => Err(format!("at most {most}, not {n}")),
        _ => Ok(()),
    }
}
