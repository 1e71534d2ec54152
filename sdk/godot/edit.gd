# A weapon or an aim profile as it now is in Hitlab.

# "weapon" or "profile".
var kind = ""
var name = ""
# Its file's name, without ".ron".
var file = ""
# The whole file.
var ron = ""
# Each field by its path, such as "fire.rpm". A choice, such as "fire", holds its name.
var fields = {}


func _init(line):
	kind = line["edit"]
	name = line.get("name", "")
	file = line.get("file", "")
	ron = line.get("ron", "")
	_add("", line.get("values"))


# `otherwise` if there is no such number. True and false are 1 and 0.
func number(path, otherwise):
	var value = fields.get(path)
	return float(value) if value is float or value is bool else otherwise


func _add(path, value):
	var prefix = "" if path == "" else path + "."
	if value is Array:
		for index in range(value.size()):
			_add(prefix + str(index), value[index])
	elif value is Dictionary:
		for key in value:
			# A choice's name starts with a capital, and is no part of a field's path.
			var is_choice = key != key.to_lower()
			if is_choice:
				fields[path] = key
			_add(path if is_choice else prefix + key, value[key])
	elif value != null:
		fields[path] = value
