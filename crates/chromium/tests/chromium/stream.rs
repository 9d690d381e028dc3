use std::io::Cursor;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use image::ImageFormat;
use sim_device::{Codec, FrameData, Gesture, Setting, StreamRequest, VideoStream};
use sim_model::{Orientation, Ratio};
use tokio::time::timeout;

use crate::rig::{PATIENCE, Rig};

const FLUID: StreamRequest =
    StreamRequest { codec: Codec::Stills, fps: 60, quality: 70, scale: 0.33 };

async fn next_size(stream: &mut VideoStream) -> (u32, u32) {
    let frame = timeout(PATIENCE, stream.frames.next()).await.unwrap().unwrap().unwrap();
    let FrameData::Jpeg(jpeg) = frame.data else { panic!("frames are JPEG") };
    image::load_from_memory(&jpeg).unwrap().into_rgb8().dimensions()
}

#[tokio::test]
async fn motion_is_followed_by_one_sharp_frame_and_then_silence() {
    let rig = Rig::with_body("<input id=line>").await;
    rig.tap("line").await;
    let mut stream = rig.device.display().stream(FLUID).await.unwrap();
    for text in ["first", "second"] {
        rig.evaluate(&format!("say('{text}')")).await;
        assert_eq!(next_size(&mut stream).await, (402, 874));
        loop {
            match next_size(&mut stream).await {
                (1206, 2622) => break,
                size => assert_eq!(size, (402, 874)),
            }
        }
    }
    // Longer than a caret's blink. A starved browser may echo a capture once or twice.
    let mut stragglers = 0;
    while timeout(Duration::from_millis(1200), stream.frames.next()).await.is_ok() {
        stragglers += 1;
        assert!(stragglers < 8, "a still page keeps sending frames");
    }
    rig.close().await;
    assert!(stream.frames.next().await.unwrap().is_err());
}

#[tokio::test]
async fn taps_land_while_screenshots_are_being_taken() {
    let rig = Rig::with_body(
        "<button style='margin: 600px 0 0 300px' onclick='say(++taps)'>+</button>
        <script>taps = resizes = 0; onresize = () => resizes++</script>",
    )
    .await;
    rig.tap("out").await;
    rig.evaluate("resizes = 0").await;
    let shoot = async {
        loop {
            rig.device.display().screenshot(1.0).await.unwrap();
        }
    };
    let tap = async {
        for _ in 0..8 {
            rig.tap("+").await;
        }
    };
    tokio::select! { () = shoot => {}, () = tap => {} }
    assert_eq!(rig.out().await, "8");
    assert_eq!(rig.evaluate("resizes").await, 0);
    rig.close().await;
}

#[tokio::test]
async fn no_screenshot_or_turn_overtakes_taps_that_nobody_waits_for() {
    let rig = Rig::with_body(
        "<script>places = []; addEventListener('touchstart', ({ changedTouches: [touch] }) => {
            places.push(`${Math.round(touch.clientX)} of ${innerWidth}`);
            const pause = new XMLHttpRequest();
            pause.open('GET', '/after/5', false);
            pause.send();
        }, { passive: false })</script>",
    )
    .await;
    let tap = || rig.device.input().perform(&Gesture::Tap { at: Ratio::CENTRE });
    tap().await.unwrap();
    let abandon_taps = || (0..6).for_each(|_| assert_eq!(tap().now_or_never(), None));
    for _ in 0..5 {
        abandon_taps();
        rig.device.display().screenshot(1.0).await.unwrap();
    }
    abandon_taps();
    let turn = Setting::Orientation(Orientation::LandscapeLeft);
    rig.device.settings().unwrap().apply(&turn).await.unwrap();
    rig.until("places.length === 37").await;
    assert_eq!(rig.evaluate("[...new Set(places)].join()").await, "201 of 402");
    rig.close().await;
}

#[tokio::test]
async fn a_tap_that_its_document_never_answers_holds_up_no_screenshot_of_the_next() {
    let rig = Rig::with_body(
        "<script>leave = () => addEventListener('touchstart', () => {
            location = `http://localhost:${location.port}/after/0`;
            for (;;);
        }, { passive: false })</script>",
    )
    .await;
    rig.tap("out").await;
    rig.evaluate("leave()").await;
    rig.settle().await;
    let tap = rig.device.input().perform(&Gesture::Tap { at: Ratio::CENTRE });
    assert_eq!(tap.now_or_never(), None);
    rig.until("location.hostname === 'localhost'").await;
    rig.device.display().screenshot(1.0).await.unwrap();
    assert_eq!(rig.out().await, "late");
    rig.close().await;
}

#[tokio::test]
async fn a_reload_during_a_screenshot_spoils_neither_it_nor_the_next_tap() {
    let rig =
        Rig::with_body("<button style='margin: 600px 0 0 300px' onclick='say(`hit`)'>+</button>")
            .await;
    for delay in [0, 15, 40, 80] {
        rig.evaluate(&format!("setTimeout(() => location.reload(), {delay}); say('old')")).await;
        loop {
            let frame = rig.device.display().screenshot(1.0).await.unwrap();
            let FrameData::Png(png) = frame.data else { panic!("full size is PNG") };
            let picture = image::ImageReader::with_format(Cursor::new(png), ImageFormat::Png);
            assert_eq!(picture.into_dimensions().unwrap(), (1206, 2622));
            let out = rig.device.page().unwrap().evaluate("document.querySelector('p').innerText");
            if out.await == Ok("ready".into()) {
                break;
            }
        }
        rig.settle().await;
        rig.tap("+").await;
        assert_eq!(rig.out().await, "hit");
    }
    rig.close().await;
}
