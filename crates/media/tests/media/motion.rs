//! Settling on pictures, with no stream, a stream of changes, and a slow polled one.

use sim_device::Frame;
use sim_media::Stillness;
use tokio::time::{Instant, sleep};

use crate::screen::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    Screenshots,
    Changes,
    FrozenChanges,
    Polled,
}

const SOURCES: [Source; 4] =
    [Source::Screenshots, Source::Changes, Source::FrozenChanges, Source::Polled];

/// A white screen with one black box, in points of a phone.
fn with_box(left: u32, top: u32, width: u32, height: u32) -> Frame {
    let covers = |x, y| (left..left + width).contains(&x) && (top..top + height).contains(&y);
    painted(NATIVE, |x, y| if covers(x, y) { BLACK } else { WHITE })
}

/// Shows each picture after its pause, and gives the verdict with the milliseconds that it took.
async fn settle(source: Source, script: Vec<(u64, Frame)>) -> (Stillness, u128) {
    let screen = FakeScreen::new().with(|state| state.on_change = source != Source::Polled);
    let feed = screen.feed();
    let _viewer = (source != Source::Screenshots).then(|| feed.jpegs());
    sleep(ms(1100)).await;
    screen.state.lock().frozen = source == Source::FrozenChanges;
    let mut motion = feed.watch_motion().await;
    let app = screen.clone();
    tokio::spawn(async move {
        for (pause, picture) in script {
            sleep(ms(pause)).await;
            app.show(picture);
        }
    });
    let began = Instant::now();
    let stillness = motion.settle(ms(150), ms(3000)).await;
    assert_eq!(screen.times_opened(), usize::from(source != Source::Screenshots));
    (stillness, began.elapsed().as_millis())
}

#[tokio::test(start_paused = true)]
async fn a_screen_that_does_nothing_is_soon_still_and_unchanged() {
    for source in SOURCES {
        let (stillness, took) = settle(source, Vec::new()).await;
        assert_eq!(stillness, Stillness { changed: false, still: true }, "{source:?}");
        assert!(took <= if source == Source::Polled { 700 } else { 200 }, "{source:?}: {took}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_the_size_of_a_digit_is_seen_even_behind_a_stale_frame() {
    for source in SOURCES {
        let (stillness, _) = settle(source, vec![(1, with_box(101, 201, 8, 12))]).await;
        assert_eq!(stillness, Stillness { changed: true, still: true }, "{source:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_animation_is_waited_out_and_a_spinner_is_not() {
    let slide = |frames: u32| (0..frames).map(|step| (100, with_box(0, step * 20, 40, 40)));
    let (short, endless): (Vec<_>, Vec<_>) = (slide(8).collect(), slide(35).collect());
    for source in SOURCES {
        let (stillness, took) = settle(source, short.clone()).await;
        assert_eq!(stillness, Stillness { changed: true, still: true }, "{source:?}");
        assert!((950..1800).contains(&took), "{source:?}: {took}");
        let verdict = settle(source, endless.clone()).await;
        assert_eq!(verdict, (Stillness { changed: true, still: false }, 3000), "{source:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_blinking_caret_is_neither_motion_nor_change() {
    for left in 100..104 {
        let phases = [with_box(left, 303, 2, 22), with_box(0, 0, 0, 0)];
        for source in SOURCES {
            let blinks = phases.iter().cycle().take(40).map(|phase| (100, phase.clone())).collect();
            let (stillness, _) = settle(source, blinks).await;
            assert_eq!(stillness, Stillness { changed: false, still: true }, "{source:?} {left}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_screen_that_cannot_be_seen_is_not_called_still() {
    let screen = FakeScreen::new().with(|state| state.refuses_screenshots = true);
    let stillness = screen.feed().watch_motion().await.settle(ms(150), ms(3000)).await;
    assert_eq!(stillness, Stillness { changed: false, still: false });
}
