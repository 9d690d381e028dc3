//! A recording's steps, and the YAML that they make.

mod changes;
mod checks;
mod keys;
mod lists;
mod scrolls;
mod secrets;
mod stored;
mod touches;
mod typed;

use std::sync::Arc;
use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Event, Input, Intent, Redactor, SentInput, Session};
use sim_model::{Button, KeyPress, Observation};

use crate::selector::Written;
use crate::store::StoredDraft;
use crate::yaml_writer::{entry, map, text};

/// Keeps a forgotten recording within the size of a flow file.
const MOST_STEPS: usize = 5_000;

pub struct Draft {
    redactor: Arc<Redactor>,
    header: String,
    /// What an earlier server recorded. It has its own header, and `steps` follow it.
    earlier: Option<StoredDraft>,
    steps: Vec<Line>,
    lists: lists::ScrolledLists,
    /// Empty where it is unknown.
    clipboard: String,
}

enum Line {
    Command(String),
    Typed(typed::Typed),
    Erased(usize),
    Cleared,
    /// With its name in `pressKey`.
    Pressed(KeyPress, String),
    Scrolled(scrolls::Scrolled),
    Missed(String),
}

impl Draft {
    fn new(redactor: Arc<Redactor>, header: String) -> Self {
        let (earlier, steps, lists, clipboard) = Default::default();
        Self { redactor, header, earlier, steps, lists, clipboard }
    }

    /// Begins with a launch of the app in front, where that can be told.
    pub(super) async fn of(session: &Session, redactor: Arc<Redactor>) -> Self {
        let (device, seen) = (session.device(), session.observe().await.ok());
        let apps = async { device.apps()?.list().await }.await.unwrap_or_default();
        let name = seen.as_ref().and_then(|seen| seen.app_name());
        let named = apps
            .iter()
            .find(|app| name.is_some() && [app.name.as_deref(), Some(&app.id)].contains(&name));
        let own: Vec<_> = apps.iter().filter(|app| !app.system).collect();
        let new = |header| Self { clipboard: session.clipboard(), ..Self::new(redactor, header) };
        let Some(app) = named.or(own.first().copied().filter(|_| own.len() == 1)) else {
            let header = "# Name the app, and begin with launchApp, to start from a known state.\nappId: ${APP_ID}\n";
            return new(header.into());
        };
        let header = match device.page() {
            // With the variable, the same file runs on iOS and Android.
            Ok(_) => format!("appId: ${{APP_ID}}\nurl: {}\n", text(&app.id)),
            Err(_) => format!("appId: {}\n", text(&app.id)),
        };
        // Launching Expo Go again would leave the app that it is showing.
        let launch = (!app.id.starts_with("host.exp.")).then(|| Line::Command("launchApp".into()));
        Self { steps: launch.into_iter().collect(), ..new(header) }
    }

    pub fn step_count(&self) -> usize {
        let count = |step: &Line| match step {
            Line::Missed(_) => 0,
            Line::Typed(typed) => typed.commands(String::new()).len(),
            _ => 1,
        };
        let own = self.steps.iter().map(count).sum();
        self.earlier.as_ref().map_or(own, |earlier| earlier.steps.saturating_add(own))
    }

    pub fn yaml(&self) -> String {
        let secrets = self.secrets();
        let hints: String =
            secrets.iter().map(|(name, _)| format!("# Run with -e {name}=…\n")).collect();
        let item = |command: &str| format!("- {}\n", command.replace('\n', "\n  "));
        let masked_item = |command: &str| match self.without_secrets(command, &secrets) {
            Some(command) => item(&command),
            None => "# Not recorded: a step that would show a secret\n".to_owned(),
        };
        let steps = self.steps.iter().map(|step| {
            let variable =
                step.secret().and_then(|(_, text)| secrets.iter().find(|it| it.1 == text));
            let command = match (step, variable) {
                (Line::Typed(typed), Some((name, _))) => {
                    return typed
                        .commands(format!("${{{name}}}"))
                        .iter()
                        .map(|it| item(it))
                        .collect();
                }
                (Line::Typed(typed), None) => {
                    let commands = typed.commands(text(&typed.text()));
                    return commands.iter().map(|it| masked_item(it)).collect();
                }
                (Line::Missed(what), _) => {
                    let mut comment = format!("# Not recorded: {what}\n");
                    self.redactor.hide(&mut comment);
                    return comment;
                }
                (Line::Command(command), _) => command.clone(),
                (Line::Pressed(_, name), _) => entry("pressKey", name),
                (Line::Cleared, _) => entry("eraseText", "all"),
                (Line::Erased(count), _) => format!("eraseText: {count}"),
                (Line::Scrolled(scrolled), _) => match scrolled.swipe() {
                    Some(swipe) => swipe,
                    None => return "# Not recorded: a long scroll\n".to_owned(),
                },
            };
            masked_item(&command)
        });
        let steps: String = steps.collect();
        match &self.earlier {
            Some(earlier) => format!("{}{steps}", earlier.yaml),
            None => format!("{hints}{}---\n{steps}", self.header),
        }
    }

    pub(super) fn miss(&mut self, what: &str) {
        self.steps.push(Line::Missed(what.replace(char::is_control, " ")));
    }

    pub(super) fn follow(&mut self, event: &Event, seen: Option<Arc<Observation>>) {
        if self.steps.len() >= MOST_STEPS {
            self.steps.truncate(MOST_STEPS);
            return self.miss(&format!("anything after {MOST_STEPS} steps"));
        }
        match &event.intent {
            Intent::App(change) => self.follow_app(change, &event.summary),
            Intent::Setting(setting) => self.follow_setting(setting, &event.summary),
            Intent::WaitFor { found, patience } => self.follow_wait(found, *patience),
            Intent::WaitUntilGone { absence, patience } => {
                self.follow_absence(absence, *patience, seen.as_deref())
            }
            Intent::Fill => self.focus_field(&event.inputs),
            Intent::Intervention => self.miss(&event.summary),
            Intent::Input | Intent::Scroll { .. } => {}
        }
        let is_scroll = matches!(event.intent, Intent::Scroll { .. });
        event.inputs.iter().for_each(|sent| self.follow_input(sent, is_scroll));
        if is_scroll {
            self.note_scrolling_time(Duration::from_millis(event.duration_ms));
        }
        if let Intent::Scroll { found: Some(hit) } = &event.intent
            && let Some(selector) = Written::for_touch(hit)
        {
            self.scroll_to(&selector, hit);
        }
        self.keep_scrolls();
    }

    fn follow_input(&mut self, sent: &SentInput, is_scroll: bool) {
        let hit = sent.hit.as_ref();
        match sent.input {
            Input::Gesture(Gesture::Swipe { .. } | Gesture::Drag { .. })
            | Input::ScrollBy { .. } => self.scroll(sent, is_scroll),
            _ if sent.incidental => {}
            Input::Gesture(Gesture::Tap { at }) => self.touch("tapOn", at, hit),
            Input::Gesture(Gesture::DoubleTap { at }) => self.touch("doubleTapOn", at, hit),
            Input::Gesture(Gesture::LongPress { at, .. }) => self.touch("longPressOn", at, hit),
            Input::Gesture(Gesture::Pinch { from_spread, to_spread, .. }) => {
                let scale = (to_spread / from_spread.max(0.01)).clamp(0.1, 10.0);
                let on =
                    hit.and_then(Written::for_touch).map(|selector| ("on", map(&selector.pairs())));
                let pairs: Vec<_> =
                    [("scale", format!("{scale:.2}"))].into_iter().chain(on).collect();
                self.write("pinch", &map(&pairs));
            }
            Input::Text(ref typed)
            | Input::Paste(ref typed)
            | Input::Pick { text: ref typed, .. } => self.type_in(typed, sent),
            Input::Keys(ref presses) => presses.iter().for_each(|press| self.press(press, sent)),
            // A secure field may hold text that it does not report.
            Input::Clear(0) => self.steps.push(Line::Command("eraseText".into())),
            // A count would erase only what lies before the caret, which a tap leaves anywhere.
            Input::Clear(_) => self.steps.push(Line::Cleared),
            Input::HideKeyboard => self.steps.push(Line::Command("hideKeyboard".into())),
            Input::Button(Button::Back) => self.steps.push(Line::Command("back".into())),
            Input::Button(button) => self.press_button(button),
        }
    }

    fn write(&mut self, command: &str, value: &str) {
        self.steps.push(Line::Command(entry(command, value)));
    }
}
