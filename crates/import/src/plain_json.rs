//! Any asset as plain JSON, for a program that has no RON parser.

use hitlab_schema::Value;
use serde_json::json;

/// A variant is its name, or an object with its name as the only key.
pub fn to_json(value: &Value) -> serde_json::Value {
    let children = || value.children().iter().map(to_json);
    let record = || {
        serde_json::Value::Object(value.fields().iter().map(|field| field.name.to_owned()).zip(children()).collect())
    };
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Text(text) => json!(text),
        Value::F32(_) | Value::F64(_) | Value::Integer(_) => json!(value.as_f64()),
        Value::Optional(_) => children().next().unwrap_or_default(),
        Value::List(_) | Value::Tuple(_) => children().collect(),
        Value::Record(..) => record(),
        Value::Variant(choice, index, fields) => {
            let name = choice.variants[*index].name;
            match (fields.first(), value.fields().first()) {
                (Some(only), Some(field)) if field.name.is_empty() => json!({ name: to_json(only) }),
                (Some(_), _) => json!({ name: record() }),
                (None, _) => json!(name),
            }
        }
    }
}
