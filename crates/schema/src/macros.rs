//! The two macros that declare a schema. Both derive `Clone`, `Debug`, `PartialEq` and `Default`, pass other attributes
//! through, and take doc comments as help text.
//!
//! A type or a field that files know by another name says so with `as "name"`.

/// Declares a struct whose fields are `name: Type = default => ("Label", "unit", low..=high)`.
///
/// `name if set: Type` is left out of written text while it has its default, so adding such a field changes no text.
///
/// Unit and range may be left out. A closing `check = function;` names a `fn(&Self, &mut Problems)` for the rules
/// between fields, which runs once every number is in its range.
#[macro_export]
macro_rules! record {
    (
        $(#[$($attribute:tt)*])*
        $visibility:vis struct $name:ident $(as $stored_name:literal)? {
            $($(#[$($field_attribute:tt)*])* $field:ident $(as $key:literal)? $(if $set:ident)? : $type:ty = $default:expr => $about:tt),* $(,)?
        }
        $(check = $check:expr;)?
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        $(#[$($attribute)*])*
        $visibility struct $name {
            $($(#[$($field_attribute)*])* pub $field: $type,)*
        }

        const _: () = {
            use $crate as schema;

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: $default,)* }
                }
            }

            impl schema::Reflect for $name {
                const SCHEMA: schema::Kind = schema::Kind::Record(&schema::Record {
                    name: schema::declare!(first $($stored_name,)? stringify!($name)),
                    help: schema::declare!(help $([$($attribute)*])*),
                    fields: &[$(
                        schema::Field {
                            sparse: schema::declare!(sparse $($set)?),
                            ..schema::declare!(field schema::declare!(first $($key,)? stringify!($field)), $type, $default, $about $([$($field_attribute)*])*)
                        }
                    ),*],
                });

                fn to_value(&self) -> schema::Value {
                    let schema::Kind::Record(record) = <Self as schema::Reflect>::SCHEMA else { unreachable!() };
                    schema::Value::Record(record, vec![$(schema::Reflect::to_value(&self.$field)),*])
                }

                fn from_value(value: &schema::Value) -> Option<Self> {
                    let mut fields = value.children().iter();
                    Some(Self { $($field: schema::Reflect::from_value(fields.next()?)?,)* })
                }

                fn run_checks(&self, problems: &mut schema::Problems) {
                    $(problems.within(schema::declare!(first $($key,)? stringify!($field)), |problems| schema::Reflect::run_checks(&self.$field, problems));)*
                    $($check(self, problems);)?
                }
            }
        };
    };
}

/// Declares an enum. A variant is bare, has fields as in [`record!`], or wraps one value: `Steps(Vec<Step>)`, or with
/// a default and a range, `Fixed(f32 = 1.0 => ("Label", "unit", 0.0..=2.0))`. The first variant is the default.
#[macro_export]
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

        const _: () = {
            use $crate as schema;

            impl Default for $name {
                fn default() -> Self {
                    schema::declare!(first $(
                        Self::$variant $({ $($field: $default,)* })?
                        $((schema::declare!(first $($wrapped_default,)? <$wrapped>::default())))?
                    ),+)
                }
            }

            impl schema::Reflect for $name {
                const SCHEMA: schema::Kind = schema::Kind::Choice(&schema::Choice {
                    name: stringify!($name),
                    help: schema::declare!(help $([$($attribute)*])*),
                    variants: &[$(schema::Variant {
                        name: stringify!($variant),
                        help: schema::declare!(help $([$($variant_attribute)*])*),
                        fields: &[
                            $($(schema::declare!(field stringify!($field), $type, $default, $about $([$($field_attribute)*])*)),*)?
                            $(schema::declare!(wrapped $wrapped $(, $wrapped_default, $wrapped_about)?))?
                        ],
                    }),+],
                });

                fn to_value(&self) -> schema::Value {
                    enum Index { $($variant),+ }
                    let schema::Kind::Choice(choice) = <Self as schema::Reflect>::SCHEMA else { unreachable!() };
                    match self {$(
                        Self::$variant $({ $($field),* })? $((schema::declare!(binding inner, $wrapped)))? => {
                            schema::Value::Variant(choice, Index::$variant as usize, vec![
                                $($(schema::Reflect::to_value($field)),*)?
                                $(<$wrapped as schema::Reflect>::to_value(inner))?
                            ])
                        }
                    )+}
                }

                #[allow(unused_mut, unused_variables, reason = "bare variants have no fields")]
                fn from_value(value: &schema::Value) -> Option<Self> {
                    enum Index { $($variant),+ }
                    let schema::Value::Variant(_, index, fields) = value else { return None };
                    let mut fields = fields.iter();
                    $(if *index == Index::$variant as usize {
                        return Some(
                            Self::$variant $({ $($field: schema::Reflect::from_value(fields.next()?)?,)* })?
                            $((<$wrapped as schema::Reflect>::from_value(fields.next()?)?))?
                        );
                    })+
                    None
                }

                #[allow(unused_variables, reason = "bare variants have nothing to check")]
                fn run_checks(&self, problems: &mut schema::Problems) {
                    match self {$(
                        Self::$variant $({ $($field),* })? $((schema::declare!(binding inner, $wrapped)))? => {
                            $($(problems.within(stringify!($field), |problems| schema::Reflect::run_checks($field, problems));)*)?
                            $(<$wrapped as schema::Reflect>::run_checks(inner, problems);)?
                        }
                    )+}
                    $($check(self, problems);)?
                }
            }
        };
    };
}

/// The pieces that [`record!`] and [`choice!`] share. It expects `schema` in scope.
#[doc(hidden)]
#[macro_export]
macro_rules! declare {
    (field $name:expr, $type:ty, $default:expr, ($label:expr $(, $unit:expr $(, $range:expr)?)? $(,)?) $($attribute:tt)*) => {
        schema::Field {
            name: $name,
            label: $label,
            unit: schema::declare!(first $($unit,)? ""),
            help: schema::declare!(help $($attribute)*),
            range: schema::declare!(first $($(Some((*$range.start() as f64, *$range.end() as f64)),)?)? None),
            kind: <$type as schema::Reflect>::SCHEMA,
            default: || <$type as schema::Reflect>::to_value(&{ $default }),
            sparse: false,
        }
    };
    (sparse) => { false };
    (sparse set) => { true };
    (wrapped $type:ty) => { schema::declare!(field "", $type, <$type>::default(), ("")) };
    (wrapped $type:ty, $default:expr, $about:tt) => { schema::declare!(field "", $type, $default, $about) };
    (help $($attribute:tt)*) => { concat!($(schema::declare!(line $attribute)),*).trim_ascii() };
    (line [doc = $line:expr]) => { $line };
    (line $other:tt) => { "" };
    (first $first:expr $(, $rest:expr)*) => { $first };
    (binding $name:ident, $type:ty) => { $name };
}
