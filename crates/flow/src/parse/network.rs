//! The keys of the commands that stub requests and check them.

use std::time::Duration;

use sim_engine::UrlPattern;

use super::fields::{self, Fields};
use crate::flow::{Command, RequestAssertion, RequestFields, RequestStub};
use crate::problem::{Mistake, Parsed};
use crate::template::{Dynamic, JsonTemplate, Template};
use crate::yaml::{Node, Value};

pub const REQUEST_KEYS: &[&str] = &["url", "method", "status", "body", "times"];

pub fn stub(f: &Fields) -> Parsed<Command> {
    let (fields, delay) = (request(f)?, f.dynamic_or("delay", Duration::ZERO)?);
    if fields.status.is_none() && fields.body.is_none() && delay == Dynamic::Fixed(Duration::ZERO) {
        return Err(f.needs("`status`, `body` or `delay`"));
    }
    if fields.times == Some(Dynamic::Fixed(0)) {
        return Err(Mistake::new(f.at, "a stub's `times` cannot be 0", "Give 1 or more."));
    }
    Ok(Command::StubRequest(Box::new(RequestStub { fields, delay })))
}

pub fn assertion(f: &Fields) -> Parsed<Command> {
    Ok(Command::AssertRequest(Box::new(RequestAssertion {
        fields: request(f)?,
        headers: f.pairs("headers", fields::template)?,
        timeout: f.dynamic("timeout")?,
    })))
}

pub fn url(f: &Fields) -> Parsed<Option<Template>> {
    let Some(node) = f.node("url") else { return Ok(None) };
    let url = fields::template("url", node)?;
    match url.constant().map(UrlPattern::new) {
        Some(Err(error)) => Err(Mistake::new(node.at, error.message, error.next_step)),
        _ => Ok(Some(url)),
    }
}

fn request(f: &Fields) -> Parsed<RequestFields> {
    Ok(RequestFields {
        url: url(f)?.ok_or_else(|| f.needs("`url`"))?,
        method: f.template("method")?,
        status: f.dynamic("status")?,
        body: f.node("body").map(json).transpose()?,
        times: f.dynamic("times")?,
    })
}

/// A bare number, `true` or `false` keeps its type. `007` is no JSON number, and stays text.
fn json(node: &Node) -> Parsed<JsonTemplate> {
    Ok(match &node.value {
        Value::Null => JsonTemplate::Fixed(serde_json::Value::Null),
        Value::Text(text) => match serde_json::from_str(text) {
            Ok(value) if !node.is_quoted => JsonTemplate::Fixed(value),
            _ => JsonTemplate::Text(fields::template("body", node)?),
        },
        Value::List(items) => JsonTemplate::List(items.iter().map(json).collect::<Parsed<_>>()?),
        Value::Map(entries) => {
            let pairs = entries.iter().map(|it| Ok((it.key.to_string(), json(&it.node)?)));
            JsonTemplate::Map(pairs.collect::<Parsed<_>>()?)
        }
    })
}
