//! Live touch. A stroke keeps the provider and the geometry that it began with.

use std::sync::Arc;

use async_trait::async_trait;
use sim_device::{LiveTouch, Touch, TouchPhase};
use sim_model::{Error, Ratio, Result};

use super::AndroidDevice;
use crate::parse::window::Window;
use crate::routes::Fingers;

#[derive(Clone)]
pub(super) struct Stroke {
    window: Window,
    fingers: Arc<dyn Fingers>,
    second_finger: Option<Ratio>,
}

#[async_trait]
impl LiveTouch for AndroidDevice {
    fn max_fingers(&self) -> u8 {
        self.routes.fingers.current().map_or(1, |fingers| fingers.most())
    }

    async fn touch(&self, touch: Touch) -> Result<()> {
        let begun = self.stroke.lock().clone().filter(|_| touch.phase != TouchPhase::Down);
        let stroke = match begun {
            Some(stroke) => stroke,
            None => Stroke {
                window: self.geometry.current().await?,
                fingers: self.routes.fingers.current()?.clone(),
                second_finger: None,
            },
        };
        if touch.second_finger.is_some() && stroke.fingers.most() < 2 {
            self.routes.grpc_for("a second finger")?;
            return Err(Error::unsupported(
                "this stroke began through adb, which has one finger",
                "Lift it, and begin again.",
            ));
        }
        let goes_on = touch.phase != TouchPhase::Up;
        *self.stroke.lock() =
            goes_on.then(|| Stroke { second_finger: touch.second_finger, ..stroke.clone() });
        let lifted = stroke.second_finger.filter(|_| touch.second_finger.is_none());
        stroke.fingers.touch(&stroke.window, touch, lifted).await
    }
}
