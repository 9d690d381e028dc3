//! Where an app's frames lie on the screen. Its root view may start below the status bar, and each
//! sheet is measured from its own corner. The app knows neither, so both are found from elements
//! that the accessibility tree has too.

use std::collections::HashMap;
use std::time::Duration;

use sim_model::{Point, Rect, Tree};
use tokio::time::Instant;

use super::TOLERANCE;
use crate::located::LocatedReply;
use crate::protocol::{Query, Row, RowKind, Sheet};

/// A sheet can move and tell React nothing, as it does while it slides in.
const SHEET_LIFE: Duration = Duration::from_secs(5);
/// How far above its text a control is looked for.
const MOST_WRAPPERS: usize = 32;

/// What a frame is measured from: the root view, or a sheet by its place from back to front.
type Root = Option<usize>;

#[derive(Debug, Clone, Default)]
pub struct Offsets {
    app: Point,
    /// Back to front.
    sheets: Vec<(Sheet, Option<Point>)>,
    /// Some element was found in both trees.
    has_anchors: bool,
    sought: Option<Instant>,
}

impl Offsets {
    /// Those that `tree` shows, and these where it shows none.
    pub fn found_in(&self, tree: &Tree, reply: &LocatedReply) -> Self {
        let mut found = self.kept_for(&reply.sheets);
        let anchors = anchors(tree, reply);
        let of = |root: Root| anchors.get(&root).map_or(&[][..], Vec::as_slice);
        // One element alone could be another app's coincidence, or have scrolled between the reads.
        if of(None).len() > 1 {
            found.app = agreed(of(None), Some(self.app)).unwrap_or(self.app);
        }
        let mut shows_lower = !of(None).is_empty();
        for (index, (_, offset)) in found.sheets.iter_mut().enumerate() {
            let anchors = of(Some(index));
            // A sheet that does not show, while what lies behind it does, has been put away.
            *offset = agreed(anchors, *offset).or(offset.filter(|_| !shows_lower));
            shows_lower |= !anchors.is_empty();
        }
        Self { has_anchors: !anchors.is_empty(), ..found }
    }

    /// What still holds now that the app shows `sheets`.
    pub fn kept_for(&self, sheets: &[Sheet]) -> Self {
        let known: HashMap<_, _> = self.sheets.iter().map(|it| (it.0.id, it)).collect();
        let offset = |sheet: &Sheet| known.get(&sheet.id).filter(|it| it.0 == *sheet)?.1;
        let sheets = sheets.iter().map(|sheet| (*sheet, offset(sheet))).collect();
        Self { app: self.app, sheets, has_anchors: false, sought: Some(Instant::now()) }
    }

    /// Whether they were sought for just these sheets, and lately enough.
    pub fn hold_for(&self, sheets: &[Sheet]) -> bool {
        let can_move = sheets.iter().any(|sheet| !sheet.full);
        self.sought.is_some_and(|at| !can_move || at.elapsed() < SHEET_LIFE)
            && self.sheets.iter().map(|(sheet, _)| sheet).eq(sheets)
    }

    /// A sheet may be in front, and nothing says where.
    pub fn has_lost_sheet(&self) -> bool {
        !self.has_anchors && self.placed().count() < self.sheets.len()
    }

    pub fn query_at(&self, on_screen: Point) -> Query {
        let Point { x, y } = on_screen;
        let sheets = self.placed().map(|(id, at)| (id, x - at.x, y - at.y)).collect();
        Query::Point { x: x - self.app.x, y: y - self.app.y, sheets }
    }

    /// Makes every frame the screen's. Those in a sheet whose place is unknown are dropped.
    pub fn apply(&self, reply: &mut LocatedReply) {
        let placed: HashMap<u32, Point> = self.placed().collect();
        let on_screen = |frame: Option<Rect>, sheet: Option<u32>| {
            Some(moved(frame?, sheet.map_or(Some(self.app), |id| placed.get(&id).copied())?))
        };
        let roots = roots(reply);
        for (row, root) in reply.rows.iter_mut().zip(roots) {
            row.frame = on_screen(row.frame, root.map(|index| reply.sheets[index].id));
        }
        for owner in &mut reply.owners {
            owner.frame = on_screen(owner.frame, owner.sheet);
        }
    }

    fn placed(&self) -> impl Iterator<Item = (u32, Point)> {
        self.sheets.iter().filter_map(|(sheet, offset)| {
            Some((sheet.id, offset.or(sheet.full.then_some(self.app))?))
        })
    }
}

/// That of each row.
fn roots(reply: &LocatedReply) -> Vec<Root> {
    let sheets: HashMap<u32, usize> =
        reply.sheets.iter().enumerate().map(|(index, sheet)| (sheet.id, index)).collect();
    let mut roots: Vec<Root> = Vec::with_capacity(reply.rows.len());
    for row in &reply.rows {
        roots.push(sheets.get(&row.id).copied().or_else(|| roots[row.parent?]));
    }
    roots
}

#[derive(PartialEq, Eq, Hash)]
enum Name<'a> {
    Id(&'a str),
    Words(&'a str),
}

/// For each root, how far each element lies from the one host that has its name and its size.
fn anchors(tree: &Tree, reply: &LocatedReply) -> HashMap<Root, Vec<Point>> {
    let rows = &reply.rows;
    // A name that several roots have is the front one's, which hides the others.
    let mut named = HashMap::<Name, (Root, Option<&Row>)>::new();
    for (row, root) in rows.iter().zip(roots(reply)) {
        if row.frame.is_none() || !matches!(row.kind, RowKind::Host | RowKind::Control) {
            continue;
        }
        let words = row.label.as_deref().or(row.text.as_deref()).map(Name::Words);
        for name in row.test_id.as_deref().map(Name::Id).into_iter().chain(words) {
            let only = (root, Some(row));
            let claim = |held: &mut (Root, _)| match root.cmp(&held.0) {
                std::cmp::Ordering::Greater => *held = only,
                std::cmp::Ordering::Equal => held.1 = None,
                std::cmp::Ordering::Less => {}
            };
            named.entry(name).and_modify(claim).or_insert(only);
        }
    }
    let mut anchors = HashMap::<Root, Vec<Point>>::new();
    for (_, element) in tree.iter() {
        let names =
            [element.id.as_deref().map(Name::Id), element.label.as_deref().map(Name::Words)];
        let only = |name| named.get(&name).and_then(|(root, row)| Some((*root, (*row)?)));
        let Some((root, host)) = names.into_iter().flatten().find_map(only) else { continue };
        // iOS gives a button its text's words and its own frame.
        let around = std::iter::successors(Some(host), |row| Some(&rows[row.parent?]));
        let control = around.take(MOST_WRAPPERS).find(|row| row.kind == RowKind::Control);
        let offset = [Some(host), control].into_iter().find_map(|row| {
            let (ours, theirs) = (element.frame, row?.frame?);
            let offset = Point { x: ours.x - theirs.x, y: ours.y - theirs.y };
            moved(theirs, offset).is_near(&ours, TOLERANCE).then_some(offset)
        });
        if let Some(offset) = offset {
            anchors.entry(root).or_default().push(offset);
        }
    }
    anchors
}

/// The offset that most anchors give. One that still gives the known offset outweighs the rest,
/// which may have scrolled between the reads.
fn agreed(anchors: &[Point], known: Option<Point>) -> Option<Point> {
    let votes = |offset: Point| {
        let is_near =
            |it: &&Point| (it.x - offset.x).abs().max((it.y - offset.y).abs()) <= TOLERANCE;
        anchors.iter().filter(is_near).count()
    };
    let median = |axis: fn(&Point) -> f64| {
        let mut values: Vec<f64> = anchors.iter().map(axis).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len() / 2).copied()
    };
    let middle = Point { x: median(|it| it.x)?, y: median(|it| it.y)? };
    let has_majority = |offset: &Point| votes(*offset) * 2 > anchors.len();
    let known = known.filter(|known| votes(*known) > 0);
    known.or_else(|| [Point::default(), middle].into_iter().find(has_majority))
}

fn moved(frame: Rect, by: Point) -> Rect {
    Rect { x: frame.x + by.x, y: frame.y + by.y, ..frame }
}
