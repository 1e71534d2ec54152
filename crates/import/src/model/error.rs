//! Why a model was refused. The caller puts the file's name in front.

use hitlab_sim::model::ModelFault;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("it is empty")]
    Empty,
    #[error("it is not a glTF, GLB, FBX or OBJ model")]
    UnknownFormat,
    #[error("it is a Git LFS pointer, not the model; run `git lfs pull`")]
    LfsPointer,
    #[error("it is glTF {0:?}; export it again as glTF 2.0")]
    Version(String),
    #[error("its meshes are compressed with {0}, which Hitlab does not read; export it again without compression")]
    Compressed(&'static str),
    #[error("it needs the glTF extension {0:?}, which Hitlab does not read")]
    Extension(String),
    #[error("it needs the file {name:?}: {cause}")]
    Outside { name: String, cause: String },
    #[error(transparent)]
    Fault(#[from] ModelFault),
}

impl ModelError {
    pub(super) fn damaged(place: impl ToString, cause: impl ToString) -> Self {
        ModelFault::damaged(place, cause).into()
    }
}
