//! `idb_companion`: a gRPC server on a Unix socket. Requests are logged as `idb METHOD …`.

mod hid;
mod video;

#[allow(non_camel_case_types, clippy::all, reason = "generated")]
mod wire {
    tonic::include_proto!("idb");
}

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sim_model::Point;
use tokio::net::UnixListener;
use tokio::sync::OnceCell;
use tokio_stream::wrappers::{ReceiverStream, UnixListenerStream};
use tonic::{Request, Response, Status, Streaming};

use super::describe::{Reader, describe};
use crate::{Device, Exit, Faults, Invocation, Outcome, Picture, StandIns, World};
use wire::companion_service_server::{CompanionService, CompanionServiceServer};

/// The length of `sun_path` on macOS.
const SOCKET_PATH_BYTES: usize = 104;

type RpcResult<T> = Result<Response<T>, Status>;

pub(crate) fn run(call: &Invocation) -> Outcome {
    let world = call.world()?;
    let words: Vec<_> = call.arguments().iter().map(String::as_str).collect();
    if world.faults.ios.intel && !world.faults.ios.old_companion {
        return Err(Exit::new(126, "Bad CPU type in executable"));
    }
    let (udid, socket) = match words[..] {
        ["--version"] => {
            let date = if world.faults.ios.old_companion { "Aug 12 2022" } else { "Dec  1 2026" };
            return call
                .print(format!("{}\n", json!({ "build_date": date, "build_time": "08:41:50" })));
        }
        ["--udid", udid, "--grpc-domain-sock", socket, "--log-level", "info"] => (udid, socket),
        _ => return Err(Exit::new(1, "You must specify at least one 'Mode of operation'")),
    };
    if world.device(udid).is_none() || socket.len() >= SOCKET_PATH_BYTES {
        return Err(Exit::new(1, format!("{udid} could not be served on {socket}")));
    }
    let service = Companion {
        stand_ins: call.stand_ins.clone(),
        udid: udid.to_owned(),
        input_setup: Arc::default(),
    };
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let listener = runtime.block_on(async { UnixListener::bind(socket) })?;
    let server =
        tonic::transport::Server::builder().add_service(CompanionServiceServer::new(service));
    runtime.spawn(server.serve_with_incoming(UnixListenerStream::new(listener)));
    call.print(format!("Starting the companion\n{}\n", json!({ "grpc_path": socket })))?;
    loop {
        call.world().unwrap_or_else(|exit| crash(&exit));
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn crash(exit: &Exit) -> ! {
    eprintln!("{}", exit.message);
    std::process::exit(exit.status.into())
}

#[derive(Clone)]
struct Companion {
    stand_ins: StandIns,
    udid: String,
    /// Done before the first event, and logged as `idb input_setup`.
    input_setup: Arc<OnceCell<()>>,
}

/// One request, on a thread of its own. A `die` fault takes the whole server down.
struct Rpc {
    call: Invocation,
    udid: String,
}

impl Rpc {
    fn look(&self) -> Result<(World, Device), Status> {
        let world = self.call.world().unwrap_or_else(|exit| crash(&exit));
        let device = world.device(&self.udid).filter(|device| device.booted).cloned();
        Ok((world, device.ok_or_else(not_booted)?))
    }

    fn require_bridge(&self) -> Result<(), Status> {
        let absence = Status::internal("The SimulatorFrameworkBridge guest binary was not found");
        if self.look()?.0.faults.ios.no_bridge { Err(absence) } else { Ok(()) }
    }

    /// Kept as the setting `notifications APP`. An app that has none cannot be refused.
    fn set_permission(
        &self,
        request: wire::Permissions,
        is_allowed: bool,
    ) -> Result<wire::Empty, Status> {
        let name = match request.permissions().collect::<Vec<_>>()[..] {
            [wire::permissions::Name::Notification] => {
                self.require_bridge().map(|()| "notifications")?
            }
            [wire::permissions::Name::Camera] => "camera",
            _ => return Err(Status::unimplemented("the stand-in does not set these")),
        };
        let name = format!("{name} {}", request.bundle_id);
        self.call.stand_ins.update(|world| {
            let settings = &mut world.device_mut(&self.udid).expect("it is there").settings;
            if is_allowed || settings.contains_key(&name) {
                settings.insert(name, is_allowed.to_string());
            }
        });
        Ok(wire::Empty {})
    }

    /// For the methods that 1.1.8 lacks.
    fn require_new(&self) -> Result<(), Status> {
        let is_old = self.look()?.0.faults.ios.old_companion;
        if is_old { Err(Status::unimplemented("")) } else { Ok(()) }
    }
}

fn not_booted() -> Status {
    Status::internal("The simulator is not booted")
}

impl Companion {
    fn begin(self, line: &str) -> Rpc {
        let words = format!("idb {line}").split(' ').map(str::to_owned).collect();
        let call = Invocation::begin(&self.stand_ins, words).unwrap_or_else(|exit| crash(&exit));
        Rpc { call, udid: self.udid }
    }

    async fn handle<T: Send + 'static>(
        &self,
        line: &'static str,
        work: impl FnOnce(Rpc) -> Result<T, Status> + Send + 'static,
    ) -> RpcResult<T> {
        let this = self.clone();
        let done = tokio::task::spawn_blocking(move || work(this.begin(line))).await;
        done.map_err(|cause| Status::internal(cause.to_string()))?.map(Response::new)
    }
}

#[tonic::async_trait]
impl CompanionService for Companion {
    async fn connect(&self, _: Request<wire::Empty>) -> RpcResult<wire::Greeting> {
        self.handle("connect", |rpc| {
            let companion = Some(wire::greeting::Companion { udid: rpc.look()?.1.id });
            Ok(wire::Greeting { companion })
        })
        .await
    }

    async fn accessibility_info(
        &self,
        request: Request<wire::TreeRequest>,
    ) -> RpcResult<wire::TreeReply> {
        let request = request.into_inner();
        if request.format() != wire::tree_request::Format::Nested {
            return Err(Status::unimplemented("the stand-in describes only in the nested format"));
        }
        let wants_bridge = request.reader() == wire::tree_request::Reader::Bridge;
        let line = match request.point {
            Some(_) => "point",
            None if wants_bridge => "accessibility_info bridge",
            None => "accessibility_info",
        };
        self.handle(line, move |rpc| {
            let (world, device) = rpc.look()?;
            let at = request.point.map(|at| upright(&world.faults, &device, at));
            let reader = match wants_bridge && !world.faults.ios.old_companion {
                true => rpc.require_bridge().map(|()| Reader::Bridge)?,
                false => Reader::Usual,
            };
            let json =
                String::from_utf8_lossy(&describe(&world, &device, reader, at)?).into_owned();
            Ok(wire::TreeReply { json })
        })
        .await
    }

    async fn hid(&self, request: Request<Streaming<wire::Event>>) -> RpcResult<wire::Empty> {
        let mut events = request.into_inner();
        let Some(first) = events.message().await? else { return Ok(Response::new(wire::Empty {})) };
        let is_pause = matches!(first.kind, Some(wire::event::Kind::Delay(_)));
        let is_input = !matches!(first.kind, Some(wire::event::Kind::Turn(_)));
        let events = hid::stamped(first, events);
        if is_input {
            let set_up = || async { self.handle("input_setup", |_| Ok(())).await.map(drop) };
            self.input_setup.get_or_try_init(set_up).await?;
        }
        self.handle(if is_pause { "pause" } else { "hid" }, |rpc| hid::play(&rpc, events)).await
    }

    async fn approve(&self, request: Request<wire::Permissions>) -> RpcResult<wire::Empty> {
        self.handle("approve", |rpc| rpc.set_permission(request.into_inner(), true)).await
    }

    async fn revoke(&self, request: Request<wire::Permissions>) -> RpcResult<wire::Empty> {
        self.handle("revoke", |rpc| rpc.set_permission(request.into_inner(), false)).await
    }

    async fn screenshot(
        &self,
        request: Request<wire::ScreenshotRequest>,
    ) -> RpcResult<wire::ScreenshotReply> {
        let scale = request.into_inner().scale;
        self.handle("screenshot", move |rpc| {
            let (world, device) = rpc.look()?;
            let is_old = world.faults.ios.old_companion;
            let scale = match scale {
                _ if scale == 0.0 || is_old => 1.0,
                0.0..=1.0 => scale,
                _ => return Err(Status::invalid_argument("scale_factor must be in (0, 1]")),
            };
            let image = picture(&world, &device, scale).png().into();
            Ok(wire::ScreenshotReply { image, format: if is_old { "" } else { "png" }.to_owned() })
        })
        .await
    }

    type video_streamStream = ReceiverStream<Result<wire::VideoOutput, Status>>;

    async fn video_stream(
        &self,
        request: Request<Streaming<wire::VideoControl>>,
    ) -> RpcResult<Self::video_streamStream> {
        video::open(self.clone(), request.into_inner()).await.map(Response::new)
    }

    async fn get_orientation(&self, _: Request<wire::Empty>) -> RpcResult<wire::Empty> {
        self.handle("get_orientation", |rpc| rpc.require_new().map(|()| wire::Empty {})).await
    }

    async fn set_orientation(&self, request: Request<wire::Turn>) -> RpcResult<wire::Empty> {
        self.handle("set_orientation", |rpc| {
            rpc.require_new()?;
            hid::turn(&rpc, request.into_inner()).map(|()| wire::Empty {})
        })
        .await
    }
}

fn upright(faults: &Faults, device: &Device, wire::Point { x, y }: wire::Point) -> Point {
    let at = Point { x, y };
    if faults.ios.upright_companion { at } else { device.scene.upright(at) }
}

fn picture(world: &World, device: &Device, scale: f64) -> Picture {
    match world.faults.ios.upright_companion {
        true => world.upright_picture(device, scale),
        false => world.panel_picture(device, scale),
    }
}

fn now_us() -> u128 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros()
}
