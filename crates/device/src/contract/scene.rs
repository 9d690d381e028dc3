//! Reads and touches the scene. It waits for states and never for time, so load cannot fail it.

use std::fmt::Debug;
use std::time::Duration;

use sim_model::{Element, Point, Ratio, Screen, Tree};
use tokio::time::{Instant, sleep};

use crate::{Device, Gesture};

pub(super) const PATIENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(25);

pub(super) struct Scene<'a> {
    pub device: &'a dyn Device,
}

impl<'a> Scene<'a> {
    pub fn on(device: &'a dyn Device) -> Self {
        Self { device }
    }

    pub async fn screen(&self) -> Screen {
        self.device.display().screen().await.expect("the screen's size")
    }

    pub async fn tree(&self) -> Tree {
        let accessibility = self.device.accessibility().expect("the suite needs a tree");
        accessibility.tree().await.expect("the tree")
    }

    pub async fn element(&self, id: &str) -> Element {
        find(&self.tree().await, id).clone()
    }

    pub async fn ratio_of(&self, point: Point) -> Ratio {
        self.screen().await.ratio_of(point)
    }

    pub async fn centre_of(&self, id: &str) -> Ratio {
        self.ratio_of(self.element(id).await.frame.centre()).await
    }

    pub async fn perform(&self, gesture: Gesture) {
        let performed = self.device.input().perform(&gesture).await;
        performed.unwrap_or_else(|error| panic!("{gesture:?}: {error}"));
    }

    pub async fn tap(&self, id: &str) {
        self.perform(Gesture::Tap { at: self.centre_of(id).await }).await;
    }

    pub async fn label(&self, id: &str) -> String {
        self.element(id).await.label.unwrap_or_default()
    }

    pub async fn count(&self) -> u32 {
        let label = self.label("count").await;
        let number = label.strip_prefix("Count: ").and_then(|number| number.parse().ok());
        number.unwrap_or_else(|| panic!("#count reads {label:?}"))
    }

    pub async fn expect_label(&self, id: &str, expected: &str) {
        let wish = format!("#{id} reads {expected:?}");
        eventually(&wish, async || self.label(id).await, |label| label == expected).await;
    }

    pub async fn expect_count(&self, expected: u32) {
        self.expect_label("count", &format!("Count: {expected}")).await;
    }

    /// Taps "+" and waits for the count to follow.
    pub async fn increment(&self) {
        let before = self.count().await;
        self.tap("increment").await;
        self.expect_count(before + 1).await;
    }
}

#[track_caller]
pub(super) fn find<'t>(tree: &'t Tree, id: &str) -> &'t Element {
    let mut elements = tree.iter().map(|(_, element)| element);
    let found = elements.find(|element| element.id.as_deref() == Some(id));
    found.unwrap_or_else(|| panic!("the tree has no #{id}"))
}

/// Reads until `holds`, and returns that reading.
pub(super) async fn eventually<T: Debug>(
    wish: &str,
    mut read: impl AsyncFnMut() -> T,
    holds: impl Fn(&T) -> bool,
) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        let reading = read().await;
        if holds(&reading) {
            return reading;
        }
        assert!(Instant::now() < deadline, "expected that {wish}, but last saw {reading:?}");
        sleep(POLL_INTERVAL).await;
    }
}
