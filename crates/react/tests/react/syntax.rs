use sim_react::{HookCall, attribute, declaration_in_scope, hook_call, line_of_tag, tag_at};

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

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

#[test]
fn a_prop_is_found_in_its_own_tag_only() {
    let code = lines(concat!(
        "é(<Field title=\"a > onPress={no}\"\n",
        "  right={<Icon onPress={inner} />}\n",
        "  myonPress={other} onChange={() => save(a)}\n",
        "  onPress={form.submit}\n",
        "/>, <Next onBlur={later} />)",
    ));
    assert_eq!(attribute(&code, 0, 2, "onPress"), Some((3, Some("form.submit".into()))));
    assert_eq!(attribute(&code, 0, 2, "onChange"), Some((2, None)));
    assert_eq!(attribute(&code, 0, 2, "onBlur"), None);
    assert_eq!(attribute(&code, u32::MAX, u32::MAX, "onPress"), None);
}

#[test]
fn another_components_function_of_the_same_name_is_not_the_handler() {
    let code = lines(concat!(
        "function First() {\n  const save = () => {};\n\n  return <A onPress={save} />;\n}\n",
        "function Second({ save }) {\n  return <A onPress={save} />;\n}",
    ));
    assert_eq!(declaration_in_scope(&code, "save", 3), Some((1, 8)));
    assert_eq!(declaration_in_scope(&code, "save", 6), None);
}

#[test]
fn a_hooks_line_names_its_variable_and_setter() {
    let cases = [
        ("  const [n, setN] = useState<A>(useB());", Some(("useState", Some("n"), Some("setN")))),
        ("  const [, tick] = React.useReducer(f, 0);", Some(("useReducer", None, Some("tick")))),
        ("  const user: User = useUser((s) => s.user);", Some(("useUser", Some("user"), None))),
        ("  const { data = [] } = useOrders();", Some(("useOrders", None, None))),
        ("  return useQuery({ user });", Some(("useQuery", None, None))),
        ("  const users = load(user);", None),
    ];
    for (text, expected) in cases {
        let expected = expected.map(|(hook, variable, setter)| HookCall {
            hook: hook.into(),
            variable: variable.map(str::to_owned),
            setter: setter.map(str::to_owned),
        });
        assert_eq!(hook_call(&lines(text), 0), expected, "{text}");
    }
}
