//! The few calls of Embree 3 that a ray needs. Debian's `libembree-dev` has the library.

#![allow(unsafe_code, reason = "Embree is a C library")]

use std::ffi::{c_char, c_void};

use glam::{Vec3, Vec4};

type Handle = *mut c_void;

const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
/// A format of several numbers is one of these plus their count.
const UINTS: u32 = 0x5000;
const FLOATS: u32 = 0x9000;
const HIGH_QUALITY: u32 = 2;
const ROBUST: u32 = 1 << 2;
const NONE: u32 = u32::MAX;

#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask_id_and_flags: [u32; 3],
    normal_and_place: [f32; 5],
    primitive_geometry_and_instance: [u32; 3],
}

#[repr(C)]
struct IntersectContext {
    flags: u32,
    filter: Handle,
    instance: u32,
    least_width: f32,
}

#[link(name = "embree3")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcReleaseScene(scene: Handle);
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcSetGeometryTimeStepCount(geometry: Handle, count: u32);
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> Handle;
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcCommitScene(scene: Handle);
    fn rtcIntersect1(scene: Handle, context: *mut IntersectContext, ray: *mut RayHit);
}

thread_local! {
    /// With the widest instructions that the processor has. It lives until the process ends.
    // SAFETY: the configuration is a C string.
    static DEVICE: Handle = unsafe { rtcNewDevice(c"threads=1,frequency_level=simd512".as_ptr()) };
}

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "each benchmark has its own kinds")]
pub enum Primitive {
    Triangle = 0,
    Quad = 1,
    Capsule = 16,
    Sphere = 50,
}

/// Primitives of one kind, each with vertices of its own. A round one's have the radius as their fourth number.
pub struct EmbreeGeometry<'a> {
    pub kind: Primitive,
    /// At time 0 and, if they move, at time 1.
    pub vertices: &'a [&'a [Vec4]],
}

pub struct EmbreeScene(Handle);

impl EmbreeScene {
    /// Built for the quickest rays. Only a robust one is watertight.
    pub fn new(geometries: &[EmbreeGeometry], is_robust: bool) -> Self {
        let device = DEVICE.with(|device| *device);
        assert!(!device.is_null(), "Embree cannot run here");
        // SAFETY: the device lives, and each geometry is whole.
        unsafe {
            let scene = rtcNewScene(device);
            rtcSetSceneFlags(scene, if is_robust { ROBUST } else { 0 });
            rtcSetSceneBuildQuality(scene, HIGH_QUALITY);
            for geometry in geometries.iter().map(|geometry| geometry.committed(device)) {
                rtcAttachGeometry(scene, geometry);
                rtcReleaseGeometry(geometry);
            }
            rtcCommitScene(scene);
            Self(scene)
        }
    }

    /// The distance, and the index of the geometry and of the primitive in it.
    pub fn first_hit(&self, origin: Vec3, direction: Vec3, reach: f32, time: f32) -> Option<(f32, [usize; 2])> {
        let mut context = IntersectContext { flags: 0, filter: std::ptr::null_mut(), instance: NONE, least_width: 0.0 };
        let mut ray = RayHit {
            origin: origin.into(),
            near: 0.0,
            direction: direction.into(),
            time,
            far: reach,
            mask_id_and_flags: [NONE, 0, 0],
            normal_and_place: [0.0; 5],
            primitive_geometry_and_instance: [NONE; 3],
        };
        // SAFETY: the scene is committed, and both structures have Embree's layout.
        unsafe { rtcIntersect1(self.0, &mut context, &mut ray) };
        let [primitive, geometry, _] = ray.primitive_geometry_and_instance;
        (geometry != NONE).then_some((ray.far, [geometry as usize, primitive as usize]))
    }
}

impl Drop for EmbreeScene {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the scene.
        unsafe { rtcReleaseScene(self.0) }
    }
}

impl EmbreeGeometry<'_> {
    fn committed(&self, device: Handle) -> Handle {
        // A capsule is named by its first end alone, and a sphere by nothing.
        let (numbers, indices_each, step) = match self.kind {
            Primitive::Triangle => (3, 3, 1),
            Primitive::Quad => (3, 4, 1),
            Primitive::Capsule => (4, 1, 2),
            Primitive::Sphere => (4, 0, 1),
        };
        let indices = Vec::from_iter((0..self.vertices[0].len() as u32).step_by(step));
        // SAFETY: each buffer is filled with as many bytes as it was made for, and Embree aligns it to 16.
        unsafe {
            let geometry = rtcNewGeometry(device, self.kind as u32);
            rtcSetGeometryTimeStepCount(geometry, self.vertices.len() as u32);
            for (vertices, slot) in self.vertices.iter().zip(0..) {
                let buffer =
                    rtcSetNewGeometryBuffer(geometry, VERTEX_BUFFER, slot, FLOATS + numbers, 16, vertices.len());
                buffer.cast::<Vec4>().copy_from(vertices.as_ptr(), vertices.len());
            }
            if let Some(count) = indices.len().checked_div(indices_each) {
                let format = UINTS + indices_each as u32;
                let buffer = rtcSetNewGeometryBuffer(geometry, INDEX_BUFFER, 0, format, 4 * indices_each, count);
                buffer.cast::<u32>().copy_from(indices.as_ptr(), count * indices_each);
            }
            rtcCommitGeometry(geometry);
            geometry
        }
    }
}
