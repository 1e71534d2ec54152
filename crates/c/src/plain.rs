//! Vectors and angles as C holds them.

use glam::Vec3;
use hitlab_sim::game::angles::Angles;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A direction or a turn. Yaw grows to the right, and pitch upward.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitlabAngles {
    pub yaw_deg: f32,
    pub pitch_deg: f32,
}

impl HitlabVec3 {
    pub(crate) fn array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    pub(crate) fn vector(self) -> Vec3 {
        self.array().into()
    }

    pub(crate) fn of(point: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = point.into();
        Self { x, y, z }
    }
}

impl HitlabAngles {
    pub(crate) fn angles(self) -> Angles {
        Angles::new(self.yaw_deg, self.pitch_deg)
    }

    pub(crate) fn of(Angles { yaw, pitch }: Angles) -> Self {
        Self { yaw_deg: yaw, pitch_deg: pitch }
    }
}
