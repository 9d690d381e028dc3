//! Capture settings, as clients of the Node tool know them.

use serde_json::json;
use sim_media::{CaptureMode, Preset};

#[test]
fn presets_keep_their_published_values() {
    let values = Preset::ALL.map(|preset| serde_json::to_value(preset.capture()).unwrap());
    let expected = [
        (2, 45, 0.25, "mjpeg"),
        (3, 55, 0.33, "mjpeg"),
        (10, 65, 0.33, "mjpeg"),
        (30, 80, 0.33, "mjpeg"),
        (60, 70, 0.33, "simstream"),
    ];
    let expected = expected.map(
        |(fps, quality, scale, mode)| json!({"fps": fps, "quality": quality, "scale": scale, "mode": mode}),
    );
    assert_eq!(values, expected);
}

#[test]
fn a_patch_changes_only_what_it_names_and_is_clamped() {
    let patch = serde_json::from_value(json!({"fps": 1000, "scale": -2})).unwrap();
    let capture = Preset::Smooth.capture().patched(&patch);
    assert_eq!((capture.fps, capture.quality, capture.scale), (60, 65, 0.1));
}

#[test]
fn an_unknown_mode_is_refused_with_the_known_ones() {
    assert_eq!(" BGRA".parse(), Ok(CaptureMode::Bgra));
    assert!("vp9".parse::<CaptureMode>().unwrap_err().next_step.contains("simstream"));
}
