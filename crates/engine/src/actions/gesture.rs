use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;

use sim_device::Gesture;
use sim_model::{Ratio, Result};

use super::target::{Place, Placing, needed};
use crate::{Action, Call, Done, Hints, Input, Reply, Scope};

/// Long-press, double-tap, drag or pinch at an element or at x and y.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Perform {
    kind: Kind,
    #[serde(flatten)]
    placing: Placing,
    #[serde(rename = "toX")]
    #[schemars(range(min = 0, max = 1))]
    to_x: Option<f64>,
    #[serde(rename = "toY")]
    #[schemars(range(min = 0, max = 1))]
    to_y: Option<f64>,
    /// Pinch: above 1 zooms in
    #[schemars(range(min = 0.1, max = 10))]
    scale: Option<f64>,
    /// Before a drag or a release
    #[serde(rename = "holdMs")]
    #[schemars(range(max = 10_000))]
    hold_ms: Option<u64>,
}

impl Action for Perform {
    type Output = Done;
    const NAME: &str = "gesture";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let place = match self.kind {
            Kind::Pinch => self.placing.optional()?.unwrap_or(Place::Point(Ratio::CENTRE)),
            _ => self.placing.required()?,
        };
        // Bad arguments must be refused before any scrolling to the target.
        self.gesture_at(Ratio::CENTRE)?;
        let mut step = call.step().await?;
        let (at, hit) = place.reach(&mut step).await?;
        let sent = crate::SentInput::new(Input::Gesture(self.gesture_at(at)?), hit, None);
        let done = sent.summary();
        match &sent.hit {
            Some(hit) => step.send_to(hit, sent.input).await?,
            None => step.send(sent.input).await?,
        }
        Ok(step.report().await?.after(&done))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    LongPress,
    DoubleTap,
    Drag,
    Pinch,
}

const LONG_PRESS: Duration = Duration::from_millis(800);
const TRAVEL: Duration = Duration::from_millis(400);
/// How far apart a pinch's fingers get, as a ratio of the screen's width.
const WIDEST_SPREAD: f64 = 0.7;

impl Perform {
    fn gesture_at(&self, at: Ratio) -> Result<Gesture> {
        let hold = self.hold_ms.map(Duration::from_millis);
        Ok(match self.kind {
            Kind::LongPress => Gesture::LongPress { at, hold: hold.unwrap_or(LONG_PRESS) },
            Kind::DoubleTap => Gesture::DoubleTap { at },
            Kind::Drag => {
                let to = Ratio::new(needed(self.to_x, "toX")?, needed(self.to_y, "toY")?)?;
                Gesture::Drag { from: at, to, hold: hold.unwrap_or_default(), duration: TRAVEL }
            }
            Kind::Pinch => {
                let scale = needed(self.scale, "scale")?;
                let from_spread = WIDEST_SPREAD / scale.max(1.0);
                Gesture::Pinch {
                    centre: at,
                    from_spread,
                    to_spread: from_spread * scale,
                    duration: TRAVEL,
                }
            }
        })
    }
}
