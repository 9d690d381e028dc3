//! Calls to one emulator on loopback. Each bears the token and has a deadline.

use std::net::Ipv4Addr;
use std::time::Duration;

use futures::{Stream, TryStreamExt, future};
use sim_device::{Frame, FrameData, PixelFormat};
use sim_model::{Error, PixelSize, Result};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Response, Status};

use self::wire::emulator_controller_client::EmulatorControllerClient;
use self::wire::{Clip, CodeTable, Encoding, Finger, Image, ImageFormat, KeyEvent, KeyPhase};
use self::wire::{Nothing, TouchEvent};
use crate::keymap::Codes;

mod wire {
    tonic::include_proto!("android.emulation.control");
}

pub(super) const RESTART: &str = "Shut the emulator down and boot it from here, or start it with \
    `emulator -avd NAME -grpc-use-token`.";
const DEADLINE: Duration = Duration::from_secs(10);
/// Room for a 4K tablet in RGBA. gRPC's usual 4 MB is less than one phone frame.
const LARGEST_MESSAGE: usize = 64 * 1024 * 1024;
/// Several frames' worth; HTTP/2's usual 64 KB would cost a round trip for every slice of one.
const RECEIVE_WINDOW: u32 = 4 * 1024 * 1024;
const FULL_PRESSURE: i32 = 1024;

#[derive(Clone)]
pub(crate) struct Emulator {
    client: EmulatorControllerClient<Channel>,
    authorization: Option<AsciiMetadataValue>,
    /// Without `hw.keyboard`, key events are accepted and dropped.
    pub has_keyboard: bool,
}

/// A picture turned as the virtual hardware is held, which Android may or may not follow.
#[derive(Clone)]
pub(crate) struct Still {
    data: FrameData,
    held_turns: u8,
}

impl Still {
    pub fn frame(self, android_rotation: u8) -> Frame {
        Frame { data: self.data, quarter_turns: (4 + android_rotation - self.held_turns) % 4 }
    }

    /// `None` while the display is off.
    fn of(image: Image) -> Result<Option<Self>> {
        let format = image.format.unwrap_or_default();
        let size = PixelSize { width: format.width, height: format.height };
        let area = u64::from(size.width) * u64::from(size.height);
        if area == 0 || image.data.is_empty() {
            return Ok(None);
        }
        if area.checked_mul(4) != Some(image.data.len() as u64) {
            return Err(Error::failed(
                format!("the emulator sent {} bytes for {area} RGBA pixels", image.data.len()),
                "Update the emulator, or use `--backend adb`.",
            ));
        }
        let held_turns = format.rotation.map_or(0, |rotation| (rotation.quarter_turns % 4) as u8);
        let data = FrameData::Raw { format: PixelFormat::Rgba, size, pixels: image.data };
        Ok(Some(Self { data, held_turns }))
    }
}

impl Emulator {
    pub(super) async fn connect(port: u16, token: Option<&str>) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::unsupported(
                format!("the emulator's discovery file is unusable: {cause}"),
                RESTART,
            )
        };
        let authorization = token.map(|token| format!("Bearer {token}").parse()).transpose();
        let mut authorization: Option<AsciiMetadataValue> =
            authorization.map_err(|cause| unusable(&cause))?;
        authorization.iter_mut().for_each(|value| value.set_sensitive(true));
        let channel = Endpoint::from_shared(format!("http://{}:{port}", Ipv4Addr::LOCALHOST))
            .map_err(|cause| unusable(&cause))?
            .initial_stream_window_size(RECEIVE_WINDOW)
            .initial_connection_window_size(4 * RECEIVE_WINDOW)
            .connect_lazy();
        let client =
            EmulatorControllerClient::new(channel).max_decoding_message_size(LARGEST_MESSAGE);
        let this = Self { client, authorization, has_keyboard: false };
        let report = answer(this.client.clone().get_status(this.request(Nothing {}))).await?;
        let has_keyboard = report.hardware.unwrap_or_default().entries.iter().any(|entry| {
            entry.key == "hw.keyboard" && matches!(entry.value.as_str(), "true" | "yes" | "1")
        });
        Ok(Self { has_keyboard, ..this })
    }

    pub async fn screenshot(&self, longest_side: u32) -> Result<Option<Still>> {
        let request = self.request(fitted(longest_side));
        Still::of(answer(self.client.clone().get_screenshot(request)).await?)
    }

    /// The present picture, then one for each change.
    pub async fn stills(
        &self,
        longest_side: u32,
    ) -> Result<impl Stream<Item = Result<Still>> + use<>> {
        let request = self.request(fitted(longest_side));
        let images = answer(self.client.clone().stream_screenshot(request)).await?;
        Ok(images.map_err(failure).try_filter_map(|image| future::ready(Still::of(image))))
    }

    /// Each finger's pixel on the unrotated panel, and whether it is down.
    pub async fn touch(&self, fingers: impl Iterator<Item = ((u32, u32), bool)>) -> Result<()> {
        let fingers = fingers.zip(0..).map(|(((x, y), is_down), identifier)| Finger {
            x: x.cast_signed(),
            y: y.cast_signed(),
            identifier,
            pressure: if is_down { FULL_PRESSURE } else { 0 },
        });
        let request = self.request(TouchEvent { fingers: fingers.collect() });
        answer(self.client.clone().send_touch(request)).await.map(drop)
    }

    /// Presses the keys in order and releases them in reverse, even after a failure.
    pub async fn press(&self, chord: &[Codes]) -> Result<()> {
        let send = async |key: &Codes, phase: KeyPhase| {
            let (table, code) = (CodeTable::Evdev.into(), key.linux.into());
            let request = self.request(KeyEvent { table, phase: phase.into(), code });
            answer(self.client.clone().send_key(request)).await.map(drop)
        };
        let (mut outcome, mut held) = (Ok(()), 0);
        while outcome.is_ok() && held < chord.len() {
            outcome = send(&chord[held], KeyPhase::Down).await;
            held += 1;
        }
        for key in chord[..held].iter().rev() {
            outcome = outcome.and(send(key, KeyPhase::Up).await);
        }
        outcome
    }

    pub async fn set_clipboard(&self, text: &str) -> Result<()> {
        // The call returns before Android has the text, and nothing says when it does.
        const DELIVERY: Duration = Duration::from_millis(200);
        let request = self.request(Clip { text: text.to_owned() });
        answer(self.client.clone().set_clipboard(request)).await?;
        tokio::time::sleep(DELIVERY).await;
        Ok(())
    }

    pub async fn clipboard(&self) -> Result<String> {
        Ok(answer(self.client.clone().get_clipboard(self.request(Nothing {}))).await?.text)
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(value) = &self.authorization {
            request.metadata_mut().insert("authorization", value.clone());
        }
        request
    }
}

/// A square box gives the same scale however the device is held.
fn fitted(side: u32) -> ImageFormat {
    ImageFormat { encoding: Encoding::Rgba.into(), rotation: None, width: side, height: side }
}

async fn answer<T>(call: impl Future<Output = Result<Response<T>, Status>>) -> Result<T> {
    match tokio::time::timeout(DEADLINE, call).await {
        Ok(response) => response.map(Response::into_inner).map_err(failure),
        Err(_) => Err(Error::timeout(
            format!("the emulator's gRPC did not answer within {DEADLINE:?}"),
            RESTART,
        )),
    }
}

fn failure(status: Status) -> Error {
    let error = match status.code() {
        Code::Unauthenticated | Code::PermissionDenied => {
            Error::unsupported("the emulator's gRPC accepts no token that we can read", RESTART)
        }
        _ => {
            Error::failed("the emulator's gRPC stopped answering", format!("Try again. {RESTART}"))
        }
    };
    error.with_evidence([status.message()])
}
