//! The packet feed: its layout, late and slow viewers, and changes of size, turn and codec.

use bytes::{Buf, Bytes};
use futures::stream::BoxStream;
use h264_reader::avcc::AvcDecoderConfigurationRecord;
use sim_device::{Codec, Frame, FrameData};
use sim_media::packet::Packet;
use sim_media::{Capture, CaptureMode, Feed, Health, Preset};
use tokio::time::sleep;

use crate::clip::{checksums, encode, moving, parts, units};
use crate::screen::*;

type Viewer = BoxStream<'static, Bytes>;

async fn watched() -> (FakeScreen, Feed, Viewer) {
    let screen = FakeScreen::new().with(|state| state.has_h264 = true);
    let feed = screen.feed();
    let viewer = feed.packets();
    sleep(ms(1)).await;
    (screen, feed, viewer)
}

async fn play(screen: &FakeScreen, frames: &[Frame]) {
    for frame in frames {
        screen.send(Codec::H264, frame.clone());
        sleep(ms(16)).await;
    }
}

async fn drain(viewer: &mut Viewer) -> Vec<Bytes> {
    let mut messages = Vec::new();
    while let Some(message) = within(1, viewer).await {
        messages.push(message);
    }
    messages
}

fn kinds(messages: &[Bytes]) -> String {
    messages.iter().map(|message| message[0].to_string()).collect()
}

/// Decodes messages by the published layout alone.
fn pictures(messages: &[Bytes]) -> Vec<String> {
    let mut annex_b = Vec::new();
    for message in messages {
        let mut body = &message[9..];
        if message[0] == 1 {
            let record = AvcDecoderConfigurationRecord::try_from(body).unwrap();
            for set in record.sequence_parameter_sets().chain(record.picture_parameter_sets()) {
                annex_b.extend([&[0, 0, 1], set.unwrap()].concat());
            }
            continue;
        }
        while body.has_remaining() {
            let length = body.get_u32() as usize;
            annex_b.extend([&[0, 0, 1], body.split_off(..length).unwrap()].concat());
        }
    }
    checksums(&annex_b)
}

fn originals(frames: &[Frame]) -> Vec<String> {
    checksums(&frames.iter().flat_map(|frame| parts(frame).0).collect::<Vec<_>>())
}

fn jpeg_of(message: Option<Bytes>) -> Option<Bytes> {
    let Packet::Jpeg { image, .. } = Packet::decode(message?)? else { return None };
    Some(image)
}

#[tokio::test(start_paused = true)]
async fn every_frame_arrives_in_the_published_layout_and_decodes_unchanged() {
    let (screen, _feed, mut viewer) = watched().await;
    let frames = moving(12, 5);
    play(&screen, &frames[..1]).await;
    let mut messages = drain(&mut viewer).await;
    play(&screen, &frames[1..]).await;
    messages.extend(drain(&mut viewer).await);
    assert_eq!(kinds(&messages), "1233332333323");
    assert_eq!(messages[0][1..9], [66, 0, 0, 0, 142, 0, 0, 0]);
    let time = |index: usize| (&messages[index][1..]).get_u64_le();
    assert_eq!(time(3) - time(2), 16_000);
    assert_eq!(pictures(&messages), originals(&frames));
    assert_eq!(screen.open_streams(), [Codec::H264]);
}

#[tokio::test(start_paused = true)]
async fn late_and_slow_viewers_start_from_the_newest_key_frame() {
    let (screen, feed, mut slow) = watched().await;
    let frames = moving(63, 20);
    play(&screen, &frames[..2]).await;
    let mut seen = drain(&mut slow).await;
    play(&screen, &frames[2..]).await;
    sleep(ms(60_000)).await;
    seen.extend(drain(&mut slow).await);
    let expected = originals(&frames);
    assert_eq!(pictures(&seen), [&expected[..2], &expected[60..]].concat());
    assert_eq!(pictures(&drain(&mut feed.packets()).await), expected[60..]);
    assert_eq!((screen.times_opened(), screen.screenshots()), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn a_viewer_never_gets_a_frame_without_those_that_it_builds_on() {
    let frames = moving(200, 23);
    let expected = originals(&frames);
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (screen, _feed, mut viewer) = watched().await;
        let mut seen = Vec::new();
        for burst in frames.chunks(random.usize(5..30)) {
            play(&screen, burst).await;
            for _ in 0..random.usize(..12) {
                seen.extend(within(1, &mut viewer).await);
            }
        }
        seen.extend(drain(&mut viewer).await);
        let seen = pictures(&seen);
        let mut remaining = expected.iter();
        assert!(seen.iter().all(|picture| remaining.any(|original| original == picture)));
        assert!(seen.len() < expected.len() && seen.last() == expected.last(), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn past_the_memory_limits_a_late_viewer_gets_a_picture_and_a_fresh_key_frame() {
    let frames = moving(2, 30);
    let large = [&parts(&frames[1]).0[..], &vec![7; 1 << 20]].concat().into();
    let large = Frame::upright(FrameData::H264 { unit: large, key: false });
    for run in [vec![frames[1].clone(); 400], vec![large; 9]] {
        let (screen, feed, _first) = watched().await;
        play(&screen, &frames[..1]).await;
        play(&screen, &run).await;
        let mut late = feed.packets();
        assert_shows(jpeg_of(within(400, &mut late).await), WHITE);
        assert_eq!(screen.times_opened(), 2);
        play(&screen, &[frames[1].clone(), frames[0].clone(), frames[1].clone()]).await;
        assert_eq!(kinds(&drain(&mut late).await), "123");
    }
}

#[tokio::test(start_paused = true)]
async fn turns_and_sizes_are_announced_before_their_frames_to_late_viewers_too() {
    let (screen, feed, mut viewer) = watched().await;
    let tall = moving(2, 30);
    play(&screen, &[tall[0].clone(), Frame { quarter_turns: 3, ..tall[1].clone() }]).await;
    let messages = drain(&mut viewer).await;
    assert_eq!((kinds(&messages), &messages[2][..]), ("1253".into(), &[5, 3][..]));
    assert_eq!(drain(&mut feed.packets()).await, messages);

    play(&screen, &units(&encode("testsrc2=size=142x66", 1, 30, ""))).await;
    let messages = drain(&mut viewer).await;
    assert_eq!((kinds(&messages), &messages[1][..]), ("152".into(), &[5, 0][..]));
    assert_eq!(messages[0][1..9], [142, 0, 0, 0, 66, 0, 0, 0]);
}

#[tokio::test(start_paused = true)]
async fn an_sps_that_is_silent_on_reordering_is_made_to_rule_it_out() {
    // Baseline, 64x64, one reference frame: with no VUI, and with one that gives only the range.
    let sets: [&[u8]; 2] = [
        &[0x67, 66, 0xc0, 30, 0xda, 0x10, 0x99],
        &[0x67, 66, 0xc0, 30, 0xda, 0x10, 0x9a, 0x68, 0x04],
    ];
    let frames = units(&encode("testsrc2=size=64x64", 5, 30, "cabac=0:8x8dct=0:ref=1:weightp=0"));
    let key = parts(&frames[0]).0;
    let pps = key.windows(5).position(|bytes| bytes == [0, 0, 0, 1, 0x68]).unwrap();
    for sps in sets {
        let (screen, _feed, mut viewer) = watched().await;
        let unit = [&[0, 0, 0, 1], sps, &key[pps..]].concat().into();
        play(&screen, &[Frame::upright(FrameData::H264 { unit, key: true })]).await;
        play(&screen, &frames[1..]).await;
        let messages = drain(&mut viewer).await;
        let record = AvcDecoderConfigurationRecord::try_from(&messages[0][9..]).unwrap();
        let context = record.create_context().unwrap();
        let vui = context.sps().next().unwrap().vui_parameters.clone().unwrap();
        assert_eq!(vui.video_signal_type.is_some(), sps == sets[1]);
        let bounds = vui.bitstream_restrictions.unwrap();
        assert_eq!((bounds.max_num_reorder_frames, bounds.max_dec_frame_buffering), (0, 1));
        assert_eq!(pictures(&messages), originals(&frames));
    }
}

#[tokio::test(start_paused = true)]
async fn damaged_parameter_sets_do_not_end_the_stream() {
    let (screen, _feed, mut viewer) = watched().await;
    let frames = moving(3, 30);
    let key = parts(&frames[0]).0;
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut unit = key.to_vec();
        for _ in 0..random.usize(1..6) {
            unit[random.usize(5..40)] = [0, 0xff, random.u8(..)][random.usize(..3)];
        }
        unit.truncate([unit.len(), random.usize(..48)][random.usize(..2)]);
        play(&screen, &[Frame::upright(FrameData::H264 { unit: unit.into(), key: true })]).await;
    }
    drain(&mut viewer).await;
    play(&screen, &units(&encode("testsrc2=size=142x66", 1, 30, ""))).await;
    drain(&mut viewer).await;
    play(&screen, &frames).await;
    assert_eq!(pictures(&drain(&mut viewer).await), originals(&frames));
}

#[tokio::test(start_paused = true)]
async fn screenshots_fill_in_for_frozen_video() {
    let (screen, feed, mut viewer) = watched().await;
    let frames = moving(2, 30);
    play(&screen, &frames[..1]).await;
    drain(&mut viewer).await;
    for colour in [RED, GREEN] {
        screen.show(plain(colour));
        feed.note_input();
        assert_shows(jpeg_of(within(350, &mut viewer).await), colour);
    }
    assert_eq!(*feed.health().borrow(), Health::Stalled);
    assert_eq!(kinds(&drain(&mut feed.packets()).await), "124");
    play(&screen, &frames[1..]).await;
    assert_eq!(kinds(&drain(&mut viewer).await), "3");
    assert_eq!(*feed.health().borrow(), Health::Live);
}

#[tokio::test(start_paused = true)]
async fn a_viewer_outlasts_changes_of_mode_and_the_loss_of_h264() {
    let (screen, feed, mut viewer) = watched().await;
    let frames = moving(1, 30);
    play(&screen, &frames).await;
    drain(&mut viewer).await;

    feed.set_capture(Capture { mode: CaptureMode::Mjpeg, ..feed.capture() });
    assert_shows(jpeg_of(within(10, &mut viewer).await), WHITE);
    assert_eq!(screen.open_streams(), [Codec::Stills]);

    feed.set_capture(Capture { mode: CaptureMode::Bgra, ..Preset::Fluid.capture() });
    assert_eq!(feed.active_mode(), CaptureMode::Simstream);
    sleep(ms(1)).await;
    play(&screen, &frames).await;
    assert_eq!(kinds(&drain(&mut viewer).await), "2");

    screen.show(plain(BLUE));
    screen.clone().with(|state| (state.has_h264, state.streams) = (false, Vec::new()));
    assert_shows(jpeg_of(within(10, &mut viewer).await), BLUE);
    assert_eq!(feed.active_mode(), CaptureMode::Mjpeg);
}

#[tokio::test(start_paused = true)]
async fn an_encoder_may_be_silent_on_a_device_whose_stills_are_polled() {
    let screen = FakeScreen::new().with(|state| (state.has_h264, state.on_change) = (true, false));
    let feed = screen.feed();
    feed.set_capture(Preset::Fluid.capture());
    let _viewer = feed.packets();
    sleep(ms(1)).await;
    play(&screen, &moving(3, 20)).await;
    sleep(ms(60_000)).await;
    assert_eq!((screen.times_opened(), screen.screenshots()), (1, 0));
}
