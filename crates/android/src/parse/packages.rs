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

/// The line in which `am` or `pm` reports a failure.
pub fn failure_line(output: &str) -> Option<&str> {
    const OPENINGS: [&str; 5] = ["Error:", "Failure", "Failed", "Exception", "Security exception"];
    output.lines().map(str::trim).find(|line| OPENINGS.iter().any(|start| line.starts_with(start)))
}

/// The `requested permissions:` of `dumpsys package`; `None` if the package is not installed.
pub fn requested_permissions<'a>(dump: &'a str, package: &str) -> Option<Vec<&'a str>> {
    let (_, section) = dump.split_once(&format!("Package [{package}]"))?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = section.lines().skip_while(|line| line.trim() != "requested permissions:");
    let depth = lines.next().map_or(0, indent);
    let listed = lines.take_while(|line| indent(line) > depth);
    Some(listed.filter_map(|line| line.trim().split([':', ',']).next()).collect())
}
