//! What the package and activity managers print. They often exit with 0 after a failure.

/// The names from `pm list packages`.
pub fn names(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter_map(|line| line.trim().strip_prefix("package:"))
}

/// The first `package/Activity` of this package in a `--brief` answer.
pub fn component<'a>(answer: &'a str, package: &str) -> Option<&'a str> {
    let is_ours = |line: &&str| line.split_once('/').is_some_and(|(owner, _)| owner == package);
    answer.lines().map(str::trim).find(is_ours)
}

/// The package in `topResumedActivity=ActivityRecord{1a2b u0 com.shop/.Main t7}`.
pub fn resumed(activities: &str) -> Option<&str> {
    let records = activities.lines().filter_map(|line| line.split_once("ActivityRecord{"));
    records.flat_map(|(_, record)| record.split(' ')).find_map(|word| Some(word.split_once('/')?.0))
}

/// The line in which `am` or `pm` reports a failure, with the next if that holds the cause.
pub fn failure(output: &str) -> Vec<&str> {
    const OPENINGS: [&str; 5] = ["Error:", "Failure", "Failed", "Exception", "Security exception"];
    let is_opening = |line: &&str| OPENINGS.iter().any(|start| line.starts_with(start));
    let mut lines = output.lines().map(str::trim).skip_while(|line| !is_opening(line));
    let first = lines.next();
    let cause = lines.next().filter(|_| first.is_some_and(|line| line.ends_with(':')));
    first.into_iter().chain(cause).collect()
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Permissions {
    /// All that the manifest asks for.
    pub requested: Vec<String>,
    /// Those that came with installing, and that nobody can take away.
    pub installed: Vec<String>,
}

/// From `dumpsys package`; `None` if the package is not installed.
pub fn permissions(dump: &str, package: &str) -> Option<Permissions> {
    let (_, section) = dump.split_once(&format!("Package [{package}]"))?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let list = |heading: &str| {
        let mut lines = section.lines().skip_while(|line| line.trim() != heading);
        let depth = lines.next().map_or(0, indent);
        let listed = lines.take_while(|line| indent(line) > depth);
        listed.filter_map(|line| line.trim().split([':', ',']).next()).map(str::to_owned).collect()
    };
    Some(Permissions {
        requested: list("requested permissions:"),
        installed: list("install permissions:"),
    })
}
