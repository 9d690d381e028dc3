//! Gestures reach the element that the tree puts at their position.

use std::time::Duration;

use sim_model::{Point, Ratio};
use tokio::time::{Instant, sleep};

use super::scene::{Scene, eventually, find};
use super::{Outcome, assert_refused};
use crate::{Gesture, Touch, TouchPhase};

const TRAVEL: Duration = Duration::from_millis(200);

pub(super) async fn taps_arrive_once_each(scene: &Scene<'_>) {
    let before = scene.count().await;
    let at = scene.centre_of("increment").await;
    scene.tap("locked").await;
    scene.perform(Gesture::Tap { at }).await;
    scene.expect_count(before + 1).await;
    scene.perform(Gesture::DoubleTap { at }).await;
    scene.expect_count(before + 3).await;
}

pub(super) async fn long_press_holds(scene: &Scene<'_>) {
    scene.tap("top-right").await;
    scene.expect_label("status", "top-right").await;
    let at = scene.centre_of("hold").await;
    scene.perform(Gesture::LongPress { at, hold: Duration::from_millis(900) }).await;
    scene.expect_label("status", "held").await;
}

pub(super) async fn drags_and_swipes_scroll(scene: &Scene<'_>) {
    let (low, high) = ends_of_list(scene).await;
    let start = scroll_position(scene).await;
    scene
        .perform(Gesture::Drag { from: low, to: high, hold: Duration::ZERO, duration: TRAVEL })
        .await;
    let read = async || scroll_position(scene).await;
    let dragged = eventually("a drag upwards shows later rows", read, |now| *now > start).await;
    scene.perform(Gesture::Swipe { from: high, to: low, duration: TRAVEL }).await;
    eventually("a swipe downwards shows earlier rows", read, |now| *now < dragged).await;
    come_to_rest(scene).await;
}

pub(super) async fn live_touch_follows_the_finger(scene: &Scene<'_>, outcome: &mut Outcome) {
    let Some(live) = outcome.offered("live-touch", scene.device.live_touch()) else { return };
    assert!(live.max_fingers() >= 1);
    let (low, high) = ends_of_list(scene).await;
    let start = scroll_position(scene).await;
    let down = Instant::now();
    let touch = async |phase, at| {
        let touch = Touch { phase, at, second_finger: None, elapsed: down.elapsed() };
        live.touch(touch).await.expect("a live touch");
    };
    touch(TouchPhase::Down, low).await;
    for progress in [0.25, 0.5, 0.75, 1.0] {
        touch(TouchPhase::Move, low.towards(high, progress)).await;
    }
    let read = async || scroll_position(scene).await;
    eventually("the list moves while the finger is down", read, |now| *now > start).await;
    sleep(TRAVEL).await;
    touch(TouchPhase::Up, high).await;
    come_to_rest(scene).await;
    // A finger left down would turn this tap into something else.
    scene.increment().await;
}

pub(super) async fn pinch_is_played_or_refused(scene: &Scene<'_>, outcome: &mut Outcome) {
    let input = scene.device.input();
    let centre = scene.centre_of("list").await;
    let pinch = Gesture::Pinch { centre, from_spread: 0.4, to_spread: 0.2, duration: TRAVEL };
    match outcome.offered("pinch", input.supports_pinch()) {
        Some(()) => scene.perform(pinch).await,
        None => assert_refused("pinch", input.perform(&pinch).await),
    }
    scene.increment().await;
}

/// Two positions on the list, the first below the second.
async fn ends_of_list(scene: &Scene<'_>) -> (Ratio, Ratio) {
    let (list, screen) = (scene.element("list").await.frame, scene.screen().await);
    let at = |part: f64| screen.ratio_of(Point { y: list.y + list.height * part, ..list.centre() });
    (at(0.7), at(0.3))
}

/// The first row in view, and how far up it is. Some platforms list only the rows in view.
async fn scroll_position(scene: &Scene<'_>) -> (u32, i64) {
    let tree = scene.tree().await;
    let list = find(&tree, "list").frame;
    let rows = tree.iter().filter_map(|(_, element)| {
        let number = element.label.as_deref()?.strip_prefix("Row ")?.parse().ok()?;
        element.frame.intersection(&list)?;
        Some((number, -element.frame.bottom().round() as i64))
    });
    rows.min().expect("a row in view")
}

/// A touch during a fling would only stop it.
async fn come_to_rest(scene: &Scene<'_>) {
    let read = async || {
        let before = scroll_position(scene).await;
        sleep(TRAVEL).await;
        (before, scroll_position(scene).await)
    };
    eventually("the list comes to rest", read, |(before, after)| before == after).await;
}
