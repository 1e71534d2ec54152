//! glTF, GLB, FBX and OBJ files to one [`Model`], and posed triangles back out as OBJ.
//!
//! The format is told from the bytes. A model may name other files, but only in its own folder or below it.

mod error;
mod fbx;
mod gltf;
mod hierarchy;
mod obj;
mod outside;

pub use error::ModelError;
use hitlab_sim::model::Model;
pub use obj::{is_posed_obj, write_obj};
use outside::OutsideFiles;
pub use outside::{Fetch, MAX_MODEL_BYTES};

/// In lower case.
pub const MODEL_EXTENSIONS: [&str; 4] = ["gltf", "glb", "fbx", "obj"];

#[derive(Debug)]
pub struct ModelReading {
    /// It has passed [`Model::check`].
    pub model: Model,
    /// What was left out, such as a texture that is missing.
    pub notes: Vec<String>,
}

pub fn read(bytes: &[u8], fetch: Fetch) -> Result<ModelReading, ModelError> {
    let mut outside = OutsideFiles::new(fetch);
    let model = if bytes.starts_with(b"glTF") {
        gltf::read_binary(bytes, &mut outside)?
    } else if bytes.starts_with(b"Kaydara FBX Binary") {
        fbx::read(bytes, None, &mut outside)?
    } else {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if text.trim().is_empty() {
            return Err(ModelError::Empty);
        } else if text.starts_with("version https://git-lfs") {
            return Err(ModelError::LfsPointer);
        } else if text.trim_start().starts_with('{') {
            gltf::read(&text, None, &mut outside)?
        } else {
            let materials = obj::material_library(&text).and_then(|name| outside.optional(name));
            fbx::read(text.as_bytes(), materials.as_deref(), &mut outside)?
        }
    };
    model.check()?;
    Ok(ModelReading { model, notes: outside.notes })
}
