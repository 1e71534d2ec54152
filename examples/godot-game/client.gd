# Blue: it draws Red between snapshots and holds the trigger, at the fire rate that Hitlab sends.
extends "arena.gd"

const INTERPOLATION_MS = 50

var _socket = PacketPeerUDP.new()
var _random = RandomNumberGenerator.new()
# Shots that the pretended network still holds, each with the time that it lets go.
var _in_flight = []
var _clock_ms = 0.0
var _next_shot_ms = 0.0
var _rpm = 600.0


func start(port, options):
	_random.seed = 1
	_socket.set_dest_address("127.0.0.1", port)
	hitlab.connect("edited", self, "_on_edited")
	hitlab.start(options)


func _on_edited(edit):
	if edit.kind == "weapon":
		_rpm = edit.number("fire.rpm", _rpm)
		print("%s now fires at %s rpm" % [edit.name, _rpm])


func _physics_process(_delta):
	_clock_ms += TICK_MS
	_exchange_packets()
	if past.size() < 10:
		_next_shot_ms = _clock_ms
		return
	var view_ms = past.back()["time_ms"] - INTERPOLATION_MS - _random.randf() * TICK_MS
	var drawn = state_at(view_ms)
	place_red(drawn["position"], drawn["yaw"])
	while _next_shot_ms <= _clock_ms:
		_next_shot_ms += 60000 / _rpm
		_fire(view_ms, drawn)


func _exchange_packets():
	# An empty packet tells the server where to send snapshots.
	_socket.put_var({})
	while _in_flight.size() > 0 and _in_flight[0]["due_ms"] <= _clock_ms:
		_socket.put_var(_in_flight.pop_front())
	while _socket.get_available_packet_count() > 0:
		var state = _socket.get_var()
		# The server has restarted.
		if past.size() > 0 and state["time_ms"] <= past.back()["time_ms"]:
			past.clear()
		remember(state)


func _fire(view_ms, drawn):
	var spot = Vector3(_random.randf_range(-0.3, 0.3), _random.randf_range(0.3, 1.8), 0)
	var direction = (drawn["position"] + spot - BLUE_EYE).normalized()
	var more = {"shooter": "Blue", "target": "Red", "velocity": drawn["velocity"]}
	more["seen"] = trace(BLUE_EYE, direction)
	var id = hitlab.client_shot(BLUE_EYE, direction, view_ms, hitlab.hitboxes(red), more)
	var ping_ms = 130 + 100 * sin(_clock_ms / 900)
	var shot = {"id": id, "origin": BLUE_EYE, "direction": direction, "view_ms": view_ms}
	shot["due_ms"] = _clock_ms + ping_ms
	_in_flight.append(shot)
