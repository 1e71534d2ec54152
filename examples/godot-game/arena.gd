# What the server and the client each have: a world with Red in it, Red's past, and a logger.
extends Viewport

const HitlabLog = preload("res://addons/hitlab/hitlab.gd")

const TICK_MS = 1000.0 / 60.0
const TICKS_KEPT = 120
const BLUE_EYE = Vector3(0, 1.65, 0)

var hitlab = HitlabLog.new()
var red = preload("red.tscn").instance()
# Red's `time_ms`, `position` and `yaw`, oldest first.
var past = []


func _init():
	own_world = true
	add_child(hitlab)
	add_child(red)


func remember(state):
	past.append(state)
	if past.size() > TICKS_KEPT:
		past.pop_front()


# Red between the two states on either side of `time_ms`.
func state_at(time_ms):
	var index = past.size() - 1
	while index > 1 and past[index - 1]["time_ms"] > time_ms:
		index -= 1
	var from = past[index - 1]
	var to = past[index]
	var share = clamp(inverse_lerp(from["time_ms"], to["time_ms"], time_ms), 0, 1)
	return {
		"position": from["position"].linear_interpolate(to["position"], share),
		"yaw": lerp(from["yaw"], to["yaw"], share),
		"velocity": (to["position"] - from["position"]) * 1000 / (to["time_ms"] - from["time_ms"]),
	}


func place_red(position, yaw):
	red.transform = Transform(Basis(Vector3.UP, yaw), position)
	for area in red.get_children():
		area.force_update_transform()


# The zone that a shot hits, or null.
func trace(origin, direction):
	var space = red.get_world().direct_space_state
	var hit = space.intersect_ray(origin, origin + direction * 100, [], 1, false, true)
	return hit["collider"].name if hit else null
