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
        ("notes.txt", "not a flow"),
    ])
}

/// Batches apart by spaces, and the flows of one joined by `+`.
fn plan(config: &str, selection: &Selection) -> String {
    let (folder, mut loader) = (workspace(config), Loader::default());
    let batches = match loader.plan(&[folder.path().into()], selection) {
        Ok(batches) => batches,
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
