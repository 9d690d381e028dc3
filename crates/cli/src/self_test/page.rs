//! The page that the self-test opens on the device, and how its targets are found in a picture.
//! No tree is needed, since iOS leaves web content out of it.

use std::net::Ipv4Addr;

use axum::response::Html;
use sim_media::Picture;
use sim_model::{Error, Ratio, Result};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

/// Samples along each side of a picture.
const GRID: u32 = 160;
const FEWEST_SAMPLES: usize = 40;
/// As a ratio of the screen: more than blur moves a target, and far less than a turn does.
const AGREEMENT: f64 = 0.05;

/// Served on loopback until dropped.
pub struct Page {
    pub port: u16,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Page {
    pub async fn serve() -> Result<Self> {
        let cannot = |cause| {
            Error::failed(format!("could not serve the test page: {cause}"), "Check the firewall.")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(cannot)?;
        let port = listener.local_addr().map_err(cannot)?.port();
        let router = axum::Router::new().fallback(Html(include_str!("page.html")));
        let server = tokio::spawn(axum::serve(listener, router).into_future());
        Ok(Self { port, _server: AbortOnDropHandle::new(server) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/self-test", self.port)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Targets {
    /// Red, in the top left.
    pub corner: Ratio,
    /// Green. A tap changes the picture; one diagonally opposite changes nothing.
    pub button: Ratio,
    /// Yellow.
    pub field: Ratio,
}

impl Targets {
    /// The bounds are wide, since screens and screenshots differ in their colour space.
    pub fn find(picture: &Picture) -> Option<Self> {
        Some(Self {
            corner: patch(picture, |[red, green, blue]| red > 190 && green < 90 && blue < 90)?,
            button: patch(picture, |[red, green, blue]| red < 120 && green > 150 && blue < 100)?,
            field: patch(picture, |[red, green, blue]| red > 210 && green > 180 && blue < 110)?,
        })
    }

    pub fn agree_with(self, other: Self) -> bool {
        let is_near = |a: Ratio, b: Ratio| (a.x() - b.x()).hypot(a.y() - b.y()) < AGREEMENT;
        is_near(self.corner, other.corner) && is_near(self.button, other.button)
    }
}

/// The centre of the one solid box in this colour. Scattered icons do not count.
fn patch(picture: &Picture, has_colour: impl Fn([u8; 3]) -> bool) -> Option<Ratio> {
    let ratio = |index: u32| (f64::from(index) + 0.5) / f64::from(GRID);
    let matches =
        |&(x, y): &(u32, u32)| has_colour(picture.colour_at(Ratio::clamped(ratio(x), ratio(y))));
    let grid = (0..GRID).flat_map(|x| (0..GRID).map(move |y| (x, y)));
    let (xs, ys): (Vec<_>, Vec<_>) = grid.filter(matches).unzip();
    if xs.len() < FEWEST_SAMPLES {
        return None;
    }
    let [(left, right), (top, bottom)] = [xs, ys].map(|mut along| {
        along.sort_unstable();
        (along[along.len() / 10], along[along.len() * 9 / 10])
    });
    let core: Vec<_> = (left..=right).flat_map(|x| (top..=bottom).map(move |y| (x, y))).collect();
    let is_solid = core.iter().filter(|sample| matches(sample)).count() * 10 >= core.len() * 8;
    is_solid.then(|| Ratio::clamped(ratio(left.midpoint(right)), ratio(top.midpoint(bottom))))
}
