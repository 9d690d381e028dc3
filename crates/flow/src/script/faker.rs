//! Made-up data under the names of Datafaker, which is Maestro's `faker`. Mail addresses use
//! reserved domains, so that no mail can reach anyone.

use std::sync::LazyLock;

use fake::Fake;
use fake::faker::{address, company, creditcard, internet, job, lorem, name, phone_number};
use regex::Regex;
use serde_json::Value;
use sim_model::limits::TYPED_CHARACTERS;

use crate::problem::{quoted, suggestion};

/// The error is what the script's exception says.
type Made<T = Value> = Result<T, String>;
type Generator = fn(&[String]) -> Made;

const COLOURS: [&str; 12] = [
    "black", "blue", "green", "indigo", "lime", "maroon", "olive", "orange", "pink", "red", "teal",
    "violet",
];

macro_rules! text {
    ($faker:expr) => {
        |_| Ok($faker.fake::<String>().into())
    };
}

/// By `provider.method`, or by the method alone for those of `faker` itself.
const GENERATORS: &[(&str, Generator)] = &[
    ("expression", |it| expression(first(it)?).map(Into::into)),
    ("numerify", |it| Ok(fill(first(it)?, "#").into())),
    ("letterify", |it| Ok(fill(first(it)?, "?").into())),
    ("bothify", |it| Ok(fill(first(it)?, "#?").into())),
    ("name.firstName", text!(name::en::FirstName())),
    ("name.lastName", text!(name::en::LastName())),
    ("name.fullName", text!(name::en::Name())),
    ("name.name", text!(name::en::Name())),
    ("name.prefix", text!(name::en::Title())),
    ("name.suffix", text!(name::en::Suffix())),
    ("name.title", text!(job::en::Title())),
    ("name.username", text!(internet::en::Username())),
    ("internet.emailAddress", email),
    ("internet.safeEmailAddress", email),
    ("internet.username", text!(internet::en::Username())),
    ("internet.password", password),
    ("internet.domainName", |_| Ok(domain().into())),
    ("internet.url", |_| Ok(format!("https://{}", domain()).into())),
    ("internet.ipV4Address", text!(internet::en::IPv4())),
    ("internet.ipV6Address", text!(internet::en::IPv6())),
    ("internet.macAddress", text!(internet::en::MACAddress())),
    ("internet.uuid", uuid),
    ("credentials.username", text!(internet::en::Username())),
    ("credentials.password", password),
    ("address.city", text!(address::en::CityName())),
    ("address.cityName", text!(address::en::CityName())),
    ("address.country", text!(address::en::CountryName())),
    ("address.countryCode", text!(address::en::CountryCode())),
    ("address.state", text!(address::en::StateName())),
    ("address.stateAbbr", text!(address::en::StateAbbr())),
    ("address.streetName", text!(address::en::StreetName())),
    ("address.buildingNumber", text!(address::en::BuildingNumber())),
    ("address.secondaryAddress", text!(address::en::SecondaryAddress())),
    ("address.streetAddress", |_| {
        expression("#{address.buildingNumber} #{address.streetName}").map(Into::into)
    }),
    ("address.fullAddress", |_| {
        let parts =
            "#{address.streetAddress}, #{address.city}, #{address.stateAbbr} #{address.zipCode}";
        expression(parts).map(Into::into)
    }),
    ("address.zipCode", |_| Ok(fill("#####", "#").into())),
    ("address.postcode", |_| Ok(fill("#####", "#").into())),
    ("address.timeZone", text!(address::en::TimeZone())),
    ("country.name", text!(address::en::CountryName())),
    ("phoneNumber.phoneNumber", text!(phone_number::en::PhoneNumber())),
    ("phoneNumber.cellPhone", text!(phone_number::en::CellNumber())),
    ("company.name", text!(company::en::CompanyName())),
    ("company.industry", text!(company::en::Industry())),
    ("company.profession", text!(company::en::Profession())),
    ("company.catchPhrase", text!(company::en::CatchPhrase())),
    ("job.title", text!(job::en::Title())),
    ("job.position", text!(job::en::Position())),
    ("finance.creditCard", text!(creditcard::en::CreditCardNumber())),
    ("color.name", |_| Ok(fastrand::choice(COLOURS).into())),
    ("color.hex", |_| Ok(format!("#{:06X}", fastrand::u32(..1 << 24)).into())),
    ("lorem.word", text!(lorem::en::Word())),
    ("lorem.words", |it| Ok(lorem::en::Words(exactly(it, 3)?).fake::<Vec<String>>().into())),
    ("lorem.sentence", |it| Ok(lorem::en::Sentence(exactly(it, 6)?).fake::<String>().into())),
    ("lorem.paragraph", |it| {
        Ok(lorem::en::Sentences(exactly(it, 3)?).fake::<Vec<String>>().join(" ").into())
    }),
    ("lorem.characters", |it| Ok(fill(&"?".repeat(length(it, 255, 255)?), "?").into())),
    ("text.text", |it| Ok(fill(&"?".repeat(length(it, 20, 80)?), "?").into())),
    ("number.digit", |_| Ok(fill("#", "#").into())),
    ("number.digits", |it| Ok(fill(&"#".repeat(count(it, 0, 1)?), "#").into())),
    ("number.randomDigit", |_| Ok(fastrand::u8(0..10).into())),
    ("number.randomDigitNotZero", |_| Ok(fastrand::u8(1..10).into())),
    ("number.randomNumber", |it| {
        // JavaScript's numbers hold no more digits exactly.
        let digits = count(it, 0, fastrand::usize(1..10))?.clamp(1, 15) as u32;
        Ok(fastrand::u64(10_u64.pow(digits - 1)..10_u64.pow(digits)).into())
    }),
    ("number.numberBetween", |it| {
        let (from, to) = (whole(it, 0)?, whole(it, 1)?);
        Ok(if from == to { from } else { fastrand::i64(from.min(to)..from.max(to)) }.into())
    }),
    ("bool.bool", |_| Ok(fastrand::bool().into())),
    ("options.option", |it| Ok(fastrand::choice(it).ok_or("it needs options")?.as_str().into())),
];

pub fn is_provider(name: &str) -> bool {
    GENERATORS.iter().any(|(path, _)| path.split_once('.').is_some_and(|it| it.0 == name))
}

/// An expression may spell `name.firstName` as `Name.first_name`.
pub fn generate(path: &str, arguments: &[String]) -> Made {
    let plain = path.replace('_', "");
    let Some((_, generator)) = GENERATORS.iter().find(|it| it.0.eq_ignore_ascii_case(&plain))
    else {
        let known: Vec<_> = GENERATORS.iter().map(|(path, _)| *path).collect();
        return Err(format!("`faker` has no {} here. {}", quoted(path), suggestion(path, &known)));
    };
    generator(arguments).map_err(|cause| format!("faker's {path}: {cause}"))
}

/// Fills each `#{provider.method 'argument','argument'}`.
fn expression(source: &str) -> Made<String> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"#\{([\w.]+)((?:[ ,]*'[^']*')*) *\}").expect("the pattern is valid")
    });
    let (mut text, mut done) = (String::new(), 0);
    for call in CALL.captures_iter(source) {
        let arguments: Vec<_> = call[2].split('\'').skip(1).step_by(2).map(Into::into).collect();
        let value = generate(&call[1], &arguments)?;
        text.push_str(&source[done..call.get_match().start()]);
        text.push_str(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        done = call.get_match().end();
        if text.len() > sim_model::limits::FLOW_FILE_BYTES {
            return Err("the text is too long".into());
        }
    }
    Ok(text + &source[done..])
}

/// Of `marks`, a `#` becomes a digit and a `?` a letter.
fn fill(pattern: &str, marks: &str) -> String {
    let filled = pattern.chars().map(|character| match character {
        '#' if marks.contains('#') => fastrand::digit(10),
        '?' if marks.contains('?') => fastrand::lowercase(),
        other => other,
    });
    filled.collect()
}

fn email(arguments: &[String]) -> Made {
    let user = arguments.first().cloned().unwrap_or_else(|| {
        // The digits keep two runs from signing up as the same person.
        let name: String = name::en::FirstName().fake();
        name.to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "") + &fill(".######", "#")
    });
    Ok(format!("{user}@example.com").into())
}

fn domain() -> String {
    format!("{}.example.com", lorem::en::Word().fake::<String>())
}

/// Takes the least and the greatest length, then whether to have capitals, symbols and digits.
fn password(arguments: &[String]) -> Made {
    let wants = |index: usize, default| arguments.get(index).map_or(default, |it| it == "true");
    let kinds = [
        (wants(2, false), fastrand::uppercase()),
        (wants(3, false), fastrand::choice(['!', '@', '$', '%', '&', '*']).unwrap_or('!')),
        (wants(4, true), fastrand::digit(10)),
    ];
    let required = kinds.into_iter().filter_map(|(is_wanted, it)| is_wanted.then_some(it));
    let all = required.chain(std::iter::repeat_with(fastrand::lowercase));
    let mut characters: Vec<_> = all.take(length(arguments, 8, 16)?).collect();
    fastrand::shuffle(&mut characters);
    Ok(String::from_iter(characters).into())
}

fn uuid(_: &[String]) -> Made {
    let digits = "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".chars();
    Ok(String::from_iter(digits.map(|it| if it == 'x' { fastrand::digit(16) } else { it })).into())
}

fn first(arguments: &[String]) -> Made<&str> {
    Ok(arguments.first().ok_or("it needs a text")?)
}

fn whole(arguments: &[String], index: usize) -> Made<i64> {
    let number = arguments.get(index).and_then(|text| text.trim().parse().ok());
    number.ok_or_else(|| format!("argument {} must be a whole number", index + 1))
}

fn count(arguments: &[String], index: usize, default: usize) -> Made<usize> {
    if index >= arguments.len() {
        return Ok(default);
    }
    let count = usize::try_from(whole(arguments, index)?).ok().filter(|it| *it <= TYPED_CHARACTERS);
    count.ok_or_else(|| format!("a count must be from 0 to {TYPED_CHARACTERS}"))
}

fn exactly(arguments: &[String], default: usize) -> Made<std::ops::Range<usize>> {
    count(arguments, 0, default).map(|count| count..count + 1)
}

/// One argument is the length, and two are its bounds.
fn length(arguments: &[String], least: usize, most: usize) -> Made<usize> {
    let least = count(arguments, 0, least)?;
    let most = count(arguments, 1, if arguments.is_empty() { most } else { least })?;
    Ok(fastrand::usize(least..=most.max(least)))
}
