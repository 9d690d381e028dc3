//! Pictures are fresh, upright once turned as they ask, and of the screen's shape.

use futures::StreamExt;
use image::{RgbImage, imageops};
use sim_model::Screen;
use tokio::time::timeout;

use super::Outcome;
use super::scene::{PATIENCE, Scene, eventually};
use crate::{Codec, Frame, FrameData, PixelFormat, StreamRequest, VideoStream};

const SCALE: f64 = 0.25;
const ONLY_TOP_LEFT: [bool; 4] = [true, false, false, false];

pub(super) async fn screenshots_are_fresh(scene: &Scene<'_>) {
    let before = screenshot(scene).await;
    let least = scene.screen().await.pixels().scaled(SCALE);
    assert!(before.width() + 1 >= least.width, "a screenshot is {} wide", before.width());
    scene.increment().await;
    assert!(screenshot(scene).await != before, "a screenshot did not show the new count");
}

pub(super) async fn is_upright(scene: &Scene<'_>) {
    let screen = scene.screen().await;
    let read = async || layout_of(&screenshot(scene).await, &screen);
    let wish = "a screenshot has the screen's shape, and is red only at the top left";
    eventually(wish, read, |layout| *layout == (true, ONLY_TOP_LEFT)).await;

    let mut stream = open(scene, Codec::Stills).await;
    let read = async || layout_of(&decode(&next(&mut stream).await), &screen);
    let wish = "the stream has the screen's shape, and is red only at the top left";
    eventually(wish, read, |layout| *layout == (true, ONLY_TOP_LEFT)).await;
}

pub(super) async fn streams_show_changes(scene: &Scene<'_>, outcome: &mut Outcome) {
    let mut stills = open(scene, Codec::Stills).await;
    assert_eq!(stills.codec, Codec::Stills);
    let first = decode(&next(&mut stills).await);
    scene.increment().await;
    let read = async || {
        let picture = decode(&next(&mut stills).await);
        picture.dimensions() == first.dimensions() && picture != first
    };
    eventually("the stream shows the new count", read, |changed| *changed).await;

    if !scene.device.display().offers_h264() {
        outcome.lacking.push("h264");
        return;
    }
    let mut video = open(scene, Codec::H264).await;
    assert_eq!(video.codec, Codec::H264);
    let first = next(&mut video).await.data;
    assert!(matches!(first, FrameData::H264 { key: true, .. }), "video starts with a key frame");
}

async fn open(scene: &Scene<'_>, codec: Codec) -> VideoStream {
    let request = StreamRequest { codec, fps: 10, quality: 70, scale: SCALE };
    scene.device.display().stream(request).await.expect("a stream")
}

async fn next(stream: &mut VideoStream) -> Frame {
    let item = timeout(PATIENCE, stream.frames.next()).await.expect("a frame in time");
    item.expect("the stream stays open").expect("a frame")
}

async fn screenshot(scene: &Scene<'_>) -> RgbImage {
    decode(&scene.device.display().screenshot(SCALE).await.expect("a screenshot"))
}

fn decode(frame: &Frame) -> RgbImage {
    let picture = match &frame.data {
        FrameData::Jpeg(bytes) | FrameData::Png(bytes) => {
            image::load_from_memory(bytes).expect("a picture that decodes").into_rgb8()
        }
        FrameData::Raw { format, size, pixels } => {
            let (stride, order) = match format {
                PixelFormat::Rgba => (4, [0, 1, 2]),
                PixelFormat::Bgra => (4, [2, 1, 0]),
                PixelFormat::Rgb => (3, [0, 1, 2]),
            };
            let rgb = pixels.chunks_exact(stride).flat_map(|pixel| order.map(|at| pixel[at]));
            RgbImage::from_raw(size.width, size.height, rgb.collect()).expect("whole rows")
        }
        FrameData::H264 { .. } => panic!("H.264 came where a still was due"),
    };
    match frame.quarter_turns % 4 {
        0 => picture,
        1 => imageops::rotate270(&picture),
        2 => imageops::rotate180(&picture),
        _ => imageops::rotate90(&picture),
    }
}

/// Whether it has the screen's shape, and which corners are red, in reading order.
fn layout_of(picture: &RgbImage, screen: &Screen) -> (bool, [bool; 4]) {
    let (width, height) = picture.dimensions();
    // Within the curve of a screen whose corners are rounded.
    let inset = width.min(height) / 20;
    let stretch = f64::from(width) / f64::from(height) * screen.size.height / screen.size.width;
    let (right, bottom) = (width - 1 - inset, height - 1 - inset);
    let corners = [(inset, inset), (right, inset), (inset, bottom), (right, bottom)];
    let is_red = |(x, y)| matches!(picture.get_pixel(x, y).0, [160..=255, 0..100, 0..100]);
    ((stretch - 1.0).abs() < 0.03, corners.map(is_red))
}
