# For Godot 3: draws each shader of job.json over its colours, and writes results.json.
extends SceneTree


func texture_of(image):
	var texture = ImageTexture.new()
	texture.create_from_image(image, 0)
	return texture


func colours_of(numbers):
	var bytes = StreamPeerBuffer.new()
	for number in numbers:
		bytes.put_float(number)
	var image = Image.new()
	image.create_from_data(numbers.size() / 4, 1, false, Image.FORMAT_RGBAF, bytes.data_array)
	return image


func view_of(shader, colours):
	var sprite = Sprite.new()
	sprite.centered = false
	sprite.texture = texture_of(colours)
	sprite.material = ShaderMaterial.new()
	sprite.material.shader = Shader.new()
	sprite.material.shader.code = shader.code
	sprite.material.set_shader_param("tonemill_screen", sprite.texture)
	for i in shader.tables.size():
		var table = Image.new()
		table.load(shader.tables[i])
		sprite.material.set_shader_param("tonemill_table%d" % i, texture_of(table))
	var view = Viewport.new()
	view.size = Vector2(colours.get_width(), 4)
	sprite.scale.y = 4
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	view.add_child(sprite)
	root.add_child(view)
	return view


func _initialize():
	var file = File.new()
	file.open("job.json", File.READ)
	var job = parse_json(file.get_as_text())
	var views = []
	for shader in job.shaders:
		views.append(view_of(shader, colours_of(job.colours)))
	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")

	var results = []
	for view in views:
		var image = view.get_texture().get_data()
		image.lock()
		var numbers = []
		for x in image.get_width():
			var colour = image.get_pixel(x, 0)
			numbers += [colour.r, colour.g, colour.b, 1]
		results.append(numbers)
	file.open("results.json", File.WRITE)
	file.store_string(to_json(results))
	file.close()
	quit()
