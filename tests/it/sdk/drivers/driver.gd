# Puts the Godot addon through the script that loggers.rs describes.
extends SceneTree

var _log = preload("res://addons/hitlab/hitlab.gd").new()
var _edit = null


func _init():
	var options = {"port": int(_setting("PORT")), "token": _setting("TOKEN")}
	options["folder"] = _setting("FOLDER")
	_log.connect("edited", self, "_on_edited")
	_log.start(options)
	call("_" + _setting("SCRIPT"))
	_log.stop()
	_log.free()
	quit()


# Godot 3.2 takes each byte of the environment for a letter.
func _setting(key):
	return OS.get_environment(key).to_ascii().get_string_from_utf8()


func _on_edited(edit):
	_edit = edit


func _files():
	_log.client_shot(Vector3.ZERO, Vector3.ZERO, 1, _body(0))
	_log.server_shot("", 1, _body(0))
	_log.pose("Red", 1, _body(NAN))
	_log.pose("Red", 1, _body(0))
	_shoot(50)
	print("> %d %s" % [_log.status()["dropped"], _log.status()["problem"]])


func _restart():
	while _edit == null:
		OS.delay_msec(1)
		_log.notification(Node.NOTIFICATION_PROCESS)
	var numbers = [_edit.number("fire.rpm", 0), _edit.number("damage.falloff.0.from_m", 0)]
	var is_right = numbers == [612.5, 15.0] and _edit.number("ammo.magazine", -1) == -1
	var verdict = "right" if is_right and "612.5" in _edit.ron else "wrong"
	print("> %s %s %s %s %s" % [_edit.kind, _edit.file, _edit.name, _edit.fields["fire"], verdict])
	_shoot(50)
	_wait_while("connected", true)
	_shoot(50)
	print("> offline")
	_wait_while("connected", false)
	_shoot(50)


func _refused():
	_wait_while("problem", "")
	print("> " + _log.status()["problem"])


func _flood():
	_wait_while("connected", false)
	while _log.status()["dropped"] == 0:
		_shoot(1)
	print("> full")


func _wait_while(key, value):
	while _log.status()[key] == value:
		OS.delay_msec(1)


func _body(x):
	var legs = {"a": Vector3(x, 0.1, -20), "b": Vector3(x, 0.8, -20), "radius": 0.25}
	var chest = {"center": Vector3(x, 1.2, -20), "half": Vector3(0.2, 0.3, 0.1)}
	chest["rotation"] = Quat(0, 0.6, 0, 0.8)
	return [
		{"zone": "head", "sphere": {"center": Vector3(x, 1.65, -20), "radius": 0.125}},
		{"zone": "legs", "capsule": legs},
		{"zone": "chest", "box": chest},
	]


func _shoot(shots):
	var more = {"row": _setting("ROW")}
	var direction = Vector3(-1234.5, 0, -20)
	for number in range(shots):
		var id = _log.client_shot(Vector3(0, 1.65, 0), direction, 1000.25 + number, _body(-1234.5), more)
		_log.server_shot(id, 1100.5 + number, _body(-1234.5))
