/** @import { Context } from './dsh.js' */
/** @import { Features } from './features.js' */
import { resolve } from 'node:path'

const ESSENTIALS = ['PATH', 'HOME', 'USERPROFILE', 'SYSTEMROOT', 'DSH_HOME']

/**
 * dsh merges the project's `.env` into `process.env`. A cloned project must not choose where the
 * user's images and keys go, so only the user's own layers reach the engine.
 * @param {Context} ctx
 * @param {Features} features
 * @returns {NodeJS.ProcessEnv}
 */
export function trustedEnvironment(ctx, features) {
  const launch = ctx.get('launchEnvironment')
  if (launch) {
    const trusted = (/** @type {string} */ name) => launch.getFrom(name, ['process', 'user-env'])
    const names = Object.keys(process.env)
    return withAbsoluteHomes(Object.fromEntries(names.map((name) => [name, trusted(name)?.value])))
  }
  // The user's variables cannot be told from the project's, and they might forbid uploads.
  features.lose('vision models and variables', 'dsh has no service named launchEnvironment')
  const essentials = Object.fromEntries(ESSENTIALS.map((name) => [name, process.env[name]]))
  return withAbsoluteHomes({ ...essentials, READGLASS_PROVIDER: 'local' })
}

/**
 * The engine does not run in the folder that dsh was started in.
 * @param {NodeJS.ProcessEnv} env
 */
function withAbsoluteHomes(env) {
  for (const name of ['DSH_HOME', 'READGLASS_HOME']) {
    const home = env[name]
    if (home?.trim() && !home.startsWith('~')) env[name] = resolve(home)
  }
  return env
}
