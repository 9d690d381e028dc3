//! Whole gestures, keys and buttons. Keys and text go by stdin, where `ps` cannot show them.

use std::time::Duration;

use sim_device::Gesture;
use sim_model::{Error, Key, KeyPress, Point, Result};
use sim_process::Command;

use super::Axe;
use crate::layout::Layout;

/// Input waits up to 10 s after a boot, and every touch begins with a tree read.
const DEADLINE: Duration = Duration::from_secs(30);
/// Beyond the deadline, for each key or step of a batch.
const ALLOWANCE: Duration = Duration::from_millis(250);
const MOVE_INTERVAL: Duration = Duration::from_millis(16);
const LONGEST_DELAY: Duration = Duration::from_secs(10);
const MOST_MOVES: f64 = 1000.0;
const KEYS_IN_A_SEQUENCE: usize = 100;
/// In points. `axe` refuses a stroke whose ends are the same.
const SHORTEST_STROKE: f64 = 1.0;
const BAD_ARGUMENTS: i32 = 64;

impl Axe {
    pub async fn perform(&self, gesture: &Gesture, layout: &Layout) -> Result<()> {
        let point = |at| layout.axe_point(at);
        match *gesture {
            Gesture::Tap { at } => self.alone(&tap(point(at)), Duration::ZERO).await,
            Gesture::DoubleTap { at } => self.batch(&[tap(point(at)), tap(point(at))]).await,
            Gesture::LongPress { at, hold } => self.press(point(at), hold).await,
            Gesture::Swipe { from, to, duration } => {
                match Path::new(point(from), point(to), duration) {
                    Some(path) => self.alone(&path.swipe(), duration).await,
                    None => self.press(point(from), duration).await,
                }
            }
            Gesture::Drag { from, to, hold, duration } => {
                match Path::new(point(from), point(to), duration) {
                    Some(path) if hold.is_zero() => self.alone(&path.drag(), duration).await,
                    Some(path) => self.hold_then(path.from, hold, path.swipe(), duration).await,
                    None => self.press(point(from), hold + duration).await,
                }
            }
            Gesture::Pinch { .. } => Err(Error::unsupported(
                "axe has only one finger",
                format!("Run `{}`.", crate::INSTALL_IDB),
            )),
        }
    }

    pub async fn lift(&self, at: Point) -> Result<()> {
        self.batch(&[touch(at, "--up")]).await
    }

    pub async fn press_keys(&self, presses: &[KeyPress]) -> Result<()> {
        let list = |keys: &mut dyn Iterator<Item = Key>| {
            keys.map(|key| key.0.to_string()).collect::<Vec<_>>().join(",")
        };
        let runs = presses.chunk_by(|a, b| a.modifiers.is_empty() && b.modifiers.is_empty());
        let steps = runs.flat_map(|run| run.chunks(KEYS_IN_A_SEQUENCE)).map(|run| match run {
            [KeyPress { key, modifiers }] if !modifiers.is_empty() => {
                let modifiers = list(&mut modifiers.iter().copied());
                format!("key-combo --modifiers {modifiers} --key {}", key.0)
            }
            _ => {
                let keys = list(&mut run.iter().map(|press| press.key));
                format!("key-sequence --keycodes {keys} --delay 0.01")
            }
        });
        self.script(&steps.collect::<Vec<_>>(), ALLOWANCE * presses.len() as u32).await
    }

    /// `presses` are the keys for `text`.
    pub async fn type_text(&self, text: &str, presses: &[KeyPress]) -> Result<()> {
        // `type` is quicker, but drops line breaks at either end.
        if text.starts_with('\n') || text.ends_with('\n') {
            return self.press_keys(presses).await;
        }
        let command = self.command("type").args(["--stdin"]).input(text);
        send(command, ALLOWANCE * presses.len() as u32).await
    }

    pub async fn press_button(&self, name: &str) -> Result<()> {
        self.alone(&format!("button {name}"), Duration::ZERO).await
    }

    /// In one process, or the second press would come too late.
    pub async fn press_home_twice(&self) -> Result<()> {
        self.batch(&["button home", "sleep 0.1", "button home"].map(str::to_owned)).await
    }

    /// A lone `touch` would leave a broker process behind, so these go in batches.
    async fn press(&self, at: Point, hold: Duration) -> Result<()> {
        if hold > LONGEST_DELAY {
            return self.hold_then(at, hold, touch(at, "--up"), Duration::ZERO).await;
        }
        self.script(&[touch(at, &format!("--down --up --delay {}", seconds(hold)))], hold).await
    }

    /// `ending` lifts the finger, and takes `duration`.
    async fn hold_then(
        &self,
        at: Point,
        hold: Duration,
        ending: String,
        duration: Duration,
    ) -> Result<()> {
        let steps = [touch(at, "--down"), format!("sleep {}", seconds(hold)), ending];
        let outcome = self.script(&steps, hold + duration).await;
        if outcome.is_err() {
            // The first failure is the one to report, but the finger must not stay down.
            let _ = self.lift(at).await;
        }
        outcome
    }

    async fn alone(&self, step: &str, duration: Duration) -> Result<()> {
        let (verb, options) = step.split_once(' ').unwrap_or((step, ""));
        send(self.command(verb).args(options.split_whitespace()), duration).await
    }

    async fn batch(&self, steps: &[String]) -> Result<()> {
        self.script(steps, Duration::ZERO).await
    }

    async fn script(&self, steps: &[String], duration: Duration) -> Result<()> {
        send(self.command("batch").args(["--stdin"]).input(steps.join("\n")), duration).await
    }
}

async fn send(command: Command, duration: Duration) -> Result<()> {
    let output = command.run(DEADLINE + duration).await.map_err(Error::after_input)?;
    let input_sent =
        output.status.code() != Some(BAD_ARGUMENTS) && !output.stderr_text().contains("not booted");
    output.success().map(drop).map_err(|error| Error { input_sent, ..error })
}

/// The default style holds for no time, and on Xcode 27 reports success without touching.
fn tap(at: Point) -> String {
    format!("tap -x {:.1} -y {:.1} --tap-style physical", at.x, at.y)
}

fn touch(at: Point, options: &str) -> String {
    format!("touch -x {:.1} -y {:.1} {options}", at.x, at.y)
}

/// Never zero, which `axe` refuses.
fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.max(MOVE_INTERVAL).as_secs_f64())
}

struct Path {
    from: Point,
    to: Point,
    length: f64,
    duration: Duration,
}

impl Path {
    fn new(from: Point, to: Point, duration: Duration) -> Option<Self> {
        let length = (to.x - from.x).hypot(to.y - from.y);
        (length >= SHORTEST_STROKE).then_some(Self { from, to, length, duration })
    }

    /// The default `--delta` loses any swipe shorter than 50 points.
    fn swipe(&self) -> String {
        format!("swipe {} --delta {:.3}", self.ends(), self.length / self.moves())
    }

    fn drag(&self) -> String {
        format!("drag {} --steps {}", self.ends(), self.moves())
    }

    fn moves(&self) -> f64 {
        self.duration.div_duration_f64(MOVE_INTERVAL).ceil().clamp(2.0, MOST_MOVES)
    }

    fn ends(&self) -> String {
        let (from, to, duration) = (self.from, self.to, seconds(self.duration));
        let start = format!("--start-x {:.1} --start-y {:.1}", from.x, from.y);
        format!("{start} --end-x {:.1} --end-y {:.1} --duration {duration}", to.x, to.y)
    }
}
