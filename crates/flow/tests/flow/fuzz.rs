//! Seeded, so a failure repeats.

use std::path::Path;

use fastrand::Rng;
use sim_flow::selector::Range;
use sim_flow::{COMMANDS, Loader};
use sim_model::{Element, Rect, Role, TreeBuilder};

use crate::selectors::{matcher, observe};

const SEED_FLOW: &str = "appId: ${APP}\nenv: &env {A: é}\ntags: [a]\n---\n- launchApp:\n    \
    permissions: {all: deny}\n- tapOn: &on\n    id: a\n    point: 50%, 5%\n    below: {text: b}\n\
    - repeat:\n    times: 2\n    while: {true: '${1 < 2}'}\n    commands:\n      - tapOn: *on\n\
    - runFlow: {env: *env, commands: [back, {swipe: {direction: up}}]}\n- inputText: |\n    hi\n";
/// Apart by commas.
const PIECES: &str = "\n,  ,- ,: ,${,},\\,',\",[,],{,*on,&on ,<<: ,---\n,\t,\r,#,%,-1,1e999,NaN,👩‍💻,\
    \u{feff},\0,? ,!!,~,|,>";

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

#[test]
fn a_damaged_file_gives_a_flow_or_an_error_inside_the_file() {
    let mut rng = Rng::with_seed(1);
    let names: Vec<_> = COMMANDS.iter().map(|spec| spec.name).collect();
    let pieces: Vec<_> = PIECES.split(',').collect();
    let mut survivors = 0;
    for _ in 0..3_000 {
        let mut text: Vec<char> = SEED_FLOW.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..text.len());
            let end = text.len().min(start + rng.usize(..6));
            let source = if rng.u8(..5) == 0 { &names } else { &pieces };
            text.splice(start..end, pick(&mut rng, source).chars());
        }
        let (text, mut loader) = (String::from_iter(text), Loader::default());
        let flow = loader.load_text(Path::new("f.yaml"), &text);
        assert_eq!(flow.is_none(), loader.problems().iter().any(|p| p.is_error()), "{text}");
        let lines = text.split(['\n', '\r']).count() + 1;
        assert!(
            loader.problems().iter().all(|p| (1..=lines).contains(&p.location.at.line)),
            "{text}"
        );
        survivors += usize::from(flow.is_some());
    }
    assert!(survivors > 50, "the seed flow itself must be valid");
}

fn selector(rng: &mut Rng, depth: usize) -> String {
    let patterns = ["a", "b", ".*", "a|b", "(", "a)(b", "\\", "[", "\\Qa", "A{1}", "é"];
    let mut keys = vec![format!("{}: '{}'", pick(rng, &["text", "id"]), pick(rng, &patterns))];
    if depth < 3 && rng.bool() {
        let relations =
            ["below", "above", "leftOf", "childOf", "containsChild", "containsDescendants", "near"];
        keys.push(format!("{}: {{{}}}", pick(rng, &relations), selector(rng, depth + 1)));
    }
    keys.join(", ")
}

#[tokio::test]
async fn matches_are_visible_unnested_and_reachable_by_index() {
    let mut rng = Rng::with_seed(2);
    let mut matched = 0;
    for _ in 0..300 {
        let mut builder = TreeBuilder::default();
        for _ in 0..rng.usize(..30) {
            let mut length = || [0.0, -50.0, 30.0, 200.0, 300.0, 900.0][rng.usize(..6)];
            let frame = Rect::new(length(), length(), length(), length());
            let mut element =
                Element::new(if rng.bool() { Role::Button } else { Role::Group }, frame);
            element.label = Some(pick(&mut rng, &["a", "b", "(", "a\nb"]).into());
            element.id = Some(pick(&mut rng, &["a", "x/b", ""]).into());
            element.scrollable = rng.u8(..8) == 0;
            builder.open(element).unwrap();
            (0..rng.usize(..3)).for_each(|_| builder.close());
        }
        let (tree, keys) = (builder.finish(), selector(&mut rng, 0));
        let view = observe(&tree);
        let found = matcher(&format!("{{{keys}}}")).await.unwrap().matches(&view, Range::Visible);
        for id in &found {
            assert!(
                view.is_visible(*id) && !found.iter().any(|o| tree.is_ancestor(*id, *o)),
                "{keys}"
            );
        }
        let last = matcher(&format!("{{{keys}, index: -1}}"))
            .await
            .unwrap()
            .matches(&view, Range::Visible);
        assert_eq!(last.len(), found.len().min(1), "{keys}");
        assert!(last.iter().all(|id| found.contains(id)), "{keys}");
        matched += found.len();
    }
    assert!(matched > 50);
}
