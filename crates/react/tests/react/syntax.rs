use sim_react::{line_of_tag, tag_at};

#[test]
fn each_line_of_jsx_belongs_to_its_innermost_tag() {
    let cases = [
        ("function Row() {", None),
        ("  const [item] = useState<Item>();", None),
        ("  return (", None),
        ("    <View>", Some(3)),
        ("      <List", Some(4)),
        ("        renderItem={() => <Item />}", Some(5)),
        ("        onPress={() => {", Some(4)),
        ("          if (a < b) buy();", Some(4)),
        ("        }}", Some(4)),
        ("      />", Some(4)),
        ("", Some(4)),
        ("      {item && <Price />}", Some(11)),
        ("      some text", Some(3)),
        ("    </View>", Some(3)),
        ("  );", None),
    ];
    let lines = cases.map(|(text, _)| text.to_owned());
    for (line, (text, tag)) in (0..).zip(cases) {
        assert_eq!(line_of_tag(&lines, line), tag, "{text}");
    }
    assert_eq!(line_of_tag(&lines, u32::MAX), None);
    assert_eq!(tag_at(&lines, 11, 15).as_deref(), Some("Price"));
    assert_eq!(tag_at(&lines, 11, 6), None);
}
