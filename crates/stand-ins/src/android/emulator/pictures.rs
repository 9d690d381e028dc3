//! Pictures as the emulator gives them: the panel, turned as the hardware is held.

use std::thread::sleep;
use std::time::{Duration, Instant};

use sim_model::PixelSize;
use tokio::sync::mpsc::{self, Sender};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::controller::Rpc;
use super::wire::{Encoding, Image, ImageFormat, Rotation};
use crate::android::{POLL, panel_pixels, redrawn};
use crate::{Device, World};

type Images = Sender<Result<Image, Status>>;

pub(super) fn image(world: &World, device: &Device, wish: &ImageFormat) -> Result<Image, Status> {
    if wish.encoding() != Encoding::Rgba {
        return Err(Status::unimplemented("only RGBA is stood in for"));
    }
    let (turns, panel) = (world.faults.android.held_turns, panel_pixels(device));
    let held = if turns % 2 == 1 { panel.swapped() } else { panel };
    let fit = |wished: u32, side: u32| {
        if wished == 0 { 1.0 } else { f64::from(wished) / f64::from(side) }
    };
    let scale = fit(wish.width, held.width).min(fit(wish.height, held.height)).min(1.0);
    let mut picture = world.panel_picture(device, scale);
    for _ in 0..turns {
        picture = redrawn(&picture, picture.size.swapped(), |x, y| (picture.size.width - 1 - y, x));
    }
    let PixelSize { width, height } = picture.size;
    let rotation = Some(Rotation { quarter_turns: turns.into() });
    Ok(Image {
        format: Some(ImageFormat { width, height, rotation, ..*wish }),
        data: picture.rgba().into(),
    })
}

pub(super) fn stream(rpc: Rpc, wish: ImageFormat) -> ReceiverStream<Result<Image, Status>> {
    let (images, receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        if let Err(status) = follow(&rpc, &wish, &images) {
            let _ = images.blocking_send(Err(status));
        }
    });
    ReceiverStream::new(receiver)
}

fn follow(rpc: &Rpc, wish: &ImageFormat, images: &Images) -> Result<(), Status> {
    // The display is inactive for a moment first, as it is during a boot.
    let _ = images.blocking_send(Ok(Image::default()));
    let mut shown = None;
    while !images.is_closed() {
        let (world, device) = rpc.look()?;
        if world.faults.android.video_loop {
            return play_loop(&world, device, wish, images);
        }
        let look = Some((world.look(&device), world.faults.android.held_turns));
        if shown.is_none() || (shown != look && !world.faults.freeze_video) {
            let _ = images.blocking_send(image(&world, &device, wish));
            shown = look;
        }
        sleep(POLL);
    }
    Ok(())
}

/// Painted beforehand, so that a benchmark measures the product and not the painter.
fn play_loop(
    world: &World,
    mut device: Device,
    wish: &ImageFormat,
    images: &Images,
) -> Result<(), Status> {
    const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
    let scrolled = (0..8).map(|step| {
        device.scene.scroll = f64::from(step) * 7.0;
        image(world, &device, wish)
    });
    let frames = scrolled.collect::<Result<Vec<_>, _>>()?;
    let began = Instant::now();
    for (index, frame) in (0..).zip(frames.iter().cycle()).take_while(|_| !images.is_closed()) {
        sleep((FRAME * index).saturating_sub(began.elapsed()));
        // Like the emulator, it skips what a slow reader has no room for.
        let _ = images.try_send(Ok(frame.clone()));
    }
    Ok(())
}
