use proptest::prelude::*;
use sim_model::json::well_formed;

proptest! {
    #[test]
    fn any_javascript_string_is_read_with_only_its_lone_halves_replaced(
        units in prop::collection::vec(
            prop_oneof![any::<u16>(), 0xD800..0xE000u16, prop::sample::select(br"\ud8".map(u16::from).to_vec())],
            0..16,
        ),
    ) {
        let written = units.iter().map(|&unit| match u8::try_from(unit) {
            Ok(b'\\') => r"\\".to_owned(),
            Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!(r"\u{unit:04x}"),
        });
        let json = format!("\"{}\"", written.collect::<String>());
        let read: String = serde_json::from_str(&well_formed(&json)).unwrap();
        prop_assert_eq!(read, String::from_utf16_lossy(&units));
    }

    #[test]
    fn text_that_is_not_json_is_left_for_the_parser_to_refuse(text in r"[\\ué😀d8]{0,5}") {
        prop_assert_eq!(well_formed(&text), text.as_str());
    }
}
