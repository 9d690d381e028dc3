use sim_model::component::Source;
use sim_model::explanation::{
    Cause, CauseKind, ChangeKind, ComponentRenders, Explanation, Handler, LibraryRenders, Named,
    StateChange, Trail,
};

/// Everything at once, 500 times over, with `word` for each name and value.
fn crowded(word: &str) -> String {
    let source = Source {
        file_name: word.into(),
        line0_based: u32::MAX,
        column0_based: 0,
        library: false,
        stale: true,
    };
    let named = Named { name: word.into(), source: Some(source.clone()) };
    let change = |kind| StateChange {
        kind,
        component: word.into(),
        instances: 9,
        hook: named.clone(),
        variable: Some(word.into()),
        trails: vec![Trail { path: word.into(), values: vec![word.into(); 4], changes: 99 }; 12],
        set_at: vec![source.clone(); 4],
    };
    let handler = Handler {
        function: Some(named.clone()),
        prop: Some(word.into()),
        element: named.clone(),
        within: None,
        times: 2,
    };
    let renders = ComponentRenders {
        component: named.clone(),
        mounts: 3,
        renders: 7,
        instances: 2,
        needless: 1,
        causes: vec![Cause { kind: CauseKind::EqualProp, name: word.into(), count: 1 }; 24],
    };
    let explanation = Explanation {
        handlers: vec![handler; 500],
        state: [ChangeKind::Set, ChangeKind::Mutated].map(|it| vec![change(it); 500]).concat(),
        components: vec![renders; 500],
        libraries: LibraryRenders { mounts: u64::MAX, renders: 1 },
        notes: vec![word.into(); 5],
    };
    explanation.text(word, vec![word.into(); 500], true, &str::to_owned)
}

#[test]
fn an_explanation_stays_short_and_counts_what_it_leaves_out() {
    for word in ["a", "Component", &"long".repeat(100), &"😀".repeat(400), "a\nforged: line"] {
        let text = crowded(word);
        assert!(text.encode_utf16().count() < 2_000, "{text}");
        assert!(!text.contains("\nforged"), "{text}");
        for label in ["handler: ", "unseen by React: ", "request: ", "state: ", "render: "] {
            let lines: Vec<_> = text.lines().filter_map(|it| it.strip_prefix(label)).collect();
            let (count, listed) = lines.split_last().expect(label);
            assert_eq!(*count, format!("{} more", 500 - listed.len()), "{text}");
        }
    }
}

#[test]
fn no_kind_of_line_crowds_out_another() {
    let text = crowded("Row");
    for label in ["handler: ", "unseen by React: ", "request: ", "state: ", "render: "] {
        assert!(text.contains(&format!("\n{label}Row")), "{label}{text}");
    }
}
