//! Reads selectors and conditions.

use std::time::Duration;

use super::fields::{Fields, literal};
use crate::flow::Condition;
use crate::problem::{Mistake, Parsed};
use crate::selector::{Pattern, Relation, Selector, Traits};
use crate::template::Template;
use crate::yaml::Node;

pub const SELECTOR_KEYS: &[&str] = &[
    "text",
    "id",
    "css",
    "index",
    "enabled",
    "selected",
    "checked",
    "focused",
    "width",
    "height",
    "tolerance",
    "traits",
    "below",
    "above",
    "leftOf",
    "rightOf",
    "near",
    "childOf",
    "containsChild",
    "containsDescendants",
];

impl Fields<'_> {
    /// The selector that this map's own keys spell, if it has any.
    pub fn own_selector(&self) -> Parsed<Option<Selector>> {
        // Any selector may carry these, and a bad value is a mistake even where it has no effect.
        self.flag("retryTapIfNoChange")?;
        self.flag("waitUntilVisible")?;
        self.fixed::<Duration>("waitToSettleTimeoutMs")?;
        if SELECTOR_KEYS.iter().all(|key| self.node(key).is_none()) {
            return Ok(None);
        }
        let mut relations = Vec::new();
        for relation in Relation::ALL {
            let Some(node) = self.node(relation.key()) else { continue };
            let others = match relation {
                Relation::ContainsDescendants => node.items(),
                _ => std::slice::from_ref(node),
            };
            for other in others {
                relations.push((relation, selector(relation.key(), other)?));
            }
        }
        let at = self.node("traits").map_or(self.at, |node| node.at);
        let shapes = self.texts("traits")?.join(" ");
        let shapes = shapes.split_whitespace().map(|name| literal("traits", name, at));
        let traits = Traits {
            enabled: self.fixed("enabled")?,
            selected: self.fixed("selected")?,
            checked: self.fixed("checked")?,
            focused: self.fixed("focused")?,
            width: self.fixed("width")?,
            height: self.fixed("height")?,
            tolerance: self.fixed("tolerance")?.unwrap_or(0.0),
            shapes: shapes.collect::<Parsed<_>>()?,
        };
        Ok(Some(Selector {
            text: self.pattern("text")?,
            id: self.pattern("id")?,
            css: self.template("css")?,
            index: self.dynamic("index")?,
            optional: self.flag("optional")?,
            traits,
            relations,
        }))
    }

    /// One that holds an expression can be checked only when it is used.
    fn pattern(&self, key: &str) -> Parsed<Option<Template>> {
        let template = self.template(key)?;
        if let Some((source, node)) =
            template.as_ref().and_then(Template::constant).zip(self.node(key))
        {
            Pattern::check(source)
                .map_err(|error| Mistake::new(node.at, error.message, error.next_step))?;
        }
        Ok(template)
    }

    pub fn required_selector(&self) -> Parsed<Selector> {
        self.own_selector()?.ok_or_else(|| {
            Mistake::new(
                self.at,
                format!("`{}` does not say which element", self.owner),
                "Give its text (quoted, if it starts with `#`), or an indented `id:`.",
            )
        })
    }

    pub fn selector(&self, key: &str) -> Parsed<Option<Selector>> {
        self.node(key).map(|node| selector(key, node)).transpose()
    }

    /// The condition that this map's own keys spell.
    pub fn own_condition(&self) -> Parsed<Condition> {
        Ok(Condition {
            platform: self.fixed("platform")?,
            truth: self.template("true")?,
            visible: self.selector("visible")?.map(Box::new),
            not_visible: self.selector("notVisible")?.map(Box::new),
        })
    }

    /// Without the key, a condition that always holds.
    pub fn condition(&self, key: &str) -> Parsed<Condition> {
        const KEYS: &[&str] = &["platform", "true", "visible", "notVisible"];
        let Some(node) = self.node(key) else { return Ok(Condition::default()) };
        let fields = Fields::new(key, node, None, &[KEYS, super::COMMON_KEYS])?;
        if KEYS.iter().all(|key| fields.node(key).is_none()) {
            return Err(fields.needs("`platform`, `true`, `visible` or `notVisible`"));
        }
        fields.own_condition()
    }
}

fn selector(owner: &str, node: &Node) -> Parsed<Selector> {
    selector_fields(owner, node, &[])?.required_selector()
}

pub fn selector_fields<'a>(owner: &'a str, node: &'a Node, more: &[&str]) -> Parsed<Fields<'a>> {
    // Maestro has one map for every selector, so real flows carry a tap's options on any of them.
    let valid = [SELECTOR_KEYS, super::COMMON_KEYS, super::commands::TAP_TUNING_KEYS, more];
    Fields::new(owner, node, Some("text"), &valid)
}
