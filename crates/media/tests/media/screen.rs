//! A device that is only a screen, which a test paints, freezes and breaks.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use sim_device::*;
use sim_media::{Feed, Picture, Preset};
use sim_model::{Error, Orientation, PixelSize, Ratio, Result, Screen, Size};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

pub const NATIVE: PixelSize = PixelSize { width: 400, height: 880 };
pub const RED: [u8; 3] = [230, 20, 20];
pub const GREEN: [u8; 3] = [20, 200, 20];
pub const BLUE: [u8; 3] = [20, 20, 230];
pub const WHITE: [u8; 3] = [255; 3];
pub const BLACK: [u8; 3] = [0; 3];

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn painted(size: PixelSize, colour: impl Fn(u32, u32) -> [u8; 3]) -> Frame {
    let colour = &colour;
    let rows = (0..size.height).flat_map(|y| (0..size.width).flat_map(move |x| colour(x, y)));
    Frame::upright(FrameData::Raw { format: PixelFormat::Rgb, size, pixels: rows.collect() })
}

pub fn plain(colour: [u8; 3]) -> Frame {
    painted(NATIVE.scaled(0.1), |_, _| colour)
}

pub fn as_jpeg(frame: &Frame) -> Frame {
    let jpeg = Picture::decode(frame).unwrap().to_jpeg(u32::MAX, usize::MAX).unwrap();
    Frame::upright(FrameData::Jpeg(jpeg.bytes))
}

pub fn is_near(actual: [u8; 3], expected: [u8; 3]) -> bool {
    actual.into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) < 24)
}

#[track_caller]
pub fn assert_colour(picture: &Picture, (x, y): (f64, f64), expected: [u8; 3]) {
    let actual = picture.colour_at(Ratio::clamped(x, y));
    assert!(is_near(actual, expected), "({x}, {y}) is {actual:?}, not {expected:?}");
}

#[track_caller]
pub fn assert_shows(jpeg: Option<Bytes>, expected: [u8; 3]) {
    let picture = Picture::from_file_bytes(&jpeg.expect("a picture")).unwrap();
    assert_colour(&picture, (0.5, 0.5), expected);
}

/// The next item, if it comes within this many milliseconds.
pub async fn within(limit: u64, stream: &mut BoxStream<'static, Bytes>) -> Option<Bytes> {
    timeout(ms(limit), stream.next()).await.ok().flatten()
}

pub struct State {
    pub picture: Frame,
    pub on_change: bool,
    pub has_h264: bool,
    pub frozen: bool,
    pub refuses_streams: bool,
    pub refuses_screenshots: bool,
    pub screenshots: usize,
    pub opened: Vec<(Instant, StreamRequest)>,
    pub streams: Vec<(Codec, UnboundedSender<Frame>)>,
}

#[derive(Clone)]
pub struct FakeScreen {
    info: DeviceInfo,
    pub state: Arc<Mutex<State>>,
    pub gone: CancellationToken,
}

impl FakeScreen {
    /// Sends frames on change, and starts white.
    pub fn new() -> Self {
        let info = DeviceInfo {
            id: "screen".into(),
            name: "Screen".into(),
            platform: Platform::Web,
            os: None,
            state: DeviceState::Booted,
            problem: None,
        };
        let state = State {
            picture: plain(WHITE),
            on_change: true,
            has_h264: false,
            frozen: false,
            refuses_streams: false,
            refuses_screenshots: false,
            screenshots: 0,
            opened: Vec::new(),
            streams: Vec::new(),
        };
        Self { info, state: Arc::new(Mutex::new(state)), gone: CancellationToken::new() }
    }

    pub fn with(self, change: impl FnOnce(&mut State)) -> Self {
        change(&mut self.state.lock());
        self
    }

    pub fn feed(&self) -> Feed {
        let on_change = self.state.lock().on_change;
        Feed::new(Arc::new(self.clone()), Preset::default_for(on_change).capture())
    }

    pub fn show(&self, picture: Frame) {
        self.state.lock().picture = picture.clone();
        if self.state.lock().on_change {
            self.send(Codec::Stills, picture);
        }
    }

    pub fn send(&self, codec: Codec, frame: Frame) {
        let state = self.state.lock();
        for (_, stream) in state.streams.iter().filter(|(kind, _)| *kind == codec && !state.frozen)
        {
            let _ = stream.send(frame.clone());
        }
    }

    pub fn open_streams(&self) -> Vec<Codec> {
        let state = self.state.lock();
        state.streams.iter().filter(|(_, stream)| !stream.is_closed()).map(|open| open.0).collect()
    }

    pub fn times_opened(&self) -> usize {
        self.state.lock().opened.len()
    }

    pub fn screenshots(&self) -> usize {
        self.state.lock().screenshots
    }
}

#[async_trait]
impl Display for FakeScreen {
    async fn screen(&self) -> Result<Screen> {
        Ok(Screen::of_panel(Size { width: 200.0, height: 440.0 }, 2.0, Orientation::Portrait))
    }

    fn offers_h264(&self) -> bool {
        self.state.lock().has_h264
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let mut state = self.state.lock();
        state.opened.push((Instant::now(), request));
        if state.refuses_streams {
            return Err(Error::failed("the capture tool crashed", "Mend it."));
        }
        let (sender, mut receiver) = unbounded_channel();
        if request.codec == Codec::Stills && state.on_change && !state.frozen {
            sender.send(state.picture.clone()).unwrap();
        }
        if request.codec == Codec::Stills && !state.on_change {
            let (state, sender) = (self.state.clone(), sender.clone());
            tokio::spawn(async move {
                // As with a real poller, a picture is old by the time that it arrives.
                while !sender.is_closed() {
                    let picture = state.lock().picture.clone();
                    sleep(Duration::from_secs(1) / request.fps).await;
                    let _ = (!state.lock().frozen).then(|| sender.send(picture));
                }
            });
        }
        state.streams.push((request.codec, sender));
        let frames = futures::stream::poll_fn(move |context| receiver.poll_recv(context));
        Ok(VideoStream { codec: request.codec, frames: frames.map(Ok).boxed() })
    }

    async fn screenshot(&self, _scale: f64) -> Result<Frame> {
        let picture = {
            let mut state = self.state.lock();
            state.screenshots += 1;
            (!state.refuses_screenshots).then(|| state.picture.clone())
        };
        sleep(ms(20)).await;
        picture.ok_or_else(|| Error::failed("no screenshot", "Mend it."))
    }
}

#[async_trait]
impl Device for FakeScreen {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn profile(&self) -> Profile {
        Profile {
            screen_route: Route::Cdp,
            input_route: Route::Cdp,
            tree_route: Route::Cdp,
            frames_on_change: self.state.lock().on_change,
            tree_cost: Duration::ZERO,
            advice: None,
            alternative: None,
        }
    }

    fn display(&self) -> &dyn Display {
        self
    }

    fn input(&self) -> &dyn Input {
        panic!("a feed sends no input")
    }

    async fn lost(&self) -> Error {
        self.gone.cancelled().await;
        Error::device_lost("the device shut down", "Boot it.")
    }

    async fn close(&self) {}
}
