# Logs a game's shots for Hitlab, to its live link or to files. Add it as an autoload named Hitlab.
#
#     Hitlab.start({"max_rewind_ms": 200})
#     var id = Hitlab.client_shot(origin, direction, view_ms, Hitlab.hitboxes(target))
#     Hitlab.server_shot(id, server_ms, Hitlab.hitboxes(target))
#
# A call only queues a line: a thread of the logger's own does all input and output. Until `start`,
# a call does nothing. All that differs between Godot 3 and 4 is in engine.gd.
# License: MIT or Apache-2.0.
extends Node

# A weapon or an aim profile has changed in Hitlab. See edit.gd.
signal edited(edit)

const Courier = preload("courier.gd")
const Godot = preload("engine.gd")

const DEFAULTS = {
	"host": "127.0.0.1",
	"port": 27415,
	"token": "",
	"folder": "",
	"units": "m",
	"max_rewind_ms": 0,
	"title": "",
	"level": "",
}
const LONGEST_LIST = 256

var _courier = null
var _session = ""
var _shots = 0


# `options` may have any key of DEFAULTS. With a `folder` it writes a new file there, and does not
# connect. A `host` is an IP address, not a name; any but loopback needs the `token`.
func start(options = {}):
	stop()
	var settings = DEFAULTS.duplicate()
	for key in options:
		if not DEFAULTS.has(key):
			push_error("Hitlab has no option named %s" % key)
		settings[key] = options[key]
	var header = {"format": 1, "units": settings["units"], "up": "y", "handedness": "right"}
	for key in ["max_rewind_ms", "title", "level"]:
		if settings[key]:
			header[key] = settings[key]
	if settings["folder"] == "":
		header["replies"] = true
		if settings["token"] != "":
			header["token"] = settings["token"].strip_edges()
	# The time in seconds, so that files sort by age, then 64 random bits.
	_session = ("%08x" % Godot.unix_time()) + Crypto.new().generate_random_bytes(8).hex_encode()
	_courier = Courier.new()
	_courier.start(settings, _session, Godot.line_of(_plain(header, [])))


# Waits up to 2 s for what is queued to arrive. It is called when the node leaves the tree.
func stop():
	if _courier != null:
		_courier.stop()
		_courier = null


# In the frame that fires. `drawn` is the target as this frame draws it, and `view_ms` the server
# time that it shows. `more` has other keys of a shot log. Returns the shot's id, for the server.
func client_shot(origin, direction, view_ms, drawn, more = {}):
	_shots += 1
	var id = "%s-%d" % [_session, _shots]
	var line = {"id": id, "origin": origin, "direction": direction, "view_ms": view_ms}
	line["drawn"] = drawn
	_post(line, more, [] if direction.length() > 1e-5 else ["a direction is zero"])
	return id


# After the rewind. `tested` is the same target's hitboxes, in the same order.
func server_shot(id, server_ms, tested, more = {}):
	# A server's clock starts again when it does, so its session names the trial.
	var line = {"id": id, "trial": _session, "server_ms": server_ms, "tested": tested}
	var is_id = id is String and id != "" and id.length() <= 128
	_post(line, more, [] if is_id else ["a shot's id is empty or longer than 128 bytes"])


# For kill cams, 20 to 30 times a second for each body. A client sets "seen_by" to its own name.
func pose(body, time_ms, shapes, more = {}):
	var line = {"body": body, "time_ms": time_ms, "pose": shapes}
	if not more.has("seen_by"):
		line["trial"] = _session
	_post(line, more, [] if str(body) != "" else ["a body has no name"])


# `connected`, the lines that are `waiting`, those that were `dropped`, and the last `problem`.
func status():
	return Courier.new().status() if _courier == null else _courier.status()


# The enabled spheres, capsules and boxes of every area under `body`, in world space. A zone is the
# area's metadata "zone", or else the bone that it is attached to, or else its name.
func hitboxes(body):
	var found = []
	for node in [] if body == null else body.get_children():
		var is_hitbox = node.is_class(Godot.COLLISION_SHAPE) and body.is_class(Godot.AREA)
		if is_hitbox and node.shape != null and not node.disabled:
			found += _hitbox(node, _zone_of(body))
		found += hitboxes(node)
	return found


# Of `bodies`, the one whose origin is at the smallest angle from the ray, or null if there is none.
func nearest(origin, direction, bodies):
	var best = null
	var best_angle = INF
	for body in bodies:
		var angle = direction.angle_to(body.global_transform.origin - origin)
		if angle < best_angle:
			best = body
			best_angle = angle
	return best


func _process(_delta):
	for edit in [] if _courier == null else _courier.take_edits():
		emit_signal("edited", edit)


func _exit_tree():
	stop()


func _zone_of(area):
	if area.has_meta("zone"):
		return area.get_meta("zone")
	var bone = area.get_parent().get("bone_name")
	return bone if bone else str(area.name)


func _hitbox(node, zone):
	var shape = node.shape
	var center = node.global_transform.origin
	var axes = node.global_transform.basis
	var stretch = axes.get_scale().abs()
	if shape.is_class(Godot.SPHERE):
		return [{"zone": zone, "sphere": {"center": center, "radius": shape.radius * stretch.x}}]
	if shape.is_class(Godot.CAPSULE):
		var reach = Godot.capsule_reach(shape, axes)
		var capsule = {"a": center + reach, "b": center - reach, "radius": shape.radius * stretch.x}
		return [{"zone": zone, "capsule": capsule}]
	if shape.is_class(Godot.BOX):
		var box = {"center": center, "half": Godot.box_half(shape) * stretch}
		box["rotation"] = Godot.rotation_of(axes)
		return [{"zone": zone, "box": box}]
	return []


func _post(line, more, problems):
	if _courier == null:
		return
	for key in more:
		line[key] = more[key]
	var plain = _plain(line, problems)
	if problems.size() > 0:
		_courier.drop(problems[0])
	else:
		_courier.post(Godot.line_of(plain), line.has("pose"))


# The value as JSON can hold it. What is wrong with it is added to `problems`.
func _plain(value, problems):
	if typeof(value) == TYPE_VECTOR3:
		value = [value.x, value.y, value.z]
	elif typeof(value) == Godot.TYPE_ROTATION:
		value = [value.x, value.y, value.z, value.w]
	if value is Dictionary:
		var members = {}
		for key in value:
			members[key] = _plain(value[key], problems)
		return members
	# Every type from this one on is a kind of array.
	if typeof(value) >= TYPE_ARRAY:
		var items = []
		for item in value:
			items.append(_plain(item, problems))
		if items.size() > LONGEST_LIST:
			problems.append("a list has more than 256 items")
		return items
	if value is float and (is_nan(value) or abs(value) > 1e18):
		problems.append("a number is not finite")
	var is_plain = value == null or value is float or value is int or value is bool
	return value if is_plain else str(value).strip_escapes()
