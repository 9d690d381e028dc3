//! The page's dialogs. An alert offers no choice, so it is acknowledged and reported. A question
//! stays open, and takes all input until someone answers it.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use sim_device::{Touch, TouchPhase};
use sim_model::{AppEvent, Dialog, DialogKind, KeyPress, Ratio, Result};

use crate::device::WebDevice;
use crate::logs::Publisher;
use crate::question::{Kind, Part, Question};
use crate::tab::Tab;

const ANSWER: &str = "Page.handleJavaScriptDialog";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    #[serde(rename = "type")]
    kind: Kind,
    message: String,
    #[serde(default)]
    default_prompt: String,
}

pub(crate) fn watch(tab: &Tab, publisher: &Publisher) {
    let publisher = publisher.clone();
    let publish =
        move |kind, text: &str| publisher.publish(AppEvent::Dialog(Dialog::now(kind, text)));
    // An answer takes the question off the screen before Chrome says that it has closed.
    let asked = Arc::new(Mutex::new(None));
    let (mut count, opened, asking) = (0u32, publish.clone(), Arc::clone(&asked));
    tab.on("Page.javascriptDialogOpening", move |tab, dialog: Opening| match dialog.kind {
        Kind::Alert => {
            tab.send(ANSWER, json!({ "accept": true }));
            opened(DialogKind::Alert, &dialog.message);
        }
        // Whoever reloads or stops the app has chosen to leave it, and has agreed to nothing else.
        kind if tab.is_leaving() => {
            tab.send(ANSWER, json!({ "accept": kind == Kind::BeforeUnload }));
        }
        kind => {
            count = count.wrapping_add(1);
            let question = Question::new(count, kind, dialog.message, dialog.default_prompt);
            opened(
                DialogKind::Question,
                asking.lock().insert(question.text_of(Part::Message).to_owned()),
            );
            tab.question.send_replace(Some(question));
        }
    });
    let closed = publish.clone();
    tab.on("Page.javascriptDialogClosed", move |tab, dialog: Value| {
        tab.forget_question();
        if let Some(text) = asked.lock().take() {
            closed(DialogKind::Answer { accepted: dialog["result"] == true }, &text);
        }
    });
    dismiss_windows(tab, publish);
}

/// Nobody can see a second window, so it is closed at once.
fn dismiss_windows(tab: &Tab, publish: impl Fn(DialogKind, &str) + Clone + Send + 'static) {
    let of_windows = publish.clone();
    tab.on("Page.windowOpen", move |_, window: Value| {
        of_windows(DialogKind::Window, window["url"].as_str().unwrap_or_default());
    });
    tab.on("Page.fileChooserOpened", move |_, IgnoredAny| publish(DialogKind::FileChooser, ""));
    tab.on("Target.targetCreated", |tab, created: Value| {
        let target = &created["targetInfo"];
        if target["type"] == "page" && target["openerId"] == *tab.target {
            tab.connection.send(
                None,
                "Target.closeTarget",
                json!({ "targetId": target["targetId"] }),
            );
            tab.send("Page.bringToFront", json!({}));
        }
    });
}

impl Tab {
    pub fn open_question(&self) -> Option<Question> {
        self.question.borrow().clone()
    }

    pub fn is_asking(&self) -> bool {
        self.question.borrow().is_some()
    }

    /// Resolves as soon as a question is open.
    pub async fn asked(&self) -> Question {
        let mut questions = self.question.subscribe();
        loop {
            if let Some(question) = questions.borrow_and_update().clone() {
                return question;
            }
            let _ = questions.changed().await;
        }
    }

    /// Gives up on `work` once a question is open, since the page then waits for its user.
    pub async fn until_asked<T: Default>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        tokio::select! {
            outcome = work => outcome.or_else(|error| self.is_asking().then(T::default).ok_or(error)),
            _ = self.asked() => Ok(T::default()),
        }
    }

    pub fn forget_question(&self) {
        self.question.send_if_modified(|question| question.take().is_some());
    }

    pub fn cancel_question(&self) {
        if self.is_asking() {
            self.forget_question();
            self.send(ANSWER, json!({ "accept": false }));
        }
    }

    /// Lets `input` edit the open question, and gives the page the answer that it returns, if any.
    pub async fn give_to_question(
        &self,
        input: impl FnOnce(&mut Question) -> Option<bool>,
    ) -> Result<()> {
        let mut answer: Option<Value> = None;
        self.question.send_if_modified(|open| {
            let Some(question) = open else { return false };
            let before = question.clone();
            let Some(accept) = input(question) else { return *question != before };
            answer = Some(json!({ "accept": accept, "promptText": question.text_of(Part::Field) }));
            *open = None;
            true
        });
        match answer {
            Some(answer) => self.input(ANSWER, answer).await,
            None => Ok(()),
        }
    }
}

impl WebDevice {
    pub async fn tap_question(&self, at: Ratio) -> Result<()> {
        self.tab.give_to_question(|question| question.tap(self.part_at(question, at))).await
    }

    /// The finger must land and lift on the same button, so the stroke that raised the question
    /// cannot answer it.
    pub async fn touch_question(&self, touch: Touch) -> Result<()> {
        let follow = |question: &mut Question| {
            let part = self.part_at(question, touch.at);
            match touch.phase {
                TouchPhase::Down => question.pressed = part,
                TouchPhase::Move => {}
                TouchPhase::Up => {
                    let pressed = question.pressed.take();
                    return question.tap(part.filter(|_| part == pressed));
                }
            }
            None
        };
        self.tab.give_to_question(follow).await
    }

    /// Keys after the one that answers it are dropped, or they might answer the next one unseen.
    pub async fn press_in_question(&self, presses: &[KeyPress]) -> Result<()> {
        self.tab.give_to_question(|question| presses.iter().find_map(|it| question.press(it))).await
    }

    pub async fn type_in_question(&self, text: &str) -> Result<()> {
        let insert = |question: &mut Question| {
            question.insert(text);
            None
        };
        self.tab.give_to_question(insert).await
    }

    fn part_at(&self, question: &Question, at: Ratio) -> Option<Part> {
        let screen = self.current_screen();
        question.part_at(screen.locate(at), screen.size)
    }
}
