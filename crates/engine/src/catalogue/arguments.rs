//! Holds a call's arguments to the action's schema. Models often quote a number or leave a text
//! unquoted, so a value is converted where it can only mean one thing.

use serde_json::{Number, Value};

use super::schema::{self, Fields};

/// Up to here a float holds every whole number exactly.
const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;

/// Leaves unknown arguments as they are. The error names the argument at fault.
pub(super) fn conform(schema: &Fields, arguments: &mut Fields) -> Result<(), String> {
    // Some hosts send null or "" for each argument that the model left out.
    arguments.retain(|_, value| !value.is_null());
    for (name, property) in schema::properties(schema) {
        let Some(value) = arguments.get_mut(name) else { continue };
        if *value == "" && property["type"] != "string" {
            arguments.remove(name);
        } else {
            conform_value(property, value).map_err(|rule| format!("`{name}` must be {rule}"))?;
        }
    }
    Ok(())
}

fn conform_value(property: &Value, value: &mut Value) -> Result<(), String> {
    let kind = property["type"].as_str().unwrap_or_default();
    if let Some(converted) = convert(kind, value) {
        *value = converted;
    }
    if property["contentMediaType"] == "application/json" && !value.is_string() {
        *value = value.to_string().into();
    }
    check(property, value)?;
    for item in value.as_array_mut().into_iter().flatten() {
        conform_value(&property["items"], item)
            .map_err(|rule| format!("a list in which each is {rule}"))?;
    }
    Ok(())
}

fn convert(kind: &str, value: &Value) -> Option<Value> {
    match (kind, value) {
        ("string", Value::Number(number)) => {
            // A longer number has already lost digits.
            let is_exact = !number.is_f64() || number.as_f64()?.abs() < LARGEST_EXACT;
            is_exact.then(|| number.to_string().into())
        }
        ("number", Value::String(text)) => number(text).map(Value::Number),
        ("integer", Value::String(text)) => whole(&number(text)?),
        ("integer", Value::Number(number)) => whole(number),
        ("boolean", Value::String(text)) => {
            text.trim().to_lowercase().parse::<bool>().ok().map(Value::Bool)
        }
        ("array", Value::String(text)) => serde_json::from_str(text).ok().map(Value::Array),
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    Number::from_f64(text.trim().parse().ok()?)
}

fn whole(number: &Number) -> Option<Value> {
    let number = number.as_f64()?;
    (number.fract() == 0.0 && number.abs() < LARGEST_EXACT).then(|| (number as i64).into())
}

fn check(property: &Value, value: &Value) -> Result<(), String> {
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
