# For Godot 4.3 or later, with the Forward+ renderer. Add a CompositorEffect to a Compositor, give it
# this script, and set the environment's tone mapper to Linear.

@tool
extends CompositorEffect

const GROUP_SIDE = 8
const MAIN = """
layout(local_size_x = %d, local_size_y = %d) in;
layout(set = 1, binding = 0, %s) uniform restrict writeonly image2D tonemill_target;
void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(at, imageSize(tonemill_target)))) imageStore(tonemill_target, at, %s);
}
"""

## The live parameters by name. Change them at any time.
@export var parameters: Dictionary = _first_values()

var _device: RenderingDevice
var _owned: Array[RID] = []
var _size := Vector2i.ZERO
var _effect: Dictionary = {}
var _sampler: RID
var _constants: RID
var _values: RID
var _targets: Dictionary = {}
var _programs: Dictionary = {}
var _frame := 0
var _last_usec := 0


func _init() -> void:
	effect_callback_type = EFFECT_CALLBACK_TYPE_POST_TRANSPARENT
	access_resolved_color = true


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for owned in _owned:
			_device.free_rid(owned)
		for program in _programs.values():
			_device.free_rid(program["shader"])


func _render_callback(_callback_type: int, render_data: RenderData) -> void:
	var buffers := render_data.get_render_scene_buffers() as RenderSceneBuffersRD
	if buffers == null or buffers.get_internal_size().x == 0:
		return
	if buffers.get_internal_size() != _size:
		_prepare(buffers.get_internal_size())
	_send_values()
	for view in buffers.get_view_count():
		var screen := buffers.get_color_layer(view)
		for step in _effect["passes"]:
			var inputs := []
			for image in step["inputs"]:
				inputs.append(screen if image == "source" else _targets[image]["texture"])
			_draw("%s(at.x, at.y)" % step["function"], inputs, _targets[step["target"]])
		# The last pass reads the screen, so it cannot write to it.
		var copy := {"texture": screen, "size": _size, "format": "rgba16f"}
		_draw("texelFetch(tonemill_input0, at, 0)", [_targets["result"]["texture"]], copy)


static func _first_values() -> Dictionary:
	var values := {}
	for each in LOOK["values"]:
		if each.has("value"):
			values[each["name"]] = each["value"]
	return values


func _prepare(size: Vector2i) -> void:
	_device = RenderingServer.get_rendering_device()
	for owned in _owned:
		_device.free_rid(owned)
	_sampler = _device.sampler_create(RDSamplerState.new())
	_owned = [_sampler]
	_size = size
	_effect = LOOK["effects"][0]
	for each in LOOK["effects"]:
		if _misfit(each) < _misfit(_effect):
			_effect = each

	var constants: Dictionary = LOOK["constants"]
	var extent := Vector2i(constants["size"][0], constants["size"][1])
	var packed := Marshalls.base64_to_raw(constants["zlib"])
	_constants = _texture(extent, 1)
	_device.texture_update(
		_constants, 0, packed.decompress(4 * extent.x * extent.y, FileAccess.COMPRESSION_DEFLATE)
	)
	_values = _texture(Vector2i(LOOK["values"].size(), 1), 1)
	for each in _effect["targets"] + [{"name": "result", "size": null, "channels": 4}]:
		var own := size if each["size"] == null else Vector2i(each["size"][0], each["size"][1])
		_targets[each["name"]] = {
			"texture": _texture(own, each["channels"]),
			"size": own,
			"format": "r32f" if each["channels"] == 1 else "rgba32f",
		}


## The shape counts most.
func _misfit(effect: Dictionary) -> float:
	var own := Vector2(effect["size"][0], effect["size"][1])
	return 100 * absf(log(own.aspect() / _size.aspect())) + absf(log(own.y / _size.y))


func _texture(size: Vector2i, channels: int) -> RID:
	var format := RDTextureFormat.new()
	format.width = size.x
	format.height = size.y
	format.format = RenderingDevice.DATA_FORMAT_R32G32B32A32_SFLOAT
	if channels == 1:
		format.format = RenderingDevice.DATA_FORMAT_R32_SFLOAT
	format.usage_bits = (
		RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
		| RenderingDevice.TEXTURE_USAGE_STORAGE_BIT
		| RenderingDevice.TEXTURE_USAGE_CAN_UPDATE_BIT
		| RenderingDevice.TEXTURE_USAGE_CAN_COPY_TO_BIT
	)
	var texture := _device.texture_create(format, RDTextureView.new())
	_device.texture_clear(texture, Color(0, 0, 0, 0), 0, 1, 0, 1)
	_owned.append(texture)
	return texture


func _send_values() -> void:
	var now := Time.get_ticks_usec()
	var given := {"width": _size.x, "height": _size.y, "frame": _frame, "bottom_up": 0}
	given["seconds"] = (now - _last_usec) / 1e6
	given.merge(parameters)
	_last_usec = now
	_frame += 1
	var numbers := PackedFloat32Array()
	for each in LOOK["values"]:
		numbers.append(given.get(each["name"], each.get("value", 0.0)))
	_device.texture_update(_values, 0, numbers.to_byte_array())


func _program(colour: String, format: String) -> Dictionary:
	var key := str(_effect["size"]) + colour
	if not _programs.has(key):
		var source := RDShaderSource.new()
		var main := MAIN % [GROUP_SIDE, GROUP_SIDE, format, colour]
		source.source_compute = "#version 450\n" + _effect["code"] + main
		var shader := _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
		_programs[key] = {"shader": shader, "pipeline": _device.compute_pipeline_create(shader)}
	return _programs[key]


func _uniform(type: RenderingDevice.UniformType, binding: int, ids: Array) -> RDUniform:
	var uniform := RDUniform.new()
	uniform.uniform_type = type
	uniform.binding = binding
	for id in ids:
		uniform.add_id(id)
	return uniform


func _draw(colour: String, inputs: Array, target: Dictionary) -> void:
	var program := _program(colour, target["format"])
	var textures := [_constants, _values] + inputs
	var reads: Array[RDUniform] = []
	for binding in _effect["textures"].size():
		var texture: RID = textures[binding] if binding < textures.size() else _values
		reads.append(
			_uniform(RenderingDevice.UNIFORM_TYPE_SAMPLER_WITH_TEXTURE, binding, [_sampler, texture])
		)
	var writes: Array[RDUniform] = [_uniform(RenderingDevice.UNIFORM_TYPE_IMAGE, 0, [target["texture"]])]
	var groups: Vector2i = (target["size"] + Vector2i.ONE * (GROUP_SIDE - 1)) / GROUP_SIDE
	var list := _device.compute_list_begin()
	_device.compute_list_bind_compute_pipeline(list, program["pipeline"])
	_device.compute_list_bind_uniform_set(list, UniformSetCacheRD.get_cache(program["shader"], 0, reads), 0)
	_device.compute_list_bind_uniform_set(list, UniformSetCacheRD.get_cache(program["shader"], 1, writes), 1)
	_device.compute_list_dispatch(list, groups.x, groups.y, 1)
	_device.compute_list_end()
