//! A secret is a variable in a recording, also where the app repeated it in a step's target.

use std::collections::HashSet;

use super::{Draft, Line};

impl Line {
    /// Its variable's name and value.
    pub(super) fn secret(&self) -> Option<(&str, &str)> {
        let Self::Typed { text, variable: Some(variable) } = self else { return None };
        variable.secrecy.is_hidden().then_some((&variable.name, text))
    }
}

impl Draft {
    /// The values that a replay needs, and a saved flow takes from `-e`.
    pub fn secrets(&self) -> Vec<(String, String)> {
        // A password and its confirmation are one variable.
        let mut known = HashSet::new();
        let secrets = self.steps.iter().filter_map(Line::secret).filter(|it| known.insert(it.1));
        secrets.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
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
