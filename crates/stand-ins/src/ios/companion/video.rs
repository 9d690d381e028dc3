//! Streams the screen when it changes: JPEG, or real H.264 from `ffmpeg`.

use std::io::{self, Write};
use std::ops::ControlFlow::{self, Break, Continue};
use std::process::ChildStdin;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sim_model::PixelSize;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, Streaming};

use super::wire::video_control::{Kind, Start, start::Format};
use super::wire::{VideoControl, VideoOutput, video_output::Payload};
use super::{Companion, Rpc, now_us, picture};
use crate::{Picture, ffmpeg};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const DELIMITER: &[u8] = &[0, 0, 0, 1, 9];

type Output = Result<VideoOutput, Status>;

pub(super) async fn open(
    companion: Companion,
    mut controls: Streaming<VideoControl>,
) -> Result<ReceiverStream<Output>, Status> {
    let Some(Kind::Start(start)) = controls.message().await?.and_then(|first| first.kind) else {
        return Err(Status::failed_precondition("Expected start control"));
    };
    let (sender, receiver) = mpsc::channel(64);
    let stopped = tokio::spawn(async move {
        // As in the real server, a call that is cancelled without `stop` leaves capture running.
        if controls.message().await.is_err() {
            std::future::pending::<()>().await;
        }
    });
    std::thread::spawn(move || {
        let format = start.format().as_str_name().to_lowercase();
        let rpc = companion.begin(&format!("video_stream {format}"));
        let capture = Capture { rpc, start, sender, stopped };
        if let Err(status) = capture.run() {
            let _ = capture.sender.blocking_send(Err(status));
        }
        capture.rpc.call.stand_ins.record(vec!["idb".to_owned(), "video_ended".to_owned()]);
    });
    Ok(ReceiverStream::new(receiver))
}

struct Capture {
    rpc: Rpc,
    start: Start,
    sender: mpsc::Sender<Output>,
    stopped: tokio::task::JoinHandle<()>,
}

impl Capture {
    fn run(&self) -> Result<(), Status> {
        let (world, _) = self.rpc.look()?;
        let faults = &world.faults.ios;
        let send = |bytes: &[u8]| {
            for chunk in bytes.chunks(faults.chunk_bytes.unwrap_or(usize::MAX)) {
                let payload = Some(Payload { data: chunk.to_vec().into() });
                let _ = self.sender.blocking_send(Ok(VideoOutput { payload }));
            }
        };
        match self.start.format() {
            Format::Mjpeg if faults.no_mjpeg => Err(Status::internal("No hardware JPEG encoder")),
            Format::Mjpeg => self.on_change(|picture| {
                send(&picture.jpeg((self.start.quality * 100.0).clamp(1.0, 100.0) as u8));
                Ok(Continue(()))
            }),
            Format::H264 if faults.video_loop => self.play_loop(self.size()?, send),
            Format::H264 => self.encode(send),
        }
    }

    fn scale(&self) -> f64 {
        if self.start.scale > 0.0 { self.start.scale.min(1.0) } else { 1.0 }
    }

    fn size(&self) -> Result<PixelSize, Status> {
        let (world, device) = self.rpc.look()?;
        Ok(picture(&world, &device, self.scale()).size)
    }

    fn is_open(&self) -> bool {
        !self.stopped.is_finished()
    }

    fn on_change(
        &self,
        mut show: impl FnMut(Picture) -> io::Result<ControlFlow<()>>,
    ) -> Result<(), Status> {
        let mut shown = None;
        while self.is_open() {
            let (world, device) = self.rpc.look()?;
            let look = Some(world.look(&device));
            if shown.is_none()
                || !world.faults.freeze_video && (shown != look || self.start.fps > 0)
            {
                if show(picture(&world, &device, self.scale()))?.is_break() {
                    break;
                }
                shown = look;
            }
            sleep(FRAME);
        }
        Ok(())
    }

    /// A picture of another shape starts a new encoder, and so brings new parameter sets.
    fn encode(&self, send: impl Fn(&[u8]) + Sync) -> Result<(), Status> {
        while self.is_open() {
            let size = self.size()?;
            let draw = |mut input: ChildStdin| {
                self.on_change(|picture| match picture.size == size {
                    true => input.write_all(&picture.rgb).map(Continue),
                    false => Ok(Break(())),
                })
            };
            ffmpeg::encode(size, draw, &send)??;
        }
        Ok(())
    }

    fn play_loop(&self, size: PixelSize, send: impl Fn(&[u8])) -> Result<(), Status> {
        let file = self.rpc.call.stand_ins.folder().join(format!("{}.h264", size.width));
        if !file.exists() {
            let source = format!("-f lavfi -i testsrc2=s={}x{}:r=60:d=1", size.width, size.height);
            let output = ffmpeg::command(&source, "-b:v 10M -x264-params aud=1")?.output()?;
            std::fs::write(&file, output.stdout)?;
        }
        let video = std::fs::read(file)?;
        let starts: Vec<_> =
            memchr::memmem::find_iter(&video, DELIMITER).chain([video.len()]).collect();
        let units = starts.windows(2).map(|ends| &video[ends[0] + DELIMITER.len() + 1..ends[1]]);
        let began = Instant::now();
        for (index, unit) in (0..).zip(units.cycle()).take_while(|_| self.is_open()) {
            sleep((FRAME * index).saturating_sub(began.elapsed()));
            let text = format!("stand-in-loop-idframe={index};sentUs={};", now_us());
            let unregistered_sei = [0, 0, 0, 1, 6, 5, text.len() as u8];
            send(&[&unregistered_sei, text.as_bytes(), &[0x80], unit].concat());
        }
        Ok(())
    }
}
