//! Numbers on the command line, held to a range.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub fn within<N>(range: RangeInclusive<N>) -> impl Fn(&str) -> Result<N, String> + Clone
where
    N: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it must be a number between {} and {}", range.start(), range.end()))
    }
}
