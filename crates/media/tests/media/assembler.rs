//! Reassembly of H.264, however it is cut and however it is timed.

use bytes::Bytes;
use futures::StreamExt;
use sim_device::{Frame, FrameData};
use sim_media::h264::{Assembler, assemble, assemble_piped};
use sim_media::packet::Packet;
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, sleep};

use crate::clip::{checksums, encode, moving, parts, units};
use crate::screen::ms;

fn joined(frames: &[Frame]) -> Vec<u8> {
    frames.iter().flat_map(|frame| parts(frame).0).collect()
}

#[test]
fn any_chunking_gives_the_same_decodable_units() {
    for parameters in ["", "slices=3", "aud=1", "cabac=0:8x8dct=0"] {
        let stream = encode("testsrc2=size=66x142", 24, 10, parameters);
        let expected = units(&stream);
        let keys = expected.iter().enumerate().filter(|(_, frame)| parts(frame).1);
        assert_eq!(expected.len(), 24, "{parameters}");
        assert_eq!(keys.map(|(index, _)| index).collect::<Vec<_>>(), [0, 10, 20]);
        assert_eq!(checksums(&joined(&expected)), checksums(&stream));

        for seed in 0..36 {
            let mut random = fastrand::Rng::with_seed(seed);
            let longest = [1, 2, 5, 64, 700, 9000][seed as usize % 6];
            let (mut assembler, mut rest, mut actual) = (Assembler::new(), &stream[..], Vec::new());
            while !rest.is_empty() {
                let chunk = rest.split_off(..random.usize(0..=longest).min(rest.len())).unwrap();
                actual.extend(assembler.push(chunk).unwrap());
            }
            actual.extend(assembler.flush().unwrap());
            let actual: Vec<_> = actual.into_iter().map(Frame::upright).collect();
            assert!(actual == expected, "{parameters:?} with seed {seed}");
        }
    }
}

#[test]
fn later_key_frames_are_given_the_parameter_sets_that_came_only_once() {
    let frames = moving(12, 6);
    let (second_key, _) = parts(&frames[6]);
    let slice = second_key.windows(5).position(|bytes| bytes == [0, 0, 0, 1, 0x65]).unwrap();
    let stream = [&joined(&frames[..6])[..], &second_key[slice..], &joined(&frames[7..])].concat();
    assert_eq!(checksums(&joined(&units(&stream)[6..])), checksums(&joined(&frames))[6..]);
}

/// Plays chunks, each after its pause, and gives each unit with the milliseconds at which it came.
async fn timed(script: Vec<(u64, Bytes)>) -> Vec<(u128, sim_model::Result<FrameData>)> {
    let began = Instant::now();
    let chunks = futures::stream::iter(script).then(|(pause, chunk)| async move {
        if pause > 0 {
            sleep(ms(pause)).await;
        }
        Ok(chunk)
    });
    let silence = futures::stream::pending().take_until(sleep(ms(60_000)));
    assemble(chunks.chain(silence)).map(|unit| (began.elapsed().as_millis(), unit)).collect().await
}

#[tokio::test(start_paused = true)]
async fn a_source_that_sends_whole_frames_soon_has_them_passed_on_without_delay() {
    let frames = moving(30, 30);
    let arrivals = timed(frames.iter().map(|frame| (16, parts(frame).0)).collect()).await;
    assert_eq!(arrivals.len(), 30);
    for (index, (at, unit)) in arrivals.into_iter().enumerate().skip(9) {
        assert_eq!((at, unit.unwrap()), (16 * (index as u128 + 1), frames[index].data.clone()));
    }
}

#[tokio::test(start_paused = true)]
async fn frames_cut_by_a_buffer_or_at_random_are_never_released_in_part() {
    let frames = moving(60, 20);
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut script = Vec::new();
        for frame in &frames {
            let (mut unit, mut pause) = (parts(frame).0, [16, 16, 900][random.usize(..3)]);
            while !unit.is_empty() {
                let length = if seed % 2 == 0 { 512 } else { random.usize(1..600) };
                script.push((pause, unit.split_to(length.min(unit.len()))));
                pause = random.u64(..10);
            }
        }
        let actual = timed(script).await.into_iter().map(|(_, unit)| Frame::upright(unit.unwrap()));
        assert!(actual.eq(frames.iter().cloned()), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_pipe_that_cuts_a_frame_only_now_and_then_loses_none() {
    let frames = moving(60, 20);
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut writer, reader) = tokio::io::duplex(1 << 20);
        let sent = frames.clone();
        tokio::spawn(async move {
            for (mut unit, _) in sent.iter().map(parts) {
                if random.u8(..15) == 0 {
                    writer.write_all(&unit.split_to(random.usize(..unit.len()))).await.unwrap();
                    sleep(ms(random.u64(1..50))).await;
                }
                writer.write_all(&unit).await.unwrap();
                sleep(ms([16, 16, 900][random.usize(..3)])).await;
            }
        });
        let actual: Vec<_> = assemble_piped(reader).map(|unit| unit.unwrap()).collect().await;
        assert!(actual.iter().eq(frames.iter().map(|frame| &frame.data)), "seed {seed}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_last_frame_before_a_still_screen_is_not_held_back() {
    let arrivals = timed(vec![(0, joined(&moving(3, 30)).into())]).await;
    assert_eq!(arrivals.iter().map(|(at, _)| *at).collect::<Vec<_>>(), [0, 0, 100]);
}

#[tokio::test(start_paused = true)]
async fn a_long_pause_inside_a_frame_is_mended_or_reported() {
    let frames = moving(3, 30);
    let halves = |index: usize| {
        let mut unit = parts(&frames[index]).0;
        vec![(16, unit.split_to(unit.len() - 20)), (1000, unit)]
    };
    let in_key = timed([halves(0), vec![(16, parts(&frames[1]).0)]].concat()).await;
    let in_key: Vec<_> = in_key.into_iter().map(|(_, unit)| unit.unwrap()).collect();
    assert_eq!(in_key[1..], [frames[0].data.clone(), frames[1].data.clone()]);

    let in_other = timed([vec![(0, parts(&frames[0]).0)], halves(1)].concat()).await;
    assert!(in_other.last().unwrap().1.as_ref().unwrap_err().message.contains("paused"));
}

#[test]
fn a_stream_that_never_ends_a_picture_is_refused() {
    let mut assembler = Assembler::new();
    let error = (0..20).find_map(|_| assembler.push(&vec![7; 1 << 20]).err());
    assert!(error.unwrap().message.contains("no picture ended"));
}

#[test]
fn noise_never_panics() {
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut assembler = Assembler::new();
        for _ in 0..30 {
            let alphabet = [0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 0x41, 0x65, 0x67, 0x68, 0x80];
            let chunk: Vec<u8> =
                (0..random.usize(..16)).map(|_| random.choice(alphabet).unwrap()).collect();
            let mut units = assembler.push(&chunk).unwrap_or_default();
            if random.bool() {
                units.extend(assembler.flush().unwrap_or_default());
            }
            for unit in units {
                assert!(parts(&Frame::upright(unit)).0.starts_with(&[0, 0, 0, 1]), "seed {seed}");
            }
            if let Some(packet) = Packet::decode(chunk.clone().into()) {
                assert!(chunk.starts_with(&packet.encode()), "seed {seed}");
            }
        }
    }
}
