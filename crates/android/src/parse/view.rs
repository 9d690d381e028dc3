//! One Android view as an element of the common model.

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;
use sim_model::{Checked, Element, Rect, Role};

use super::window::bounds;

/// Every window has these, and an id would make them look like the app's own.
const FRAMEWORK_IDS: [&str; 4] =
    ["content", "action_bar_root", "navigationBarBackground", "statusBarBackground"];

#[derive(Default)]
pub(super) struct View {
    class: String,
    text: Option<String>,
    description: Option<String>,
    hint: Option<String>,
    /// Android 14 and older write no `hint`, not even an empty one.
    states_hint: bool,
    resource: Option<String>,
    pub package: Option<String>,
    bounds: Rect,
    checkable: bool,
    checked: bool,
    clickable: bool,
    disabled: bool,
    focused: bool,
    password: bool,
    scrollable: bool,
    selected: bool,
}

impl View {
    pub fn read(tag: &BytesStart) -> quick_xml::Result<Self> {
        let mut view = Self::default();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            // Half an emoji in one label must not cost the whole screen.
            let value = attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .unwrap_or_else(|_| String::from_utf8_lossy(&attribute.value));
            let text = || (!value.is_empty()).then(|| value.to_string());
            let is_true = value == "true";
            match attribute.key.as_ref() {
                b"class" => view.class = value.rsplit('.').next().unwrap_or_default().to_owned(),
                b"text" => view.text = text(),
                b"content-desc" => view.description = text(),
                b"hint" => (view.hint, view.states_hint) = (text(), true),
                b"resource-id" => view.resource = text(),
                b"package" => view.package = text(),
                b"bounds" => view.bounds = bounds(&value).unwrap_or_default(),
                b"checkable" => view.checkable = is_true,
                b"checked" => view.checked = is_true,
                b"clickable" | b"long-clickable" => view.clickable |= is_true,
                b"enabled" => view.disabled = !is_true,
                b"focused" => view.focused = is_true,
                b"password" => view.password = is_true,
                b"scrollable" => view.scrollable = is_true,
                b"selected" => view.selected = is_true,
                _ => {}
            }
        }
        Ok(view)
    }

    pub fn into_element(self, pixels_per_point: f64) -> Element {
        let mut element = Element {
            id: self.test_id(),
            full_id: self.resource.clone().filter(|resource| resource.contains(":id/")),
            enabled: !self.disabled,
            focused: Some(self.focused),
            selected: self.selected.then_some(true),
            checked: self.checkable.then_some(self.checked.into()),
            secure: self.password,
            clickable: self.clickable,
            scrollable: self.scrollable,
            ..Element::new(self.role(), in_points(self.bounds, pixels_per_point))
        };
        if element.is_text_input() {
            // An empty field reports its hint as its text.
            let hint = match self.password && !self.states_hint {
                true => self.text.clone().filter(|text| !is_masked(text)),
                false => self.hint,
            };
            let content = self.text.filter(|text| Some(text) != hint.as_ref());
            let bullets = |text: String| "•".repeat(text.chars().count());
            element.value = if self.password { content.map(bullets) } else { content };
            element.label = self.description.or_else(|| hint.clone());
            element.placeholder = hint;
        } else {
            element.label = self.description.or_else(|| self.text.clone());
            element.value = match element.checked {
                Some(checked) => Some(u8::from(checked == Checked::On).to_string()),
                None => self.text.filter(|text| Some(text) != element.label.as_ref()),
            };
        }
        element
    }

    /// React Native's test ids are bare; a native view's come as `package:id/name`.
    fn test_id(&self) -> Option<String> {
        let resource = self.resource.as_deref()?;
        match resource.split_once(":id/") {
            Some((_, name)) if FRAMEWORK_IDS.contains(&name) => None,
            Some((_, name)) => Some(name.to_owned()),
            None => Some(resource.to_owned()),
        }
    }

    fn role(&self) -> Role {
        let is = |endings: &[&str]| endings.iter().any(|ending| self.class.ends_with(ending));
        if self.password || is(&["EditText", "AutoCompleteTextView"]) {
            Role::TextField
        } else if is(&["$Tab"]) {
            Role::Tab
        } else if is(&["RadioButton"]) {
            Role::Radio
        } else if is(&["Switch", "SwitchCompat"]) {
            Role::Switch
        } else if self.checkable || is(&["CheckBox", "ToggleButton"]) {
            Role::CheckBox
        } else if is(&["Button"]) {
            Role::Button
        } else if is(&["SeekBar", "RatingBar"]) {
            Role::Slider
        } else if is(&["Spinner"]) {
            Role::Select
        } else if is(&["ProgressBar"]) {
            Role::Progress
        } else if self.scrollable || is(&["ScrollView", "RecyclerView", "ListView", "GridView"]) {
            Role::ScrollArea
        } else if self.clickable {
            Role::Pressable
        } else if is(&["ImageView", "Image"]) {
            Role::Image
        } else if self.text.is_some() || is(&["TextView"]) {
            Role::Text
        } else {
            Role::Group
        }
    }
}

/// A password reads as it is drawn: masked, but for the character that was just typed.
fn is_masked(text: &str) -> bool {
    text.chars().filter(|character| !"•●∙·*".contains(*character)).count() <= 1
}

pub(super) fn in_points(pixels: Rect, pixels_per_point: f64) -> Rect {
    let scale = |length: f64| length / pixels_per_point;
    Rect::new(scale(pixels.x), scale(pixels.y), scale(pixels.width), scale(pixels.height))
}
