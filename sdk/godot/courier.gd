# The logger's thread: it carries lines to Hitlab or to a file, and edits back.

const Edit = preload("edit.gd")
const Godot = preload("engine.gd")

const QUEUE_BYTES = 16 << 20
const LONGEST_REPLY = 16 << 20
# Hitlab reads logs of up to twice this.
const FILE_BYTES = 128 << 20
const LINES_A_STEP = 2000
const REST_MS = 4
const RETRY_MS = 250
const GREETING_MS = 5000
const CLOSING_MS = 2000
const NEWLINE = 10

# The mutex guards these, and is never held during input or output.
var _mutex = Mutex.new()
var _queue = []
var _queued_bytes = 0
var _edits = {}
var _status = {"connected": false, "waiting": 0, "dropped": 0, "problem": ""}
var _closing = false

var _thread = Thread.new()
var _settings
var _session
var _header
var _retry_at = 0

# The line that has left the queue, or null, and how many of its bytes are out.
var _line = null
var _written = 0

var _file = null
var _files = 0

var _link = null
var _greet_by = 0
var _header_sent = false
var _greeted = false
var _replies = null
var _sent = 0
var _received = 0


func start(settings, session, header):
	_settings = settings
	_session = session
	_header = header
	Godot.start_thread(_thread, self, "_run")


func stop():
	_mutex.lock()
	_closing = true
	_mutex.unlock()
	_thread.wait_to_finish()


func post(line, is_pose):
	_mutex.lock()
	# Poses may fill only half the queue, so that they never push out a shot.
	if is_pose and 2 * _queued_bytes > QUEUE_BYTES:
		_status["dropped"] += 1
	else:
		_queue.append(line)
		_queued_bytes += line.size()
		_status["waiting"] += 1
	while _queued_bytes > QUEUE_BYTES:
		_queued_bytes -= _queue.pop_front().size()
		_status["waiting"] -= 1
		_status["dropped"] += 1
	_mutex.unlock()


func drop(problem, lines = 1):
	_mutex.lock()
	_status["problem"] = problem
	_status["dropped"] += lines
	_mutex.unlock()


func status():
	_mutex.lock()
	var copy = _status.duplicate()
	_mutex.unlock()
	return copy


func take_edits():
	_mutex.lock()
	var edits = _edits.values()
	_edits.clear()
	_mutex.unlock()
	return edits


# Godot 3 passes a thread an argument.
func _run(_argument = null):
	while not _is_closing():
		_step()
		OS.delay_msec(REST_MS)
	# One more try, at once. If nobody answers, there is nothing to wait for.
	_retry_at = 0
	var deadline = Godot.now_ms() + CLOSING_MS
	while (_refill() or _received < _sent) and _retry_at == 0 and Godot.now_ms() < deadline:
		_step()
		OS.delay_msec(1)
	_hang_up("")


func _is_closing():
	_mutex.lock()
	var closing = _closing
	_mutex.unlock()
	return closing


func _step():
	if Godot.now_ms() >= _retry_at:
		var problem = _talk() if _settings["folder"] == "" else _write_file()
		if problem != "":
			_hang_up(problem)


# Whether there is anything to write.
func _refill():
	_mutex.lock()
	if _line == null and _queue.size() > 0:
		_line = _queue.pop_front()
		_queued_bytes -= _line.size()
	_mutex.unlock()
	return _line != null


func _finish_line():
	_line = null
	_written = 0
	_mutex.lock()
	_status["waiting"] -= 1
	_mutex.unlock()


func _set_connected(connected):
	_mutex.lock()
	_status["connected"] = connected
	_mutex.unlock()


# Each part of a log is a new file, so no log is replaced and no two processes share one.
# Like `_talk`, it returns what went wrong, or "".
func _write_file():
	if not _refill():
		return ""
	if _file == null or _file.get_position() > FILE_BYTES:
		_file = Godot.create_file(_settings["folder"], "hitlab-%s-%d.jsonl" % [_session, _files + 1])
		if _file == null:
			return "cannot write in the folder " + _settings["folder"]
		_files += 1
		_file.store_buffer(_header)
		_set_connected(true)
	for _count in range(LINES_A_STEP):
		if not _refill():
			break
		_file.store_buffer(_line)
		_finish_line()
	Godot.flush(_file)
	return ""


func _talk():
	var host = _settings["host"]
	var place = "%s:%d" % [host, _settings["port"]]
	if not host.is_valid_ip_address():
		return "the host must be an IP address, which %s is not" % host
	if _link == null:
		_link = StreamPeerTCP.new()
		_link.connect_to_host(host, _settings["port"])
		_greet_by = Godot.now_ms() + GREETING_MS
	if not _greeted and Godot.now_ms() > _greet_by:
		return "Hitlab does not answer at " + place
	var state = Godot.poll(_link)
	if state == StreamPeerTCP.STATUS_CONNECTING:
		return ""
	if state != StreamPeerTCP.STATUS_CONNECTED:
		return "Hitlab closed the link" if _header_sent else "Hitlab is not listening at " + place
	if not _header_sent:
		_link.set_no_delay(true)
		_link.put_data(_header)
		_header_sent = true
	# Lines are sent only on a step with no reply, when `poll` would have seen that the link closed.
	return _read_replies() if _link.get_available_bytes() > 0 else _send_lines()


func _send_lines():
	for _count in range(LINES_A_STEP):
		if not (_greeted and _refill()):
			break
		var result = _link.put_partial_data(Godot.tail(_line, _written))
		if result[0] != OK:
			return "Hitlab closed the link"
		_written += result[1]
		if _written < _line.size():
			break
		_sent += 1
		_finish_line()
	return ""


func _read_replies():
	var bytes = _link.get_partial_data(_link.get_available_bytes())[1]
	_replies = bytes if _replies == null else _replies + bytes
	if bytes.size() == 0 or _replies.size() > LONGEST_REPLY:
		return "Hitlab closed the link"
	if bytes[bytes.size() - 1] != NEWLINE:
		return ""
	var lines = _replies.get_string_from_utf8().split("\n", false)
	_replies = null
	for text in lines:
		var line = Godot.parse(text)
		if not (line is Dictionary):
			return "what answers on the link is not Hitlab"
		if line.has("refused"):
			return "Hitlab refused the link: %s" % line["refused"]
		_hear(line)
	return ""


func _hear(line):
	if line.has("hitlab"):
		_greeted = true
		_set_connected(true)
	elif line.has("received"):
		_received = int(min(line["received"], _sent))
	elif line.has("error"):
		drop("Hitlab left out a line: %s" % line["error"])
	elif line.has("edit"):
		var edit = Edit.new(line)
		_mutex.lock()
		_edits["%s/%s" % [edit.kind, edit.file]] = edit
		_mutex.unlock()


# Hitlab leaves out a line that was cut short, so that one starts again. No whole line is repeated.
func _hang_up(problem):
	drop(problem, _sent - _received)
	_set_connected(false)
	_link = null
	_file = null
	_replies = null
	_header_sent = false
	_greeted = false
	_written = 0
	_sent = 0
	_received = 0
	_retry_at = Godot.now_ms() + RETRY_MS
