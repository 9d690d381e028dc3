//! The protocol's types: their TypeScript copy is fresh, and no message can upset the parser.

use serde_json::{Value, json};
use sim_model::ErrorCode;
use sim_typescript::Declarations;

use super::incoming::{Envelope, ViewerMessage, parse};
use super::outgoing::ServerMessage;
use super::requests::RequestResult;

#[test]
fn the_studios_types_match_the_servers() {
    Declarations::default()
        .with::<ViewerMessage>()
        .with::<ServerMessage>()
        .with::<RequestResult>()
        .assert_fresh("web/src/generated/protocol.ts");
}

fn read(message: &Value) -> sim_model::Result<ViewerMessage> {
    parse(message.to_string().as_bytes())
}

#[test]
fn older_clients_spellings_mean_the_same() {
    let check = |old: Value, plain: Value| assert_eq!(read(&old).unwrap(), read(&plain).unwrap());
    check(
        json!({"type": "touch", "action": "Down", "x": "0.25", "y": " 1 "}),
        json!({"type": "touch", "action": "down", "x": 0.25, "y": 1}),
    );
    check(
        json!({"type": "key", "keyCode": "40", "direction": "Down"}),
        json!({"type": "key", "keyCode": 40}),
    );
    check(json!({"type": "setCapture", "fps": "10"}), json!({"type": "setCapture", "fps": 10}));
}

#[test]
fn a_malformed_message_is_refused_with_its_fault() {
    let check = |message: Value, fault: &str| {
        let error = read(&message).unwrap_err();
        assert!(error.message.contains(fault), "{message} gave {error}");
    };
    check(json!({"x": 1}), "missing field `type`");
    check(json!({"type": "tuoch"}), "unknown variant `tuoch`");
    check(json!({"type": "touch", "action": "tap", "x": 0.5}), "missing field `y`");
    check(json!({"type": "touch", "action": "poke", "x": 0, "y": 0}), "tap, down, move or up");
    check(json!({"type": "touch", "action": "tap", "x": "NaN", "y": 0}), "expected a number");
    check(json!({"type": "key", "keyCode": 256}), "from 0 to 255");
    check(json!({"type": "button", "button": "eject"}), "`home`");
}

#[test]
fn mangled_messages_parse_or_give_a_short_error() {
    let seeds = [
        json!({"type": "touch", "action": "move", "x": 0.5, "y": "1", "second": {"x": 0, "y": 1}}),
        json!({"type": "swipe", "x1": 0, "y1": 0, "x2": 1, "y2": 1, "duration": 0.25}),
        json!({"type": "key", "keyCode": "rotate", "modifiers": [225]}),
        json!({"type": "type", "text": "Grüße 你好"}),
        json!({"type": "setCapture", "fps": 60, "mode": "bgra"}),
        json!({"type": "inspect", "x": 0.1, "y": 0.2, "reqId": "a"}),
        json!({"type": "watch", "frames": "h264", "logs": true}),
        json!({"type": "request", "id": 1, "request": {"kind": "action", "action": "tap", "input": {}}}),
    ];
    let (deep, long) = ("[".repeat(2000), "é".repeat(2000));
    let splinters =
        ["null", "-", "1e999", "\"inf\"", "\\ud800", "\"", "{}", ",", "0", &deep, &long];
    let mut random = fastrand::Rng::with_seed(4);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..10_000 {
        let mut bytes = seeds[random.usize(..seeds.len())].to_string().into_bytes();
        for _ in 0..random.usize(1..3) {
            let start = random.usize(..bytes.len());
            let end = bytes.len().min(start + random.usize(..4));
            let splinter = match random.choice(splinters).filter(|_| random.bool()) {
                Some(splinter) => splinter.as_bytes().to_vec(),
                None => vec![random.u8(..)],
            };
            bytes.splice(start..end, splinter);
        }
        let _ = parse::<Envelope>(&bytes);
        match parse::<ViewerMessage>(&bytes) {
            Ok(message) => {
                accepted += 1;
                let shown = format!("{message:?}");
                assert!(!shown.contains("(NaN)") && !shown.contains("inf)"), "{shown}");
            }
            Err(error) => {
                refused += 1;
                assert_eq!(error.code, ErrorCode::Invalid);
                assert!(error.message.chars().count() < 400, "{error}");
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}
