//! A glTF accessor's numbers, with every offset checked once so that no later read can fail.
//!
//! The `gltf` crate's own readers panic on a damaged file, and refuse quantized numbers.

use std::borrow::Cow;

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, Root, buffer};

use crate::model::error::ModelError;

/// The document with its buffers.
pub struct GltfFile<'a> {
    pub root: &'a Root,
    pub buffers: Vec<Cow<'a, [u8]>>,
}

/// The item at `index`, or an error that names its `kind`.
pub fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, ModelError> {
    items.get(index.value()).ok_or_else(|| ModelError::damaged(format!("{kind} {index}"), "is used but is not there"))
}

fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

/// Evenly spaced elements, all within `bytes`.
#[derive(Clone, Copy)]
struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
}

impl Strided<'_> {
    fn number(&self, element: usize, lane: usize) -> f64 {
        let at = &self.bytes[element * self.stride + lane * self.component.size()..];
        match self.component {
            ComponentType::I8 => (at[0] as i8).into(),
            ComponentType::U8 => at[0].into(),
            ComponentType::I16 => i16::from_le_bytes([at[0], at[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([at[0], at[1]]).into(),
            ComponentType::U32 => u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            ComponentType::F32 => f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
        }
    }
}

pub struct Elements<'a> {
    pub count: usize,
    lanes: usize,
    /// What a normalized whole number is divided by.
    full_scale: Option<f64>,
    /// With none, every number is 0.
    dense: Option<Strided<'a>>,
    /// How many elements are replaced, their places in order, and their values.
    sparse: Option<(usize, Strided<'a>, Strided<'a>)>,
}

impl Elements<'_> {
    fn source(&self, element: usize) -> Option<(Strided<'_>, usize)> {
        if let Some((count, places, values)) = self.sparse {
            let (mut low, mut high) = (0, count);
            while low < high {
                let middle = low.midpoint(high);
                match (places.number(middle, 0) as usize).cmp(&element) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return Some((values, middle)),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        Some((self.dense?, element))
    }

    /// `element` is below `count`. A lane that the accessor lacks, such as a color's alpha, is 1.
    pub fn get<const LANES: usize>(&self, element: usize) -> [f32; LANES] {
        let source = self.source(element);
        std::array::from_fn(|lane| match source {
            _ if lane >= self.lanes => 1.0,
            None => 0.0,
            Some((numbers, at)) => {
                let number = numbers.number(at, lane);
                self.full_scale.map_or(number, |full| (number / full).max(-1.0)) as f32
            }
        })
    }

    pub fn whole(&self, element: usize) -> u32 {
        self.source(element).map_or(0, |(numbers, at)| numbers.number(at, 0) as u32)
    }
}

impl GltfFile<'_> {
    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8], ModelError> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let from = self.buffers[view.buffer.value()].get(view.byte_offset.map_or(0, size)..);
        from.and_then(|rest| rest.get(..size(view.byte_length))).ok_or_else(|| {
            ModelError::damaged(
                format!("buffer view {index}"),
                "runs past the end of its buffer, which may be cut short",
            )
        })
    }

    /// `shapes` are those that the caller can use.
    pub fn elements(&self, index: Index<Accessor>, shapes: &[Type]) -> Result<Elements<'_>, ModelError> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let fault = |cause| ModelError::damaged(format!("accessor {index}"), cause);
        let (component, lanes) = match (accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape)) if shapes.contains(&shape) => {
                (component.0, shape.multiplicity())
            }
            _ => return Err(fault("has the wrong type for its use")),
        };
        let strided = |view: Index<buffer::View>, offset, count: usize, component: ComponentType, lanes: usize| {
            let (bytes, width) = (self.view(view)?, component.size() * lanes);
            let stride = self.root.buffer_views[view.value()].byte_stride.map_or(width, |stride| stride.0.max(width));
            let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(width));
            let bytes = bytes.get(size(offset)..).and_then(|rest| rest.get(..length));
            Ok::<_, ModelError>(Strided { bytes: bytes.ok_or_else(|| fault("runs past its data"))?, stride, component })
        };
        let (count, offset) = (size(accessor.count), accessor.byte_offset.unwrap_or(USize64(0)));
        let dense = accessor.buffer_view.map(|view| strided(view, offset, count, component, lanes)).transpose()?;
        let sparse = match &accessor.sparse {
            None => None,
            Some(sparse) => {
                let (count, places, values) = (size(sparse.count), &sparse.indices, &sparse.values);
                let Checked::Valid(whole) = places.component_type else { return Err(fault("has indices of no type")) };
                let places = strided(places.buffer_view, places.byte_offset, count, whole.0, 1)?;
                Some((count, places, strided(values.buffer_view, values.byte_offset, count, component, lanes)?))
            }
        };
        let full_scale = match component {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        Ok(Elements { count, lanes, full_scale, dense, sparse })
    }
}
