//! Streams across time limits, rotations and failures.

use futures::StreamExt;
use sim_device::{Codec, Device, Frame, FrameData, StreamRequest, VideoStream};
use sim_model::{ErrorCode, Orientation, PixelSize};
use tokio::time::timeout;

use crate::rig::{PATIENCE, emulator, phone, refused, until};

async fn open(device: &dyn Device, codec: Codec, scale: f64) -> VideoStream {
    device.display().stream(StreamRequest { codec, fps: 30, quality: 70, scale }).await.unwrap()
}

async fn next(stream: &mut VideoStream) -> Frame {
    timeout(PATIENCE, stream.frames.next()).await.unwrap().unwrap().unwrap()
}

async fn next_key_frame(stream: &mut VideoStream) {
    while !matches!(next(stream).await.data, FrameData::H264 { key: true, .. }) {}
}

#[tokio::test]
async fn video_goes_on_past_the_time_limit() {
    let (stand_ins, device) = phone(|faults| {
        (faults.android.api_level, faults.android.recording_limit_ms) = (Some(33), Some(1));
    })
    .await;
    let mut video = open(&*device, Codec::H264, 0.3).await;
    next_key_frame(&mut video).await;
    next_key_frame(&mut video).await;
    assert_eq!(stand_ins.calls("screenrecord --output").len(), 2);
}

#[tokio::test]
async fn video_restarts_at_the_turned_size_and_ends_with_the_connection() {
    let (stand_ins, device) = phone(|_| {}).await;
    let mut video = open(&*device, Codec::H264, 0.33).await;
    next_key_frame(&mut video).await;
    stand_ins.update(|world| world.devices[0].scene.orientation = Orientation::LandscapeLeft);
    next_key_frame(&mut video).await;
    let recorders = stand_ins.calls("screenrecord --output");
    let [upright, turned] = &recorders[..] else { panic!("{recorders:?}") };
    assert!(upright.line().contains("136x264") && turned.line().contains("264x136"));
    assert!(turned.line().contains("--time-limit 0"));

    device.close().await;
    while video.frames.next().await.is_some() {}
    drop(video);
    let clients = stand_ins.calls("'screenrecord' '--output");
    until("no recorder runs", || !clients.iter().any(|call| call.is_running())).await;
}

#[tokio::test]
async fn without_an_encoder_screenshots_are_streamed() {
    let (_stand_ins, device) = phone(|faults| faults.android.no_encoder = true).await;
    let first = open(&*device, Codec::H264, 0.5).await.frames.next().await.unwrap();
    refused(first, ErrorCode::Failed, "unable to configure");
    let mut stills = open(&*device, Codec::H264, 0.5).await;
    assert_eq!((stills.codec, device.display().offers_h264()), (Codec::Stills, false));
    assert!(matches!(next(&mut stills).await.data, FrameData::Png(_)));
}

#[tokio::test]
async fn raw_frames_follow_android_rather_than_how_the_emulator_is_held() {
    let (stand_ins, device) = emulator(|faults| faults.android.held_turns = 1).await;
    let mut stream = open(&*device, Codec::H264, 0.25).await;
    let first = next(&mut stream).await;
    let FrameData::Raw { size, pixels, .. } = first.data else { panic!("raw frames") };
    assert_eq!((size, first.quarter_turns), (PixelSize { width: 200, height: 100 }, 3));
    // Three turns anticlockwise take the bottom left to the top left, where the red mark belongs.
    assert_eq!(pixels[99 * 200 * 4..][..3], [255, 0, 0]);

    stand_ins.update(|world| world.devices[0].scene.orientation = Orientation::LandscapeLeft);
    while next(&mut stream).await.quarter_turns != 0 {}
}

#[tokio::test]
async fn a_native_frame_above_grpcs_usual_limit_arrives() {
    let (stand_ins, device) = emulator(|_| {}).await;
    stand_ins.update(|world| world.devices[0].scene.pixels_per_point = 2.0);
    crate::rig::tree(&*device).await.unwrap();
    let frame = device.display().screenshot(1.0).await.unwrap();
    assert!(matches!(frame.data, FrameData::Raw { pixels, .. } if pixels.len() > 4 << 20));
}

#[tokio::test]
async fn a_broken_grpc_stream_gives_way_to_screenrecord() {
    let (stand_ins, device) = emulator(|_| {}).await;
    let mut stream = open(&*device, Codec::Stills, 0.25).await;
    next(&mut stream).await;
    stand_ins.set_faults(|faults| faults.die = vec!["grpc ".into()]);
    refused(stream.frames.next().await.unwrap(), ErrorCode::Failed, "gRPC");
    next_key_frame(&mut open(&*device, Codec::H264, 0.25).await).await;
}
