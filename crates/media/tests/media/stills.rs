//! The JPEG feed: sharing, pacing, reopening and the keepalive.

use sim_device::{Codec, Frame, FrameData};
use sim_media::{Health, Picture, Preset};
use sim_model::PixelSize;
use tokio::time::sleep;

use crate::screen::*;

fn numbered(number: u8) -> Frame {
    Frame::upright(FrameData::Jpeg(vec![number].into()))
}

#[tokio::test(start_paused = true)]
async fn one_capture_runs_from_the_first_viewer_to_the_last() {
    let screen = FakeScreen::new();
    let feed = screen.feed();
    feed.note_input();
    sleep(ms(1000)).await;
    assert_eq!((screen.times_opened(), screen.screenshots()), (0, 0));

    let mut first = feed.jpegs();
    assert_shows(within(1, &mut first).await, WHITE);
    sleep(ms(60_000)).await;
    let mut late = feed.jpegs();
    assert_shows(within(1, &mut late).await, WHITE);
    drop(first);
    sleep(ms(1)).await;
    assert_eq!(screen.open_streams(), [Codec::Stills]);
    assert_eq!((screen.times_opened(), screen.screenshots()), (1, 0));
    assert_eq!(*feed.health().borrow(), Health::Live);

    drop(late);
    sleep(ms(1)).await;
    assert_eq!(screen.open_streams(), []);
    assert_eq!(*feed.health().borrow(), Health::Idle);
}

#[tokio::test(start_paused = true)]
async fn every_jittery_frame_passes_untouched_while_a_slow_viewer_gets_only_the_newest() {
    let screen = FakeScreen::new().with(|state| state.picture = numbered(0));
    let feed = screen.feed();
    let (mut quick, mut slow) = (feed.jpegs(), feed.jpegs());
    within(1, &mut quick).await;
    for number in 1..=200 {
        sleep(ms(if number % 2 == 0 { 4 } else { 30 })).await;
        screen.show(numbered(number));
        assert_eq!(within(1, &mut quick).await.unwrap()[..], [number]);
    }
    assert_eq!(within(1, &mut slow).await.unwrap()[..], [200]);
    assert_eq!(within(1000, &mut slow).await, None);
}

#[tokio::test(start_paused = true)]
async fn a_low_rate_is_kept_and_still_ends_on_the_last_frame() {
    let screen = FakeScreen::new();
    let feed = screen.feed();
    feed.set_capture(Preset::Smooth.capture());
    let mut jpegs = feed.jpegs();
    let mut seen = Vec::new();
    for number in 1..=100 {
        screen.show(numbered(number));
        let (jpeg, ()) = tokio::join!(within(10, &mut jpegs), sleep(ms(10)));
        seen.extend(jpeg);
    }
    seen.extend(within(110, &mut jpegs).await);
    assert!((10..=12).contains(&seen.len()), "{} frames in a second", seen.len());
    assert_eq!(seen.last().unwrap()[..], [100]);
}

#[tokio::test(start_paused = true)]
async fn a_polled_still_screen_is_sent_once() {
    let screen = FakeScreen::new().with(|state| state.on_change = false);
    let mut jpegs = screen.feed().jpegs();
    assert_shows(within(400, &mut jpegs).await, WHITE);
    assert_eq!(within(30_000, &mut jpegs).await, None);
    assert_eq!(screen.times_opened(), 1);
    screen.show(plain(RED));
    assert_shows(within(700, &mut jpegs).await, RED);
}

#[tokio::test(start_paused = true)]
async fn frames_are_scaled_and_turned_and_follow_new_settings_within_half_a_second() {
    let corner = painted(NATIVE, |x, y| if x > 300 && y < 100 { RED } else { WHITE });
    let png = FrameData::Png(Picture::decode(&corner).unwrap().to_png().unwrap().into());
    for data in [corner.data, png] {
        let screen =
            FakeScreen::new().with(|state| state.picture = Frame { data, quarter_turns: 1 });
        let feed = screen.feed();
        let mut jpegs = feed.jpegs();
        for (preset, width, height) in [(Preset::Max, 290, 132), (Preset::Eco, 220, 100)] {
            feed.set_capture(preset.capture());
            let picture =
                Picture::from_file_bytes(&within(499, &mut jpegs).await.unwrap()).unwrap();
            assert_eq!(picture.size(), PixelSize { width, height });
            assert_colour(&picture, (0.03, 0.1), RED);
        }
        assert_eq!(screen.state.lock().opened.last().unwrap().1.fps, 2);
        assert_eq!(screen.open_streams().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_frame_is_skipped() {
    let screen = FakeScreen::new();
    let mut jpegs = screen.feed().jpegs();
    within(1, &mut jpegs).await;
    screen.show(Frame::upright(FrameData::Png("not a picture".into())));
    assert_eq!(within(100, &mut jpegs).await, None);
    screen.show(plain(BLUE));
    assert_shows(within(100, &mut jpegs).await, BLUE);
}

#[tokio::test(start_paused = true)]
async fn a_failing_stream_backs_off_behind_screenshots_and_is_picked_up_again() {
    let screen = FakeScreen::new().with(|state| state.refuses_streams = true);
    let feed = screen.feed();
    let mut jpegs = feed.jpegs();
    assert_shows(within(100, &mut jpegs).await, WHITE);
    screen.show(plain(RED));
    assert_shows(within(1000, &mut jpegs).await, RED);
    sleep(ms(30_000)).await;
    let Health::Retrying { error } = feed.health().borrow().clone() else { panic!("not retrying") };
    assert_eq!(error.message, "the capture tool crashed");
    let opened = screen.state.lock().opened.clone();
    let gaps: Vec<_> = opened.windows(2).map(|pair| (pair[1].0 - pair[0].0).as_millis()).collect();
    assert_eq!(gaps, [0, 250, 500, 1000, 2000, 4000, 8000, 8000]);

    screen.state.lock().refuses_streams = false;
    sleep(ms(8000)).await;
    assert_eq!(*feed.health().borrow(), Health::Live);
    let screenshots = screen.screenshots();
    screen.show(plain(BLUE));
    assert_shows(within(1, &mut jpegs).await, BLUE);
    sleep(ms(10_000)).await;
    assert_eq!(screen.screenshots(), screenshots);
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_ends_now_and_then_is_reopened_at_once() {
    let screen = FakeScreen::new();
    let feed = screen.feed();
    let _jpegs = feed.jpegs();
    for round in 2..8 {
        sleep(ms(180_000)).await;
        screen.state.lock().streams.clear();
        sleep(ms(1)).await;
        assert_eq!((screen.times_opened(), &*feed.health().borrow()), (round, &Health::Live));
    }
}

#[tokio::test(start_paused = true)]
async fn a_polled_stream_that_falls_silent_is_reopened() {
    let screen = FakeScreen::new().with(|state| state.on_change = false);
    let _jpegs = screen.feed().jpegs();
    sleep(ms(1000)).await;
    screen.state.lock().frozen = true;
    sleep(ms(9000)).await;
    assert_eq!(screen.times_opened(), 2);
}

#[tokio::test(start_paused = true)]
async fn screenshots_fill_in_for_a_frozen_stream_until_it_returns() {
    let screen = FakeScreen::new();
    let feed = screen.feed();
    let mut jpegs = feed.jpegs();
    within(1, &mut jpegs).await;
    screen.state.lock().frozen = true;
    feed.note_input();
    screen.show(plain(RED));
    assert_eq!(within(295, &mut jpegs).await, None);
    assert_shows(within(40, &mut jpegs).await, RED);
    assert_eq!(*feed.health().borrow(), Health::Stalled);
    screen.show(plain(GREEN));
    assert_shows(within(200, &mut jpegs).await, GREEN);

    screen.state.lock().frozen = false;
    sleep(ms(2500)).await;
    assert_eq!((screen.times_opened(), &*feed.health().borrow()), (2, &Health::Live));
}

#[tokio::test(start_paused = true)]
async fn input_costs_no_screenshot_when_answered_and_one_when_it_changes_nothing() {
    let screen = FakeScreen::new();
    let feed = screen.feed();
    let mut jpegs = feed.jpegs();
    within(1, &mut jpegs).await;
    feed.note_input();
    sleep(ms(100)).await;
    screen.show(as_jpeg(&plain(RED)));
    assert_shows(within(1, &mut jpegs).await, RED);
    sleep(ms(1000)).await;
    assert_eq!(screen.screenshots(), 0);

    screen.state.lock().picture = painted(NATIVE, |_, _| RED);
    feed.note_input();
    assert_eq!(within(10_000, &mut jpegs).await, None);
    assert_eq!((screen.screenshots(), &*feed.health().borrow()), (1, &Health::Live));
}
