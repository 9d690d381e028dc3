//! An explanation as text that fits a fixed length, however much happened.

use super::{
    Cause, CauseKind, ChangeKind, ComponentRenders, Explanation, Handler, LibraryRenders, Named,
    StateChange, Trail,
};
use crate::component::Source;

/// What the lines may take, which leaves room under 2,000 for those that count the rest.
const CHARACTERS: usize = 1_850;
const LINE_CHARACTERS: usize = 320;
const VALUE_CHARACTERS: usize = 60;
/// Of the values of one change, which leaves room for the lines that set it.
const TRAIL_CHARACTERS: usize = 180;
const LISTED_CAUSES: usize = 4;
const LISTED_MOUNTS: usize = 6;

/// Gives the name that a file goes by.
type FileNames<'a> = &'a dyn Fn(&str) -> String;

/// Lines of one kind, the most telling first.
struct Section {
    label: &'static str,
    lines: Vec<String>,
    shown: usize,
}

impl Explanation {
    /// `subject` is the first line. `was_touched` says that a handler was to be expected.
    pub fn text(
        &self,
        subject: &str,
        requests: Vec<String>,
        was_touched: bool,
        files: FileNames,
    ) -> String {
        let (set, unseen) = self.state.iter().partition(|it| it.kind == ChangeKind::Set);
        let lines = |changes: Vec<&StateChange>| changes.iter().map(|it| it.line(files)).collect();
        let rendered = self.components.iter().filter(|it| it.renders > 0);
        let mut sections = [
            ("handler", self.handlers.iter().map(|it| it.line(files)).collect()),
            ("unseen by React", lines(unseen)),
            ("request", requests),
            ("state", lines(set)),
            ("render", rendered.map(|it| it.line(files)).collect()),
        ]
        .map(|(label, lines): (_, Vec<String>)| Section {
            label,
            lines: lines.iter().map(|it| cut(&format!("{label}: {it}"), LINE_CHARACTERS)).collect(),
            shown: 0,
        });
        let no_handler = (was_touched && self.handlers.is_empty())
            .then(|| "handler: no press, change or submit handler ran".to_owned());
        let head = [Some(cut(subject, LINE_CHARACTERS / 2)), no_handler];
        let notes = self.notes.iter().take(2).map(|note| Some(format!("note: {note}")));
        let foot = [self.mounts_line(), self.verdict(), self.libraries_line()].into_iter();
        let foot = foot.chain(notes).flatten().map(|line| cut(&line, LINE_CHARACTERS));
        let (head, foot): (Vec<_>, Vec<_>) = (head.into_iter().flatten().collect(), foot.collect());

        share(CHARACTERS.saturating_sub(head.iter().chain(&foot).map(length).sum()), &mut sections);
        let body = sections.into_iter().flat_map(|Section { label, lines, shown }| {
            let left = lines.len() - shown;
            lines.into_iter().take(shown).chain((left > 0).then(|| format!("{label}: {left} more")))
        });
        head.into_iter().chain(body).chain(foot).collect::<Vec<_>>().join("\n")
    }

    fn mounts_line(&self) -> Option<String> {
        let mut mounted: Vec<_> = self.components.iter().filter(|it| it.mounts > 0).collect();
        mounted.sort_by_key(|it| std::cmp::Reverse(it.mounts));
        let names = mounted.iter().map(|it| format!("{}{}", it.component.name, times(it.mounts)));
        (!mounted.is_empty()).then(|| format!("mounted: {}", listed(names, LISTED_MOUNTS)))
    }

    fn verdict(&self) -> Option<String> {
        let is_still = self.libraries == LibraryRenders::default();
        let what = if is_still { "nothing rendered" } else { "none of your components rendered" };
        let has_run = self.handlers.iter().any(|handler| handler.prop.is_some());
        let lead = if has_run { "a handler ran, and " } else { "" };
        self.components
            .iter()
            .all(|it| it.mounts == 0 && it.renders == 0)
            .then(|| [lead, what].concat())
    }

    fn libraries_line(&self) -> Option<String> {
        let counts = [(self.libraries.renders, "render"), (self.libraries.mounts, "mount")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        (!counts.is_empty()).then(|| format!("in libraries: {}", counts.join(", ")))
    }
}

/// The sections take a line each in turn, so that none crowds out another.
fn share(mut room: usize, sections: &mut [Section]) {
    loop {
        let before = room;
        for section in sections.iter_mut() {
            let next = section.lines.get(section.shown).map(length).filter(|it| *it <= room);
            if let Some(taken) = next {
                room -= taken;
                section.shown += 1;
            }
        }
        if room == before {
            return;
        }
    }
}

impl Named {
    fn words(&self, files: FileNames) -> String {
        self.source
            .iter()
            .fold(self.name.clone(), |name, at| format!("{name} {}", place(at, files)))
    }

    fn as_tag(&self, files: FileNames) -> String {
        Self { name: format!("<{}>", self.name), ..self.clone() }.words(files)
    }
}

impl Handler {
    fn line(&self, files: FileNames) -> String {
        let element = self.element.as_tag(files);
        let within = self.within.as_ref().map(|it| format!(", in {}", it.as_tag(files)));
        let words = match (&self.function, &self.prop) {
            (Some(function), Some(prop)) => {
                format!("{}, the {prop} of {element}", function.words(files))
            }
            (None, Some(prop)) => format!("the {prop} of {element}{}", within.unwrap_or_default()),
            (_, None) => format!("a library's own, inside {element}"),
        };
        words + &times(self.times)
    }
}

impl StateChange {
    fn line(&self, files: FileNames) -> String {
        let holder = match &self.variable {
            Some(variable) => format!("{variable} ({})", self.hook.words(files)),
            None => self.hook.words(files),
        };
        let how = match self.kind {
            ChangeKind::Set => "",
            ChangeKind::Mutated => " was mutated in place",
            ChangeKind::Unannounced => " changed in a store that told no subscriber",
        };
        let mut room = TRAIL_CHARACTERS;
        let fits = |words: &String| {
            let is_first = room == TRAIL_CHARACTERS;
            room = room.saturating_sub(length(words));
            is_first || room > 0
        };
        // Flags, counters and times mostly repeat what the data says.
        let mut trails: Vec<_> = self.trails.iter().collect();
        trails.sort_by_key(|it| (it.is_all::<bool>(), it.is_all::<f64>()));
        let mut trails: Vec<_> = trails.into_iter().map(Trail::words).take_while(fits).collect();
        trails.extend((trails.len() < self.trails.len()).then(|| "…".to_owned()));
        trails.extend(trails.is_empty().then(|| "a new value with the same data".to_owned()));
        let setters = listed(self.set_at.iter().map(|it| place(it, files)), 3);
        let set_at = if setters.is_empty() { setters } else { format!("; set at {setters}") };
        let component = format!("{}{}", self.component, instances(self.instances));
        format!("{component} {holder}{how}: {}{set_at}", trails.join(", "))
    }
}

impl Trail {
    fn is_all<Kind: std::str::FromStr>(&self) -> bool {
        self.values.iter().all(|value| value.parse::<Kind>().is_ok())
    }

    fn words(&self) -> String {
        let room = VALUE_CHARACTERS.min(TRAIL_CHARACTERS / self.values.len().max(1));
        let mut values: Vec<_> = self.values.iter().map(|value| cut(value, room)).collect();
        let mut count = String::new();
        if self.changes as usize >= values.len() && values.len() > 2 {
            values.splice(2..values.len() - 1, ["…".to_owned()]);
            count = format!(" ({} changes)", self.changes);
        }
        format!("{} {}{count}", self.path, values.join(" → ")).trim_start().to_owned()
    }
}

impl ComponentRenders {
    fn line(&self, files: FileNames) -> String {
        let causes = self.causes.iter().map(|cause| match cause.count {
            count if count < self.renders => format!("{} ×{count}", cause.words()),
            _ => cause.words(),
        });
        let needless = match self.needless {
            0 => String::new(),
            all if all == self.renders => "; it drew nothing new".to_owned(),
            some => format!("; {some} drew nothing new"),
        };
        let (name, causes) = (self.component.words(files), listed(causes, LISTED_CAUSES));
        format!("{name} ×{}{} for {causes}{needless}", self.renders, instances(self.instances))
    }
}

impl Cause {
    fn words(&self) -> String {
        let name = &self.name;
        let words = match self.kind {
            CauseKind::State => "its state".to_owned(),
            CauseKind::Context if name.is_empty() => "a context".to_owned(),
            CauseKind::Context => format!("context {name}"),
            CauseKind::Prop => format!("prop {name}"),
            CauseKind::EqualProp => format!("prop {name} (a new object, same data)"),
            CauseKind::FunctionProp => format!("prop {name} (a new function)"),
            CauseKind::Parent => format!("its parent {name}"),
        };
        words.trim_end().to_owned()
    }
}

fn place(source: &Source, files: FileNames) -> String {
    source.brief_as(&files(&source.file_name))
}

fn times(count: u32) -> String {
    if count > 1 { format!(" ×{count}") } else { String::new() }
}

fn instances(count: u32) -> String {
    if count > 1 { format!(" ({count} instances)") } else { String::new() }
}

fn listed(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    items.take(most).chain(more).collect::<Vec<_>>().join(", ")
}

/// With its line break, as JavaScript counts.
fn length(line: impl AsRef<str>) -> usize {
    line.as_ref().encode_utf16().count() + 1
}

/// An app's names and values stay on their line.
fn cut(text: &str, characters: usize) -> String {
    let plain = |letter: char| {
        if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') { ' ' } else { letter }
    };
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.len_utf16();
        used <= characters
    };
    let mut kept: String = text.chars().take_while(fits).map(plain).collect();
    kept.extend((used > characters).then_some('…'));
    kept
}
