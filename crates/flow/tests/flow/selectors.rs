use sim_flow::flow::Command;
use sim_flow::script::{SCRIPT_TIME_LIMIT, Scope};
use sim_flow::selector::{Matcher, Range};
use sim_model::{
    Checked, Element, Observation, Orientation, Rect, RefCounter, Result, Role, Screen, Size, Tree,
    TreeBuilder,
};

use crate::parsed;

pub fn observe(tree: &Tree) -> Observation {
    let size = Size { width: 400.0, height: 800.0 };
    let screen = Screen { size, pixels_per_point: 1.0, orientation: Orientation::Portrait };
    Observation::new(tree.clone(), screen, None, &RefCounter::default())
}

/// Lines of `kind|id|label|x|y`, indented to nest. Each element is 100 points square.
fn tree(lines: &[&str]) -> Tree {
    let (mut builder, mut depth) = (TreeBuilder::default(), 0);
    let root = Element::new(Role::Application, Rect::new(0.0, 0.0, 400.0, 800.0));
    builder.open(root).expect("a root");
    for line in lines {
        let [kind, id, label, x, y] = line.trim_start().split('|').collect::<Vec<_>>()[..] else {
            panic!("five columns: {line}");
        };
        let indent = line.len() - line.trim_start().len();
        (indent..depth).for_each(|_| builder.close());
        depth = indent + 1;
        let at = |text: &str| text.parse().expect("a number");
        let element = Element {
            id: Some(id.into()),
            label: Some(label.into()),
            enabled: !id.contains("off"),
            scrollable: kind == "ScrollArea",
            modal: kind == "Dialog",
            ..Element::new(Role::of_ios_type(kind, None), Rect::new(at(x), at(y), 100.0, 100.0))
        };
        builder.open(element).expect("a small tree");
    }
    builder.finish()
}

pub async fn matcher(selector: &str) -> Result<Matcher> {
    let flow = parsed(&format!("- copyTextFrom: {selector}"));
    let Command::CopyTextFrom(selector) = &flow.steps[0].command else { panic!("no selector") };
    Matcher::new(selector, &Scope::new("web", [("N".into(), "1".into())], SCRIPT_TIME_LIMIT)).await
}

/// The ids that each selector finds, best first.
async fn check(tree: &Tree, cases: &[(&str, &str)]) {
    for (selector, expected) in cases {
        let found =
            matcher(selector).await.expect("a matcher").matches(&observe(tree), Range::Visible);
        let ids: Vec<_> = found.iter().filter_map(|id| tree[*id].id.as_deref()).collect();
        assert_eq!(ids.join(" "), *expected, "{selector}");
    }
}

#[tokio::test]
async fn text_is_a_whole_string_regex_ignoring_case_with_a_literal_fallback() {
    let tree = tree(&[
        "StaticText|draft|Save draft|0|0",
        "StaticText|save|Save|0|0",
        "StaticText|lines|One\nTwo|0|0",
        "StaticText|count|3 character(s)|0|0",
        "StaticText|bracket|[Beta|0|0",
        "StaticText|street|ÉCOLE|0|0",
        "StaticText|price|$5.00|0|0",
    ]);
    let cases = [
        ("save", "save"),
        ("Sav", ""),
        ("'Save '", "save"),
        ("save.*", "draft save"),
        ("Sa|Save", "save"),
        ("One.Two", "lines"),
        ("One Two", "lines"),
        ("3 character(s)", "count"),
        ("3 CHARACTER(s)", ""),
        ("'[beta'", "bracket"),
        ("école", "street"),
        ("$5.00", "price"),
        (r"'\Q$5\E.*'", "price"),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn curly_quotes_around_a_value_match_with_and_without_them() {
    let tree = tree(&["StaticText|bare|Payment failed|0|0", "StaticText|quoted|“Hi”|0|0"]);
    let cases = [("“Payment failed”", "bare"), ("‘pay.*’", "bare"), ("“Hi”", "quoted")];
    check(&tree, &cases).await;
    check(&tree, &[("{id: “bare”}", "bare"), ("Hi", "")]).await;
}

#[tokio::test]
async fn look_around_and_back_references_match_or_say_that_they_gave_up() {
    let long = format!("StaticText|long|{}|0|0", "a".repeat(60));
    let lines = ["StaticText|old|Order 11|0|0", "StaticText|new|Order 12|0|0", &long];
    let tree = tree(&[&lines[..], &["StaticText|open|(?=x|0|0"]].concat());
    let cases = [
        ("order (?!1${N}).*", "new"),
        (r"'.*(?<=r\s{1,3})12'", "new"),
        (r"Order (\d)\1", "old"),
        (r"Order (?<n>\d)\k<n>", "old"),
        (r"(?>\w+) 12", "new"),
        (r"'\p{javaLetter}+ 12'", "new"),
        ("(?=x", "open"),
    ];
    check(&tree, &cases).await;
    let runaway = matcher(r"{id: old, below: '(a*)*(a*)*\1\2[^a]'}").await.unwrap();
    let error = sim_engine::Locator::find(&runaway, &observe(&tree)).unwrap_err();
    assert!(error.message.contains("takes too long"), "{error}");
}

#[tokio::test]
async fn javas_patterns_keep_their_meaning_and_only_its_mistakes_are_literal() {
    let tree = tree(&[
        "StaticText|mail|kim-1.b@x|0|0",
        "StaticText|tag|<b> 2|0|0",
        r"StaticText|path|C:\Program Files\logs|0|0",
        "StaticText|ask|Sure (? * {n}|0|0",
        "StaticText|star|*Required|0|0",
    ]);
    let cases = [
        (r"'[\w-.]+@x'", "mail"),
        (r"'\p{Alpha}+\p{Punct}[\p{Alnum}.]+\P{Digit}x\Z'", "mail"),
        (r"'\<b\>\h\d'", "tag"),
        (r"'\H+\R?'", "mail star"),
        (r"'c:\Program Files\logs'", "path"),
        ("'sure (? * {n}'", "ask"),
        ("'*required'", "star"),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn text_is_tried_on_value_and_placeholder_and_an_id_after_its_slash() {
    let mut tree = tree(&["TextField|com.app:id/email|Email|0|0", "Button|a(1)|x|0|0"]);
    let field = tree.ids().nth(1).unwrap();
    tree[field].value = Some("kim@example.com".into());
    tree[field].placeholder = Some("Your address".into());
    let email = "com.app:id/email";
    let cases = [
        ("kim@.*", email),
        ("your address", email),
        ("{id: EMAIL}", email),
        ("{id: mail}", ""),
        ("{id: email, text: x}", ""),
        ("{id: a(1)}", ""),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn the_deepest_match_wins_then_controls_then_reading_order() {
    let tree = tree(&[
        "Button|outer|Go|0|500",
        " StaticText|inner|Go|0|500",
        "StaticText|right|Go|200|100",
        "Button|off|Go|0|100",
    ]);
    let cases = [
        ("Go", "off inner right"),
        ("{text: Go, index: 0}", "off"),
        ("{text: Go, index: '${N}'}", "right"),
        ("{text: Go, index: -1}", "inner"),
        ("{text: Go, index: 3}", ""),
        ("{text: Go, index: -4}", ""),
        ("{text: Go, enabled: false}", "off"),
        ("{text: Go, selected: true}", ""),
        ("{id: off, width: 98, tolerance: 2, traits: square}", "off"),
        ("{id: off, width: 98}", ""),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn relations_compare_corners_and_keep_reading_order() {
    let tree = tree(&[
        "Group|far||300|600",
        " Group|wrap||300|600",
        "  StaticText|x1|X|300|600",
        "Group|near||0|201",
        " StaticText|x2|X|0|201",
        " StaticText|y|Y|0|201",
        "StaticText|anchor|Anchor|100|200",
    ]);
    let cases = [
        ("{text: X, below: Anchor}", "x2 x1"),
        ("{text: X, above: Anchor}", ""),
        ("{text: X, leftOf: Anchor}", "x2"),
        ("{text: X, rightOf: {id: anchor}}", "x1"),
        ("{text: X, below: Missing}", ""),
        ("{text: X, childOf: {id: near}}", "x2"),
        ("{text: X, childOf: {id: 'far|near'}}", "x2"),
        ("{containsChild: X}", "near wrap"),
        ("{containsDescendants: [X]}", "near far wrap"),
        ("{containsDescendants: [X, Y]}", "near"),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn visible_means_a_tenth_on_screen_or_a_visible_child() {
    let tree = tree(&[
        "StaticText|tenth|A|0|790",
        "StaticText|sliver|A|0|791",
        "Group|parent|B|0|900",
        " StaticText|child|C|0|0",
        "ScrollArea|list||0|100",
        " StaticText|shown|D|0|150",
        " StaticText|clipped|D|0|300",
        "Button|behind|E|0|0",
        "Dialog|dialog||0|0",
        " StaticText|front|E|0|0",
    ]);
    check(&tree, &[("A", "tenth"), ("B", "parent"), ("D", "shown"), ("E", "front behind")]).await;
}

#[tokio::test]
async fn text_that_looks_equal_is_equal_also_in_a_pattern() {
    let tree = tree(&[
        "StaticText|time|9:30\u{202f}AM|0|0",
        "StaticText|price|12\u{a0}€ to\u{200b}tal|0|0",
    ]);
    let cases = [
        ("'9:30 am'", "time"),
        (r"'\d+:\d+ AM'", "time"),
        ("12 € total", "price"),
        ("\"12\\_€.*\"", "price"),
    ];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn text_inside_a_control_has_its_state_and_an_unknown_state_is_not_off() {
    let mut tree = tree(&[
        "CheckBox|gift|Gift, wrapped|0|0",
        " StaticText|inner|Gift|0|0",
        "CheckBox|some|Some|0|200",
        "CheckBox|unknown|Unknown|0|400",
    ]);
    let nodes: Vec<_> = tree.ids().skip(1).collect();
    (tree[nodes[0]].checked, tree[nodes[2]].checked) = (Some(Checked::On), Some(Checked::Mixed));
    check(&tree, &[("{text: Gift, checked: true}", "inner"), ("{checked: false}", "")]).await;
}

#[tokio::test]
async fn near_names_the_row_where_right_of_takes_the_first() {
    let tree = tree(&[
        "StaticText|a|Milk|0|0",
        "Button|milks|Remove|200|0",
        "StaticText|b|Soap|0|100",
        "Button|soaps|Remove|200|100",
    ]);
    let cases =
        [("{text: Remove, rightOf: Soap}", "milks soaps"), ("{text: Remove, near: Soap}", "soaps")];
    check(&tree, &cases).await;
}

#[tokio::test]
async fn a_miss_offers_the_nearest_elements_with_reasons() {
    let tree = tree(&["Button|a|Save draft|0|0", "Button|b|Save|0|900", "Button|c|Quit|0|0"]);
    let nearest = matcher("Save").await.unwrap().nearest(&observe(&tree));
    let told: Vec<_> =
        nearest.iter().map(|(id, why)| (tree[*id].id.as_deref().unwrap(), *why)).collect();
    assert_eq!(told, [("b", "matches, but is off screen"), ("a", "similar")]);
}
