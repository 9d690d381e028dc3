//! Decides which text counts as a secret: the whole, its beginning or its end. Masking an ordinary
//! word would spoil the text around it, and give that much of the secret away.

use super::spelling;

/// Shorter text occurs everywhere by chance.
const SHORTEST: usize = 4;
/// A shorter part counts only where it stands as a word of its own.
const UNMISTAKABLE: usize = 8;
/// How far into a secret a text that is its end may begin.
const MOST_LEFT_OFF: usize = 32;
/// Test accounts' passwords often begin with one of these, and apps' own text is full of them.
const EVERYDAY_WORDS: &str = "admin change demo example guest hello login open password pass \
    sample secure test user welcome wrong";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Anywhere,
    /// Where apps repeat what was typed, and where nothing is lost by masking too much.
    Log,
}

pub(super) struct Pattern {
    pub text: String,
    length: usize,
    /// How many of its first characters were on the screen before.
    public_length: usize,
    /// All of it was, as a word, as `password` often is.
    is_public: bool,
    /// The length of the everyday word that it begins with, as `admin123` does.
    word_length: Option<usize>,
    /// The byte offsets at which its ends begin.
    tails: Vec<usize>,
}

impl Pattern {
    pub fn new(text: &str, public: &str) -> Self {
        let offsets = || text.char_indices().skip(1).map(|(offset, _)| offset);
        let length = text.chars().count();
        let tails = offsets().take(length.saturating_sub(UNMISTAKABLE).min(MOST_LEFT_OFF));
        let begins_with =
            |word: &&str| text.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        let mut places = public.match_indices(text);
        Self {
            text: text.to_owned(),
            length,
            public_length: offsets().take_while(|end| public.contains(&text[..*end])).count(),
            is_public: places.any(|(start, _)| is_word(public, start, start + text.len())),
            word_length: EVERYDAY_WORDS.split(' ').find(begins_with).map(str::len),
            tails: tails.filter(|start| !public.contains(&text[*start..])).collect(),
        }
    }

    pub fn end_of_match(&self, text: &str, start: usize, place: Place) -> Option<usize> {
        if self.length < SHORTEST || (self.is_public && place == Place::Anywhere) {
            return None;
        }
        let ends = |wanted: &str| match spelling::may_begin(wanted, text, start) {
            true => spelling::ends(wanted, text, start),
            false => Vec::new(),
        };
        let counts =
            |(index, end): &(usize, usize)| self.counts(index + 1, text, start..*end, place);
        let beginning = ends(&self.text).into_iter().enumerate().rfind(counts).map(|(_, end)| end);
        let tails = self.tails.iter().filter_map(|offset| {
            let (tail, ends) = (&self.text[*offset..], ends(&self.text[*offset..]));
            ends.last().copied().filter(|_| ends.len() == tail.chars().count())
        });
        tails.chain(beginning).max()
    }

    /// Whether its first `length` characters, found at `span`, are to be masked there.
    fn counts(
        &self,
        length: usize,
        text: &str,
        span: std::ops::Range<usize>,
        place: Place,
    ) -> bool {
        let (before, found, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        if found.chars().nth(SHORTEST - 1).is_none() || is_part_of_a_number(before, found, after) {
            return false;
        }
        let is_cut = after.starts_with('…') || after.starts_with("...");
        let is_ordinary = self.word_length == Some(length) && place == Place::Anywhere && !is_cut;
        let is_telling = length >= UNMISTAKABLE || is_word(text, span.start, span.end);
        length == self.length
            || (length >= SHORTEST && length > self.public_length && is_telling && !is_ordinary)
    }
}

fn ends_with_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'\\', _] | [.., b'%', _, _] | [.., b'%', b'2', b'5', _, _])
}

fn is_word(text: &str, start: usize, end: usize) -> bool {
    let before = &text[..start];
    (ends_with_escape(before) || !before.ends_with(char::is_alphanumeric))
        && !text[end..].starts_with(char::is_alphanumeric)
}

/// A PIN turns up by chance in longer numbers, and in refs.
fn is_part_of_a_number(before: &str, found: &str, after: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let is_ref =
        before.strip_suffix('e').is_some_and(|it| it.is_empty() || it.ends_with([' ', '\n', '"']));
    let goes_on =
        after.starts_with(is_digit) || (before.ends_with(is_digit) && !ends_with_escape(before));
    found.len() < UNMISTAKABLE && found.chars().all(is_digit) && (is_ref || goes_on)
}
