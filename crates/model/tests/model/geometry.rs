use proptest::prelude::*;
use sim_model::{Orientation, Point, Ratio, Screen, Size};

use crate::screens::seeded;

const IPAD: Size = Size { width: 820.0, height: 1180.0 };

#[test]
fn the_upright_top_left_is_a_different_corner_of_the_panel_in_each_orientation() {
    let corner = |orientation| {
        Screen::of_panel(IPAD, 2.0, orientation).locate_on_panel(Ratio::clamped(0.0, 0.0))
    };
    let expected =
        [(0.0, 0.0), (819.5, 0.0), (819.5, 1179.5), (0.0, 1179.5)].map(|(x, y)| Point { x, y });
    assert_eq!(Orientation::ALL.map(corner), expected);
}

#[test]
fn ratios_outside_the_screen_are_refused() {
    for (x, y) in [(-0.01, 0.5), (0.5, 1.01), (f64::NAN, 0.5), (201.0, 437.0)] {
        assert!(Ratio::new(x, y).is_err(), "({x}, {y})");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn points_ratios_and_the_panel_agree(x in 0.0..=1.0_f64, y in 0.0..=1.0_f64, turns in 0..4_u8) {
        let orientation = Orientation::from_quarter_turns(turns);
        let (screen, at) = (Screen::of_panel(IPAD, 2.0, orientation), Ratio::clamped(x, y));
        let point = screen.locate(at);
        prop_assert!(screen.bounds().contains(point));
        let on_panel = screen.locate_on_panel(screen.ratio_of(point));
        let back = screen.locate(orientation.to_upright(Ratio::clamped(on_panel.x / IPAD.width, on_panel.y / IPAD.height)));
        prop_assert!((back.x - point.x).hypot(back.y - point.y) < 1.0);
    }
}
