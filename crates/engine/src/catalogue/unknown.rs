//! Arguments that an action does not take, and what the caller probably meant by them.

use serde_json::Value;
use sim_model::text;

use super::schema::{self, Fields};

const LONGEST_NAME: usize = 40;
/// Hosts add these, mostly because their model must give every tool at least one argument.
const PLACEHOLDERS: [&str; 4] = ["randomstring", "dummy", "noop", "unused"];
/// Ignoring one of these would act on another device than the one that was meant.
const DEVICE_SYNONYMS: [&str; 3] = ["deviceid", "udid", "serial"];
const SWITCH_STATES: [&str; 5] = ["on", "off", "checked", "unchecked", "selected"];

/// Our arguments, each with what other tools call it. The first that the action takes is named.
const SYNONYMS: &[(&str, &str)] = &[
    ("gone", "state hidden absent visible notvisible exists disappear until condition"),
    ("absent", "gone hidden"),
    ("timeoutMs", "timeout timeoutseconds wait waitms time ms duration durationms"),
    ("durationMs", "duration time ms"),
    ("holdMs", "duration durationms hold time ms"),
    ("text", "value input content string"),
    ("label", "text name title selector query target element to"),
    ("filter", "text query search pattern grep contains"),
    ("value", "checked equals expected orientation"),
    ("id", "testid identifier accessibilityid resourceid"),
    ("ref", "uid reference elementref elementid"),
    ("near", "row beside nextto inrow"),
    ("within", "in inside container list"),
    ("submit", "enter pressenter return"),
    ("kind", "type gesture action"),
    ("action", "command verb operation"),
    ("app", "appid bundleid package packagename id"),
    ("url", "uri link"),
    ("path", "file filename output"),
    ("file", "path filename"),
    ("fileName", "file path"),
    ("keycode", "key code"),
    ("button", "name key"),
    ("limit", "count lines tail max"),
    ("since", "after cursor"),
    ("after", "since cursor"),
    ("toX", "x2 endx"),
    ("toY", "y2 endy"),
    ("x1", "startx fromx"),
    ("y1", "starty fromy"),
    ("x2", "endx tox"),
    ("y2", "endy toy"),
];

pub(super) struct Unknown {
    name: String,
    meant: Option<String>,
    /// A misspelling, or another word for `device`: no action may ignore it.
    pub is_slip: bool,
}

impl Unknown {
    pub fn refusal(&self) -> String {
        format!("there is no argument {}{}", text::quote(&self.name), self.suggestion())
    }

    pub fn warning(&self, action: &str) -> String {
        format!("warning: {action} ignored {}{}", text::quote(&self.name), self.suggestion())
    }

    fn suggestion(&self) -> String {
        self.meant.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
    }
}

/// Takes them out of `arguments`. A host's placeholders go without a word.
pub(super) fn remove_from(arguments: &mut Fields, schema: &Fields) -> Vec<Unknown> {
    let known: Vec<_> = schema::properties(schema).map(|(name, _)| name.as_str()).collect();
    let mut unknown = Vec::new();
    arguments.retain(|name, value| {
        let is_known = known.contains(&name.as_str());
        if !is_known {
            unknown.extend(interpret(name, value, &known));
        }
        is_known
    });
    unknown
}

fn interpret(name: &str, value: &Value, known: &[&str]) -> Option<Unknown> {
    let word = plain(name);
    let slip = known.iter().copied().find(|known| is_slip_for(&word, known));
    if slip.is_none() && (name.starts_with('_') || PLACEHOLDERS.contains(&&*word)) {
        return None;
    }
    let meant = slip.or_else(|| synonym(&word, value, known));
    Some(Unknown { name: name.into(), meant: meant.map(Into::into), is_slip: slip.is_some() })
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn is_slip_for(word: &str, known: &str) -> bool {
    (word.len() <= LONGEST_NAME && strsim::osa_distance(word, &plain(known)) <= known.len() / 4)
        || (known == "device" && DEVICE_SYNONYMS.contains(&word))
}

fn synonym(word: &str, value: &Value, known: &[&str]) -> Option<&'static str> {
    let is_switch_state = word == "state" && SWITCH_STATES.iter().any(|state| value == state);
    let word = if is_switch_state { "checked" } else { word };
    let fits = |(name, others): &&(&str, &str)| {
        known.contains(name) && others.split(' ').any(|other| other == word)
    };
    SYNONYMS.iter().find(fits).map(|(name, _)| *name)
}
