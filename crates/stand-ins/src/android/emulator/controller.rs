//! The emulator's gRPC. Every request needs the token, and is logged as `grpc METHOD …`.

use sim_model::{Key, KeyPress, Point};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status};

use super::pictures;
use super::wire::emulator_controller_server::EmulatorController;
use super::wire::{Clip, CodeTable, Entries, Entry, Image, ImageFormat, KeyEvent, KeyPhase};
use super::wire::{Nothing, Report, TouchEvent};
use crate::android::panel_pixels;
use crate::{Device, DeviceInput, Exit, Invocation, StandIns, World};

type RpcResult<T> = Result<Response<T>, Status>;

pub(super) struct Controller {
    stand_ins: StandIns,
    serial: String,
    authorization: String,
}

/// One request. A `die` fault fails it as a broken connection would.
pub(super) struct Rpc {
    call: Invocation,
    serial: String,
}

impl Rpc {
    pub fn look(&self) -> Result<(World, Device), Status> {
        let world = self.call.world().map_err(unavailable)?;
        let device = world.device(&self.serial).cloned().ok_or(Status::unavailable("gone"))?;
        Ok((world, device))
    }

    fn with_input<T>(&self, act: impl FnOnce(&mut DeviceInput) -> T) -> T {
        self.call
            .stand_ins
            .update(|world| act(&mut world.input(&self.serial).expect("it is running")))
    }
}

fn unavailable(exit: Exit) -> Status {
    Status::unavailable(exit.message)
}

impl Controller {
    pub fn new(stand_ins: &StandIns, serial: &str, token: &str) -> Self {
        Self {
            stand_ins: stand_ins.clone(),
            serial: serial.to_owned(),
            authorization: format!("Bearer {token}"),
        }
    }

    async fn serve<Q: Send + 'static, A: Send + 'static>(
        &self,
        line: String,
        request: Request<Q>,
        handle: impl FnOnce(Rpc, Q) -> Result<A, Status> + Send + 'static,
    ) -> RpcResult<A> {
        if request.metadata().get("authorization").is_none_or(|given| *given != self.authorization)
        {
            return Err(Status::unauthenticated(
                "Missing the 'authorization' header with security credentials.",
            ));
        }
        let (stand_ins, serial) = (self.stand_ins.clone(), self.serial.clone());
        let handled = tokio::task::spawn_blocking(move || {
            let call = Invocation::begin(&stand_ins, vec!["grpc".to_owned(), line])
                .map_err(unavailable)?;
            handle(Rpc { call, serial }, request.into_inner())
        });
        handled.await.expect("the handler does not panic").map(Response::new)
    }
}

#[tonic::async_trait]
impl EmulatorController for Controller {
    type streamScreenshotStream = ReceiverStream<Result<Image, Status>>;

    async fn get_status(&self, request: Request<Nothing>) -> RpcResult<Report> {
        self.serve("getStatus".into(), request, |rpc, _| {
            let value = (!rpc.look()?.0.faults.android.no_hardware_keyboard).to_string();
            Ok(Report {
                hardware: Some(Entries {
                    entries: vec![Entry { key: "hw.keyboard".into(), value }],
                }),
            })
        })
        .await
    }

    async fn get_screenshot(&self, request: Request<ImageFormat>) -> RpcResult<Image> {
        self.serve("getScreenshot".into(), request, |rpc, format| {
            let (world, device) = rpc.look()?;
            pictures::image(&world, &device, &format)
        })
        .await
    }

    async fn stream_screenshot(
        &self,
        request: Request<ImageFormat>,
    ) -> RpcResult<Self::streamScreenshotStream> {
        self.serve("streamScreenshot".into(), request, |rpc, format| {
            Ok(pictures::stream(rpc, format))
        })
        .await
    }

    async fn send_touch(&self, request: Request<TouchEvent>) -> RpcResult<Nothing> {
        let fingers = request.get_ref().fingers.iter();
        let states: Vec<_> =
            fingers.map(|finger| if finger.pressure > 0 { "down" } else { "up" }).collect();
        self.serve(format!("sendTouch {}", states.join("+")), request, |rpc, event| {
            rpc.with_input(|input| touch(input, &event))
        })
        .await
    }

    async fn send_key(&self, request: Request<KeyEvent>) -> RpcResult<Nothing> {
        self.serve("sendKey".into(), request, |rpc, event| {
            let key = evdev_key(event.code).filter(|_| event.table() == CodeTable::Evdev);
            let key = key.ok_or(Status::invalid_argument("no such key"))?;
            rpc.with_input(|input| match event.phase() {
                _ if input.faults.android.no_hardware_keyboard => {}
                KeyPhase::Down => input.key_down(key),
                KeyPhase::Up => input.key_up(key),
                KeyPhase::Press => input.press(&key.into()),
            });
            Ok(Nothing {})
        })
        .await
    }

    async fn set_clipboard(&self, request: Request<Clip>) -> RpcResult<Nothing> {
        self.serve("setClipboard".into(), request, |rpc, clip| {
            rpc.with_input(|input| input.device.clipboard = clip.text);
            Ok(Nothing {})
        })
        .await
    }

    async fn get_clipboard(&self, request: Request<Nothing>) -> RpcResult<Clip> {
        self.serve("getClipboard".into(), request, |rpc, _| {
            Ok(Clip { text: rpc.look()?.1.clipboard })
        })
        .await
    }
}

/// The scene follows one finger; the others are only checked and logged.
fn touch(input: &mut DeviceInput, event: &TouchEvent) -> Result<Nothing, Status> {
    let (panel, scale) = (panel_pixels(input.device), input.device.scene.pixels_per_point);
    for finger in &event.fingers {
        if finger.x.cast_unsigned() >= panel.width || finger.y.cast_unsigned() >= panel.height {
            return Err(Status::invalid_argument("outside the unrotated panel"));
        }
        let middle = |pixel: i32| (f64::from(pixel) + 0.5) / scale;
        let at = input.device.scene.upright(Point { x: middle(finger.x), y: middle(finger.y) });
        match (finger.identifier, finger.pressure) {
            (0, 0) => input.lift(at),
            (0, _) => input.touch(at),
            _ => {}
        }
    }
    Ok(Nothing {})
}

/// Linux numbers the keys row by row. Those that the emulator turns into phone buttons are absent.
fn evdev_key(code: i32) -> Option<Key> {
    const ROWS: [(i32, &str); 4] =
        [(2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'`"), (43, "\\zxcvbnm,./")];
    let character =
        ROWS.iter().find_map(|(first, row)| row.chars().nth(usize::try_from(code - first).ok()?));
    Some(match code {
        14 => Key::BACKSPACE,
        15 => Key::TAB,
        28 => Key::RETURN,
        29 => Key::CONTROL,
        42 => Key::SHIFT,
        56 => Key::ALT,
        57 => Key::SPACE,
        103 => Key::UP,
        105 => Key::LEFT,
        106 => Key::RIGHT,
        108 => Key::DOWN,
        _ => KeyPress::for_character(character?)?.key,
    })
}
