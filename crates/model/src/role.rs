//! What kind of thing an element is, in one vocabulary for every back end.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Application,
    #[default]
    Group,
    Dialog,
    ScrollArea,
    ScrollBar,
    /// A tab bar or a toolbar.
    Bar,
    Keyboard,
    Key,
    Text,
    Heading,
    Image,
    Map,
    Progress,
    /// Takes taps, and says no more of itself.
    Pressable,
    Button,
    Link,
    Cell,
    MenuItem,
    /// Shows one choice of a list that it opens.
    Select,
    ComboBox,
    CheckBox,
    Switch,
    Radio,
    Tab,
    Slider,
    Stepper,
    TextField,
    TextArea,
    SearchField,
}

impl Role {
    /// The role for a type and subrole of `describe-ui`. An unknown type is a group.
    pub fn of_ios_type(name: &str, subrole: Option<&str>) -> Self {
        match (name, subrole) {
            (_, Some("AXSearchField")) | ("SearchField", _) => Self::SearchField,
            (_, Some("AXSwitch")) | ("Switch" | "Toggle", _) => Self::Switch,
            (_, Some("AXTabButton")) | ("Tab", _) => Self::Tab,
            ("Application", _) => Self::Application,
            ("Alert" | "Sheet" | "Dialog", _) => Self::Dialog,
            ("ScrollArea" | "Table" | "List" | "CollectionView", _) => Self::ScrollArea,
            ("ScrollBar", _) => Self::ScrollBar,
            ("TabBar" | "Toolbar", _) => Self::Bar,
            ("Keyboard", _) => Self::Keyboard,
            ("Key", _) => Self::Key,
            ("StaticText", _) => Self::Text,
            ("Heading", _) => Self::Heading,
            ("Image", _) => Self::Image,
            ("Map", _) => Self::Map,
            ("ProgressIndicator" | "ActivityIndicator" | "BusyIndicator", _) => Self::Progress,
            ("GenericElement", _) => Self::Pressable,
            ("Button" | "MenuButton", _) => Self::Button,
            ("Link", _) => Self::Link,
            ("Cell", _) => Self::Cell,
            ("MenuItem", _) => Self::MenuItem,
            ("PopUpButton", _) => Self::Select,
            ("ComboBox", _) => Self::ComboBox,
            ("CheckBox", _) => Self::CheckBox,
            ("RadioButton", _) => Self::Radio,
            ("Slider", _) => Self::Slider,
            ("Incrementor", _) => Self::Stepper,
            ("TextField" | "SecureTextField", _) => Self::TextField,
            ("TextArea" | "TextView", _) => Self::TextArea,
            _ => Self::Group,
        }
    }

    /// Its type in `describe-ui`, and its word in snapshots.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Application => ("Application", "application"),
            Self::Group => ("Group", "group"),
            Self::Dialog => ("Dialog", "dialog"),
            Self::ScrollArea => ("ScrollArea", "scroll"),
            Self::ScrollBar => ("ScrollBar", "scrollbar"),
            Self::Bar => ("Toolbar", "toolbar"),
            Self::Keyboard => ("Keyboard", "keyboard"),
            Self::Key => ("Key", "key"),
            Self::Text => ("StaticText", "text"),
            Self::Heading => ("Heading", "heading"),
            Self::Image => ("Image", "image"),
            Self::Map => ("Map", "map"),
            Self::Progress => ("ProgressIndicator", "progress"),
            Self::Pressable => ("GenericElement", "item"),
            Self::Button => ("Button", "button"),
            Self::Link => ("Link", "link"),
            Self::Cell => ("Cell", "cell"),
            Self::MenuItem => ("MenuItem", "menuitem"),
            Self::Select => ("PopUpButton", "popupbutton"),
            Self::ComboBox => ("ComboBox", "combobox"),
            Self::CheckBox => ("CheckBox", "checkbox"),
            Self::Switch => ("CheckBox", "switch"),
            Self::Radio => ("RadioButton", "radio"),
            Self::Tab => ("RadioButton", "tab"),
            Self::Slider => ("Slider", "slider"),
            Self::Stepper => ("Incrementor", "incrementor"),
            Self::TextField => ("TextField", "textfield"),
            Self::TextArea => ("TextArea", "textfield"),
            Self::SearchField => ("SearchField", "textfield"),
        }
    }

    pub fn ios_type(self) -> &'static str {
        self.names().0
    }

    /// What tells it from the other role of the same [`Self::ios_type`].
    pub fn ios_subrole(self) -> Option<&'static str> {
        match self {
            Self::Switch => Some("AXSwitch"),
            Self::Tab => Some("AXTabButton"),
            _ => None,
        }
    }

    pub fn word(self) -> &'static str {
        self.names().1
    }

    pub fn is_text_input(self) -> bool {
        matches!(self, Self::TextField | Self::TextArea | Self::SearchField)
    }

    pub fn is_toggle(self) -> bool {
        matches!(self, Self::CheckBox | Self::Switch | Self::Radio)
    }

    /// Whether a user can act on it.
    pub fn is_control(self) -> bool {
        let is_pressed =
            matches!(self, Self::Pressable | Self::Button | Self::Link | Self::Cell | Self::Tab);
        let is_chosen = matches!(
            self,
            Self::MenuItem | Self::Select | Self::ComboBox | Self::Slider | Self::Stepper
        );
        is_pressed || is_chosen || self.is_toggle() || self.is_text_input()
    }
}
