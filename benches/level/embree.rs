//! The few calls of Embree 3 that a ray needs. Debian's `libembree-dev` has the library.

#![allow(unsafe_code, reason = "Embree is a C library")]

use std::ffi::{c_char, c_void};

use glam::Vec3;
use hitlab_sim::assets::level::Triangle;

type Handle = *mut c_void;

const INDEX_BUFFER: u32 = 0;
const VERTEX_BUFFER: u32 = 1;
const UINT3: u32 = 0x5003;
const FLOAT3: u32 = 0x9003;
const TRIANGLES: u32 = 0;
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
    triangle_geometry_and_instance: [u32; 3],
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
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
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

/// It lives until the process ends.
pub struct EmbreeScene(Handle);

impl EmbreeScene {
    /// With spatial splits, and the widest instructions that the processor has. Only a robust one is watertight.
    pub fn new(triangles: &[Triangle], is_robust: bool) -> Self {
        let (corners, indices) = (triangles.as_flattened(), Vec::from_iter(0..3 * triangles.len() as u32));
        // SAFETY: each buffer is filled with as many items, of the size that it was made for.
        unsafe {
            let device = rtcNewDevice(c"threads=1,frequency_level=simd512".as_ptr());
            assert!(!device.is_null(), "Embree cannot run here");
            let (scene, geometry) = (rtcNewScene(device), rtcNewGeometry(device, TRIANGLES));
            rtcSetSceneFlags(scene, if is_robust { ROBUST } else { 0 });
            rtcSetSceneBuildQuality(scene, HIGH_QUALITY);
            let buffer = |kind, format, count| rtcSetNewGeometryBuffer(geometry, kind, 0, format, 12, count);
            buffer(VERTEX_BUFFER, FLOAT3, corners.len()).cast::<Vec3>().copy_from(corners.as_ptr(), corners.len());
            buffer(INDEX_BUFFER, UINT3, triangles.len()).cast::<u32>().copy_from(indices.as_ptr(), indices.len());
            rtcCommitGeometry(geometry);
            rtcAttachGeometry(scene, geometry);
            rtcCommitScene(scene);
            Self(scene)
        }
    }

    pub fn first_hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<f32> {
        let mut context = IntersectContext { flags: 0, filter: std::ptr::null_mut(), instance: NONE, least_width: 0.0 };
        let mut ray = RayHit {
            origin: origin.into(),
            near: 0.0,
            direction: direction.into(),
            time: 0.0,
            far: reach,
            mask_id_and_flags: [NONE, 0, 0],
            normal_and_place: [0.0; 5],
            triangle_geometry_and_instance: [NONE; 3],
        };
        // SAFETY: the scene is committed, and both structures have Embree's layout.
        unsafe { rtcIntersect1(self.0, &mut context, &mut ray) };
        (ray.triangle_geometry_and_instance[1] != NONE).then_some(ray.far)
    }
}
