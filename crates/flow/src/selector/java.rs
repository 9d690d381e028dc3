//! Where Java's regexes, which Maestro uses, differ from those of the `regex` crate.

const HORIZONTAL: &str = r"\t\p{Zs}";
const VERTICAL: &str = r"\n-\r\x{85}\x{2028}\x{2029}";
/// Java reserves these letters after a backslash.
const BAD_ESCAPES: &str = "gijlmoqyCEFIJKLMOTUY";
const POSIX_CLASSES: &[&str] = &[
    "Alnum", "Alpha", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Lower", "Print", "Punct",
    "Space", "Upper", "XDigit",
];
const JAVA_CLASSES: &[(&str, &str)] = &[
    ("javaLowerCase", "Lowercase"),
    ("javaUpperCase", "Uppercase"),
    ("javaAlphabetic", "Alphabetic"),
    ("javaLetter", "L"),
    ("javaDigit", "Nd"),
    ("javaSpaceChar", "Z"),
    ("javaWhitespace", "White_Space"),
];
/// How the crate words the mistakes that are mistakes in Java too.
const SHARED_MISTAKES: &[&str] = &[
    "unclosed group",
    "unopened group",
    "unclosed character class",
    "unclosed counted repetition",
    "repetition operator missing expression",
    "repetition quantifier expects a valid decimal",
    "invalid repetition count range",
    "invalid character class range",
    "invalid range boundary",
    "invalid hexadecimal digit",
    "incomplete escape sequence",
];

/// The same pattern in the crate's syntax; `None` where it is plain that Java would refuse it.
pub fn translate(source: &str) -> Option<String> {
    let (mut pattern, mut rest) = (String::new(), source);
    let (mut classes, mut hyphen_is_plain) = (0_usize, false);
    while let Some(character) = take(&mut rest) {
        let follows_set = character == '\\' && rest.starts_with(|c| "dDsSwWhHvVpP".contains(c));
        match character {
            '\\' => pattern.push_str(&escape_sequence(&mut rest)?),
            // Neither starts a range after `\w`, nor doubles into an operator.
            '-' if classes > 0 && hyphen_is_plain => pattern.push_str(r"\-"),
            '~' => pattern.push_str(r"\~"),
            '(' if classes == 0 && is_bad_group(rest) => return None,
            _ => pattern.push(character),
        }
        match character {
            '[' => classes += 1,
            ']' => classes = classes.saturating_sub(1),
            _ => {}
        }
        hyphen_is_plain = follows_set || character == '-';
    }
    Some(pattern)
}

pub fn also_refuses(error: &regex_syntax::Error) -> bool {
    let reason = reason(error);
    SHARED_MISTAKES.iter().any(|mistake| reason.starts_with(mistake))
}

/// Whether it has look-around, an atomic group or a back-reference.
pub fn needs_backtracking(pattern: &str) -> bool {
    let refers_back = |rest: &str| rest.starts_with(|c| matches!(c, '1'..='9' | 'k'));
    ["(?=", "(?!", "(?<=", "(?<!", "(?>"].iter().any(|group| pattern.contains(group))
        || pattern.split('\\').skip(1).any(refers_back)
}

/// A mistake of the backtracking engine's that is one in Java too.
pub fn is_unbalanced(error: &fancy_regex::Error) -> bool {
    use fancy_regex::ParseError::{GeneralParseError, InvalidClass, UnclosedOpenParen};
    matches!(
        error,
        fancy_regex::Error::ParseError(_, UnclosedOpenParen | InvalidClass | GeneralParseError(_))
    )
}

/// Without the lines that repeat the pattern.
pub fn reason(error: &dyn std::error::Error) -> String {
    let text = error.to_string();
    let last = text.lines().last().unwrap_or_default();
    last.trim_start_matches("error: ").trim_end_matches('.').to_owned()
}

fn take(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn is_bad_group(rest: &str) -> bool {
    rest.strip_prefix('?').is_some_and(|kind| !kind.starts_with(|c| ":=!<>-idmsuxU".contains(c)))
}

/// `rest` begins after the backslash.
fn escape_sequence(rest: &mut &str) -> Option<String> {
    Some(match take(rest)? {
        'Q' => {
            let (literal, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            *rest = after;
            regex::escape(literal)
        }
        'h' => format!("[{HORIZONTAL}]"),
        'H' => format!("[^{HORIZONTAL}]"),
        'v' => format!("[{VERTICAL}]"),
        'V' => format!("[^{VERTICAL}]"),
        'R' => format!(r"(?:\r\n|[{VERTICAL}])"),
        'Z' => r"\z".into(),
        'e' => r"\x1B".into(),
        letter @ ('p' | 'P') => property(letter, rest)?,
        letter if BAD_ESCAPES.contains(letter) => return None,
        letter if letter.is_ascii_alphanumeric() => format!(r"\{letter}"),
        symbol => regex::escape(&symbol.to_string()),
    })
}

fn property(letter: char, rest: &mut &str) -> Option<String> {
    let Some(braced) = rest.strip_prefix('{') else {
        let category = take(rest).filter(|category| "CLMNPSZ".contains(*category))?;
        return Some(format!(r"\{letter}{category}"));
    };
    let (name, after) = braced.split_once('}')?;
    *rest = after;
    let name = JAVA_CLASSES.iter().find(|(java, _)| *java == name).map_or(name, |it| it.1);
    let negation = if letter == 'P' { "^" } else { "" };
    Some(match POSIX_CLASSES.contains(&name) {
        true => format!("[[:{negation}{}:]]", name.to_lowercase()),
        false => format!(r"\{letter}{{{name}}}"),
    })
}
