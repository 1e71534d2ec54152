//! A flag that takes one of a few words.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hitlab_lab::aim::experiments::named;

pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    names: [&'static str; N],
    values: [T; N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).map(move |word| named(&word, names, values))
}
