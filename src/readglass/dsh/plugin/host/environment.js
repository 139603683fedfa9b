/** @import { Context } from './dsh.js' */
/** @import { Features } from './features.js' */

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
    return Object.fromEntries(Object.keys(process.env).map((name) => [name, trusted(name)?.value]))
  }
  // The user's variables cannot be told from the project's, and they might forbid uploads.
  features.lose('vision models and variables', 'dsh has no service named launchEnvironment')
  const essentials = Object.fromEntries(ESSENTIALS.map((name) => [name, process.env[name]]))
  return { ...essentials, READGLASS_PROVIDER: 'local' }
}
