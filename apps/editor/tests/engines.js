// Runs in the page. Each engine takes light from the bottom row up, and returns RGB codes from the top row down.

import * as THREE from "three";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { TexturePass } from "three/addons/postprocessing/TexturePass.js";

const quadsOf = (light) =>
  Float32Array.from({ length: (light.length / 3) * 4 }, (_, i) => (i % 4 < 3 ? light[i - (i >> 2)] : 1));
const bytesOf = async (name) => (await fetch(name)).arrayBuffer();

function codesOf(quads, width) {
  const rows = Array.from({ length: quads.length / (4 * width) }, (_, y) => [
    ...quads.subarray(4 * width * y, 4 * width * (y + 1)),
  ]);
  return rows
    .reverse()
    .flat()
    .filter((_, i) => i % 4 < 3);
}

function screenOf(gl, width, height) {
  const bytes = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return codesOf(bytes, width);
}

export async function three({ file, light, width, height, parameters }) {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(width, height);
  const scene = new THREE.DataTexture(quadsOf(light), width, height, THREE.RGBAFormat, THREE.FloatType);
  scene.needsUpdate = true;
  const pass = new (await import(file)).TonemillPass();
  Object.assign(pass.parameters, parameters);
  const composer = new EffectComposer(renderer);
  composer.addPass(new TexturePass(scene));
  composer.addPass(pass);
  composer.render();
  return screenOf(renderer.getContext(), width, height);
}

export async function gles({ file, light, width, height }) {
  const gl = new OffscreenCanvas(width, height).getContext("webgl2");
  const program = gl.createProgram();
  for (const [kind, text] of [
    [
      gl.VERTEX_SHADER,
      "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
    ],
    [
      gl.FRAGMENT_SHADER,
      `${await (await fetch(file)).text()}
      uniform highp sampler2D scene; out vec4 colour;
      void main() { colour = vec4(tonemill(texelFetch(scene, ivec2(gl_FragCoord), 0).rgb), 1); }`,
    ],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\n${text}`);
    gl.compileShader(shader);
    if (gl.getShaderInfoLog(shader)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const dds = await bytesOf(file.replace(".glsl", ".table0.dds"));
  const table = new Float32Array(dds, dds.byteLength % (1024 * 16));
  [
    ["scene", quadsOf(light), width],
    ["tonemill_table0", table, 1024],
  ].forEach(([name, quads, across], unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA32F,
      across,
      quads.length / (4 * across),
      0,
      gl.RGBA,
      gl.FLOAT,
      quads,
    );
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  });
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  return screenOf(gl, width, height);
}

export async function webgpu({ file, light, width, height }) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope("validation");
  const facts = await (await fetch(file.replace(".wgsl", ".passes.json"))).json();
  const code = await (await fetch(file)).text();
  const textureOf = (size, channels, numbers) => {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_DST, COPY_SRC } = GPUTextureUsage;
    const texture = device.createTexture({
      size,
      format: channels === 1 ? "r32float" : "rgba32float",
      usage: TEXTURE_BINDING | STORAGE_BINDING | COPY_DST | COPY_SRC,
    });
    if (numbers)
      device.queue.writeTexture({ texture }, numbers, { bytesPerRow: 4 * channels * size[0] }, size);
    return texture;
  };
  const given = { width, height, bottom_up: 1 };
  const constants = textureOf(facts.constants.size, 1, await bytesOf(facts.constants.file));
  const values = textureOf(
    [facts.values.length, 1],
    1,
    Float32Array.from(facts.values, ({ name, value }) => given[name] ?? value ?? 0),
  );
  const images = {
    source: textureOf([width, height], 4, quadsOf(light)),
    result: textureOf([width, height], 4),
  };
  for (const { name, size, channels } of facts.targets)
    images[name] = textureOf(size ?? [width, height], channels);

  const textures = facts.textures.map((_, binding) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    texture: { sampleType: "unfilterable-float" },
  }));
  const reads = device.createBindGroupLayout({ entries: textures });
  const commands = device.createCommandEncoder();
  for (const pass of facts.passes) {
    const target = images[pass.target];
    const writes = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility: GPUShaderStage.COMPUTE, storageTexture: { format: target.format } },
      ],
    });
    const module = device.createShaderModule({
      code: `${code}
      @group(0) @binding(0) var written: texture_storage_2d<${target.format}, write>;
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(written, id.xy, ${pass.function}(i32(id.x), i32(id.y))); }`,
    });
    const bound = [constants, values, ...pass.inputs.map((name) => images[name])];
    const groupOf = (layout, list) =>
      device.createBindGroup({
        layout,
        entries: list.map((texture, binding) => ({ binding, resource: texture.createView() })),
      });
    const compute = commands.beginComputePass();
    compute.setPipeline(
      device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [writes, reads] }),
        compute: { module },
      }),
    );
    compute.setBindGroup(0, groupOf(writes, [target]));
    compute.setBindGroup(
      1,
      groupOf(
        reads,
        textures.map((_, binding) => bound[binding] ?? values),
      ),
    );
    compute.dispatchWorkgroups(target.width, target.height);
    compute.end();
  }
  const buffer = device.createBuffer({
    size: 16 * width * height,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  commands.copyTextureToBuffer({ texture: images.result }, { buffer, bytesPerRow: 16 * width }, [
    width,
    height,
  ]);
  device.queue.submit([commands.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await buffer.mapAsync(GPUMapMode.READ);
  return codesOf(
    Uint8ClampedArray.from(new Float32Array(buffer.getMappedRange()), (code) => 255 * code),
    width,
  );
}
