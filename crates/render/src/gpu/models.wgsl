// Skinned and textured models. This follows scene.wgsl, whose globals and lighting it uses.

@group(0) @binding(1) var bones: texture_2d<f32>;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var tiled: sampler;

const BONES_IN_A_ROW = 256u;
const CHARCOAL = vec3f(0.137, 0.149, 0.173);

struct Skin {
    @location(0) first_bone: u32,
    @location(1) dye: vec4f,
    @location(2) rim_paint_grid_held: vec4f,
    @location(3) position: vec3f,
    @location(4) normal: vec3f,
    @location(5) uv: vec2f,
    @location(6) color: vec4f,
    @location(7) cutoff_bare: vec4f,
    @location(8) bones: vec4u,
    @location(9) weights: vec4f,
}

// Its columns are the rows of a transform that ends at the eye, so a far level loses no precision in the blend.
fn bone(number: u32) -> mat3x4f {
    let at = vec2u(number % BONES_IN_A_ROW * 3u, number / BONES_IN_A_ROW);
    return mat3x4f(
        textureLoad(bones, at, 0) - vec4f(0.0, 0.0, 0.0, globals.eye.x),
        textureLoad(bones, at + vec2u(1u, 0u), 0) - vec4f(0.0, 0.0, 0.0, globals.eye.y),
        textureLoad(bones, at + vec2u(2u, 0u), 0) - vec4f(0.0, 0.0, 0.0, globals.eye.z),
    );
}

fn blended(in: Skin) -> mat3x4f {
    let at = in.bones + in.first_bone;
    let weights = in.weights / dot(in.weights, vec4f(1.0));
    return bone(at.x) * weights.x + bone(at.y) * weights.y + bone(at.z) * weights.z + bone(at.w) * weights.w;
}

@vertex
fn still_skin_caster(in: Skin) -> @builtin(position) vec4f {
    return under_the_sun(globals.eye + vec4f(in.position, 1.0) * blended(in), globals.still_shadow);
}

@vertex
fn moving_skin_caster(in: Skin) -> @builtin(position) vec4f {
    return under_the_sun(globals.eye + vec4f(in.position, 1.0) * blended(in), globals.moving_shadow);
}

struct Skinned {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
    @location(4) @interpolate(flat) rim_gloss: vec4f,
    @location(5) @interpolate(flat) cutoff_grid_tint: vec3f,
}

@vertex
fn skinned(in: Skin) -> Skinned {
    let transform = blended(in);
    let from_eye = vec4f(in.position, 1.0) * transform;
    let normal = vec4f(in.normal, 0.0) * transform;
    let switches = in.rim_paint_grid_held;
    let shade = 2.0 * in.color.r;
    let painted = select(mix(CHARCOAL, in.dye.rgb, shade), mix(in.dye.rgb, vec3f(1.0), shade - 1.0), shade > 1.0);
    return Skinned(
        select(globals.world * vec4f(from_eye, 1.0), globals.held * vec4f(from_eye, 1.0), switches.w > 0.5),
        from_eye,
        normal / max(length(normal), 1e-20),
        vec4f(mix(in.color.rgb, painted, switches.y), in.color.a),
        in.uv,
        vec4f(in.dye.rgb * in.dye.rgb * step(0.25, switches.x), 0.35 * (1.0 - switches.z)),
        vec3f(in.cutoff_bare.x, in.cutoff_bare.y * switches.z, 0.8 * step(0.75, switches.x)),
    );
}

fn shaded(in: Skinned, color: vec3f, is_front: bool) -> vec4f {
    let point = globals.eye + in.from_eye;
    let face = normalize(cross(dpdy(in.from_eye), dpdx(in.from_eye)));
    let is_smooth = dot(in.normal, in.normal) > 0.01;
    let normal = select(face * -sign(dot(face, in.from_eye)), normalize(in.normal) * select(-1.0, 1.0, is_front), is_smooth);
    let at = select(select(point.xy, point.zy, abs(normal.x) > abs(normal.z)), point.xz, abs(normal.y) > 0.6);
    let ink = 0.35 * in.cutoff_grid_tint.y * lines(at, fwidth(at) + 1e-5, 0.012);
    // A level is mostly in shade, where its walls and floors would otherwise melt into each other.
    let relief = select(0.9 + dot(normal, vec3f(-0.3, 0.3, 0.16)), 1.0, in.rim_gloss.w > 0.0);
    let facing = saturate(dot(normal, -normalize(in.from_eye)));
    let rim = (1.0 - facing) * (1.0 - facing);
    // A tint keeps the model's own lights and darks.
    let tinted = mix(color * color, in.rim_gloss.rgb * (0.1 + 1.5 * dot(color * color, vec3f(0.3, 0.6, 0.1))), in.cutoff_grid_tint.z);
    return glossy(Surface(
        in.clip,
        in.from_eye,
        normal,
        vec4f(mix(tinted * relief * (1.0 - ink), in.rim_gloss.rgb, 0.75 * rim * step(1e-4, length(in.rim_gloss.rgb))), in.rim_gloss.w),
        // A roof that is cut away would leave its shadow behind.
        (globals.still_shadow * vec4f(point + normal * 1.5 * globals.still_texel_m, 1.0)).xyz * vec3f(1.0, 1.0, 1.0 - globals.is_cut),
        (globals.moving_shadow * vec4f(point + normal * 1.5 * globals.moving_texel_m, 1.0)).xyz,
    ));
}

@fragment
fn closed_color(in: Skinned) -> @location(0) vec4f {
    return shaded(in, in.color.rgb * textureSample(base_color, tiled, in.uv).rgb, true);
}

@fragment
fn sheet_color(in: Skinned, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = in.color * textureSample(base_color, tiled, in.uv);
    // Seen from above, only their shade tells one floor from another.
    let below_m = globals.is_cut * max(globals.cut_m - globals.eye.y - in.from_eye.y, 0.0);
    let lit = shaded(in, color.rgb / (1.0 + 0.09 * below_m), is_front);
    let is_cut_away = globals.is_cut > 0.5 && (!is_front || globals.eye.y + in.from_eye.y > globals.cut_m);
    if color.a < in.cutoff_grid_tint.x || is_cut_away {
        discard;
    }
    return lit;
}
