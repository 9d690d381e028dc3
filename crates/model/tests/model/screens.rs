//! Small screens, written as lists of elements.

use proptest::test_runner::{Config, RngSeed};
use sim_model::{
    Element, Observation, Orientation, Rect, RefCounter, Role, Screen, Size, Tree, TreeBuilder,
};

pub const PHONE: Screen = Screen {
    size: Size { width: 402.0, height: 874.0 },
    pixels_per_point: 3.0,
    orientation: Orientation::Portrait,
};

pub fn seeded() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

#[derive(Clone)]
pub struct Node(pub Element, pub Vec<Node>);

impl Node {
    pub fn with(mut self, change: impl FnOnce(&mut Element)) -> Self {
        change(&mut self.0);
        self
    }

    pub fn holding(self, children: impl IntoIterator<Item = Node>) -> Self {
        Self(self.0, children.into_iter().collect())
    }
}

pub fn boxed(kind: &str, label: &str, [x, y, width, height]: [f64; 4]) -> Node {
    let label = (!label.is_empty()).then(|| label.to_owned());
    Node(
        Element {
            label,
            ..Element::new(Role::of_ios_type(kind, None), Rect::new(x, y, width, height))
        },
        Vec::new(),
    )
}

/// A full-width element on the given 50-point row.
pub fn row(index: usize, kind: &str, label: &str) -> Node {
    boxed(kind, label, [0.0, 60.0 + 50.0 * index as f64, 402.0, 44.0])
}

/// A name on the left of a row, and a button on its right.
pub fn row_with_button(index: usize, name: &str, button: &str) -> [Node; 2] {
    let y = 60.0 + 50.0 * index as f64;
    [
        boxed("StaticText", name, [0.0, y, 300.0, 44.0]),
        boxed("Button", button, [310.0, y, 80.0, 44.0]),
    ]
}

/// Twelve keys and their backdrop, as iOS lists them.
pub fn keyboard() -> Vec<Node> {
    let keys = (0..12)
        .map(|n| boxed("Button", &format!("k{n}"), [30.0 * f64::from(n), 600.0, 30.0, 50.0]));
    keys.chain([boxed("GenericElement", "", [0.0, 583.0, 402.0, 291.0])]).collect()
}

pub fn tree(nodes: impl IntoIterator<Item = Node>) -> Tree {
    fn add(builder: &mut TreeBuilder, Node(element, children): Node) {
        builder.open(element).expect("within the limits");
        children.into_iter().for_each(|child| add(builder, child));
        builder.close();
    }
    let mut builder = TreeBuilder::default();
    add(&mut builder, boxed("Application", "Shop", [0.0, 0.0, 402.0, 874.0]).holding(nodes));
    builder.finish()
}

/// A list's row as the web gives it: a group of a name, a constant mark and a button.
pub fn list_row(y: f64, name: &str, button: &str) -> Node {
    let parts = [
        boxed("StaticText", name, [0.0, y + 10.0, 200.0, 20.0]),
        boxed("StaticText", "*", [210.0, y + 10.0, 20.0, 20.0]),
        boxed("Button", button, [310.0, y + 5.0, 80.0, 30.0]),
    ];
    let parts = parts.into_iter().filter(|part| part.0.label.is_some());
    boxed("Group", "", [0.0, y, 402.0, 50.0]).holding(parts)
}

pub fn list(frame: [f64; 4], rows: impl IntoIterator<Item = Node>) -> Node {
    boxed("ScrollArea", "", frame).with(|e| e.scrollable = true).holding(rows)
}

/// Gives the node and all that it holds their handles, from `first` on.
pub fn viewed(node: Node, first: u64) -> Node {
    let Node(element, children) = node.with(|e| e.handle = Some(first));
    Node(element, children.into_iter().zip(first + 1..).map(|(it, n)| viewed(it, n)).collect())
}

pub fn lines(seen: &Observation) -> Vec<String> {
    seen.snapshot("Phone").lines().map(str::to_owned).collect()
}

/// The snapshot's lines without its heading and refs.
pub fn read_out(seen: &Observation) -> Vec<String> {
    let plain = |line: &String| match line.split_once(' ') {
        Some((first, rest)) if first.parse::<sim_model::Ref>().is_ok() => rest.to_owned(),
        _ => line.clone(),
    };
    lines(seen)[1..].iter().map(plain).collect()
}

pub fn observe(nodes: impl IntoIterator<Item = Node>) -> Observation {
    Observation::new(tree(nodes), PHONE, None, &RefCounter::default())
}

/// Successive readings of one device.
#[derive(Default)]
pub struct Readings {
    counter: RefCounter,
    last: Option<Observation>,
}

impl Readings {
    pub fn read(&mut self, nodes: impl IntoIterator<Item = Node>) -> Observation {
        let mut tree = tree(nodes);
        let identity = tree.iter().any(|(_, element)| element.handle.is_some());
        tree.knows.identity = identity;
        let seen = Observation::new(tree, PHONE, self.last.as_ref(), &self.counter);
        self.last.insert(seen).clone()
    }
}
