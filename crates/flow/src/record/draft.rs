//! A recording's steps. Keystrokes join into text, scrolling becomes a search for what was used
//! next, and a secret becomes a variable whose value is never written.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use sim_device::Gesture;
use sim_engine::{Deed, Event, Hit, Input, Session};
use sim_model::{Button, Error, Key, KeyPress, Observation, Ratio, Result, Target};

use super::naming::Naming;
use super::writing::{entry, map, point, text};
use crate::literal::{PRESSES, Press};
use crate::run::secrets::may_be_secret;

/// Keeps a forgotten recording within the size of a flow file.
const MOST_STEPS: usize = 5_000;

#[derive(Default)]
pub struct Draft {
    header: String,
    steps: Vec<Step>,
}

enum Step {
    Written(String),
    /// `variable` names a secret.
    Typed {
        text: String,
        variable: Option<String>,
    },
    Erased(usize),
    /// `before` is the screen under a real finger, which may have meant more than to scroll.
    Swiped {
        from: Ratio,
        to: Ratio,
        duration: Duration,
        before: Option<Arc<Observation>>,
    },
    Missed(String),
}

impl Draft {
    /// Begins with a launch of the app in front, where that can be told.
    pub(super) async fn of(session: &Session) -> Self {
        let (device, seen) = (session.device(), session.observe().await.ok());
        let apps = async { device.apps()?.list().await }.await.unwrap_or_default();
        let name = seen.as_ref().and_then(|seen| seen.app_name());
        let named = apps
            .iter()
            .find(|app| name.is_some() && [app.name.as_deref(), Some(&app.id)].contains(&name));
        let own: Vec<_> = apps.iter().filter(|app| !app.system).collect();
        let Some(app) = named.or(own.first().copied().filter(|_| own.len() == 1)) else {
            let header = "# Name the app, and begin with launchApp, to start from a known state.\nappId: ${APP_ID}\n";
            return Self { header: header.into(), steps: Vec::new() };
        };
        let key = if device.page().is_ok() { "url" } else { "appId" };
        // Launching Expo Go again would leave the app that it is showing.
        let launch = (!app.id.starts_with("host.exp.")).then(|| Step::Written("launchApp".into()));
        Self { header: entry(key, &text(&app.id)) + "\n", steps: launch.into_iter().collect() }
    }

    pub fn step_count(&self) -> usize {
        self.steps.iter().filter(|step| !matches!(step, Step::Missed(_))).count()
    }

    /// The values that a replay needs, and a saved flow takes from `-e`.
    pub fn secrets(&self) -> Vec<(String, String)> {
        let secret = |step: &Step| match step {
            Step::Typed { text, variable: Some(name) } => Some((name.clone(), text.clone())),
            _ => None,
        };
        self.steps.iter().filter_map(secret).collect()
    }

    pub fn yaml(&self) -> String {
        let secrets = self.secrets().into_iter();
        let hints: String = secrets.map(|(name, _)| format!("# Run with -e {name}=…\n")).collect();
        let steps = self.steps.iter().map(|step| {
            let command = match step {
                Step::Missed(what) => return format!("# Not recorded: {what}\n"),
                Step::Written(command) => command.clone(),
                Step::Typed { variable: Some(name), .. } => format!("inputText: ${{{name}}}"),
                Step::Typed { text: typed, .. } => entry("inputText", &text(typed)),
                Step::Erased(count) => format!("eraseText: {count}"),
                Step::Swiped { from, to, duration, .. } => {
                    let duration = duration.as_millis().to_string();
                    entry(
                        "swipe",
                        &map(&[
                            ("start", point(*from)),
                            ("end", point(*to)),
                            ("duration", duration),
                        ]),
                    )
                }
            };
            format!("- {}\n", command.replace('\n', "\n  "))
        });
        format!("{hints}{}---\n{}", self.header, steps.collect::<String>())
    }

    pub fn assert(&mut self, hit: &Hit, absent: bool) -> Result<()> {
        let naming = Naming::for_assertion(hit).ok_or_else(|| {
            let message = format!("{} has no id or text to assert on", hit.name());
            Error::invalid(message, "Choose another element, or give this one a testID.")
        })?;
        let mut pairs = naming.pairs();
        if !absent {
            self.scroll_to(&naming, hit);
            let seen = &hit.observation;
            let element = &seen.tree[naming.first_on(seen).unwrap_or(hit.item.node)];
            // A state would change what an index counts.
            if pairs.iter().all(|(key, _)| *key != "index") {
                pairs.extend(element.checked.map(|checked| ("checked", checked.to_string())));
                pairs.extend(
                    element.selected.filter(|is| *is).map(|is| ("selected", is.to_string())),
                );
            }
        }
        self.write(if absent { "assertNotVisible" } else { "assertVisible" }, &map(&pairs));
        Ok(())
    }

    pub(super) fn miss(&mut self, what: &str) {
        self.steps.push(Step::Missed(what.replace(char::is_control, " ")));
    }

    pub(super) fn follow(&mut self, event: &Event, seen: Option<Arc<Observation>>) {
        if self.steps.len() >= MOST_STEPS {
            self.steps.truncate(MOST_STEPS);
            return self.miss(&format!("anything after {MOST_STEPS} steps"));
        }
        match event.action.as_str() {
            "app" | "device" => self.follow_change(event),
            "wait" => self.follow_wait(&event.arguments, seen),
            action => {
                if action == "fill" {
                    self.focus_field(&event.deeds);
                }
                for deed in &event.deeds {
                    self.follow_deed(deed, action == "scroll", seen.as_deref());
                }
            }
        }
    }

    /// A field that had the focus was filled without a tap, but may not have it in a replay.
    fn focus_field(&mut self, deeds: &[Deed]) {
        let is_tap = |deed: &Deed| matches!(deed.input, Input::Gesture(Gesture::Tap { .. }));
        let mut hits = deeds.iter().filter_map(|deed| deed.hit.as_ref());
        if let Some(field) = hits.find(|hit| hit.element().is_text_input())
            && !deeds.iter().any(is_tap)
        {
            let at = field.observation.screen.ratio_of(field.element().frame.centre());
            self.touch("tapOn", at, Some(field));
        }
    }

    fn follow_change(&mut self, event: &Event) {
        let argument = |name: &str| event.arguments[name].as_str().unwrap_or_default();
        let (app, value) = (text(argument("app")), argument("value").trim());
        match argument("action") {
            "launch" => {
                self.write("launchApp", &map(&[("appId", app), ("stopApp", "false".into())]))
            }
            "reload" => self.steps.push(Step::Written("launchApp".into())),
            "stop" => self.write("stopApp", &app),
            "clear" => self.write("clearState", &app),
            "open" => self.write("openLink", &text(argument("url"))),
            "rotate" => self.write("setOrientation", &value.to_uppercase().replace('-', "_")),
            "appearance" => {
                self.write("setDarkMode", if value == "dark" { "enabled" } else { "disabled" })
            }
            "location" => {
                let (latitude, longitude) = value.split_once(',').unwrap_or_default();
                let place =
                    [("latitude", latitude.trim().into()), ("longitude", longitude.trim().into())];
                self.write("setLocation", &map(&place));
            }
            "permission" => {
                let (change, name) = value.split_once(' ').unwrap_or_default();
                let change = match change {
                    "grant" => "allow",
                    "revoke" => "deny",
                    _ => "unset",
                };
                let permissions = format!("\n  {}: {change}", text(name.trim()));
                self.write("setPermissions", &map(&[("appId", app), ("permissions", permissions)]));
            }
            "list" | "select" | "boot" => {}
            "clipboard" if value.is_empty() => {}
            _ => self.miss(&event.summary),
        }
    }

    fn follow_wait(&mut self, arguments: &Value, seen: Option<Arc<Observation>>) {
        let name = |key: &str| arguments[key].as_str();
        let by_ref = name("ref").and_then(|reference| reference.parse().ok()).map(Target::Ref);
        let target = by_ref
            .or(name("label").map(Target::label))
            .or(name("id").map(|id| Target::Id(id.into())));
        let hit = seen
            .zip(target)
            .and_then(|(seen, target)| Some(Hit::new(&seen, seen.resolve(&target).ok()?)));
        let written = name("id")
            .map(|id| ("id", text(id)))
            .or(name("label").map(|label| ("text", text(label))));
        let recorded = match (arguments["gone"] == true, written) {
            (true, Some(pair)) => {
                self.write("assertNotVisible", &map(&[pair]));
                true
            }
            (true, None) => false,
            (false, _) => hit.is_some_and(|hit| self.assert(&hit, false).is_ok()),
        };
        if !recorded {
            self.miss("a wait");
        }
    }

    fn follow_deed(&mut self, deed: &Deed, is_scroll: bool, seen: Option<&Observation>) {
        let hit = deed.hit.as_ref();
        match deed.input {
            Input::Gesture(
                Gesture::Swipe { from, to, duration } | Gesture::Drag { from, to, duration, .. },
            ) => {
                let is_drag = matches!(deed.input, Input::Gesture(Gesture::Drag { .. }));
                // A swipe is the only stroke that a flow has, and a slow one barely flings.
                let duration =
                    if is_drag { duration.max(Duration::from_secs(1)) } else { duration };
                let before = hit
                    .filter(|_| !is_scroll && !deed.incidental)
                    .map(|hit| hit.observation.clone());
                self.steps.push(Step::Swiped { from, to, duration, before });
            }
            _ if deed.incidental => {}
            Input::Gesture(Gesture::Tap { at }) => self.touch("tapOn", at, hit),
            Input::Gesture(Gesture::DoubleTap { at }) => self.touch("doubleTapOn", at, hit),
            Input::Gesture(Gesture::LongPress { at, .. }) => self.touch("longPressOn", at, hit),
            Input::Gesture(Gesture::Pinch { from_spread, to_spread, .. }) => {
                let scale = (to_spread / from_spread.max(0.01)).clamp(0.1, 10.0);
                let on = hit.and_then(Naming::for_touch).map(|naming| ("on", map(&naming.pairs())));
                let pairs: Vec<_> =
                    [("scale", format!("{scale:.2}"))].into_iter().chain(on).collect();
                self.write("pinch", &map(&pairs));
            }
            Input::Text(ref typed) | Input::Paste(ref typed) => self.type_in(typed, hit, seen),
            Input::Keys(ref presses) => {
                presses.iter().for_each(|press| self.press(press, hit, seen))
            }
            // A secure field may hold text that it does not report.
            Input::Clear(0) => self.steps.push(Step::Written("eraseText".into())),
            Input::Clear(count) => self.steps.push(Step::Erased(count)),
            Input::HideKeyboard => self.steps.push(Step::Written("hideKeyboard".into())),
            Input::Button(Button::Back) => self.steps.push(Step::Written("back".into())),
            Input::Button(button) => self.press_named(Press::Button(button)),
        }
    }

    fn touch(&mut self, command: &str, at: Ratio, hit: Option<&Hit>) {
        // A touch on a list's own background, or on a whole screen, means that place.
        let named = hit
            .filter(|hit| !hit.element().scrollable)
            .and_then(|hit| Some((hit, Naming::for_touch(hit)?)));
        let Some((hit, naming)) = named else {
            return self.write(command, &map(&[("point", point(at))]));
        };
        self.scroll_to(&naming, hit);
        let (seen, mut pairs) = (&hit.observation, naming.pairs());
        let frame = seen.tree[naming.first_on(seen).unwrap_or(hit.item.node)].frame;
        let is_surface =
            hit.element().kind == "Slider" || frame.area() > seen.screen.bounds().area() / 4.0;
        if is_surface {
            let at = seen.screen.locate(at);
            let within =
                Ratio::clamped((at.x - frame.x) / frame.width, (at.y - frame.y) / frame.height);
            pairs.push(("point", point(within)));
        }
        self.write(command, &map(&pairs));
    }

    /// Replaces the swipes just made with a search, if all that they did was bring the element.
    fn scroll_to(&mut self, naming: &Naming, hit: &Hit) {
        if !naming.survives_scrolling(&hit.observation) {
            return;
        }
        let is_scroll = |step: &Step| match step {
            Step::Swiped { before, .. } => {
                before.as_ref().is_none_or(|seen| !naming.is_shown_on(seen))
            }
            _ => false,
        };
        let first = self.steps.iter().rposition(|step| !is_scroll(step)).map_or(0, |last| last + 1);
        let (x, y) = self.steps[first..].iter().fold((0.0, 0.0), |(x, y), step| match step {
            Step::Swiped { from, to, .. } => (x + from.x() - to.x(), y + from.y() - to.y()),
            _ => (x, y),
        });
        let by_finger = |step: &Step| matches!(step, Step::Swiped { before: Some(_), .. });
        let direction = match (f64::abs(x) > f64::abs(y), x > 0.0, y > 0.0) {
            _ if first == self.steps.len() => return,
            // A finger that goes sideways reveals a row's actions or goes back more often than not.
            (true, ..) if self.steps[first..].iter().any(by_finger) => return,
            (true, true, _) => "RIGHT",
            (true, false, _) => "LEFT",
            (false, _, true) => "DOWN",
            (false, _, false) => "UP",
        };
        self.steps.truncate(first);
        self.write(
            "scrollUntilVisible",
            &map(&[("element", map(&naming.pairs())), ("direction", direction.into())]),
        );
    }

    fn press(&mut self, press: &KeyPress, field: Option<&Hit>, seen: Option<&Observation>) {
        if let Some(character) = press.character().filter(|character| !character.is_control()) {
            return self.type_in(&character.to_string(), field, seen);
        }
        match (press.key, self.steps.last_mut()) {
            _ if !press.modifiers.is_empty() => self.miss("a keyboard shortcut"),
            (Key::BACKSPACE, Some(Step::Typed { text, .. }))
                if text.ends_with(|c: char| c.is_ascii()) =>
            {
                text.pop();
                self.steps
                    .pop_if(|step| matches!(step, Step::Typed { text, .. } if text.is_empty()));
            }
            (Key::BACKSPACE, Some(Step::Erased(count))) => *count += 1,
            (Key::BACKSPACE, _) => self.steps.push(Step::Erased(1)),
            (key, _) => self.press_named(Press::Key(key)),
        }
    }

    fn press_named(&mut self, press: Press) {
        match PRESSES.iter().find(|(_, known)| *known == press) {
            Some((name, _)) => self.write("pressKey", name),
            None => self.miss("a key that flows have no name for"),
        }
    }

    fn type_in(&mut self, typed: &str, field: Option<&Hit>, seen: Option<&Observation>) {
        let name = may_be_secret(typed, field, seen).then(|| self.variable_for(field));
        match self.steps.last_mut() {
            // The reading may lag behind the focus, so one secret keystroke hides the whole text.
            Some(Step::Typed { text, variable }) => {
                text.push_str(typed);
                *variable = variable.take().or(name);
            }
            _ => self.steps.push(Step::Typed { text: typed.to_owned(), variable: name }),
        }
    }

    fn variable_for(&self, field: Option<&Hit>) -> String {
        let name = field
            .filter(|hit| hit.element().secure)
            .and_then(|hit| hit.item.id.as_ref().or(hit.item.label.as_ref()));
        let name = name.and_then(|name| name.rsplit('/').next()).unwrap_or_default();
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
        let name = if name.starts_with(char::is_alphabetic) { name } else { "SECRET".into() };
        let taken = self.secrets();
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let is_free = |name: &String| taken.iter().all(|(other, _)| other != name);
        std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    fn write(&mut self, command: &str, value: &str) {
        self.steps.push(Step::Written(entry(command, value)));
    }
}
