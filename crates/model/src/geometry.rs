//! Ratios, points and pixels are different types. All have their origin at the top left.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result};

/// A position as fractions of the screen, each within 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(try_from = "Point")]
pub struct Ratio {
    x: f64,
    y: f64,
}

impl Ratio {
    pub const CENTRE: Self = Self { x: 0.5, y: 0.5 };

    pub fn new(x: f64, y: f64) -> Result<Self> {
        if (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) {
            return Ok(Self { x, y });
        }
        Err(Error::invalid(
            format!("({x}, {y}) is outside the screen"),
            "Give x and y as ratios from 0 to 1, measured from the top left.",
        ))
    }

    pub fn clamped(x: f64, y: f64) -> Self {
        let clamp = |value: f64| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
        Self { x: clamp(x), y: clamp(y) }
    }

    pub fn x(self) -> f64 {
        self.x
    }

    pub fn y(self) -> f64 {
        self.y
    }

    /// The position `progress` of the way from here to `other`.
    pub fn towards(self, other: Self, progress: f64) -> Self {
        Self::clamped(
            self.x + (other.x - self.x) * progress,
            self.y + (other.y - self.y) * progress,
        )
    }
}

impl TryFrom<Point> for Ratio {
    type Error = Error;

    fn try_from(pair: Point) -> Result<Self> {
        Self::new(pair.x, pair.y)
    }
}

/// A position in points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A size in points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub fn swapped(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
pub struct PixelSize {
    pub width: u32,
    pub height: u32,
}

impl PixelSize {
    pub fn swapped(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    /// Never smaller than one pixel each way.
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |side: u32| ((f64::from(side) * factor).round() as u32).max(1);
        Self { width: scale(self.width), height: scale(self.height) }
    }
}

/// A rectangle in points. It may be empty, or lie outside the screen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn from_edges(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self::new(left, top, right - left, bottom - top)
    }

    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn is_empty(&self) -> bool {
        !(self.width > 0.0 && self.height > 0.0)
    }

    pub fn area(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.width * self.height }
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let shared = Self::from_edges(
            self.x.max(other.x),
            self.y.max(other.y),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        (!shared.is_empty()).then_some(shared)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// Whether no edge is further than `tolerance` from its counterpart.
    pub fn is_near(&self, other: &Self, tolerance: f64) -> bool {
        let edges = |rect: &Self| [rect.x, rect.y, rect.right(), rect.bottom()];
        edges(self).into_iter().zip(edges(other)).all(|(a, b)| (a - b).abs() <= tolerance)
    }
}

/// A rectangle as fractions of the screen. Unlike a [`Ratio`], it may reach past the edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct RatioRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}
