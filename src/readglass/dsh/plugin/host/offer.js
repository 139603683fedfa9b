// What the engine offers the model under the present settings: mode, tools and prompt section.

/** @import { ToolSchema } from './dsh.js' */
/** @import { Engine } from './engine.js' */
/** @import { Features } from './features.js' */
import { statSync } from 'node:fs'
import { readJson } from './folder.js'

/**
 * @typedef {object} Terms
 * @property {boolean} admitsImages
 * @property {ToolSchema[]} tools
 * @property {string} prompt
 * @property {string} settingsFile
 * @property {{ placeholder: string, text: string }} unseen Templates for when the engine is down.
 * @property {string | null} [outdated] Set when the engine has had to replace the plugin's files.
 */

export class Offer {
  #engine
  #features
  /** @type {string | undefined} */
  settingsStamp
  #asking = Promise.resolve()
  /**
   * The engine's latest answer. It starts as the one on disk, so that requests stay the same
   * when the engine cannot start.
   * @type {Terms}
   */
  terms = readJson('offer.json')

  /**
   * @param {Engine} engine
   * @param {Features} features
   */
  constructor(engine, features) {
    this.#engine = engine
    this.#features = features
  }

  /** Asks the engine only if the settings file has changed. Never rejects. */
  async current() {
    const stamp = stampOf(this.terms.settingsFile)
    if (stamp !== this.settingsStamp) {
      this.settingsStamp = stamp
      this.#asking = this.#asking.then(() => this.#ask())
    }
    await this.#asking
    return this.terms
  }

  async #ask() {
    try {
      const terms = await this.#engine.call('offer', {})
      if (JSON.stringify(terms) !== JSON.stringify(this.terms)) this.terms = terms
      if (terms.outdated) this.#features.lose('upgrade', terms.outdated)
    } catch (error) {
      this.#features.lose('engine', error)
    }
  }
}

/** @param {string} path */
function stampOf(path) {
  try {
    const { ino, mtimeMs, size } = statSync(path)
    return `${path} ${ino} ${mtimeMs} ${size}`
  } catch {
    return path
  }
}
