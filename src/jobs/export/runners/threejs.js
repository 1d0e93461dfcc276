// Add it last to an EffectComposer, in place of OutputPass:
//
//   const pass = new TonemillPass();
//   composer.addPass(pass);
//   pass.parameters["exposure.stops"] = 1;
//
// It takes linear Rec.709 light, and gives sRGB.

import * as THREE from "three";
import { unzlibSync } from "three/addons/libs/fflate.module.js";
import { FullScreenQuad, Pass } from "three/addons/postprocessing/Pass.js";

function floatTexture(numbers, width, height) {
  const texture = new THREE.DataTexture(numbers, width, height, THREE.RedFormat, THREE.FloatType);
  texture.needsUpdate = true;
  return texture;
}

function quadOf(effect, pass) {
  const material = new THREE.RawShaderMaterial({
    glslVersion: THREE.GLSL3,
    vertexShader: "in vec3 position;\nvoid main() { gl_Position = vec4(position, 1.0); }",
    fragmentShader: `${effect.code}\nout vec4 colour;\nvoid main() { colour = ${pass.function}(int(gl_FragCoord.x), int(gl_FragCoord.y)); }`,
    uniforms: Object.fromEntries(effect.textures.map((name) => [name, { value: null }])),
    blending: THREE.NoBlending,
    depthTest: false,
    depthWrite: false,
  });
  return new FullScreenQuad(material);
}

export class TonemillPass extends Pass {
  #constants;
  #values = floatTexture(new Float32Array(look.values.length), look.values.length, 1);
  #effect = null;
  #targets = new Map();
  #quads = [];
  #frame = 0;

  /** Each live parameter's name, first value, usual range and help. */
  sliders = look.values.filter((each) => "value" in each);
  /** Their values, by name. Change them at any time. */
  parameters = Object.fromEntries(this.sliders.map(({ name, value }) => [name, value]));

  constructor() {
    super();
    const bytes = unzlibSync(Uint8Array.from(atob(look.constants.zlib), (letter) => letter.charCodeAt(0)));
    this.#constants = floatTexture(new Float32Array(bytes.slice().buffer), ...look.constants.size);
  }

  /** The meters start afresh, as at a cut. */
  cut() {
    for (const target of this.#targets.values()) target.dispose();
  }

  render(renderer, writeBuffer, readBuffer, deltaTime = 0) {
    const { width, height } = readBuffer.texture.image;
    this.#fit(Math.floor(width), Math.floor(height));
    const values = { width: Math.floor(width), height: Math.floor(height), seconds: deltaTime, frame: this.#frame++, bottom_up: 1, ...this.parameters };
    this.#values.image.data.set(look.values.map(({ name }) => values[name]));
    this.#values.needsUpdate = true;

    const result = this.renderToScreen ? null : writeBuffer;
    this.#effect.passes.forEach((pass, index) => {
      const inputs = pass.inputs.map((name) => (this.#targets.get(name) ?? readBuffer).texture);
      const { uniforms } = this.#quads[index].material;
      [this.#constants, this.#values, ...inputs].forEach((texture, binding) => {
        uniforms[this.#effect.textures[binding]].value = texture;
      });
      renderer.setRenderTarget(this.#targets.get(pass.target) ?? result);
      this.#quads[index].render(renderer);
    });
  }

  dispose() {
    this.#release();
    this.#constants.dispose();
    this.#values.dispose();
  }

  #release() {
    this.cut();
    for (const quad of this.#quads) quad.material.dispose();
    this.#effect = null;
  }

  /** Takes the passes that were made for the nearest screen. Its shape counts most. */
  #fit(width, height) {
    const misfit = ({ size }) =>
      100 * Math.abs(Math.log((size[0] * height) / (size[1] * width))) + Math.abs(Math.log(size[1] / height));
    const effect = look.effects.reduce((best, each) => (misfit(each) < misfit(best) ? each : best));
    if (effect !== this.#effect) {
      this.#release();
      this.#effect = effect;
      this.#quads = effect.passes.map((pass) => quadOf(effect, pass));
      const options = { type: THREE.FloatType, minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter, depthBuffer: false };
      const targetOf = (channels) => new THREE.WebGLRenderTarget(1, 1, { ...options, format: channels === 1 ? THREE.RedFormat : THREE.RGBAFormat });
      this.#targets = new Map(effect.targets.map(({ name, channels }) => [name, targetOf(channels)]));
    }
    for (const { name, size } of effect.targets) this.#targets.get(name).setSize(...(size ?? [width, height]));
  }
}
