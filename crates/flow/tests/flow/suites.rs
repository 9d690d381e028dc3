use sim_flow::{Loader, Selection};
use tempfile::TempDir;

use crate::folder_of;

fn workspace(config: &str) -> TempDir {
    folder_of(&[
        ("config.yaml", config),
        ("a.yaml", "tags: [smoke]\n---\n- back"),
        ("b.yml", "tags: [smoke, slow]\n---\n- back"),
        ("c.yaml", "name: Checkout\n---\n- back"),
        ("deep/d.yaml", "- back"),
        ("deep/er/e.yaml", "- back"),
        ("._a.yaml", "\0 a Finder sidecar"),
        ("nightly.yaml", "# another config\n---\nincludeTags: [slow]"),
        ("notes.txt", "not a flow"),
    ])
}

/// Batches apart by spaces, and the flows of one joined by `+`.
fn plan(config: &str, selection: &Selection) -> String {
    let (folder, mut loader) = (workspace(config), Loader::default());
    let batches = match loader.plan(&[folder.path().into()], selection) {
        Ok(plan) => plan.batches,
        Err(error) => return error.message,
    };
    assert_eq!(loader.problems(), []);
    let names = batches.iter().map(|batch| {
        batch.flows.iter().map(|flow| flow.name.as_str()).collect::<Vec<_>>().join("+")
    });
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn config_chooses_and_orders_flows() {
    for (config, expected) in [
        ("", "a b Checkout"),
        ("flows: ['**']", "a b Checkout d e"),
        ("flows: deep/*", "d"),
        ("flows: '**.yaml'", "a Checkout d e"),
        ("flows: '**/*.yaml'", "d e"),
        ("flows: ['{deep,deep/er}/*', '[!a].y{a,}ml']", "b Checkout d e"),
        ("flows: ['[a-b].???', 'c\\.yaml']", "b Checkout"),
        ("flows: ['deep/**', '*', '!deep/er/*', '!a.yaml']", "b Checkout d"),
        ("includeTags: smoke\nexcludeTags: [slow]", "a"),
        ("executionOrder: {flowsOrder: [Checkout, a]}", "Checkout+a b"),
        ("includeTags: nope", "the tags leave none of the 3 flows to run"),
    ] {
        assert_eq!(plan(config, &Selection::default()), expected, "{config}");
    }
}

#[test]
fn tags_on_the_command_line_add_to_the_configs() {
    let selection = Selection { exclude_tags: vec!["slow".into()], ..Selection::default() };
    assert_eq!(plan("includeTags: smoke", &selection), "a");
}

#[test]
fn shards_cover_every_flow_once_and_keep_an_ordered_run_together() {
    let config = "flows: ['**']\nexecutionOrder: {flowsOrder: [e, a]}";
    let shard = |text: &str| {
        plan(config, &Selection { shard: Some(text.parse().unwrap()), ..Selection::default() })
    };
    assert_eq!(["1/3", "2/3", "3/3", "9/9"].map(shard), ["e+a d", "b", "Checkout", ""]);
    for bad in ["0/2", "3/2", "1/0", "2", "a/b"] {
        assert!(bad.parse::<sim_flow::Shard>().is_err(), "{bad}");
    }
}

#[test]
fn a_pattern_that_is_wrong_or_matches_nothing_is_reported() {
    for (pattern, words) in [
        ("depe/*", "warning: \"depe/*\" matches no flow"),
        ("!deep", "warning: \"!deep\" matches no flow"),
        ("{a,b", "is not closed"),
        ("{a,{b}}", "inside another"),
        ("[z-a]", "runs backwards"),
    ] {
        let (folder, mut loader) =
            (workspace(&format!("flows: ['*', '{pattern}']")), Loader::default());
        loader.check(&[folder.path().into()], None).unwrap();
        let [only] = loader.problems() else { panic!("{:#?}", loader.problems()) };
        assert!(only.to_string().contains(words), "{only}");
    }
}

#[test]
fn a_flow_that_nothing_mentions_is_listed_and_a_config_is_known_by_its_contents() {
    let folder = folder_of(&[
        ("Config.yaml", "flows: ['*/*', '!old/*']"),
        ("forgotten.yaml", "- back"),
        ("called.yaml", "- back"),
        ("old/a.yaml", "- back"),
        ("screens/Config.yaml", "- runFlow: ../called.yaml"),
    ]);
    let plan = Loader::default().plan(&[folder.path().into()], &Selection::default()).unwrap();
    let [batch] = &plan.batches[..] else { panic!("{plan:#?}") };
    assert!(batch.flows[0].file.ends_with("screens/Config.yaml"));
    assert_eq!(plan.left_out, [folder.path().join("forgotten.yaml")]);
}
