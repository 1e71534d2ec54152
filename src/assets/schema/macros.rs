//! The two macros that declare a schema. Both derive `Clone`, `Debug`, `PartialEq` and `Default`, pass other attributes
//! through, and take doc comments as help text.

/// Declares a struct whose fields are `name: Type = default => ("Label", "unit", low..=high)`.
///
/// Unit and range may be left out. A closing `check = function;` names a `fn(&Self, &mut Problems)` for the rules
/// between fields, which runs once every number is in its range.
macro_rules! record {
    (
        $(#[$($attribute:tt)*])*
        $visibility:vis struct $name:ident {
            $($(#[$($field_attribute:tt)*])* $field:ident : $type:ty = $default:expr => $about:tt),* $(,)?
        }
        $(check = $check:expr;)?
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$($attribute)*])*
        $visibility struct $name {
            $($(#[$($field_attribute)*])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::assets::schema::Reflect for $name {
            const SCHEMA: $crate::assets::schema::Kind = $crate::assets::schema::Kind::Record(&$crate::assets::schema::Record {
                name: stringify!($name),
                help: $crate::assets::schema::declare!(help $([$($attribute)*])*),
                fields: &[$(
                    $crate::assets::schema::declare!(field stringify!($field), $type, $default, $about $([$($field_attribute)*])*)
                ),*],
            });

            fn to_value(&self) -> $crate::assets::schema::Value {
                let $crate::assets::schema::Kind::Record(record) = <Self as $crate::assets::schema::Reflect>::SCHEMA else { unreachable!() };
                $crate::assets::schema::Value::Record(record, vec![$($crate::assets::schema::Reflect::to_value(&self.$field)),*])
            }

            fn from_value(value: &$crate::assets::schema::Value) -> Option<Self> {
                let mut fields = value.children().iter();
                Some(Self { $($field: $crate::assets::schema::Reflect::from_value(fields.next()?)?,)* })
            }

            fn run_checks(&self, problems: &mut $crate::assets::schema::Problems) {
                $(problems.within(stringify!($field), |problems| $crate::assets::schema::Reflect::run_checks(&self.$field, problems));)*
                $($check(self, problems);)?
            }
        }
    };
}

/// Declares an enum. A variant is bare, has fields as in [`record!`], or wraps one value: `Steps(Vec<Step>)`, or with
/// a default and a range, `Fixed(f32 = 1.0 => ("Label", "unit", 0.0..=2.0))`. The first variant is the default.
macro_rules! choice {
    (
        $(#[$($attribute:tt)*])*
        $visibility:vis enum $name:ident {
            $(
                $(#[$($variant_attribute:tt)*])*
                $variant:ident
                $({ $($(#[$($field_attribute:tt)*])* $field:ident : $type:ty = $default:expr => $about:tt),* $(,)? })?
                $(($wrapped:ty $(= $wrapped_default:expr => $wrapped_about:tt)?))?
            ),+ $(,)?
        }
        $(check = $check:expr;)?
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$($attribute)*])*
        $visibility enum $name {
            $($(#[$($variant_attribute)*])* $variant $({ $($(#[$($field_attribute)*])* $field: $type,)* })? $(($wrapped))?,)+
        }

        impl Default for $name {
            fn default() -> Self {
                $crate::assets::schema::declare!(first $(
                    Self::$variant $({ $($field: $default,)* })?
                    $(($crate::assets::schema::declare!(first $($wrapped_default,)? <$wrapped>::default())))?
                ),+)
            }
        }

        impl $crate::assets::schema::Reflect for $name {
            const SCHEMA: $crate::assets::schema::Kind = $crate::assets::schema::Kind::Choice(&$crate::assets::schema::Choice {
                name: stringify!($name),
                help: $crate::assets::schema::declare!(help $([$($attribute)*])*),
                variants: &[$($crate::assets::schema::Variant {
                    name: stringify!($variant),
                    help: $crate::assets::schema::declare!(help $([$($variant_attribute)*])*),
                    fields: &[
                        $($($crate::assets::schema::declare!(field stringify!($field), $type, $default, $about $([$($field_attribute)*])*)),*)?
                        $($crate::assets::schema::declare!(wrapped $wrapped $(, $wrapped_default, $wrapped_about)?))?
                    ],
                }),+],
            });

            fn to_value(&self) -> $crate::assets::schema::Value {
                enum Index { $($variant),+ }
                let $crate::assets::schema::Kind::Choice(choice) = <Self as $crate::assets::schema::Reflect>::SCHEMA else { unreachable!() };
                match self {$(
                    Self::$variant $({ $($field),* })? $(($crate::assets::schema::declare!(binding inner, $wrapped)))? => {
                        $crate::assets::schema::Value::Variant(choice, Index::$variant as usize, vec![
                            $($($crate::assets::schema::Reflect::to_value($field)),*)?
                            $(<$wrapped as $crate::assets::schema::Reflect>::to_value(inner))?
                        ])
                    }
                )+}
            }

            #[allow(unused_mut, unused_variables, reason = "bare variants have no fields")]
            fn from_value(value: &$crate::assets::schema::Value) -> Option<Self> {
                enum Index { $($variant),+ }
                let $crate::assets::schema::Value::Variant(_, index, fields) = value else { return None };
                let mut fields = fields.iter();
                $(if *index == Index::$variant as usize {
                    return Some(
                        Self::$variant $({ $($field: $crate::assets::schema::Reflect::from_value(fields.next()?)?,)* })?
                        $((<$wrapped as $crate::assets::schema::Reflect>::from_value(fields.next()?)?))?
                    );
                })+
                None
            }

            #[allow(unused_variables, reason = "bare variants have nothing to check")]
            fn run_checks(&self, problems: &mut $crate::assets::schema::Problems) {
                match self {$(
                    Self::$variant $({ $($field),* })? $(($crate::assets::schema::declare!(binding inner, $wrapped)))? => {
                        $($(problems.within(stringify!($field), |problems| $crate::assets::schema::Reflect::run_checks($field, problems));)*)?
                        $(<$wrapped as $crate::assets::schema::Reflect>::run_checks(inner, problems);)?
                    }
                )+}
                $($check(self, problems);)?
            }
        }
    };
}

/// The pieces that [`record!`] and [`choice!`] share.
macro_rules! declare {
    (field $name:expr, $type:ty, $default:expr, ($label:expr $(, $unit:expr $(, $range:expr)?)? $(,)?) $($attribute:tt)*) => {
        $crate::assets::schema::Field {
            name: $name,
            label: $label,
            unit: $crate::assets::schema::declare!(first $($unit,)? ""),
            help: $crate::assets::schema::declare!(help $($attribute)*),
            range: $crate::assets::schema::declare!(first $($(Some((*$range.start() as f64, *$range.end() as f64)),)?)? None),
            kind: <$type as $crate::assets::schema::Reflect>::SCHEMA,
            default: || <$type as $crate::assets::schema::Reflect>::to_value(&{ $default }),
        }
    };
    (wrapped $type:ty) => { $crate::assets::schema::declare!(field "", $type, <$type>::default(), ("")) };
    (wrapped $type:ty, $default:expr, $about:tt) => { $crate::assets::schema::declare!(field "", $type, $default, $about) };
    (help $($attribute:tt)*) => { concat!($($crate::assets::schema::declare!(line $attribute)),*).trim_ascii() };
    (line [doc = $line:expr]) => { $line };
    (line $other:tt) => { "" };
    (first $first:expr $(, $rest:expr)*) => { $first };
    (binding $name:ident, $type:ty) => { $name };
}

pub(crate) use {choice, declare, record};
