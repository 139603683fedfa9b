// The files that the installer and the engine keep in the plugin's folder.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const FOLDER = fileURLToPath(new URL('..', import.meta.url))

/** @param {string} name */
export function readJson(name) {
  return JSON.parse(readFileSync(join(FOLDER, name), 'utf8'))
}
