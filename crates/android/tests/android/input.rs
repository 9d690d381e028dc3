//! What is particular to Android's touches, keys and text.

use std::time::Duration;

use sim_device::{Gesture, Setting, Touch, TouchPhase};
use sim_model::{Button, ErrorCode, Key, KeyPress, Orientation, Ratio};

use crate::rig::{emulator, phone, refused, tap};

#[tokio::test]
async fn every_ascii_character_and_percent_sequence_is_typed_exactly() {
    let (stand_ins, device) = phone(|faults| faults.azerty = true).await;
    tap(&*device, "name").await.unwrap();
    let text: String = (' '..='~').chain("%s %%s% s1234567%s".chars()).collect();
    device.input().type_text(&format!("{text}\r\n")).await.unwrap();
    assert_eq!(stand_ins.device().scene.greeting, format!("Hello, {text}!"));
    device.input().clear_field(text.len()).await.unwrap();
    assert_eq!(stand_ins.device().scene.name, "");
}

#[tokio::test]
async fn text_that_adb_cannot_type_is_refused_before_any_is_sent() {
    let (stand_ins, device) = phone(|_| {}).await;
    stand_ins.forget_calls();
    let typed = device.input().type_text("a long and plain start, then é").await;
    assert!(!refused(typed, ErrorCode::Unsupported, "emulator").input_sent);
    assert_eq!(stand_ins.calls(""), []);
}

#[tokio::test]
async fn a_line_break_in_pasted_text_is_the_return_key() {
    let (stand_ins, device) = emulator(|_| {}).await;
    tap(&*device, "name").await.unwrap();
    device.input().type_text("Zoë\n你好").await.unwrap();
    let scene = stand_ins.device().scene;
    assert_eq!((scene.greeting.as_str(), scene.name.as_str()), ("Hello, Zoë!", "Zoë你好"));
}

#[tokio::test]
async fn a_pasted_password_leaves_the_clipboard_as_it_was() {
    let (stand_ins, device) = emulator(|_| {}).await;
    tap(&*device, "password").await.unwrap();
    for held in ["", "the user's own"] {
        stand_ins.update(|world| world.devices[0].clipboard = held.into());
        device.input().type_text("pässwörd").await.unwrap();
        assert_eq!(stand_ins.device().clipboard, held);
    }
    assert_eq!(stand_ins.device().scene.password, "pässwörd".repeat(2));
}

#[tokio::test]
async fn auto_rotate_is_as_it_was_once_the_connection_closes() {
    const NAME: &str = "accelerometer_rotation";
    for (api_level, before) in [(35, "1"), (35, "0"), (30, "1")] {
        let (stand_ins, device) = phone(|faults| faults.android.api_level = Some(api_level)).await;
        stand_ins.update(|world| world.devices[0].settings.insert(NAME.into(), before.into()));
        for orientation in [Orientation::LandscapeLeft, Orientation::LandscapeRight] {
            device.settings().unwrap().apply(&Setting::Orientation(orientation)).await.unwrap();
            assert_eq!(stand_ins.device().settings[NAME], "0");
        }
        device.close().await;
        assert_eq!(stand_ins.device().settings[NAME], before, "API level {api_level}");
    }
}

#[tokio::test]
async fn every_key_arrives_as_itself_with_or_without_the_emulators_keyboard() {
    let presses = |usages: &mut dyn Iterator<Item = u8>| {
        usages.map(|usage| KeyPress::from(Key(usage))).collect::<Vec<_>>()
    };
    let ordinary = presses(&mut (4..=40).chain(42..=49).chain(51..=56).chain(79..=82));
    let phone_buttons_otherwise = presses(&mut (74..=78).chain([41]));
    for has_keyboard in [true, false] {
        let (stand_ins, device) =
            emulator(|faults| faults.android.no_hardware_keyboard = !has_keyboard).await;
        device.input().press_keys(&ordinary).await.unwrap();
        device.input().press_keys(&phone_buttons_otherwise).await.unwrap();
        device.input().press_keys(&[KeyPress::with_modifier(Key::META, Key::A)]).await.unwrap();
        let select_all = [KeyPress::with_modifier(Key::CONTROL, Key::A)];
        assert_eq!(
            stand_ins.device().keys,
            [&ordinary[..], &phone_buttons_otherwise, &select_all].concat()
        );
        assert!(!stand_ins.device().is_pressed());
        assert_eq!(stand_ins.calls("sendKey").is_empty(), !has_keyboard);
    }
}

#[tokio::test]
async fn keys_that_cannot_be_pressed_stop_the_whole_sequence() {
    let (stand_ins, device) = phone(|faults| faults.android.api_level = Some(30)).await;
    let chord = [Key::A.into(), KeyPress::with_modifier(Key::CONTROL, Key::A)];
    refused(device.input().press_keys(&chord).await, ErrorCode::Unsupported, "Android 13");
    let unknown = [Key::A.into(), Key(200).into()];
    refused(device.input().press_keys(&unknown).await, ErrorCode::Unsupported, "200");
    assert_eq!(stand_ins.device().keys, []);
}

#[tokio::test]
async fn buttons_arrive_and_back_hides_only_a_keyboard_that_is_up() {
    let (stand_ins, device) = phone(|faults| faults.android.keyboard_up = true).await;
    for _ in 0..2 {
        device.input().hide_keyboard().await.unwrap();
    }
    assert!(!stand_ins.world().faults.android.keyboard_up);
    let buttons =
        [Button::Back, Button::Home, Button::AppSwitcher, Button::Power, Button::VolumeUp];
    for button in buttons {
        device.input().press_button(button).await.unwrap();
    }
    assert_eq!(stand_ins.device().buttons, buttons.map(Button::as_str));
}

#[tokio::test]
async fn the_far_corner_is_on_the_screen_and_a_second_finger_is_always_lifted() {
    let (stand_ins, device) = emulator(|_| {}).await;
    let corner = Ratio::clamped(1.0, 1.0);
    let phases = [(TouchPhase::Down, Some(Ratio::CENTRE)), (TouchPhase::Up, None)];
    for (phase, second_finger) in phases {
        let touch = Touch { phase, at: corner, second_finger, elapsed: Duration::ZERO };
        device.live_touch().unwrap().touch(touch).await.unwrap();
    }
    let sent: Vec<_> = stand_ins.calls("sendTouch").iter().map(|call| call.line()).collect();
    assert_eq!(sent, ["grpc sendTouch down+down", "grpc sendTouch up+up"]);
    assert_eq!(stand_ins.device().scene.status, "bottom-right");
}

#[tokio::test]
async fn a_rotation_that_the_app_makes_is_followed() {
    let (stand_ins, device) = phone(|_| {}).await;
    stand_ins.update(|world| world.devices[0].scene.orientation = Orientation::LandscapeRight);
    tap(&*device, "top-right").await.unwrap();
    assert_eq!(stand_ins.device().scene.status, "top-right");
}

#[tokio::test]
async fn a_phone_that_forbids_injection_names_the_setting() {
    let (_stand_ins, device) = phone(|faults| faults.android.no_injection = true).await;
    let tapped = device.input().perform(&Gesture::Tap { at: Ratio::CENTRE }).await;
    assert!(!refused(tapped, ErrorCode::Failed, "Security settings").input_sent);
}
