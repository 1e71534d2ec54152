//! What a recording's file may leave open.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordingQuestion {
    Host,
    Column,
    Decimal,
    Unit,
    TimeUnit,
}

impl RecordingQuestion {
    pub const ALL: [Self; 5] = [Self::Host, Self::Column, Self::Decimal, Self::Unit, Self::TimeUnit];

    pub const UNITS: [&'static str; 4] = ["s", "ms", "us", "ns"];
    pub const DECIMAL_MARKS: [&'static str; 2] = ["point", "comma"];

    /// The field of a link that answers it. A flag has the same name.
    pub fn key(self) -> &'static str {
        ["host", "column", "decimal", "unit", "time_unit"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Host", "Ping column", "Decimal mark", "Unit of the pings", "Unit of the times"][self as usize]
    }
}
