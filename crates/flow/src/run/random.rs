//! Made-up text. Addresses use a reserved domain, so that no mail can reach anyone.

use sim_model::{Error, Result, limits};

use crate::flow::Random;
use crate::script::Scope;

const GIVEN_NAMES: &str =
    "Ada,Amir,Bea,Chen,Dara,Emil,Farah,Hugo,Ines,Jonas,Kim,Lena,Mateo,Noor,Omar,Priya";
const FAMILY_NAMES: &str =
    "Abbott,Berg,Costa,Diaz,Evans,Fischer,Garcia,Haddad,Ito,Jensen,Khan,Lopez,Novak";
const CITIES: &str =
    "Accra,Bergen,Cusco,Dublin,Hanoi,Kyoto,Lisbon,Lyon,Nairobi,Oslo,Perth,Quito,Turin";
const COUNTRIES: &str =
    "Brazil,Canada,Chile,Egypt,France,Ghana,India,Japan,Kenya,Norway,Peru,Spain";
const COLOURS: &str = "amber,black,blue,green,indigo,lime,maroon,olive,orange,pink,red,teal,violet";

pub async fn text(kind: &Random, scope: &Scope) -> Result<String> {
    let pick = |list: &'static str| {
        fastrand::choice(list.split(',').collect::<Vec<_>>()).unwrap_or_default()
    };
    Ok(match kind {
        Random::Text(length) => characters(scope.value(length).await?, |_| fastrand::lowercase())?,
        Random::Number(length) => characters(scope.value(length).await?, |index| {
            fastrand::char(if index == 0 { '1'..='9' } else { '0'..='9' })
        })?,
        Random::Email => format!("{}@example.com", characters(10, |_| fastrand::lowercase())?),
        Random::PersonName => format!("{} {}", pick(GIVEN_NAMES), pick(FAMILY_NAMES)),
        Random::CityName => pick(CITIES).into(),
        Random::CountryName => pick(COUNTRIES).into(),
        Random::ColorName => pick(COLOURS).into(),
    })
}

fn characters(length: u32, at: impl Fn(u32) -> char) -> Result<String> {
    if length as usize > limits::TYPED_CHARACTERS {
        let message = format!("`length` is above {}", limits::TYPED_CHARACTERS);
        return Err(Error::invalid(message, "Give a smaller one."));
    }
    Ok((0..length).map(at).collect())
}
