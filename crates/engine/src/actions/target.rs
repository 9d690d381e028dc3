//! The arguments with which actions name an element or a place.

use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Error, Ratio, Result, Target};

use crate::{Absence, Hit, Policy, Step};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Naming {
    /// From a snapshot
    #[serde(rename = "ref")]
    reference: Option<String>,
    label: Option<String>,
    /// Test id
    id: Option<String>,
    /// Other text in the same row or card
    near: Option<String>,
}

impl Naming {
    pub fn optional(&self) -> Result<Option<Target>> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let refuse = |cause| Err(Error::invalid(cause, "Give just one of ref, label and id."));
        let target = match (given(&self.reference), given(&self.label), given(&self.id)) {
            (None, None, None) if given(&self.near).is_none() => return Ok(None),
            (None, None, None) => {
                return refuse("`near` names the row, but nothing names the element");
            }
            (Some(reference), None, None) => Target::Ref(reference.parse()?),
            (None, Some(label), None) => Target::label(label),
            (None, None, Some(id)) => Target::Id(id),
            _ => return refuse("the element is named in several ways"),
        };
        Ok(Some(target.near(self.near.clone())))
    }

    pub fn absence(&self, is_of_value: bool) -> Absence {
        let [id, label, near] = [&self.id, &self.label, &self.near].map(Clone::clone);
        Absence { id, label, near, is_of_value }
    }

    pub fn required(&self) -> Result<Target> {
        self.optional()?
            .ok_or_else(|| Error::invalid("no element is named", "Give one of ref, label and id."))
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Placing {
    #[serde(flatten)]
    naming: Naming,
    #[schemars(range(min = 0, max = 1))]
    x: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    y: Option<f64>,
}

pub(super) enum Place {
    Element(Target),
    Point(Ratio),
}

impl Placing {
    pub fn optional(&self) -> Result<Option<Place>> {
        match (self.naming.optional()?, self.x, self.y) {
            (None, None, None) => Ok(None),
            (Some(target), None, None) => Ok(Some(Place::Element(target))),
            (None, Some(x), Some(y)) => Ok(Some(Place::Point(Ratio::new(x, y)?))),
            _ => Err(no_place()),
        }
    }

    pub fn required(&self) -> Result<Place> {
        self.optional()?.ok_or_else(no_place)
    }
}

impl Place {
    pub async fn reach(&self, step: &mut Step<'_>) -> Result<(Ratio, Option<Hit>)> {
        match self {
            Self::Point(at) => Ok((*at, None)),
            Self::Element(target) => {
                step.check_ref(target)?;
                step.reach(target, Policy::for_agent()).await.map(|aim| (aim.at, Some(aim.hit)))
            }
        }
    }
}

fn no_place() -> Error {
    Error::invalid(
        "the arguments do not name one place",
        "Give either one of ref, label and id, or both x and y.",
    )
}

/// The value of an argument that only some forms of an action need.
pub(super) fn needed<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| {
        Error::invalid(
            format!("`{name}` is missing"),
            format!("This form of the action needs `{name}`."),
        )
    })
}
