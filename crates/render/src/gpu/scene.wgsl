// Colors are squared to light them and rooted to store them. That is close to sRGB, and cheap on a software adapter.

struct Globals {
    // These two take points relative to the eye.
    world: mat4x4f,
    held: mat4x4f,
    still_shadow: mat4x4f,
    moving_shadow: mat4x4f,
    eye: vec3f,
    still_texel_m: f32,
    sun: vec3f,
    moving_texel_m: f32,
    // From the middle of the screen to its edges, one meter ahead.
    right: vec3f,
    cut_m: f32,
    up: vec3f,
    is_cut: f32,
    forward: vec3f,
    near_m: f32,
    half_size_px: vec2f,
    // Pixels that a meter spans, one meter ahead.
    focal_px: f32,
    px_per_point: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(1) @binding(0) var still_shadows: texture_depth_2d;
@group(1) @binding(1) var moving_shadows: texture_depth_2d;
@group(1) @binding(2) var nearer: sampler_comparison;

const HORIZON = vec3f(0.74, 0.80, 0.87);
const ZENITH = vec3f(0.22, 0.39, 0.66);
const NADIR = vec3f(0.25, 0.28, 0.33);
const SUNLIGHT = vec3f(0.86, 0.79, 0.66);
const SKYLIGHT = vec3f(0.42, 0.48, 0.60);
const BOUNCE = vec3f(0.30, 0.29, 0.28);
const ON_TOP_DEPTH = 0.72;

struct Solid {
    @location(0) rotation: vec4f,
    @location(1) center_radius: vec4f,
    @location(2) core_finish: vec4f,
    @location(3) color: vec4f,
    @location(4) layer: f32,
    @location(5) corner: vec3f,
    @location(6) reach: vec3f,
    @location(7) normal: vec3f,
}

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn from_center(in: Solid, grow_m: f32) -> vec3f {
    return rotate(in.rotation, in.corner * in.core_finish.xyz + in.reach * (in.center_radius.w + grow_m));
}

fn under_the_sun(point: vec3f, shadow: mat4x4f) -> vec4f {
    let at = shadow * vec4f(point, 1.0);
    return vec4f(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, at.z, 1.0);
}

@vertex
fn still_caster(in: Solid) -> @builtin(position) vec4f {
    return under_the_sun(in.center_radius.xyz + from_center(in, 0.0), globals.still_shadow);
}

@vertex
fn moving_caster(in: Solid) -> @builtin(position) vec4f {
    return under_the_sun(in.center_radius.xyz + from_center(in, 0.0), globals.moving_shadow);
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) color_finish: vec4f,
    @location(3) still: vec3f,
    @location(4) moving: vec3f,
}

@vertex
fn solid(in: Solid) -> Surface {
    let from_eye = in.center_radius.xyz - globals.eye + from_center(in, 0.0);
    let normal = rotate(in.rotation, in.normal);
    let point = globals.eye + from_eye;
    return Surface(
        select(globals.world * vec4f(from_eye, 1.0), globals.held * vec4f(from_eye, 1.0), in.layer > 0.5),
        from_eye,
        normal,
        vec4f(in.color.rgb * in.color.rgb, in.core_finish.w),
        (globals.still_shadow * vec4f(point + normal * globals.still_texel_m, 1.0)).xyz,
        (globals.moving_shadow * vec4f(point + normal * globals.moving_texel_m, 1.0)).xyz,
    );
}

// A shadow map's border is always empty, so a point outside it is lit.
fn sunlit(in: Surface, normal: vec3f) -> f32 {
    let still = textureSampleCompareLevel(still_shadows, nearer, in.still.xy, min(in.still.z, 1.0));
    let moving = textureSampleCompareLevel(moving_shadows, nearer, in.moving.xy, min(in.moving.z, 1.0));
    return max(dot(normal, globals.sun), 0.0) * still * moving;
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(BOUNCE, SKYLIGHT, normal.y * 0.5 + 0.5) * (1.0 + 0.12 * normal.z);
}

fn through_air(light: vec3f, distance_m: f32) -> vec4f {
    return vec4f(mix(sqrt(max(light, vec3f(0.0))), HORIZON, distance_m / (distance_m + 420.0)), 1.0);
}

@fragment
fn lit(in: Surface) -> @location(0) vec4f {
    return glossy(in);
}

fn glossy(in: Surface) -> vec4f {
    let distance_m = length(in.from_eye);
    let toward_eye = -in.from_eye / distance_m;
    let normal = normalize(in.normal);
    let gloss = max(in.color_finish.w, 0.0);
    let sun = sunlit(in, normal);
    let facing = saturate(dot(normal, toward_eye));
    let rim = (1.0 - facing) * (1.0 - facing) * (1.0 - facing);
    let glint = pow(saturate(dot(normal, normalize(globals.sun + toward_eye))), 36.0) * sun;
    // A little light from the camera keeps a figure readable with the sun behind it.
    let diffuse = ambient(normal) + SUNLIGHT * sun + 0.2 * facing;
    let light = in.color_finish.rgb * diffuse + gloss * (0.45 * glint * SUNLIGHT + 0.16 * rim * SKYLIGHT);
    return through_air(select(light, in.color_finish.rgb, in.color_finish.w < 0.0), distance_m);
}

// How much of a pixel is covered by lines at whole numbers. They thin out, not flicker, with distance.
fn lines(at: vec2f, pixel: vec2f, half_width: f32) -> f32 {
    let gap = abs(fract(at + 0.5) - 0.5);
    let drawn = max(vec2f(half_width), pixel * 0.6);
    let cover = saturate((drawn - gap) / pixel + 0.5) * (half_width / drawn) * saturate(2.0 - 4.0 * pixel);
    return max(cover.x, cover.y);
}

@fragment
fn gridded(in: Surface) -> @location(0) vec4f {
    let point = globals.eye + in.from_eye;
    let level = abs(in.normal.y) > 0.5;
    let at = select(select(point.xy, point.zy, abs(in.normal.x) > 0.5), point.xz, level);
    let pixel = fwidth(at) + 1e-5;
    let ink = max(0.42 * lines(at, pixel, 0.012), 0.55 * lines(at / 5.0, pixel / 5.0, 0.005));
    let squares = clamp((abs(fract(at * 0.5 + 0.25) - 0.5) - 0.25) * 4.0 / pixel, vec2f(-1.0), vec2f(1.0));
    let checker = 1.0 + 0.045 * squares.x * squares.y * saturate(1.5 - 2.0 * max(pixel.x, pixel.y));
    // Walls darken toward the ground, where less of the sky reaches them.
    let open = select(0.72 + 0.28 * saturate(point.y * 0.7), 1.0, level);
    let light = ambient(in.normal) * open + SUNLIGHT * sunlit(in, in.normal);
    return through_air(in.color_finish.rgb * checker * (1.0 - ink) * light, length(in.from_eye));
}

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn sky(@builtin(vertex_index) index: u32) -> Sky {
    let at = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(at, 0.0, 1.0), globals.forward + globals.right * at.x + globals.up * at.y);
}

@fragment
fn sky_color(in: Sky) -> @location(0) vec4f {
    let height = normalize(in.direction).y;
    let above = mix(HORIZON, ZENITH, 1.3 * height / (abs(height) + 0.35));
    let below = mix(HORIZON, NADIR, -height / (abs(height) + 0.06));
    return vec4f(select(below, above, height > 0.0), 1.0);
}

struct Ghost {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn ghost(in: Solid) -> Ghost {
    let center = in.center_radius.xyz - globals.eye;
    let grow_px = in.core_finish.w * globals.px_per_point;
    let from_eye = center + from_center(in, grow_px * max(dot(center, globals.forward), 0.0) / globals.focal_px);
    let clip = globals.world * vec4f(from_eye, 1.0);
    // The fill is denser toward each shape's edge, which shows the parts.
    let edge = 1.0 - abs(dot(rotate(in.rotation, in.normal), normalize(from_eye)));
    let alpha = in.color.a * select(0.55 + 1.3 * edge * edge, 1.0, grow_px > 0.0);
    return Ghost(vec4f(clip.xy, in.layer * clip.w, clip.w), vec4f(in.color.rgb * alpha, alpha));
}

struct Coat {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn ghost_color(in: Ghost) -> Coat {
    // Rounded, because coats must tie exactly and interpolation is off by a bit or two.
    return Coat(saturate(in.color), round(in.clip.z * 16384.0) / 16384.0);
}

struct Stroke {
    @location(0) start_radius_m: vec4f,
    @location(1) end_radius_px: vec4f,
    @location(2) start_color: vec4f,
    @location(3) end_color: vec4f,
    @location(4) glow_on_top: vec2f,
}

struct Ribbon {
    @builtin(position) clip: vec4f,
    // In pixels: along the stroke from its start, across it, and its radius here.
    @location(0) place: vec3f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) length_glow: vec2f,
}

@vertex
fn stroke(in: Stroke, @builtin(vertex_index) index: u32) -> Ribbon {
    let start = globals.world * vec4f(in.start_radius_m.xyz - globals.eye, 1.0);
    let end = globals.world * vec4f(in.end_radius_px.xyz - globals.eye, 1.0);
    let near = globals.near_m * 2.0;
    if max(start.w, end.w) <= near {
        return Ribbon(vec4f(2.0, 2.0, 0.0, 1.0), vec3f(0.0), vec4f(0.0), vec2f(0.0));
    }
    let crossing = mix(start, end, (near - start.w) / (end.w - start.w));
    let first = select(start, crossing, start.w < near);
    let last = select(end, crossing, end.w < near);
    let span = (last.xy / last.w - first.xy / first.w) * globals.half_size_px;
    let length_px = length(span);
    let along = select(vec2f(1.0, 0.0), span / length_px, length_px > 0.01);

    let at_end = ((0x16u >> index) & 1u) == 1u;
    let side = f32((0x34u >> index) & 1u) * 2.0 - 1.0;
    let point = select(first, last, at_end);
    let radius = max(in.end_radius_px.w * globals.px_per_point, in.start_radius_m.w * globals.focal_px / point.w);
    let margin = vec2f(select(-1.0, 1.0, at_end), side) * (radius + 1.0);
    let shift = along * margin.x + vec2f(-along.y, along.x) * margin.y;
    let depth = select(point.z / point.w, ON_TOP_DEPTH, in.glow_on_top.y > 0.5);
    return Ribbon(
        vec4f(point.xy / point.w + shift / globals.half_size_px, depth, 1.0),
        vec3f(margin.x + select(0.0, length_px, at_end), margin.y, radius),
        select(in.start_color, in.end_color, at_end),
        vec2f(length_px, in.glow_on_top.x),
    );
}

@fragment
fn stroke_color(in: Ribbon) -> @location(0) vec4f {
    let off = length(vec2f(in.place.x - clamp(in.place.x, 0.0, in.length_glow.x), in.place.y));
    let glow = in.length_glow.y;
    let soft = saturate(1.0 - off * off / (in.place.z * in.place.z));
    let alpha = saturate(in.color.a) * mix(saturate(in.place.z - off + 0.5), soft * soft, glow);
    // A light adds to what is behind it more than it hides it.
    return vec4f(in.color.rgb * alpha, alpha * (1.0 - 0.45 * glow));
}
