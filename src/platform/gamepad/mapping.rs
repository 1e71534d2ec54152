//! Which of a pad's raw controls is which, as one line in the format of SDL's controller database.

use std::fmt;
use std::str::FromStr;

use super::raw::{PadGuid, RawControl, RawPad};
use super::state::{PadButton, PadState};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadControl {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
    Button(PadButton),
}

impl PadControl {
    /// With SDL's name for each, and ours.
    pub const ALL: [(Self, &str, &str); 20] = [
        (Self::LeftX, "leftx", "Left stick, across"),
        (Self::LeftY, "lefty", "Left stick, along"),
        (Self::RightX, "rightx", "Right stick, across"),
        (Self::RightY, "righty", "Right stick, along"),
        (Self::LeftTrigger, "lefttrigger", "Left trigger"),
        (Self::RightTrigger, "righttrigger", "Right trigger"),
        (Self::Button(PadButton::LeftShoulder), "leftshoulder", "Left shoulder"),
        (Self::Button(PadButton::RightShoulder), "rightshoulder", "Right shoulder"),
        (Self::Button(PadButton::LeftStick), "leftstick", "Left stick, pressed"),
        (Self::Button(PadButton::RightStick), "rightstick", "Right stick, pressed"),
        (Self::Button(PadButton::South), "a", "South"),
        (Self::Button(PadButton::East), "b", "East"),
        (Self::Button(PadButton::West), "x", "West"),
        (Self::Button(PadButton::North), "y", "North"),
        (Self::Button(PadButton::Up), "dpup", "D-pad up"),
        (Self::Button(PadButton::Down), "dpdown", "D-pad down"),
        (Self::Button(PadButton::Left), "dpleft", "D-pad left"),
        (Self::Button(PadButton::Right), "dpright", "D-pad right"),
        (Self::Button(PadButton::Select), "back", "Select"),
        (Self::Button(PadButton::Start), "start", "Start"),
    ];

    pub fn is_stick(self) -> bool {
        matches!(self, Self::LeftX | Self::LeftY | Self::RightX | Self::RightY)
    }

    /// From 0 to 1, or for a stick from −1 to 1, right and down.
    pub fn value_in(self, state: &PadState) -> f32 {
        match self {
            Self::LeftX => state.left.x,
            Self::LeftY => -state.left.y,
            Self::RightX => state.right.x,
            Self::RightY => -state.right.y,
            Self::LeftTrigger => state.left_trigger,
            Self::RightTrigger => state.right_trigger,
            Self::Button(button) => state.buttons.has(button).into(),
        }
    }

    fn add_to(self, state: &mut PadState, value: f32) {
        let add = |sum: &mut f32, value: f32| *sum = (*sum + value).clamp(-1.0, 1.0);
        match self {
            Self::LeftX => add(&mut state.left.x, value),
            Self::LeftY => add(&mut state.left.y, -value),
            Self::RightX => add(&mut state.right.x, value),
            Self::RightY => add(&mut state.right.y, -value),
            Self::LeftTrigger => add(&mut state.left_trigger, value),
            Self::RightTrigger => add(&mut state.right_trigger, value),
            Self::Button(button) => state.buttons.set(button, state.buttons.has(button) || value > 0.5),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisPart {
    Whole,
    Positive,
    Negative,
}

/// One `name:source` of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PadWire {
    pub to: PadControl,
    pub to_part: AxisPart,
    pub from: RawControl,
    pub from_part: AxisPart,
    pub is_inverted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PadMapping {
    pub guid: PadGuid,
    pub name: String,
    pub wires: Vec<PadWire>,
    /// `None` is any.
    pub platform: Option<String>,
}

impl AxisPart {
    fn split(text: &str) -> (Self, &str) {
        let signed = |part: Self| text.strip_prefix(part.sign()).map(|rest| (part, rest));
        signed(Self::Positive).or(signed(Self::Negative)).unwrap_or((Self::Whole, text))
    }

    fn sign(self) -> &'static str {
        ["", "+", "-"][self as usize]
    }
}

impl PadWire {
    pub fn new(to: PadControl, from: RawControl) -> Self {
        Self { to, to_part: AxisPart::Whole, from, from_part: AxisPart::Whole, is_inverted: false }
    }

    /// As a line has it, such as `b3` or `-a1`.
    pub fn source(&self) -> String {
        format!("{}{}{}", self.from_part.sign(), self.from, if self.is_inverted { "~" } else { "" })
    }

    fn read(to: PadControl, to_part: AxisPart, source: &str) -> Option<Self> {
        let (from_part, rest) = AxisPart::split(source);
        let (kind, numbers) = rest.trim_end_matches('~').split_at_checked(1)?;
        let from = match (kind, numbers.split_once('.')) {
            ("a", None) => RawControl::Axis(numbers.parse().ok()?),
            ("b", None) => RawControl::Button(numbers.parse().ok()?),
            ("h", Some((hat, way))) => RawControl::Hat(hat.parse().ok()?, way.parse().ok()?),
            _ => return None,
        };
        Some(Self { to, to_part, from, from_part, is_inverted: rest.ends_with('~') })
    }

    fn value(&self, raw: f32) -> f32 {
        let is_axis = matches!(self.from, RawControl::Axis(_));
        let share = match self.from_part {
            AxisPart::Whole if is_axis => (raw + 1.0) / 2.0,
            AxisPart::Negative => (-raw).max(0.0),
            AxisPart::Whole | AxisPart::Positive => raw.max(0.0),
        };
        let share = if self.is_inverted { 1.0 - share } else { share };
        match self.to_part {
            AxisPart::Whole if self.to.is_stick() && is_axis => share * 2.0 - 1.0,
            AxisPart::Negative if self.to.is_stick() => -share,
            _ => share,
        }
    }
}

impl PadMapping {
    /// A control that the pad lacks stays at rest.
    pub fn apply(&self, raw: &RawPad) -> PadState {
        let mut state = PadState::default();
        for (wire, value) in self.wires.iter().filter_map(|wire| Some((wire, *raw.get(&wire.from)?))) {
            wire.to.add_to(&mut state, wire.value(value));
        }
        state
    }

    pub fn fits(&self, raw: &RawPad) -> bool {
        self.wires.iter().all(|wire| raw.contains_key(&wire.from))
    }
}

/// Controls that the game has no use for, such as paddles, are passed over.
impl FromStr for PadMapping {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let mut fields = line.split(',').map(str::trim).filter(|field| !field.is_empty());
        let guid = fields.next().unwrap_or_default().parse()?;
        let mut mapping = Self { guid, name: fields.next().unwrap_or_default().to_owned(), ..Self::default() };
        for field in fields {
            let (key, source) = field.split_once(':').ok_or_else(|| format!("`{field}` is not `control:source`"))?;
            let ((to_part, key), source) = (AxisPart::split(key.trim()), source.trim());
            if key == "platform" {
                mapping.platform = Some(source.to_owned());
            } else if let Some((to, ..)) = PadControl::ALL.iter().find(|known| known.1 == key && !source.is_empty()) {
                let wire = PadWire::read(*to, to_part, source);
                mapping.wires.push(wire.ok_or_else(|| format!("`{field}` names no source such as b0, a1 or h0.4"))?);
            }
        }
        // A few of the database's lines put a trigger on a stick's axis, where it would be half pulled at rest.
        let sticks: Vec<_> = mapping.wires.iter().filter(|wire| wire.to.is_stick()).map(PadWire::source).collect();
        mapping
            .wires
            .retain(|wire| wire.to.is_stick() || !wire.source().starts_with('a') || !sticks.contains(&wire.source()));
        if mapping.wires.is_empty() { Err("it maps no control".to_owned()) } else { Ok(mapping) }
    }
}

impl fmt::Display for PadMapping {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.name.replace(|letter: char| letter == ',' || letter.is_control(), " ");
        write!(out, "{},{},", self.guid, Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Gamepad"))?;
        for wire in &self.wires {
            let key = PadControl::ALL.iter().find(|known| known.0 == wire.to).expect("every control is listed").1;
            write!(out, "{}{key}:{},", wire.to_part.sign(), wire.source())?;
        }
        self.platform.iter().try_for_each(|platform| write!(out, "platform:{platform},"))
    }
}
