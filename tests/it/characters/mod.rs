//! Models and imported characters, through the commands.

mod real_models;

fn shared_model(name: &str) -> String {
    format!("{}/../shared/models/{name}", env!("CARGO_MANIFEST_DIR"))
}
