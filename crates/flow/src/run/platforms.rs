//! Where Maestro's own drivers differ, and its flows have come to rely on that.

use sim_device::{Platform, SettingKind};
use sim_model::{Direction, Screen};

use crate::literal::Spot;
use crate::need::Need;

/// iOS has neither, and flows that serve both platforms leave these steps in.
pub(super) fn may_lack(platform: Platform, need: Need) -> bool {
    platform == Platform::Ios
        && matches!(need, Need::Back | Need::Setting(SettingKind::AirplaneMode))
}

/// A position is in pixels on Android, and in points elsewhere.
pub(super) fn units_per_point(platform: Platform, screen: &Screen) -> f64 {
    if platform == Platform::Android { screen.pixels_per_point } else { 1.0 }
}

/// Where a swipe that names only its direction begins.
pub(super) fn swipe_start(platform: Platform, direction: Direction) -> Spot {
    match direction {
        Direction::Up if platform == Platform::Android => Spot::Fraction(0.5, 0.5),
        Direction::Up => Spot::Fraction(0.5, 0.9),
        // Nearer the top, it would pull down the system's notifications.
        Direction::Down => Spot::Fraction(0.5, 0.2),
        Direction::Left => Spot::Fraction(0.9, 0.5),
        Direction::Right => Spot::Fraction(0.1, 0.5),
    }
}
