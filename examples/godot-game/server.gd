# The authority: it moves Red, sends a snapshot each tick, and rewinds Red to judge each shot.
extends "arena.gd"

const FAULTS = ["none", "late", "shifted", "facing", "cap"]
const MAX_REWIND_MS = 500

var _socket = PacketPeerUDP.new()
var _has_client = false
var _fault = "none"
var _tick = 0


func start(port, fault, options):
	_fault = fault
	hitlab.start(options)
	return _socket.listen(port, "127.0.0.1")


func _physics_process(_delta):
	_tick += 1
	var seconds = _tick * TICK_MS / 1000
	var position = Vector3(4 * sin(1.3 * seconds), 0, -15 + 2 * sin(0.7 * seconds))
	var state = {"time_ms": _tick * TICK_MS, "position": position, "yaw": 1.5 * sin(2.1 * seconds)}
	remember(state)
	while _socket.get_available_packet_count() > 0:
		var packet = _socket.get_var()
		_socket.set_dest_address(_socket.get_packet_ip(), _socket.get_packet_port())
		_has_client = true
		if packet.has("id") and past.size() > 1:
			_judge(packet, state)
	place_red(state["position"], state["yaw"])
	if _tick % 3 == 0:
		hitlab.pose("Red", state["time_ms"], hitlab.hitboxes(red))
	if _has_client:
		_socket.put_var(state)


# Each planted fault is one line.
func _judge(shot, now):
	var cap_ms = 200 if _fault == "cap" else MAX_REWIND_MS
	var view_ms = shot["view_ms"] + (40 if _fault == "late" else 0)
	var then = state_at(clamp(view_ms, now["time_ms"] - cap_ms, now["time_ms"]))
	var shift = Vector3(0, 0.1, 0) if _fault == "shifted" else Vector3.ZERO
	var yaw = now["yaw"] if _fault == "facing" else then["yaw"]
	place_red(then["position"] + shift, yaw)
	var verdict = trace(shot["origin"], shot["direction"])
	hitlab.server_shot(shot["id"], now["time_ms"], hitlab.hitboxes(red), {"verdict": verdict})
