//! A secret is a variable in a recording, also where the app repeated it in a step's target.

use std::collections::HashSet;

use sim_engine::{Hit, Secrecy};
use sim_model::matching::is_generic_id;

use super::{Draft, Line};

/// For text whose field is unknown, or has no name that a variable can take.
const UNNAMED: &str = "SECRET";
const WORDS_IN_A_NAME: usize = 4;

pub(super) struct Variable {
    pub name: String,
    /// Text that was hidden in doubt is written out once the screen has shown it.
    pub secrecy: Secrecy,
}

impl Variable {
    pub fn is_settled(&self) -> bool {
        self.secrecy.is_hidden() && !self.name.starts_with(UNNAMED)
    }
}

impl Line {
    /// Its variable's name and value.
    pub(super) fn secret(&self) -> Option<(&str, String)> {
        let Self::Typed(typed) = self else { return None };
        let variable = typed.variable.as_ref().filter(|it| it.secrecy.is_hidden())?;
        Some((variable.name.as_str(), typed.text())).filter(|(_, text)| !text.is_empty())
    }
}

impl Draft {
    /// The values that a replay needs, and a saved flow takes from `-e`.
    pub fn secrets(&self) -> Vec<(String, String)> {
        // A password and its confirmation are one variable.
        let mut known = HashSet::new();
        let secrets =
            self.steps.iter().filter_map(Line::secret).filter(|it| known.insert(it.1.clone()));
        secrets.map(|(name, text)| (name.to_owned(), text)).collect()
    }

    /// A name that no other secret has.
    pub(super) fn variable_name(&self, field: Option<&Hit>) -> String {
        let name = field.filter(|hit| hit.element().secure).and_then(name_of);
        let name = name.unwrap_or_else(|| UNNAMED.into());
        // The text that is being typed may keep its own.
        let open = usize::from(matches!(self.steps.last(), Some(Line::Typed(_))));
        let taken: Vec<_> = self.steps.iter().rev().skip(open).filter_map(Line::secret).collect();
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let is_free = |name: &String| taken.iter().all(|(other, _)| other != name);
        std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// `None` if a secret is in it in a form that no variable stands for.
    pub(super) fn without_secrets(
        &self,
        command: &str,
        secrets: &[(String, String)],
    ) -> Option<String> {
        let shows_secret = |value: &str| {
            let mut masked = value.to_owned();
            self.redactor.hide(&mut masked);
            masked != value
        };
        let lines = command.split('\n').map(|line| {
            let Some((key, value)) = line.split_once(": ").filter(|it| shows_secret(it.1)) else {
                return Some(line.to_owned());
            };
            let masked = secrets.iter().filter(|(_, secret)| shows_secret(secret));
            let value = masked.fold(value.to_owned(), |value, (name, secret)| {
                value.replace(secret, &format!("${{{name}}}"))
            });
            (!shows_secret(&value)).then(|| format!("{key}: {value}"))
        });
        Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
    }
}

/// The label, since an id may be a library's. A placeholder is as often a rule as a name.
fn name_of(field: &Hit) -> Option<String> {
    let (item, placeholder) = (field.item()?, field.element().placeholder.as_deref());
    let label = item.label.as_deref().filter(|label| Some(*label) != placeholder);
    let id =
        item.id.as_deref().and_then(|id| id.rsplit('/').next()).filter(|id| !is_generic_id(id));
    [label, id, placeholder].into_iter().flatten().find_map(|name| {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let name = words.take(WORDS_IN_A_NAME).collect::<Vec<_>>().join("_").to_uppercase();
        name.starts_with(char::is_alphabetic).then_some(name)
    })
}
